"""One stage of one language. Bytes go in and come out, so a worker needs no shared folder."""

import hashlib
import json
import os
import tempfile
import time
from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cache
from importlib.metadata import version
from pathlib import Path
from typing import Any

import numpy as np
from threadpoolctl import threadpool_limits

from baat.corpus import Corpus
from baat.errors import InputError, warnings_noted
from baat.formats import read
from baat.formats.arguments import bible_of, bible_tokeniser
from baat.progress import silence
from baat.projection import votes
from baat.projection.batch import neighbours
from baat.projection.batch.inputs import Files
from baat.projection.bootstrap import project
from baat.projection.dictionary import occurrences
from baat.projection.pack import SHIPPED
from baat.projection.source import Source
from baat.storage import container
from baat.text import Tokeniser

TAGGER, DICTIONARY, WINNERS = "tagger.baat", "dictionary.tsv", "winners"
VOTES, SOURCE, SIGNATURE, PACK = "votes", "source", "signature", "pack"
VOTE_STEP = 2**-10  # Kept votes are rounded to this, so that they pack well.


@dataclass(frozen=True)
class Settings:
    """What a tagger depends on, besides the files."""

    release: str
    encoding: str | None
    seed: int


@dataclass(frozen=True)
class Job:
    name: str
    bible: str
    """Its place among the files."""
    files: Files
    """Under ``text/`` is raw text. The second stage has the first's votes and ``peers/``."""
    settings: Settings
    peer_weight: float = 0

    def key(self) -> str:
        return digest([vars(self.settings), {at: digest(it) for at, it in self.files.items()}])


@dataclass(frozen=True)
class Made:
    summary: dict[str, Any]
    files: Files


def digest(content: Any) -> str:
    data = content if isinstance(content, bytes) else json.dumps(content, sort_keys=True).encode()
    return hashlib.sha256(data).hexdigest()


@cache
def release() -> str:
    return f"{version('baat')} with pack {digest(SHIPPED.read_bytes())[:8]}"


def make(job: Job) -> Made:
    if job.settings.release != release():
        raise InputError(f"the worker has baat {release()}, not {job.settings.release}.")
    start = time.thread_time()
    # Windows cannot delete a file that a failed reader still has open.
    scratch = tempfile.TemporaryDirectory(ignore_cleanup_errors=True)
    # BLAS sums in another order on another number of threads.
    with scratch as name, threadpool_limits(1), silence():
        given, made = Path(name, "given"), Path(name, "made")
        made.mkdir()
        for place, data in job.files.items():
            (given / place).parent.mkdir(parents=True, exist_ok=True)
            (given / place).write_bytes(data)

        def relative(message: str) -> str:
            for folder in given / "bible", given:
                message = message.replace(f"{folder}{os.sep}", "")
            return message

        try:
            with warnings_noted() as warnings:
                summary = _stage(job, given, made)
        except InputError as error:
            raise InputError(relative(str(error))) from None
        summary |= {"notes": list(map(relative, warnings)), "seconds": time.thread_time() - start}
        return Made(summary, {path.name: path.read_bytes() for path in made.iterdir()})


def _stage(job: Job, given: Path, made: Path) -> dict[str, Any]:
    def under(folder: str) -> list[Path]:
        return [given / place for place in sorted(job.files) if place.startswith(f"{folder}/")]

    def poll(bible: Corpus, pack: Sequence[Source], threads: int | None) -> votes.Votes:
        if peers:
            with container.opened(given / VOTES, VOTES) as state:
                first = votes.Votes(**{name: it.astype(np.float32) for name, it in state.items()})
            return neighbours.add_votes(first, bible, pack, map(_source, peers), job.peer_weight)
        tally = votes.collect(bible, pack, threads)
        rounded = {name: np.round(it / VOTE_STEP) * VOTE_STEP for name, it in vars(tally).items()}
        container.save(made / VOTES, VOTES, {k: it.astype("f2") for k, it in rounded.items()})
        return tally

    settings, peers = job.settings, under("peers")
    tokeniser = bible_tokeniser(given / job.bible, Tokeniser())
    raw = [read(path, encoding=settings.encoding, tokeniser=tokeniser) for path in under("text")]
    projection = project(
        bible_of(given / job.bible, encoding=settings.encoding),
        pack=given / PACK if PACK in job.files else SHIPPED,
        tokeniser=tokeniser,
        threads=1,
        poll=poll,
    )
    projection = replace(projection, sources=[*projection.sources, *(it.name for it in peers)])
    tagger = projection.train(raw, seed=settings.seed)
    tagger.save(made / TAGGER)
    projection.write_dictionary(made / DICTIONARY)
    container.save(made / WINNERS, WINNERS, {"rows": occurrences(projection.tagged())})
    if not peers:
        source = Source.tagged(job.name, 1, projection.bible, tagger, projection.tags)
        container.save(made / SOURCE, SOURCE, source.state())
        container.save(made / SIGNATURE, SIGNATURE, neighbours.signature(source))
    return projection.summary()


def _source(path: Path) -> Source:
    with container.opened(path, SOURCE) as state:
        return Source.from_state(state)
