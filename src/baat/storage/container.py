"""The model container: a zip of one JSON file and NumPy arrays. Nothing in it can run code."""

import io
import json
import tokenize
import zipfile
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

import numpy as np

from baat.messages import Message
from baat.storage.inputs import InputFile, PathLike
from baat.storage.outputs import atomic_write

FORMAT = 1
MANIFEST = "baat.json"
ANY = "model"

_MISFITS = (ValueError, LookupError, TypeError, AttributeError, ArithmeticError)
# NumPy parses an array's header as Python.
_UNREADABLE = (EOFError, RecursionError, SyntaxError, tokenize.TokenError)

_KINDS = {
    ANY: Message("model"),
    "tagger": Message("tagger"),
    "translator": Message("translator"),
    "source pack": Message("source pack"),
    "diacritics model": Message("diacritics model"),
}

State = dict[str, Any]
"""JSON values and arrays, nested to any depth."""


def save(path: PathLike, kind: str, state: State, *, tight: bool = False) -> None:
    """Write ``state``. The same state gives the same bytes. ``tight`` trades time for size."""
    arrays: list[bytes] = []

    def stow(array: Any) -> dict[str, str]:
        buffer = io.BytesIO()
        np.save(buffer, array, allow_pickle=False)
        arrays.append(buffer.getvalue())
        return {"$array": f"{len(arrays) - 1}.npy"}

    manifest = {"kind": kind, "format": FORMAT, "state": state}
    text = json.dumps(manifest, default=stow, ensure_ascii=False)
    members = {MANIFEST: text.encode()} | {f"{n}.npy": data for n, data in enumerate(arrays)}
    with atomic_write(path) as stream, zipfile.ZipFile(stream, "w") as archive:
        for name, data in members.items():
            method = zipfile.ZIP_LZMA if tight else zipfile.ZIP_DEFLATED
            archive.writestr(zipfile.ZipInfo(name), data, method, compresslevel=1)


def _named(kind: object) -> str | Message:
    """A kind of model as a part of a message. Only those that a page can meet are translated."""
    return _KINDS.get(str(kind), str(kind))


@contextmanager
def opened(path: PathLike | InputFile, kind: str) -> Iterator[State]:
    """The state saved at ``path``. Whatever the block finds missing or amiss counts as damage."""
    with manifest_of(path, kind) as manifest:
        yield manifest["state"]


@contextmanager
def manifest_of(path: PathLike | InputFile, kind: str = ANY) -> Iterator[State]:
    """A model's ``kind``, ``format`` and ``state``. Unless a kind is named, no array is read."""
    file = InputFile.at(path)
    another = Message("this is not a baat {kind}.", kind=_named(kind))
    if not file.is_collection or MANIFEST not in file.members:
        raise file.error(another if file.head else Message("this file is empty."))

    def fetch(entry: State) -> Any:
        if kind == ANY or entry.keys() != {"$array"} or not isinstance(entry["$array"], str):
            return entry
        return np.load(io.BytesIO(file.members[entry["$array"]].read_bytes()), allow_pickle=False)

    try:
        manifest = json.loads(file.members[MANIFEST].read_bytes(), object_hook=fetch)
        if "kind" not in manifest:  # A backup has a manifest too.
            raise file.error(another)
        if kind not in (manifest["kind"], ANY):
            raise file.error(
                Message(
                    "this is a baat {found}, not a {kind}.",
                    found=_named(manifest["kind"]),
                    kind=_named(kind),
                )
            )
        if manifest["format"] > FORMAT:
            raise file.error("this was made by a newer baat. Upgrade baat to open it.")
        yield manifest
    except (*_MISFITS, *_UNREADABLE):
        raise file.error(
            Message("this {kind} is damaged. Copy it again, or make it again.", kind=_named(kind))
        ) from None
