"""A real server, killed with no warning."""

import random
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from dataclasses import replace
from http.client import HTTPException

from filelock import FileLock

from baat.corpus import UPOS
from baat.formats import render
from benchmarks.visitor import Visitor, request_for, until

WRITERS, WORDS = 4, 400


def kill(server):
    """The worker holds its lock for as long as it lives."""
    server.process.kill()
    server.process.wait()
    with FileLock(server.workspace / "worker.lock", timeout=60):
        pass


def test_every_acknowledged_save_outlasts_a_kill(serve, database):
    server = serve(*database)
    visitor = Visitor(server.link)
    home = visitor.submit("/new/", name="Toy", tagset="upos")
    visitor.upload(home, "text", "\n\n".join(["dem " * WORDS] * WRITERS))
    assert visitor.finish_jobs(home) == []
    acknowledged = {it["id"]: [] for it in visitor.get(f"{home}api/sentences")["sentences"]}
    assert len(acknowledged) == WRITERS

    def write(link, sentence):
        """As the outbox does, it begins by sending again the save that had no answer."""
        with suppress(OSError, HTTPException):
            writer, tags = Visitor(link), acknowledged[sentence]
            for word in range(len(tags), WORDS):
                change = f"{sentence} {word}"
                tag = random.Random(change).choice(list(UPOS))
                seen = {"sentence": sentence, "word": word, "form": "dem", "size": WORDS}
                writer.save(f"{home}api/edit", change=change, kind="tag", tag=tag, words=[seen])
                tags.append(tag)

    for enough in 30, 60:
        with ThreadPoolExecutor(WRITERS) as pool:
            writers = [pool.submit(write, server.link, it) for it in acknowledged]
            until(lambda enough=enough: sum(map(len, acknowledged.values())) >= enough)
            kill(server)
        assert [writer.exception() for writer in writers] == [None] * WRITERS
        server = serve(*database)
        for sentence in Visitor(server.link).get(f"{home}api/sentences")["sentences"]:
            kept = [word["tag"] for word in sentence["words"] if word["source"]]
            tags = acknowledged[sentence["id"]]
            assert kept[: len(tags)] == tags
            assert len(kept) <= len(tags) + 1


def test_training_goes_on_after_a_kill(serve, database, gospel):
    server = serve(*database)
    visitor = Visitor(server.link)
    home = visitor.submit("/new/", name="Toy", tagset="upos")
    visitor.upload(home, "bible", "".join(render(replace(gospel, layers={}), "tsv")))
    assert visitor.finish_jobs(home) == []
    visitor.submit(f"{home}bootstrap/")
    until(lambda: any(job["state"] == "running" for job in visitor.jobs(home)))
    first = visitor.get(f"{home}api/sentences")["sentences"][0]
    visitor.save(f"{home}api/edit", **request_for(first, kind="tag", word=0, tag="INTJ"))
    kill(server)
    assert list((server.workspace / "taggers").glob("*.baat")) == []

    visitor = Visitor(serve(*database).link)
    assert visitor.finish_jobs(home) == []
    # The download waits for the training that follows the bootstrap.
    assert until(lambda: visitor.send(f"{home}download/tagger/")).startswith(b"PK")
    assert visitor.get(f"{home}api/sentences")["sentences"][0]["words"][0]["tag"] == "INTJ"
