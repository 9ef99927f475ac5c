"""Atomic writing: a file is either written completely, or left as it was.

The data goes to a temporary file in the same folder, which then replaces the target.
"""

import gzip
import os
import secrets
import shutil
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import BinaryIO, cast

from baat.errors import InputError, system_cause
from baat.messages import Message, Technical
from baat.storage.inputs import PathLike

MOVE_PAUSES = (0.01, 0.05, 0.2, 0.5, 1, 1) if os.name == "nt" else ()
"""The seconds to wait before each further attempt to move a file."""
_DEVICES = "\\\\.\\"
"""How the full path of a device begins in Windows."""


@contextmanager
def atomic_write(path: PathLike, *, name: PathLike | None = None) -> Iterator[BinaryIO]:
    """Open a binary stream that replaces ``path`` when the ``with`` block ends without an error.

    If the name ends in ``.gz``, the data is compressed. ``name`` is the file name to show in
    errors, for a file that will be moved afterwards.
    """
    if path == "-":
        raise InputError("this cannot go to standard output. Name a file in place of `-`.")
    try:
        with _open_replacement(Path(path)) as stream:
            if Path(path).suffix.lower() == ".gz":
                with gzip.GzipFile("", "wb", 6, stream, mtime=0) as compressed:
                    yield cast(BinaryIO, compressed)
            else:
                yield stream
    except BrokenPipeError:
        raise  # The reading program, such as `head`, has stopped. That is not the user's error.
    except OSError as error:
        raise _write_error(name or path, error) from None


def save_bytes(path: Path, data: bytes) -> None:
    """Write a file atomically, and create its folder if it does not exist."""
    path.parent.mkdir(parents=True, exist_ok=True)
    with atomic_write(path) as stream:
        stream.write(data)


def move(source: Path, target: Path) -> None:
    """Move a file or folder within one disk. A file at ``target`` is replaced.

    Windows refuses while another program has either file open. A virus scanner or OneDrive opens
    each new file for a moment, so this tries again for a few seconds.
    """
    for pause in MOVE_PAUSES:
        try:
            source.replace(target)
            return
        except PermissionError:
            time.sleep(pause)
    source.replace(target)


def check_writable(path: Path) -> None:
    """Raise an error if ``path`` clearly cannot be written. Call this before slow work."""
    _check_name(path)
    try:
        if path.exists() and not path.is_file():
            return
        _check_not_read_only(path)
        if not os.access(_real_path(path).parent, os.W_OK):
            raise InputError("this folder is read-only. Write somewhere else.", str(path))
    except OSError as error:
        raise _write_error(path, error) from None


def check_no_overwrite(path: PathLike | None, work: str) -> None:
    """Raise an error if ``path`` is a non-empty file, which may hold work that a person typed.

    ``work`` names that work in the message.
    """
    if path and Path(path).is_file() and Path(path).stat().st_size:
        raise InputError(
            Technical(
                "this file exists, and may hold {work}. Choose another name.",
                elsewhere=Message("this file exists. Choose another name."),
                work=work,
            ),
            str(path),
        )


def _write_error(path: PathLike, error: OSError) -> InputError:
    message = Message("cannot be written: {cause}.", cause=system_cause(error))
    if isinstance(error, PermissionError):
        message += Message("If it is open in another program, close it.")
    return InputError(message, str(path))


def _check_name(path: Path) -> None:
    """On Windows, raise an error if no file can have this name.

    Windows 10 takes a name such as ``aux.tsv`` for a device, and the data would be lost.
    """
    if os.name != "nt" or str(path).lower() == os.devnull or str(path).startswith(_DEVICES):
        return
    if os.path.abspath(path).startswith(_DEVICES):  # noqa: PTH100 - Only this asks Windows.
        raise InputError("Windows keeps this name for a device. Choose another name.", str(path))
    if set(path.name) & set('<>:"|?*'):
        raise InputError('Windows allows none of < > : " | ? * in a file name.', str(path))


def _check_not_read_only(path: Path) -> None:
    """Raise an error if the file is read-only or locked.

    Replacing a file needs only permission to write in its folder, so the system does not check
    this.
    """
    if path.exists():
        if not path.stat().st_mode & 0o222:
            raise InputError("this file is read-only. Choose another name.", str(path))
        path.open("r+b").close()  # Windows refuses while Excel or Word has it open.


def _real_path(path: Path) -> Path:
    return Path(os.path.realpath(path))  # Unlike `resolve`, this does not fail on a link loop.


@contextmanager
def _open_replacement(path: Path) -> Iterator[BinaryIO]:
    """Open a temporary file that replaces ``path`` if the ``with`` block succeeds."""
    _check_name(path)
    if path.exists() and not path.is_file():  # A device or a pipe must not be replaced.
        with path.open("wb") as stream:
            yield stream
        return
    _check_not_read_only(path)
    path = _real_path(path)
    temporary = path.with_name(f".baat-{secrets.token_hex(4)}.tmp")
    try:
        with temporary.open("xb") as stream:
            if path.exists():
                shutil.copymode(path, temporary)
            yield stream
            stream.flush()
            os.fsync(stream.fileno())
        move(temporary, path)
    finally:
        with suppress(OSError):  # This must not hide the error that stopped the writing.
            temporary.unlink()
