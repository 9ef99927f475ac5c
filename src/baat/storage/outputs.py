"""Writing a file whole or not at all."""

import gzip
import os
import secrets
import shutil
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import BinaryIO, cast

from baat.errors import InputError
from baat.storage.inputs import PathLike


@contextmanager
def atomic_write(path: PathLike) -> Iterator[BinaryIO]:
    """A stream that replaces ``path`` only if the block ends well. A ``.gz`` name compresses."""
    if path == "-":
        raise InputError("this cannot go to standard output. Name a file in place of `-`.")
    try:
        with _replacing(Path(path)) as stream:
            if Path(path).suffix.lower() == ".gz":
                with gzip.GzipFile("", "wb", 6, stream, mtime=0) as compressed:
                    yield cast(BinaryIO, compressed)
            else:
                yield stream
    except OSError as error:
        raise InputError(f"cannot be written: {error.strerror or error}.", str(path)) from None


@contextmanager
def _replacing(path: Path) -> Iterator[BinaryIO]:
    if path.exists() and not path.is_file():  # A device or a pipe must not be replaced.
        with path.open("wb") as stream:
            yield stream
        return
    path = path.resolve()
    draft = path.with_name(f".baat-{secrets.token_hex(4)}.tmp")
    try:
        with draft.open("xb") as stream:
            if path.exists():
                shutil.copymode(path, draft)
            yield stream
            stream.flush()
            os.fsync(stream.fileno())
        draft.replace(path)
    finally:
        draft.unlink(missing_ok=True)
