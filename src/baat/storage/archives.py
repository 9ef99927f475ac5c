"""Unpacking zip and gzip within the ``limits``, and which files of a folder or zip to skip."""

import gzip
import io
import lzma
import re
import zipfile
import zlib
from typing import Any

from baat.errors import InputError
from baat.messages import Message
from baat.storage.limits import MAX_BYTES, MAX_RATIO, MB, max_unpacked

DAMAGE_ERRORS = (
    *(EOFError, NotImplementedError, ValueError),
    *(zlib.error, lzma.LZMAError, gzip.BadGzipFile, zipfile.BadZipFile),
)
"""What Python raises for damaged compressed data."""
_GZIP_SIGNATURE = b"\x1f\x8b"
# Hidden files, and the lock files, backups and thumbnails that programs leave in a folder.
_CLUTTER = re.compile(
    r"(?i)(?:^|/)(?:\.(?!/)|__MACOSX|~\$|(?:thumbs\.db|desktop\.ini)$)|(?:~|\.bak)$",
)


def is_ignored_file(name: str) -> bool:
    """Return whether a path names a hidden, temporary or backup file, which baat skips."""
    return bool(_CLUTTER.search(name))


def open_zip(data: bytes, name: str) -> zipfile.ZipFile:
    """Open a zip, and reject it if it is damaged, too large or encrypted."""
    try:
        archive = zipfile.ZipFile(io.BytesIO(data))
    except DAMAGE_ERRORS:
        raise InputError("this zip is damaged or cut short. Copy it again.", name) from None
    size = sum(entry.file_size for entry in archive.infolist())
    if size > min(MAX_BYTES, max_unpacked(len(data))):
        cause = Message("this zip would unpack to {size:,} MB, which is too much.", size=size // MB)
        raise InputError(cause, name)
    if any(entry.flag_bits & 1 for entry in archive.infolist()):
        raise InputError("this zip has a password. Unpack it and give the folder.", name)
    return archive


def unpacked(raw: Any, name: str) -> Any:
    """Return a stream of the same bytes, which are unpacked if they are gzipped."""
    stream = raw if hasattr(raw, "peek") else io.BufferedReader(raw)
    return _LimitedGzip(stream, name) if stream.peek(2)[:2] == _GZIP_SIGNATURE else stream


class _CountingReader(io.RawIOBase):
    """Counts the bytes that are read from a stream. A pipe has no ``tell`` method for that."""

    def __init__(self, stream: Any) -> None:
        self.stream = stream
        self.size = 0

    def read(self, size: int = -1) -> bytes:
        data = self.stream.read(size)
        self.size += len(data)
        return data


class _LimitedGzip:
    """A gzipped stream that raises an error if it unpacks to too many bytes."""

    def __init__(self, stream: Any, name: str) -> None:
        self.name = name
        self.packed = _CountingReader(stream)
        self.unpacked = gzip.GzipFile(fileobj=self.packed)

    def read(self, size: int) -> bytes:
        data = self.unpacked.read(size)
        if self.unpacked.tell() > max_unpacked(self.packed.size):
            cause = Message(
                "this unpacks to more than {limit} times its size, which no real text does.",
                limit=MAX_RATIO,
            )
            raise InputError(cause, self.name)
        return data
