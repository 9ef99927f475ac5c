"""The file format of saved models: a zip of one JSON manifest and NumPy arrays.

The manifest holds the kind of model, the format version and the model's state. Each array in the
state is replaced by a reference such as ``{"$array": "0.npy"}``. Pickle is not used, so opening a
model cannot run code.
"""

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
"""The version of this file format. A file with a higher version is rejected."""
MANIFEST = "baat.json"
ANY_KIND = "model"
"""Passed as ``kind``, this accepts a model of any kind."""

_BAD_STATE_ERRORS = (ValueError, LookupError, TypeError, AttributeError, ArithmeticError)
"""What code raises when a state lacks a key or has a value of the wrong type or shape."""
# What parsing a damaged file raises. NumPy parses the header of an array as Python source.
_PARSE_ERRORS = (EOFError, RecursionError, SyntaxError, tokenize.TokenError)

_KIND_NAMES = {
    ANY_KIND: Message("model"),
    "tagger": Message("tagger"),
    "translator": Message("translator"),
    "source pack": Message("source pack"),
    "diacritics model": Message("diacritics model"),
}

State = dict[str, Any]
"""The saved state of a model: JSON values and NumPy arrays, nested to any depth."""


def save(path: PathLike, kind: str, state: State, *, tight: bool = False) -> None:
    """Write a model's ``state`` to ``path``. The same state always gives the same bytes.

    ``kind`` is a name such as ``tagger``. With ``tight``, LZMA compression is used, which is
    slower but gives a smaller file.
    """
    arrays: list[bytes] = []

    def store_array(array: Any) -> dict[str, str]:
        buffer = io.BytesIO()
        np.save(buffer, array, allow_pickle=False)
        arrays.append(buffer.getvalue())
        return {"$array": f"{len(arrays) - 1}.npy"}

    manifest = {"kind": kind, "format": FORMAT, "state": state}
    text = json.dumps(manifest, default=store_array, ensure_ascii=False)
    members = {MANIFEST: text.encode()} | {
        f"{index}.npy": data for index, data in enumerate(arrays)
    }
    with atomic_write(path) as stream, zipfile.ZipFile(stream, "w") as archive:
        for name, data in members.items():
            method = zipfile.ZIP_LZMA if tight else zipfile.ZIP_DEFLATED
            archive.writestr(zipfile.ZipInfo(name), data, method, compresslevel=1)


def _kind_name(kind: object) -> str | Message:
    """Return a kind's name for a message. The kinds that the workbench uses are translated."""
    return _KIND_NAMES.get(str(kind), str(kind))


@contextmanager
def opened(path: PathLike | InputFile, kind: str) -> Iterator[State]:
    """Open a model of the given kind, as a context manager that gives its state.

    An error such as a ``KeyError`` inside the ``with`` block is reported as a damaged file.
    """
    with manifest_of(path, kind) as manifest:
        yield manifest["state"]


@contextmanager
def manifest_of(path: PathLike | InputFile, kind: str = ANY_KIND) -> Iterator[State]:
    """Open a model's manifest, as a context manager that gives its kind, format and state.

    If no ``kind`` is given, the arrays are not loaded. Errors are reported as in ``opened``.
    """
    file = InputFile.at(path)
    not_a_model = Message("this is not a baat {kind}.", kind=_kind_name(kind))
    if not file.is_collection or MANIFEST not in file.members:
        raise file.error(not_a_model if file.head else Message("this file is empty."))

    def load_array(entry: State) -> Any:
        if kind == ANY_KIND or entry.keys() != {"$array"} or not isinstance(entry["$array"], str):
            return entry
        return np.load(io.BytesIO(file.members[entry["$array"]].read_bytes()), allow_pickle=False)

    try:
        manifest = json.loads(file.members[MANIFEST].read_bytes(), object_hook=load_array)
        if "kind" not in manifest:  # A backup has a manifest too.
            raise file.error(not_a_model)
        if kind not in (manifest["kind"], ANY_KIND):
            raise file.error(
                Message(
                    "this is a baat {found}, not a {kind}.",
                    found=_kind_name(manifest["kind"]),
                    kind=_kind_name(kind),
                )
            )
        if manifest["format"] > FORMAT:
            raise file.error("this was made by a newer baat. Upgrade baat to open it.")
        yield manifest
    except (*_BAD_STATE_ERRORS, *_PARSE_ERRORS):
        raise file.error(
            Message(
                "this {kind} is damaged. Copy it again, or make it again.", kind=_kind_name(kind)
            )
        ) from None
