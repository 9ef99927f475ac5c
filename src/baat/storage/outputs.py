"""Writing a file whole or not at all."""

import gzip
import os
import secrets
import shutil
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import BinaryIO, cast

from baat.errors import InputError, system_cause
from baat.messages import Message, Technical
from baat.storage.inputs import PathLike


@contextmanager
def atomic_write(path: PathLike, *, name: PathLike | None = None) -> Iterator[BinaryIO]:
    """A stream that replaces ``path`` only if the block ends well. A ``.gz`` name compresses.

    ``name`` is what the user knows the file as, if it is to be moved there afterwards.
    """
    if path == "-":
        raise InputError("this cannot go to standard output. Name a file in place of `-`.")
    try:
        with _replacing(Path(path)) as stream:
            if Path(path).suffix.lower() == ".gz":
                with gzip.GzipFile("", "wb", 6, stream, mtime=0) as compressed:
                    yield cast(BinaryIO, compressed)
            else:
                yield stream
    except BrokenPipeError:
        raise  # Its reader has had enough, which is nobody's mistake.
    except OSError as error:
        raise _refusal(name or path, error) from None


def save_bytes(path: Path, data: bytes) -> None:
    """Write a file whole or not at all, making its folder if need be."""
    path.parent.mkdir(parents=True, exist_ok=True)
    with atomic_write(path) as stream:
        stream.write(data)


def check_writable(path: Path) -> None:
    """Fail now, and not after the work, if ``atomic_write`` plainly could not write here."""
    try:
        if path.exists() and not path.is_file():
            return
        _check_unprotected(path)
        if not os.access(_real(path).parent, os.W_OK):
            raise InputError("this folder is read-only. Write somewhere else.", str(path))
    except OSError as error:
        raise _refusal(path, error) from None


def check_unused(path: PathLike | None, work: str) -> None:
    """Refuse to replace a file of a kind that people write their ``work`` in."""
    if path and Path(path).is_file() and Path(path).stat().st_size:
        raise InputError(
            Technical(
                "this file exists, and may hold {work}. Choose another name.",
                elsewhere=Message("this file exists. Choose another name."),
                work=work,
            ),
            str(path),
        )


def _refusal(path: PathLike, error: OSError) -> InputError:
    message = Message("cannot be written: {cause}.", cause=system_cause(error))
    if isinstance(error, PermissionError):
        message += Message("If it is open in another program, close it.")
    return InputError(message, str(path))


def _check_unprotected(path: Path) -> None:
    """Replacing a file takes only the right to write in its folder, so its own is looked at."""
    if path.exists():
        if not path.stat().st_mode & 0o222:
            raise InputError("this file is read-only. Choose another name.", str(path))
        path.open("r+b").close()  # Windows refuses while Excel or Word has it open.


def _real(path: Path) -> Path:
    return Path(os.path.realpath(path))  # Unlike `resolve`, it bears a link to itself.


@contextmanager
def _replacing(path: Path) -> Iterator[BinaryIO]:
    if path.exists() and not path.is_file():  # A device or a pipe must not be replaced.
        with path.open("wb") as stream:
            yield stream
        return
    _check_unprotected(path)
    path = _real(path)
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
