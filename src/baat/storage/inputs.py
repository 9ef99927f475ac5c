"""A user's file, wherever it lies: on disk, gzipped, inside a zip or on standard input."""

import codecs
import gzip
import io
import itertools
import lzma
import os
import re
import sys
import zipfile
import zlib
from collections.abc import Callable, Iterator
from contextlib import AbstractContextManager, nullcontext
from contextvars import ContextVar
from functools import cached_property, partial
from pathlib import Path
from typing import Any

from baat.errors import InputError, notes, system_cause
from baat.messages import Message, Technical, one_line
from baat.storage import encodings

PathLike = str | os.PathLike[str]

MB = 1 << 20
HEAD_BYTES = 4 * MB
MAX_BYTES = 1024 * MB
MAX_LINE = 64 * MB
MAX_MEMBERS = 10_000
# Text shrinks about tenfold at best. Small archives are harmless whatever their ratio.
MAX_RATIO, HARMLESS_BYTES = 100, 32 * MB
DAMAGE = (EOFError, zlib.error, lzma.LZMAError, gzip.BadGzipFile, zipfile.BadZipFile)

# Hidden files, and what systems, open documents and editors leave beside people's work.
_CLUTTER = re.compile(
    r"(?i)(?:^|/)(?:\.(?!/)|__MACOSX|~\$|(?:thumbs\.db|desktop\.ini)$)|(?:~|\.bak)$",
)
_ARCHIVES = {".7z", ".bz2", ".rar", ".tar", ".tgz", ".xz", ".zst"}
_MIXED = Message(
    "this file mixes UTF-8 with bytes that are not UTF-8, so its letters cannot be told. "
    "Type the damaged letters of this line again, and save the file as UTF-8."
)

code_page_chooser: ContextVar[Callable[["InputFile", str], str] | None] = ContextVar(
    "code_page_chooser", default=None
)
"""Gives the encoding of a file that is not Unicode, from the file and baat's guess.

The workbench sets it to ask a person. Without it, the guess is used and a note says so.
"""


def extension(path: PathLike) -> str:
    """In lower case, looking through ``.gz``."""
    return Path(os.fspath(path).lower().removesuffix(".gz")).suffix


def is_clutter(name: str) -> bool:
    return bool(_CLUTTER.search(name))


def _lines_end_in_cr(text: str) -> bool:
    """Whether most line ends are lone carriage returns, as on old Macs."""
    lone = text.count("\r") - text.count("\r\n") - text.count("\r\r\n")
    return lone > text.count("\n") or "\n" not in text


def mended(text: str, lines_end_in_cr: bool | None = None) -> str:
    """Without byte-order marks, and with every line end as ``\\n``.

    Where lines end in LF, a lone carriage return is a space: other tools count no line there.
    """
    text = text.replace("\ufeff", "").removesuffix("\x1a")  # As Windows' `copy a+b` ends a file.
    if "\r" not in text:
        return text
    if lines_end_in_cr is None:
        lines_end_in_cr = _lines_end_in_cr(text)
    # CR CR LF is one line end that Windows has translated twice.
    text = text.replace("\r\r\n", "\n").replace("\r\n", "\n")
    return text.replace("\r", "\n" if lines_end_in_cr else " ")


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
        self.clutter: list[str] = []
        """The names that ``members`` has left out."""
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
        """Take the code page that the file declares, unless the user has named an encoding.

        Bytes outweigh the label, which an editor leaves as it was when it saves as UTF-8.
        """
        if not encodings.has_utf8_letters(self.head):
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
        """What a byte-order mark says, or else the user, or else the bytes themselves."""
        if self.stated_encoding:
            try:
                b"a".decode(self.stated_encoding, "ignore")
            except (LookupError, ValueError):
                cause = Message(
                    "there is no encoding called {encoding!r}.", encoding=self.stated_encoding
                )
                raise self.error(
                    cause
                    + Technical(
                        "Try utf-8, utf-16-le, cp1252 or mac-roman.",
                        elsewhere=Message("Save it as UTF-8."),
                    )
                ) from None
            return encodings.marked_encoding(self.head) or self.stated_encoding
        try:
            found = encodings.find_encoding(self.head)
        except ModuleNotFoundError:  # The detector has no wheels for the newest Pythons.
            advice = Technical(
                "Save it as UTF-8, or name its encoding, as in `encoding='cp1252'`.",
                elsewhere=Message("Save it as UTF-8."),
            )
            raise self.error(Message("this file is not Unicode.") + advice) from None
        if found is None:
            if self.suffix in _ARCHIVES:
                raise self.error("only .zip and .gz are unpacked. Unpack this one first.")
            if self.is_collection:
                raise self.error("this is not a text file. Save it as plain text (.txt).")
            advice = Technical(
                "If it is, name its encoding: `encoding=`.",
                elsewhere=Message("If it is, save it as UTF-8."),
            )
            raise self.error(Message("this is not a text file.") + advice)
        if not found.startswith("utf"):
            if choose := code_page_chooser.get():
                return choose(self, found)
            note = Message(
                "{file} is not Unicode and was read as {encoding}.",
                file=self.name,
                encoding=found,
            )
            advice = Technical(
                "If letters look wrong, use `encoding=`.",
                elsewhere=Message("If letters look wrong, save it as UTF-8 and add it again."),
            )
            notes.warning(note + advice)
        return found

    def preview(self) -> str:
        """The start of the text, for telling formats apart. Its last line may be cut short."""
        return mended(self._start())

    def _start(self) -> str:
        return self.head[: MB // 4].decode(self.encoding, errors="ignore")

    def read_bytes(self, limit: int = MAX_BYTES) -> bytes:
        return b"".join(self._chunks(limit))

    def read_text(self) -> str:
        return "".join(self.blocks(MAX_BYTES))

    def blocks(self, limit: int | None = None, *, verbatim: bool = False) -> Iterator[str]:
        """The text in blocks of whole lines, with ``\\n`` line ends and no byte-order marks.

        ``verbatim`` leaves both as they are, for making a copy.
        """
        decoder = codecs.getincrementaldecoder(self.encoding)()
        is_guess = not self.stated_encoding and not self.encoding.startswith("utf")
        cr = _lines_end_in_cr(self._start())
        line, rest = 1, ""
        for chunk in itertools.chain(self._chunks(limit), [b""]):
            # The guess was made from the head alone, and UTF-8 may follow it.
            if is_guess and (before := encodings.first_utf8_word(chunk)) is not None:
                raise self.error(_MIXED, line + before)
            try:
                text = rest + decoder.decode(chunk, final=not chunk)
            except UnicodeError as error:
                valid = getattr(error, "object", b"")[: getattr(error, "start", 0)]
                line += mended(rest + valid.decode(self.encoding, "ignore"), cr).count("\n")
                raise self.error(self._invalid(chunk), line) from None
            if "\0" in text:
                line += mended(text[: text.index("\0")], cr).count("\n")
                raise self.error("this is not text. The file may be damaged.", line)
            # A CR at the end may be only the start of a line end.
            line_ends = "\r\n" if cr else "\n"
            end = max(map(text.rstrip("\r").rfind, line_ends)) + 1 if chunk else len(text)
            block, rest = text[:end], text[end:]
            lines = mended(block, cr)
            line += lines.count("\n")
            if len(rest) > MAX_LINE:
                raise self.error(
                    Message("a line may hold at most {limit} MB.", limit=MAX_LINE // MB), line
                )
            if block := block if verbatim else lines:
                yield block

    def _invalid(self, chunk: bytes) -> Message:
        if self.encoding == "utf-8" and any(map(encodings.has_utf8_letters, (self.head, chunk))):
            return _MIXED
        advice = Technical(
            "Name the right encoding with `encoding=`.", elsewhere=Message("Save it as UTF-8.")
        )
        return Message("this is not valid {encoding}.", encoding=self.encoding) + advice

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
        self.clutter = sorted(filter(is_clutter, found))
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
