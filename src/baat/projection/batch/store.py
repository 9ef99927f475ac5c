"""The output folder, and the finished stages that it keeps so that a batch can resume."""

import json
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from filelock import FileLock, Timeout

from baat.errors import InputError
from baat.projection.batch.job import DICTIONARY, TAGGER, Made, digest
from baat.storage import PathLike, save_bytes

WORK, RECORD = "baat-work", "record.json"


@dataclass(frozen=True)
class Stage:
    """One finished stage of one language."""

    folder: Path
    key: str
    summary: dict[str, Any]


class Store:
    def __init__(self, folder: Path) -> None:
        self.folder = folder

    @classmethod
    @contextmanager
    def opened(cls, path: PathLike) -> Iterator["Store"]:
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
        """The stage, if it was made from the same inputs and its files are whole."""
        folder = self._place(stage, name)
        with suppress(OSError, ValueError, LookupError, TypeError, AttributeError):
            record = json.loads((folder / RECORD).read_bytes())
            whole = (digest((folder / at).read_bytes()) == it for at, it in record["files"].items())
            if record["key"] == key and all(whole):
                return _stage(folder, key, record["summary"])
        return None

    def keep(self, stage: int, name: str, key: str, made: Made) -> Stage:
        folder = self._place(stage, name)
        for place, data in made.files.items():
            save_bytes(folder / place, data)
        files = {place: digest(data) for place, data in made.files.items()}
        record = {"key": key, "files": files, "summary": made.summary}
        save_bytes(folder / RECORD, json.dumps(record, indent=1).encode())
        return _stage(folder, key, made.summary)

    def publish(self, name: str, stage: Stage) -> None:
        dictionary = self.folder / "dictionaries" / f"{name}.tsv"
        for kept, path in (TAGGER, self.tagger(name)), (DICTIONARY, dictionary):
            data = (stage.folder / kept).read_bytes()
            if not path.is_file() or path.read_bytes() != data:
                save_bytes(path, data)

    def tagger(self, name: str) -> Path:
        return self.folder / "taggers" / f"{name}.baat"

    def _place(self, stage: int, name: str) -> Path:
        return self.folder / WORK / str(stage) / name


def _stage(folder: Path, key: str, summary: dict[str, Any]) -> Stage:
    """The summary's long lists stay on disk, as every language's stages are held at once."""
    lists = {name: len(summary[name]) for name in ("sources", "changes", "mixed_script_words")}
    return Stage(folder, key, summary | lists)
