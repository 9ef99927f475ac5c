import csv
import errno
import json
import os
import shutil
import signal
import socket
import sys
import tempfile
import time
import weakref
import zipfile
from concurrent.futures import Future
from contextlib import nullcontext
from dataclasses import replace
from pathlib import Path
from unittest.mock import patch

import cluster
import numpy as np
import pytest
import toy

import baat
from baat.corpus.verses import BOOK
from baat.progress import reporter
from baat.projection import SourcePack, project, votes
from baat.projection.aligning import BibleAligner
from baat.projection.batch import inputs, job, neighbours, run_batch, running, workers
from baat.projection.batch.store import Store

NAMES = ["one", "three", "two"]
VERSES = 200


class Here:
    """Workers that are this process, which saves starting others."""

    crash_error = ChildProcessError

    def __init__(self):
        self.jobs = []

    def capacity(self):
        return 2

    def submit(self, work, given):
        self.jobs.append(getattr(given, "name", None))
        future = Future()
        try:
            future.set_result(work(given))
        except Exception as error:
            future.set_exception(error)
        return future


@pytest.fixture(scope="module", autouse=True)
def short_neighbours():
    with patch.object(neighbours, "MIN_SHARED_VERSES", VERSES / 2):
        yield


@pytest.fixture
def here(monkeypatch):
    pool = Here()
    monkeypatch.setattr(running, "open_workers", lambda *_: nullcontext(pool))
    return pool


@pytest.fixture(scope="module")
def data(tmp_path_factory):
    """A file, a folder and a zip, each with some chapters of Mark, and a pack of two sources."""
    folder = tmp_path_factory.mktemp("batch")
    bibles, pack = folder / "bibles", SourcePack.load()
    for path in bibles / "two", folder / "gold":
        path.mkdir(parents=True)
    with patch.object(SourcePack, "load", lambda: pack):
        texts = [toy.gospel(name).select(range(VERSES)) for name in ("spa", "por", "ita")]
    paths = bibles / "one.tsv.gz", bibles / "two" / "mark.usfm", folder / "mark.usfm"
    for text, path in zip(texts, paths, strict=True):
        baat.write(replace(text, layers={}), path, "tsv" if "tsv" in path.name else "usfm")
    with zipfile.ZipFile(bibles / "three.zip", "w") as archive:
        archive.write(paths[2], "mark.usfm")
    (bibles / "README.md").write_text("Three Bibles")
    baat.write(texts[0], folder / "gold" / "ONE.test.conllu")

    def start(source):
        """Matthew and Mark, which open quickly."""
        count = np.count_nonzero(source.verses[:, 0] // BOOK <= texts[0].verses[0, 0] // BOOK)
        offsets = source.side.offsets[: count + 1]
        side = replace(source.side, words=source.side.words[: offsets[-1]], offsets=offsets)
        readings = source.readings[: offsets[-1]]
        return replace(source, verses=source.verses[:count], side=side, readings=readings)

    sources = [start(it) for it in pack.sources if it.name in ("eng", "fra")]
    replace(pack, sources=sources, glosses={}).save(folder / "pack")
    return folder


@pytest.fixture(scope="module")
def local(data):
    """A whole run in two local processes."""
    options = {"gold": data / "gold", "pack": data / "pack", "workers": 2}
    return run_batch(data / "bibles", data / "made", **options)


@pytest.fixture
def again(data, local, here, tmp_path):
    """Runs on a copy of the Bibles and of that run's output."""
    for name in "bibles", "made":
        shutil.copytree(data / name, tmp_path / name)
    folders = tmp_path / "bibles", tmp_path / "made"
    return lambda **options: run_batch(*folders, pack=data / "pack", **options)


@pytest.fixture
def dask(tmp_path_factory):
    pytest.importorskip("distributed", reason="the extra 'cluster' is not installed")
    if os.name == "nt" and "WINEPREFIX" in os.environ:
        pytest.skip("Dask's scheduler does not start under Wine")
    with cluster.running(tmp_path_factory.mktemp("dask")) as started:
        yield started


def published(folder):
    paths = [*folder.glob("taggers/*"), *folder.glob("dictionaries/*")]
    return {path.name: path.read_bytes() for path in paths}


def test_every_bible_gets_a_tagger_a_dictionary_and_a_row(data, local):
    assert [(it.language, it.error, it.verses) for it in local] == [
        (name, None, VERSES) for name in NAMES
    ]
    tagger, one = baat.load(data / "made/taggers/one.baat"), local[0]
    assert baat.evaluate(tagger, data / "gold/ONE.test.conllu").accuracy == one.accuracy > 0.5
    assert tagger.provenance["sources"] in (["eng", "fra", "three"], ["eng", "fra", "two"])
    assert one.first_accuracy != one.accuracy
    assert "Only 200 verses" in one.notes[0]
    assert len(published(data / "made")) == 6
    rows = list(csv.DictReader((data / "made/report.csv").read_text("utf-8-sig").splitlines()))
    assert [bool(row["accuracy"]) for row in rows] == [True, False, False]
    assert f"{one.accuracy:.1%}" in (data / "made/report.html").read_text("utf-8")


def test_a_second_run_makes_nothing_again(again, here, data, tmp_path):
    (tmp_path / "made/taggers/one.baat").unlink()
    assert all(it.resumed for it in again())
    assert not here.jobs
    assert published(tmp_path / "made") == published(data / "made")


def test_without_neighbours_the_taggers_are_bootstraps(again, here, data, tmp_path):
    again(neighbours=0)
    baat.bootstrap(data / "bibles/one.tsv.gz", pack=data / "pack").save(tmp_path / "alone")
    assert (tmp_path / "alone").read_bytes() == (tmp_path / "made/taggers/one.baat").read_bytes()
    assert not here.jobs


def test_a_changed_bible_is_redone_and_its_neighbours_hear_it_again(again, here, tmp_path):
    path = tmp_path / "bibles/two/mark.usfm"
    baat.write(baat.read(path).select(range(VERSES - 20)), path)
    assert again()[2].verses == VERSES - 20
    assert here.jobs == ["two", *NAMES]


def test_damaged_work_new_text_and_new_settings_are_redone(again, here, tmp_path):
    (tmp_path / "made/baat-work/1/one/votes").write_bytes(b"PK")
    (tmp_path / "text").mkdir()
    (tmp_path / "text/two.txt").write_text("Muɓa guoon la.", "utf-8")
    again(neighbours=0, text=tmp_path / "text")
    assert here.jobs == ["one", "two"]
    again(neighbours=0, text=tmp_path / "text", seed=1)
    assert here.jobs[2:] == NAMES


def test_a_failing_language_stops_no_other(again, data, baat_command):
    Path("bibles/=a&b.txt").write_text("This is no Bible.")
    Path("bibles/empty").mkdir()
    Path("gold").mkdir()
    Path("gold/one.conllu").write_bytes(b"\0\1\2")
    options = ["--pack", data / "pack", "--gold", "gold"]
    shown = baat_command("batch", "bibles", "-o", "made", *options, "--json", status=1)
    bad, empty, one, *_ = json.loads(shown.stdout)
    assert bad["error"].startswith("=a&b.txt: this is not a Bible")
    assert "no text" in empty["error"]
    assert (one["error"], one["notes"][-1][:10]) == (None, "Not scored")
    assert "2 of 5 failed" in shown.stderr
    assert "a&b" not in Path("made/report.html").read_text("utf-8")
    assert "\n'=a&b," in Path("made/report.csv").read_text("utf-8")


def test_a_failure_in_the_second_stage_leaves_the_first_tagger(again, monkeypatch, tmp_path):
    monkeypatch.setattr(neighbours, "add_votes", lambda *_: 1 / 0)
    assert all("second stage: ZeroDivisionError" in it.error for it in again(neighbours="all"))
    assert baat.load(tmp_path / "made/taggers/one.baat").provenance["sources"] == ["eng", "fra"]


def test_dictionaries_are_compared_with_references(again, data, baat_command):
    Path("words").mkdir()
    baat_command("lexicon", "--gold", data / "gold/ONE.test.conllu", "-o", "words/one.tsv")
    found = again(reference="words")[0].agreement
    assert found["upos"].coverage == 1
    assert found["universal"].tokens > found["upos"].tokens > 0.5
    assert "with 12 tags" in Path("made/report.html").read_text("utf-8")


def test_an_estimate_of_accuracy_is_shown(again, data, baat_command):
    record = Path("made/baat-work/2/one/record.json")
    kept = json.loads(record.read_text())
    kept["summary"]["accuracy"] = [0.61, 0.72]
    record.write_text(json.dumps(kept))
    shown = baat_command("batch", "bibles", "-o", "made", "--pack", data / "pack")
    assert "61% to 72%" in shown.stdout


def test_added_votes_are_those_of_voting_together(data):
    bible = BibleAligner(project(data / "bibles/one.tsv.gz", pack=data / "pack").bible)
    first, second = SourcePack.load(data / "pack").sources
    added = neighbours.add_votes(votes.collect(bible, [first], 1), bible, [first], [second], 2)
    together = votes.collect(bible, [first, replace(second, weight=2 * first.weight)], 1)
    np.testing.assert_allclose(added.direct, together.direct, atol=1e-5)


def test_neighbours_are_alike_and_share_books():
    def signature(first, *books):
        return {"pairs": np.array([first, 1 - first]), "books": VERSES // 16 * np.array(books)}

    languages = {"a": signature(0.9, 5, 5), "near": signature(0.8, 5, 5)}
    languages |= {"twin": signature(0.9, 5, 5), "unlike": signature(0.1, 5, 5)}
    languages |= {"scrap": signature(0.9, 5), "apart": signature(0.9, 0, 0, 5)}
    assert neighbours.nearest(languages, 1)["a"] == ["twin"]
    assert neighbours.nearest(languages, 9)["a"] == ["twin", "near"]
    assert neighbours.nearest(languages, "all")["a"] == ["twin", "scrap", "near", "unlike"]


def test_files_are_matched_to_languages_by_name(tmp_path):
    for name in "en.txt", "en.web.txt", "eng.txt", "wol/train.txt", "wol/wo-test.conllu":
        (tmp_path / name).parent.mkdir(exist_ok=True)
        (tmp_path / name).touch()
    found = inputs.by_language(tmp_path, ["en", "en.web", "Wol"])
    assert {name: [it.name for it in inputs.test_part(found[name])] for name in found} == {
        "en": ["en.txt"],
        "en.web": ["en.web.txt"],
        "Wol": ["wo-test.conllu"],
    }
    (tmp_path / "WOL.zip").touch()
    with pytest.raises(baat.InputError, match="one name"):
        inputs.find_bibles(tmp_path)


def test_backup_copies_and_notes_are_no_languages(tmp_path):
    for name in "wol.usfm", "wol.usfm~", "wol.usfm.bak", "LISEZMOI.txt", "Thumbs.db", "vref.txt":
        (tmp_path / name).touch()
    assert list(inputs.find_bibles(tmp_path)) == ["wol"]


def test_the_output_is_a_folder_of_its_own(data, here, tmp_path):
    with pytest.raises(baat.InputError, match="holds other files"):
        run_batch(data / "bibles", data / "bibles")
    with Store.opened(tmp_path), pytest.raises(baat.InputError, match="another batch"):
        run_batch(data / "bibles", tmp_path)


def test_a_worker_with_another_release_refuses_the_job():
    with pytest.raises(baat.InputError, match="the worker has baat"):
        job.make(job.Job("one", "", {}, job.Settings("0.0.1", None, 0)))


def test_few_jobs_and_results_are_ever_in_memory():
    class Parcel: ...

    alive, counts = weakref.WeakSet(), []

    def parcel(_):
        alive.add(made := Parcel())
        return made

    for _ in workers.run_all(Here(), parcel, map(str, range(200)), parcel):
        counts.append(len(alive))
    assert len(counts) == 200
    assert max(counts) < 6


def outcomes_with_a_killer(pool):
    def work(name):
        return os._exit(1) if name == "killer" else name.upper()

    return {name: str(it) for name, it in workers.run_all(pool, work, ["a", "killer", "b"], str)}


def test_a_job_that_kills_its_process_fails_alone():
    with workers.open_workers(None, 2) as pool:
        assert outcomes_with_a_killer(pool) == {"a": "A", "b": "B", "killer": workers.DIED}


def test_a_cluster_that_loses_a_worker_gives_the_local_taggers(dask, data, local, tmp_path):
    address = dask.start()[1]
    victim, _ = (dask.start(address)[0] for _ in range(2))
    finished = {}

    def kill_after_the_first(label, done, total):
        if done == 1 and not finished:
            finished.update({it: it.stat().st_mtime_ns for it in tmp_path.rglob("record.json")})
            victim.kill()

    token = reporter.set(kill_after_the_first)
    try:
        results = run_batch(data / "bibles", tmp_path, pack=data / "pack", scheduler=address)
    finally:
        reporter.reset(token)
    assert victim.poll() is not None
    assert [it.error for it in results] == [None] * 3
    assert [path.stat().st_mtime_ns == then for path, then in finished.items()] == [True]
    assert published(tmp_path) == published(data / "made")


def test_a_cluster_outlives_a_killer_and_its_own_loss_is_reported(dask, monkeypatch):
    def end_scheduler(pid):
        os.kill(pid, signal.SIGTERM)
        time.sleep(60)

    monkeypatch.setattr(workers, "CONNECT_SECONDS", 2)
    scheduler, address = dask.start()
    for _ in range(3):
        dask.start(address)
    with workers.open_workers(address.removeprefix("tcp://"), None) as pool:
        assert outcomes_with_a_killer(pool) == {"a": "A", "b": "B", "killer": workers.DIED}
        with pytest.raises(RuntimeError, match="does not let Dask look up"):
            sys.modules["distributed.utils"].get_ip(cluster.HOST)
        # Once while a job is running, and once when it is long gone.
        for _ in range(2):
            with pytest.raises(baat.InputError, match="cluster was lost"):
                list(workers.run_all(pool, end_scheduler, ["a"], lambda _: scheduler.pid))


def test_a_scheduler_that_does_not_answer_is_named(dask, monkeypatch):
    monkeypatch.setattr(workers, "CONNECT_SECONDS", 0.2)
    with socket.socket() as deaf:
        deaf.bind((cluster.HOST, 0))
        address = f"{cluster.HOST}:{deaf.getsockname()[1]}"
        with pytest.raises(baat.InputError, match="no Dask"), workers.open_workers(address, None):
            pass


@pytest.mark.parametrize("address", ["", "inproc://a/1/1", ":8786", "0.0.0.0:8786", "tcp://host"])
def test_an_address_with_no_host_and_port_never_reaches_dask(address, monkeypatch):
    monkeypatch.setitem(sys.modules, "distributed", None)
    with pytest.raises(baat.InputError, match="address is"), workers.open_workers(address, None):
        pass


def test_without_dask_the_message_says_what_to_install(monkeypatch):
    monkeypatch.setitem(sys.modules, "distributed", None)
    with pytest.raises(baat.InputError, match="'cluster'"), workers.open_workers("host:1", None):
        pass


def test_scratch_files_that_cannot_be_deleted_do_not_hide_the_cause(monkeypatch, tmp_path):
    def held_open(path, **options):
        raise OSError(errno.EBUSY, "in use by another process")

    given = job.Job(
        "a", "bible/a.txt", {"bible/a.txt": b"Hi"}, job.Settings(job.release(), None, 0)
    )
    with monkeypatch.context() as patched:
        patched.setattr(tempfile, "tempdir", str(tmp_path))
        patched.setattr(os, "unlink", held_open)
        with pytest.raises(baat.InputError, match="not a Bible"):
            job.make(given)
