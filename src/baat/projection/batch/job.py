"""The job that a worker runs: one stage of the batch for one language.

A job holds its input files as bytes and returns bytes, so a worker needs no shared folder.
"""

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

from threadpoolctl import threadpool_limits

from baat.errors import InputError, capture_warnings
from baat.formats import read
from baat.formats.arguments import bible_of, bible_tokeniser
from baat.progress import silence
from baat.projection import votes
from baat.projection.aligning import BibleAligner
from baat.projection.batch import neighbours
from baat.projection.batch.inputs import Files
from baat.projection.bootstrap import project
from baat.projection.dictionary import occurrences
from baat.projection.pack import SHIPPED
from baat.projection.source import Source
from baat.storage import container
from baat.text import Tokeniser

# The names of the files that a job reads or writes.
TAGGER = "tagger.baat"
DICTIONARY = "dictionary.tsv"
TAG_COUNTS = "winners"  # How often each word has each tag as its most probable one.
VOTES = "votes"  # The source pack's votes and glosses, which the second stage starts from.
SOURCE = "source"  # The tagged Bible, with which this language votes on others.
SIGNATURE = "signature"  # The statistics by which similar languages are found.
PACK = "pack"  # The user's source pack, if there is one.


@dataclass(frozen=True)
class Settings:
    """Everything that a tagger depends on, apart from the input files."""

    release: str
    encoding: str | None
    seed: int


@dataclass(frozen=True)
class Job:
    """The input of one stage for the language ``name``."""

    name: str
    bible: str
    """The path of the Bible in ``files``."""
    files: Files
    """Raw text is under ``text/``.

    The second stage also has ``VOTES``, and under ``peers/`` the sources made from other languages
    of the batch.
    """
    settings: Settings
    peer_weight: float = 0

    def key(self) -> str:
        """Return a hash of the inputs, which shows whether a saved result can be reused."""
        return digest(
            [vars(self.settings), {path: digest(data) for path, data in self.files.items()}]
        )


@dataclass(frozen=True)
class JobOutput:
    """The summary of the projection, and the files that the job wrote."""

    summary: dict[str, Any]
    files: Files


def digest(content: Any) -> str:
    """Return the SHA-256 hash of bytes, or of any other value in JSON form."""
    data = content if isinstance(content, bytes) else json.dumps(content, sort_keys=True).encode()
    return hashlib.sha256(data).hexdigest()


@cache
def release() -> str:
    """Return the version of baat and of its source pack. All workers must have the same."""
    return f"{version('baat')} with pack {digest(SHIPPED.read_bytes())[:8]}"


def make(job: Job) -> JobOutput:
    """Run a job in a temporary folder, and return what it wrote."""
    if job.settings.release != release():
        raise InputError(f"the worker has baat {release()}, not {job.settings.release}.")
    start = time.thread_time()
    # Windows cannot delete a file that a failed reader still has open.
    scratch = tempfile.TemporaryDirectory(ignore_cleanup_errors=True)
    # The number of threads changes the order in which BLAS sums, and with it the results.
    with scratch as name, threadpool_limits(1), silence():
        input_folder = Path(name, "input")
        output_folder = Path(name, "output")
        output_folder.mkdir()
        for relative_path, data in job.files.items():
            (input_folder / relative_path).parent.mkdir(parents=True, exist_ok=True)
            (input_folder / relative_path).write_bytes(data)

        def without_folders(message: str) -> str:
            for folder in input_folder / "bible", input_folder:
                message = message.replace(f"{folder}{os.sep}", "")
            return message

        try:
            with capture_warnings() as warnings:
                summary = _run_stage(job, input_folder, output_folder)
        except InputError as error:
            raise InputError(without_folders(str(error))) from None
        summary |= {
            "notes": list(map(without_folders, warnings)),
            "seconds": time.thread_time() - start,
        }
        return JobOutput(
            summary, {path.name: path.read_bytes() for path in output_folder.iterdir()}
        )


def _run_stage(job: Job, input_folder: Path, output_folder: Path) -> dict[str, Any]:
    """Project the tags, train the tagger, and write the files. Return the summary."""

    def files_in(folder: str) -> list[Path]:
        return [input_folder / path for path in sorted(job.files) if path.startswith(f"{folder}/")]

    peers = files_in("peers")  # Only the second stage has any.
    pack_votes: votes.Votes | None = None
    glosses = None
    if peers:
        with container.opened(input_folder / VOTES, VOTES) as state:
            pack_votes, glosses = votes.Votes.from_state(state), state.get("glosses")

    def collect_votes(
        aligner: BibleAligner, pack: Sequence[Source], threads: int | None
    ) -> votes.Votes:
        nonlocal pack_votes
        if pack_votes is None:
            pack_votes = votes.collect(aligner, pack, threads)
        sources = map(_load_source, peers)
        return neighbours.add_votes(pack_votes, aligner, pack, sources, job.peer_weight)

    settings = job.settings
    tokeniser = bible_tokeniser(input_folder / job.bible, Tokeniser())
    raw_text = [
        read(path, encoding=settings.encoding, tokeniser=tokeniser) for path in files_in("text")
    ]
    projection = project(
        bible_of(input_folder / job.bible, encoding=settings.encoding),
        pack=input_folder / PACK if PACK in job.files else SHIPPED,
        tokeniser=tokeniser,
        threads=1,
        collect_votes=collect_votes,
        glosses=glosses,
    )
    projection = replace(projection, sources=[*projection.sources, *(peer.name for peer in peers)])
    tagger = projection.train(raw_text, seed=settings.seed)
    tagger.save(output_folder / TAGGER)
    projection.write_dictionary(output_folder / DICTIONARY)
    container.save(
        output_folder / TAG_COUNTS, TAG_COUNTS, {"rows": occurrences(projection.tagged())}
    )
    if not peers:
        assert pack_votes
        first_stage = pack_votes.state() | {"glosses": projection.glosses}
        container.save(output_folder / VOTES, VOTES, first_stage)
        source = Source.tagged(job.name, 1, projection.bible, tagger, projection.tags)
        container.save(output_folder / SOURCE, SOURCE, source.state())
        container.save(output_folder / SIGNATURE, SIGNATURE, neighbours.signature(source))
    return projection.summary()


def _load_source(path: Path) -> Source:
    with container.opened(path, SOURCE) as state:
        return Source.from_state(state)
