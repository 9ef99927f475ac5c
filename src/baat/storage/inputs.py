"""``InputFile``, through which baat reads every file that a user gives it.

The file may be on disk, gzipped, inside a zip or on standard input. ``archives`` unpacks it,
``encodings`` and ``mojibake`` examine its letters, and ``newlines`` converts its line ends.
"""

import codecs
import io
import itertools
import os
import sys
import zipfile
from collections.abc import Callable, Iterator
from contextlib import AbstractContextManager, nullcontext
from contextvars import ContextVar
from functools import cached_property, partial
from pathlib import Path
from typing import Any

from baat.errors import InputError, notes, system_cause
from baat.messages import Message, Technical, one_line
from baat.storage import archives, encodings, mojibake
from baat.storage.archives import is_ignored_file
from baat.storage.limits import MAX_BYTES, MAX_LINE_LENGTH, MAX_MEMBERS, MB
from baat.storage.newlines import mostly_lone_cr, normalise_newlines

PathLike = str | os.PathLike[str]

STANDARD_INPUT = "standard input"
HEAD_BYTES = 4 * MB
"""How many bytes from the start of a file are used to detect its format and encoding."""
_UNSUPPORTED_ARCHIVES = {".7z", ".bz2", ".rar", ".tar", ".tgz", ".xz", ".zst"}
_MIXED_ENCODINGS = Message(
    "this file mixes UTF-8 with bytes that are not UTF-8, so its letters cannot be told. "
    "Type the damaged letters of this line again, and save the file as UTF-8."
)

code_page_chooser: ContextVar[Callable[["InputFile", str], str] | None] = ContextVar(
    "code_page_chooser", default=None
)
"""An optional function that chooses the encoding of a file that is not Unicode.

It receives the file and baat's guess. The workbench sets it in order to ask the user. Without it,
the guess is used and a warning is logged.
"""


def extension(path: PathLike) -> str:
    """Return the extension in lower case, ignoring ``.gz``: ``a.TSV.gz`` gives ``.tsv``."""
    return Path(os.fspath(path).lower().removesuffix(".gz")).suffix


class InputFile:
    """A named file, folder or zip that can be read as bytes or as text.

    Create one with ``InputFile.at(path)`` or ``InputFile.of(name, data)``. Every failure to read
    raises an ``InputError`` that names the file.
    """

    def __init__(
        self,
        name: str,
        opener: Callable[[], AbstractContextManager[Any]],
        encoding: str | None = None,
        folder: Path | None = None,
    ) -> None:
        self.name = name
        self.folder = folder
        self.ignored_files: list[str] = []
        """The names that ``members`` has left out."""
        self.warns_of_garbling = True
        """Whether reading should warn if letters are garbled. It does so only once."""
        self._opener = opener
        self.stated_encoding = encoding
        """The encoding that the user gave or that the file declares, if any."""
        self._open_chunks: Iterator[bytes] | None = None
        """All the chunks of a read that ``head`` has started. The next read continues with them."""

    @classmethod
    def at(cls, path: "PathLike | InputFile", encoding: str | None = None) -> "InputFile":
        """Return the file or folder at ``path``. The path ``-`` means standard input."""
        if isinstance(path, InputFile):
            return path
        if path == "-":
            return cls(STANDARD_INPUT, lambda: nullcontext(sys.stdin.buffer), encoding)
        path = Path(path)
        return cls(str(path), partial(path.open, "rb"), encoding, path if path.is_dir() else None)

    @classmethod
    def of(cls, name: str, data: bytes, encoding: str | None = None) -> "InputFile":
        """Return a file whose bytes are already in memory."""
        return cls(name, partial(io.BytesIO, data), encoding)

    def assume(self, encoding: str) -> None:
        """Use the encoding that the file declares, unless the user has named one.

        The declaration is ignored if the bytes are clearly UTF-8, because editors do not update it
        when they save a file as UTF-8.
        """
        if not encodings.has_utf8_letters(self.head):
            self.stated_encoding = self.stated_encoding or encoding

    @property
    def suffix(self) -> str:
        return extension(self.name)

    def error(self, message: str | Message, line: int | None = None) -> InputError:
        """Return an error about this file. A plain string is shortened to one line."""
        return InputError(
            one_line(message) if isinstance(message, str) else message, self.name, line
        )

    @cached_property
    def head(self) -> bytes:
        """The first bytes, for detecting the format. Even a pipe can still be read whole later."""
        chunks = self._open_and_read()
        head = next(chunks, b"")
        # A small file is closed at once, as a folder may hold more files than can be open.
        self._open_chunks = itertools.chain(
            [head], chunks if len(head) == HEAD_BYTES else list(chunks)
        )
        return head

    @cached_property
    def encoding(self) -> str:
        """The encoding from a byte-order mark, or else the stated one, or else the detected one."""
        if not self.stated_encoding:
            return self._detect_encoding()
        try:
            b"a".decode(self.stated_encoding, "ignore")
        except (LookupError, ValueError):
            cause = Message(
                "there is no encoding called {encoding!r}.", encoding=self.stated_encoding
            )
            advice = Technical(
                "Try utf-8, utf-16-le, cp1252 or mac-roman.", elsewhere=Message("Save it as UTF-8.")
            )
            raise self.error(cause + advice) from None
        return encodings.marked_encoding(self.head) or self.stated_encoding

    def _detect_encoding(self) -> str:
        """Detect the encoding from the first bytes, and warn if it is only a guess."""
        try:
            detected = encodings.find_encoding(self.head)
        except ModuleNotFoundError:  # The detector has no wheels for the newest Pythons.
            advice = Technical(
                "Save it as UTF-8, or name its encoding, as in `encoding='cp1252'`.",
                elsewhere=Message("Save it as UTF-8."),
            )
            raise self.error(Message("this file is not Unicode.") + advice) from None
        if detected is None:
            if self.suffix in _UNSUPPORTED_ARCHIVES:
                raise self.error("only .zip and .gz are unpacked. Unpack this one first.")
            if self.is_collection:
                raise self.error("this is not a text file. Save it as plain text (.txt).")
            advice = Technical(
                "If it is, name its encoding: `encoding=`.",
                elsewhere=Message("If it is, save it as UTF-8."),
            )
            raise self.error(Message("this is not a text file.") + advice)
        if not detected.startswith("utf"):
            if choose := code_page_chooser.get():
                return choose(self, detected)
            note = Message(
                "{file} is not Unicode and was read as {encoding}.",
                file=self.name,
                encoding=detected,
            )
            advice = Technical(
                "If letters look wrong, use `encoding=`.",
                elsewhere=Message("If letters look wrong, save it as UTF-8 and add it again."),
            )
            notes.warning(note + advice)
        return detected

    def preview(self) -> str:
        """Return the start of the text, for detecting its format. The last line may be partial."""
        return normalise_newlines(self._decoded_head())

    def _decoded_head(self) -> str:
        return self.head[: MB // 4].decode(self.encoding, errors="ignore")

    def read_bytes(self, limit: int = MAX_BYTES) -> bytes:
        data = b"".join(self._chunks(limit))
        start = data[: MB // 4]
        if (marked := encodings.marked_encoding(start)) or encodings.is_utf8(start):
            # XML is read as bytes, but it can be garbled like any text.
            self._warn_if_garbled(start.decode(marked or "utf-8", "ignore"), 1)
        return data

    def read_text(self) -> str:
        return "".join(self.blocks(MAX_BYTES))

    def blocks(self, limit: int | None = None, *, verbatim: bool = False) -> Iterator[str]:
        """Yield the text in blocks of whole lines, with ``\\n`` line ends and no byte-order marks.

        With ``verbatim``, line ends and marks are left as they are, for making an exact copy. A
        file of more than ``limit`` bytes raises an error.
        """
        decoder = codecs.getincrementaldecoder(self.encoding)()
        is_guess = not self.stated_encoding and not self.encoding.startswith("utf")
        ends_in_cr = mostly_lone_cr(self._decoded_head())
        line = 1
        rest = ""  # The incomplete last line of the previous chunk.
        # The empty chunk at the end flushes the decoder and the last line.
        for chunk in itertools.chain(self._chunks(limit), [b""]):
            # The guess was made from the head alone, and UTF-8 may follow it.
            if is_guess and (lines_before := encodings.first_utf8_word(chunk)) is not None:
                raise self.error(_MIXED_ENCODINGS, line + lines_before)
            try:
                text = rest + decoder.decode(chunk, final=not chunk)
            except UnicodeError as error:
                valid = getattr(error, "object", b"")[: getattr(error, "start", 0)]
                line += normalise_newlines(
                    rest + valid.decode(self.encoding, "ignore"), ends_in_cr
                ).count("\n")
                raise self.error(self._decoding_error(chunk), line) from None
            if "\0" in text:
                line += normalise_newlines(text[: text.index("\0")], ends_in_cr).count("\n")
                raise self.error("this is not text. The file may be damaged.", line)
            # A CR at the end may be only the start of a line end.
            line_ends = "\r\n" if ends_in_cr else "\n"
            end = max(map(text.rstrip("\r").rfind, line_ends)) + 1 if chunk else len(text)
            block = text[:end]
            rest = text[end:]
            normalised = normalise_newlines(block, ends_in_cr)
            self._warn_if_garbled(normalised, line)
            line += normalised.count("\n")
            if len(rest) > MAX_LINE_LENGTH:
                raise self.error(
                    Message("a line may hold at most {limit} MB.", limit=MAX_LINE_LENGTH // MB),
                    line,
                )
            if not verbatim:
                block = normalised
            if block:
                yield block

    def _warn_if_garbled(self, text: str, first_line: int) -> None:
        if not self.warns_of_garbling:
            return
        note = mojibake.garbling_note(text, self.name, first_line)
        # PowerShell ends each line with CR LF.
        if not note and self.name == STANDARD_INPUT and b"\r\n" in self.head:
            note = mojibake.lost_letters_note(text, self.name, first_line)
        if note:
            self.warns_of_garbling = False
            notes.warning(note)

    def _decoding_error(self, chunk: bytes) -> Message:
        if self.encoding == "utf-8" and any(map(encodings.has_utf8_letters, (self.head, chunk))):
            return _MIXED_ENCODINGS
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
        """The files of a folder or zip by their inner paths, without hidden and backup files."""
        if self.folder is not None:
            paths = [path for path in self.folder.rglob("*") if path.is_file()]
            files = {
                path.relative_to(self.folder).as_posix(): InputFile.at(path, self.stated_encoding)
                for path in paths
            }
        else:
            archive = self._open_zip()
            files = {}
            for entry in archive.infolist():
                # PowerShell writes a zip's paths with backslashes.
                name = entry.filename.replace("\\", "/").removeprefix("./")
                if not name.endswith("/"):
                    opener = partial(archive.open, entry)
                    files[name] = InputFile(f"{self.name}/{name}", opener, self.stated_encoding)
        if len(files) > MAX_MEMBERS:
            raise self.error(Message("this holds more than {limit:,} files.", limit=MAX_MEMBERS))
        self.ignored_files = sorted(filter(is_ignored_file, files))
        return {name: files[name] for name in sorted(files) if not is_ignored_file(name)}

    def _open_zip(self) -> zipfile.ZipFile:
        data = self.read_bytes()
        # The bytes are kept, because a pipe cannot be read twice and spreadsheet libraries open the
        # file again.
        self._opener = lambda: io.BufferedReader(io.BytesIO(data))
        return archives.open_zip(data, self.name)

    def _chunks(self, limit: int | None) -> Iterator[bytes]:
        """Yield all the bytes in chunks, and raise an error after ``limit`` bytes."""
        chunks = self._open_chunks or self._open_and_read()
        self._open_chunks = None
        size = 0
        for chunk in chunks:
            size += len(chunk)
            if limit and size > limit:
                raise self.error(
                    Message("this is larger than {limit:,} MB. Split it.", limit=limit // MB)
                )
            if chunk:
                yield chunk

    def _open_and_read(self) -> Iterator[bytes]:
        """Open the file and yield its bytes, unpacked if it is gzipped. The head comes first."""
        try:
            with self._opener() as raw:
                stream = archives.unpacked(raw, self.name)
                head = stream.read(HEAD_BYTES)
                yield head
                if len(head) == HEAD_BYTES:  # Otherwise a terminal would wait for a second Ctrl-D.
                    yield from iter(partial(stream.read, MB), b"")
        except archives.DAMAGE_ERRORS:
            raise self.error("this file is damaged or cut short. Copy it again.") from None
        except OSError as error:
            cause = Message("this is a folder") if self.folder else system_cause(error)
            raise self.error(Message("cannot be read: {cause}.", cause=cause)) from None
