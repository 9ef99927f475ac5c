"""The output folder of a batch. It keeps each finished stage, so that the batch can resume."""

import json
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from filelock import FileLock, Timeout

from baat.errors import InputError
from baat.projection.batch.job import DICTIONARY, TAGGER, JobOutput, digest
from baat.storage import PathLike, save_bytes

WORK, RECORD = "baat-work", "record.json"


@dataclass(frozen=True)
class Stage:
    """One finished stage of one language."""

    folder: Path
    key: str
    summary: dict[str, Any]


class Store:
    """Reads and writes the output folder."""

    def __init__(self, folder: Path) -> None:
        self.folder = folder

    @classmethod
    @contextmanager
    def opened(cls, path: PathLike) -> Iterator["Store"]:
        """Create the folder if needed, and lock it so that no other batch writes to it."""
        folder = Path(path)
        if folder.exists() and not folder.is_dir():
            raise InputError("this is a file. Name a folder for the taggers.", str(path))
        if not (folder / WORK).is_dir() and any(folder.glob("[!.]*")):
            raise InputError("this folder holds other files. Name a new or empty one.", str(path))
        (folder / WORK).mkdir(parents=True, exist_ok=True)
        try:
            lock = FileLock(folder / WORK / "lock").acquire(timeout=0)
        except Timeout:
            raise InputError("another batch is writing to this folder.", str(path)) from None
        with lock:
            yield cls(folder)

    def find(self, stage: int, name: str, key: str) -> Stage | None:
        """Return the saved stage, if it has the same ``key`` and its files are undamaged."""
        folder = self._stage_folder(stage, name)
        with suppress(OSError, ValueError, LookupError, TypeError, AttributeError):
            record = json.loads((folder / RECORD).read_bytes())
            intact = (
                digest((folder / file).read_bytes()) == checksum
                for file, checksum in record["files"].items()
            )
            if record["key"] == key and all(intact):
                return _stage(folder, key, record["summary"])
        return None

    def save(self, stage: int, name: str, key: str, output: JobOutput) -> Stage:
        """Save the output of a job. The record is written last, and marks the stage as finished."""
        folder = self._stage_folder(stage, name)
        for file, data in output.files.items():
            save_bytes(folder / file, data)
        files = {file: digest(data) for file, data in output.files.items()}
        record = {"key": key, "files": files, "summary": output.summary}
        save_bytes(folder / RECORD, json.dumps(record, indent=1).encode())
        return _stage(folder, key, output.summary)

    def publish(self, name: str, stage: Stage) -> None:
        """Copy the stage's tagger and dictionary to the folders in which the user finds them."""
        dictionary = self.folder / "dictionaries" / f"{name}.tsv"
        for file, path in (TAGGER, self.tagger(name)), (DICTIONARY, dictionary):
            data = (stage.folder / file).read_bytes()
            if not path.is_file() or path.read_bytes() != data:
                save_bytes(path, data)

    def tagger(self, name: str) -> Path:
        """Return the path of a language's published tagger."""
        return self.folder / "taggers" / f"{name}.baat"

    def _stage_folder(self, stage: int, name: str) -> Path:
        return self.folder / WORK / str(stage) / name


def _stage(folder: Path, key: str, summary: dict[str, Any]) -> Stage:
    """Make a ``Stage`` whose summary has the lengths of the long lists in place of the lists.

    This saves memory, because the stages of all languages are held at the same time.
    """
    lengths = {name: len(summary[name]) for name in ("sources", "changes", "mixed_script_words")}
    return Stage(folder, key, summary | lengths)
