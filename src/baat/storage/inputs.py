"""A user's file, wherever it lies: on disk, gzipped, inside a zip or on standard input."""

import codecs
import gzip
import io
import itertools
import lzma
import math
import os
import re
import sys
import zipfile
import zlib
from collections.abc import Callable, Iterator
from contextlib import AbstractContextManager, nullcontext
from functools import cached_property, partial
from pathlib import Path
from typing import Any

from baat.errors import InputError, notes, system_cause
from baat.messages import ForCommands, Message, one_line

PathLike = str | os.PathLike[str]

MB = 1 << 20
HEAD_BYTES = 4 * MB
MAX_BYTES = 1024 * MB
MAX_LINE = 64 * MB
MAX_MEMBERS = 10_000
# Text shrinks about tenfold at best. Small archives are harmless whatever their ratio.
MAX_RATIO, HARMLESS_BYTES = 100, 32 * MB
ENCODINGS = ["utf_8", "utf_16", "cp1252"]
MAX_CHAOS = 1.0  # On charset-normalizer's scale; beyond it, bytes are taken for binary data.
DAMAGE = (EOFError, zlib.error, lzma.LZMAError, gzip.BadGzipFile, zipfile.BadZipFile)

# Hidden files, and what systems, open documents and editors leave beside people's work.
_CLUTTER = re.compile(
    r"(?i)(?:^|/)(?:\.(?!/)|__MACOSX|~\$|(?:thumbs\.db|desktop\.ini)$)|(?:~|\.bak)$",
)
_ARCHIVES = {".7z", ".bz2", ".rar", ".tar", ".tgz", ".xz", ".zst"}


def extension(path: PathLike) -> str:
    """In lower case, looking through ``.gz``."""
    return Path(os.fspath(path).lower().removesuffix(".gz")).suffix


def is_clutter(name: str) -> bool:
    return bool(_CLUTTER.search(name))


def is_utf8(data: bytes) -> bool:
    """Bytes outweigh a file's label, which an editor leaves as it was when it saves as UTF-8."""
    try:
        return "\0" not in codecs.getincrementaldecoder("utf-8")().decode(data)
    except UnicodeError:
        return False


def _mended(text: str) -> str:
    """Without byte-order marks, and with every line end as ``\\n``."""
    text = text.replace("\ufeff", "").removesuffix("\x1a")  # As Windows' `copy a+b` ends a file.
    if "\r" not in text:
        return text
    # CR CR LF is one line end that Windows has translated twice.
    return text.replace("\r\r\n", "\n").replace("\r\n", "\n").replace("\r", "\n")


class _Counted(io.RawIOBase):
    """Counts the bytes read from a stream, which a pipe cannot tell."""

    def __init__(self, stream: Any) -> None:
        self.stream, self.size = stream, 0

    def read(self, size: int = -1) -> bytes:
        data = self.stream.read(size)
        self.size += len(data)
        return data


class InputFile:
    """Bytes or text under a name. Every failure to read becomes an ``InputError`` naming it."""

    def __init__(
        self,
        name: str,
        opener: Callable[[], AbstractContextManager[Any]],
        encoding: str | None = None,
        folder: Path | None = None,
    ) -> None:
        self.name = name
        self.folder = folder
        self._opener = opener
        self.stated_encoding = encoding
        self._begun: Iterator[bytes] | None = None

    @classmethod
    def at(cls, path: "PathLike | InputFile", encoding: str | None = None) -> "InputFile":
        """The file or folder at ``path``; ``-`` is standard input."""
        if isinstance(path, InputFile):
            return path
        if path == "-":
            return cls("standard input", lambda: nullcontext(sys.stdin.buffer), encoding)
        path = Path(path)
        return cls(str(path), partial(path.open, "rb"), encoding, path if path.is_dir() else None)

    @classmethod
    def of(cls, name: str, data: bytes, encoding: str | None = None) -> "InputFile":
        return cls(name, partial(io.BytesIO, data), encoding)

    def assume(self, encoding: str) -> None:
        """Take the encoding that the file declares, unless the user has named one."""
        if self.head.isascii() or not is_utf8(self.head):
            self.stated_encoding = self.stated_encoding or encoding

    @property
    def suffix(self) -> str:
        return extension(self.name)

    def error(self, message: str | Message, line: int | None = None) -> InputError:
        """On one line of bounded length, whatever it quotes from the file."""
        return InputError(
            one_line(message) if isinstance(message, str) else message, self.name, line
        )

    @cached_property
    def head(self) -> bytes:
        """The first bytes, enough to tell the format. A pipe can still be read whole afterwards."""
        chunks = self._read()
        head = next(chunks, b"")
        # A small file is closed at once, as a folder may hold more files than can be open.
        self._begun = itertools.chain([head], chunks if len(head) == HEAD_BYTES else list(chunks))
        return head

    @cached_property
    def encoding(self) -> str:
        if self.stated_encoding:
            try:
                b"a".decode(self.stated_encoding, "ignore")
            except (LookupError, ValueError):
                cause = Message(
                    "there is no encoding called {encoding!r}.", encoding=self.stated_encoding
                )
                raise self.error(
                    cause
                    + ForCommands(
                        "Try utf-8, utf-16-le, cp1252 or mac-roman.",
                        elsewhere=Message("Save it as UTF-8."),
                    )
                ) from None
            return self.stated_encoding
        from charset_normalizer import from_bytes

        sample = self.head
        if len(sample) == HEAD_BYTES:
            # An even offset beside a space splits no character in UTF-8 or UTF-16.
            sample = sample[: (max(sample.rfind(b" "), sample.rfind(b"\n")) + 1) & ~1]
        # Accented letters stand alone or in twos, and in a list can score better as Cyrillic ones.
        encodings = ENCODINGS + ["cp1251"] * bool(re.search(rb"[\xc0-\xff]{3}", sample))
        matches = from_bytes(sample, cp_isolation=encodings, threshold=math.inf)
        # Other encodings are hardly ever valid UTF-8, though on a short text they may score better.
        unicode = (it for it in matches if "utf_8" in it.could_be_from_charset)
        legible = (it for it in matches if it.chaos < MAX_CHAOS)
        match = next(itertools.chain(unicode, legible), None)
        if match is None or "\0" in str(match):
            if self.suffix in _ARCHIVES:
                raise self.error("only .zip and .gz are unpacked. Unpack this one first.")
            if self.is_collection:
                raise self.error("this is not a text file. Save it as plain text (.txt).")
            advice = ForCommands(
                "If it is, name its encoding: --encoding.",
                elsewhere=Message("If it is, save it as UTF-8."),
            )
            raise self.error(Message("this is not a text file.") + advice)
        if not match.encoding.startswith("utf"):
            note = Message(
                "{file} is not Unicode and was read as {encoding}.",
                file=self.name,
                encoding=match.encoding,
            )
            advice = ForCommands(
                "If letters look wrong, use --encoding.",
                elsewhere=Message("If letters look wrong, save it as UTF-8 and add it again."),
            )
            notes.warning(note + advice)
        return match.encoding

    def preview(self) -> str:
        """The start of the text, for telling formats apart. Its last line may be cut short."""
        return _mended(self.head[: MB // 4].decode(self.encoding, errors="ignore"))

    def read_bytes(self, limit: int = MAX_BYTES) -> bytes:
        return b"".join(self._chunks(limit))

    def read_text(self) -> str:
        return "".join(self.blocks(MAX_BYTES))

    def blocks(self, limit: int | None = None, *, verbatim: bool = False) -> Iterator[str]:
        """The text in blocks of whole lines, with ``\\n`` line ends and no byte-order marks.

        ``verbatim`` leaves both as they are, for making a copy.
        """
        decoder = codecs.getincrementaldecoder(self.encoding)()
        line, rest = 1, ""
        for chunk in itertools.chain(self._chunks(limit), [b""]):
            try:
                text = rest + decoder.decode(chunk, final=not chunk)
            except UnicodeError as error:
                line += chunk.count(b"\n", 0, getattr(error, "start", 0))
                advice = ForCommands(
                    "Name the right encoding with --encoding.",
                    elsewhere=Message("Save it as UTF-8."),
                )
                raise self.error(
                    Message("this is not valid {encoding}.", encoding=self.encoding) + advice, line
                ) from None
            if "\0" in text:
                line += _mended(text[: text.index("\0")]).count("\n")
                raise self.error("this is not text. The file may be damaged.", line)
            # A CR at the end may be only the start of a line end.
            end = max(map(text.rstrip("\r").rfind, "\r\n")) + 1 if chunk else len(text)
            block, rest = text[:end], text[end:]
            block = block if verbatim else _mended(block)
            line += block.count("\n")
            if len(rest) > MAX_LINE:
                raise self.error(
                    Message("a line may hold at most {limit} MB.", limit=MAX_LINE // MB), line
                )
            if block:
                yield block

    @property
    def is_collection(self) -> bool:
        """Whether this is a folder or a zip. Spreadsheets and models are zips too."""
        return self.folder is not None or self.head.startswith((b"PK\x03\x04", b"PK\x05\x06"))

    @cached_property
    def members(self) -> dict[str, "InputFile"]:
        """The files of a folder or zip by their paths inside it, without clutter."""
        if self.folder is not None:
            paths = [path for path in self.folder.rglob("*") if path.is_file()]
            found = {
                path.relative_to(self.folder).as_posix(): InputFile.at(path, self.stated_encoding)
                for path in paths
            }
        else:
            archive = self._archive()
            found = {
                name: InputFile(
                    f"{self.name}/{name}", partial(archive.open, entry), self.stated_encoding
                )
                for entry in archive.infolist()
                # PowerShell writes a zip's paths with backslashes.
                if not (name := entry.filename.replace("\\", "/").removeprefix("./")).endswith("/")
            }
        if len(found) > MAX_MEMBERS:
            raise self.error(Message("this holds more than {limit:,} files.", limit=MAX_MEMBERS))
        return {name: found[name] for name in sorted(found) if not is_clutter(name)}

    def _archive(self) -> zipfile.ZipFile:
        data = self.read_bytes()
        # Kept because a pipe cannot be read twice, and spreadsheets are opened again by others.
        self._opener = lambda: io.BufferedReader(io.BytesIO(data))
        try:
            archive = zipfile.ZipFile(io.BytesIO(data))
        except (*DAMAGE, NotImplementedError, ValueError):
            raise self.error("this zip is damaged or cut short. Copy it again.") from None
        size = sum(entry.file_size for entry in archive.infolist())
        if size > min(MAX_BYTES, max(HARMLESS_BYTES, MAX_RATIO * len(data))):
            raise self.error(
                Message("this zip would unpack to {size:,} MB, which is too much.", size=size // MB)
            )
        if any(entry.flag_bits & 1 for entry in archive.infolist()):
            raise self.error("this zip has a password. Unpack it and give the folder.")
        return archive

    def _chunks(self, limit: int | None) -> Iterator[bytes]:
        chunks, self._begun = self._begun or self._read(), None
        size = 0
        for chunk in chunks:
            size += len(chunk)
            if limit and size > limit:
                raise self.error(
                    Message("this is larger than {limit:,} MB. Split it.", limit=limit // MB)
                )
            if chunk:
                yield chunk

    def _read(self) -> Iterator[bytes]:
        try:
            with self._opener() as raw:
                raw = raw if hasattr(raw, "peek") else io.BufferedReader(raw)
                stream, packed = raw, None
                if raw.peek(2)[:2] == b"\x1f\x8b":
                    packed = _Counted(raw)
                    stream = gzip.GzipFile(fileobj=packed)
                yield (head := stream.read(HEAD_BYTES))
                if len(head) < HEAD_BYTES:
                    return  # A terminal would wait for a second Ctrl-D.
                for chunk in iter(partial(stream.read, MB), b""):
                    if packed and stream.tell() > max(HARMLESS_BYTES, MAX_RATIO * packed.size):
                        raise self.error(
                            Message(
                                "this unpacks to more than {limit} times its size, which no "
                                "real text does.",
                                limit=MAX_RATIO,
                            )
                        )
                    yield chunk
        except (*DAMAGE, NotImplementedError, ValueError):
            raise self.error("this file is damaged or cut short. Copy it again.") from None
        except OSError as error:
            cause = Message("this is a folder") if self.folder else system_cause(error)
            raise self.error(Message("cannot be read: {cause}.", cause=cause)) from None
