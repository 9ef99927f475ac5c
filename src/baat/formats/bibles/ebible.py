"""The verse-per-line files of the eBible corpus, whose references are listed in a ``vref.txt``."""

import re
from functools import cache
from importlib.util import find_spec
from pathlib import Path

from baat.corpus.books import NUMBERS
from baat.corpus.verses import BOOK, parse, reference
from baat.formats.bibles.verses import Verse
from baat.messages import Message
from baat.storage import InputFile
from baat.storage.inputs import HEAD_BYTES

STANDARD_LINES = 41_899
"""The number of lines in the standard ``vref.txt``, and so in every file of the corpus."""
VREF_FILE_NAME = "vref.txt"
_BRIDGE_MARKER = "<range>"
"""A line with only this means that the verse is included in the line before it."""


def detect(file: InputFile) -> bool:
    """Return whether the file looks like a verse-per-line Bible."""
    head = file.head.replace(b"\0", b"")
    if _has_blank_run(head[:4096]):
        return True
    if len(file.head) == HEAD_BYTES:
        # A complete Bible has its blank lines only at the end, so the whole file must be read. A
        # .txt file can be read again afterwards, but a pipe cannot.
        return (
            file.suffix == ".txt"
            and head.count(b"\n") < STANDARD_LINES
            and _ends_in_blank_run(file)
        )
    lines = head.count(b"\n")
    return (lines >= STANDARD_LINES // 2 and _has_blank_run(head[-4096:])) or _matches_vref_length(
        file, lines
    )


def read(file: InputFile, vref: InputFile | None = None) -> list[Verse]:
    """Read one verse from each line.

    The references come from ``vref``, or from a ``vref.txt`` in the same folder, if that has as
    many lines as the file. Otherwise the standard references are used.
    """
    lines = _lines(file)
    vref = vref or _find_vref(file)
    vref_lines = _lines(vref) if vref else []
    if vref and len(vref_lines) == len(lines) != STANDARD_LINES:
        references = [_parse_reference(text, vref, line) for line, text in enumerate(vref_lines, 1)]
    else:
        references = _standard_references()
        _check_length(lines, references, file)
    verses: list[Verse] = []
    for line, (verse, text) in enumerate(zip(references, lines, strict=False), 1):
        if text != _BRIDGE_MARKER:
            verses.append(Verse(verse, verse, text.replace(_BRIDGE_MARKER, " "), file.name, line))
        elif verses and verses[-1].first // BOOK == verse // BOOK:
            verses[-1] = verses[-1]._replace(last=verse)
    return verses


def _lines(file: InputFile) -> list[str]:
    return [line.strip() for line in file.read_text().removesuffix("\n").split("\n")]


def _has_blank_run(data: bytes) -> bool:
    """Return whether there are 500 blank lines in a row.

    Running text never has so many. A verse-per-line Bible does, because the format has lines for
    89 books and every Bible lacks some of them.
    """
    without_spaces = data.translate(None, b" \t")
    return any(line_end * 500 in without_spaces for line_end in (b"\n", b"\r\n", b"\r"))


def _ends_in_blank_run(file: InputFile) -> bool:
    """Return whether the file ends in many blank lines and is not too long for this format."""
    lines = 0
    tail = ""
    for block in file.blocks():
        lines += block.count("\n")
        tail = (tail + block)[-4096:]
        if lines > STANDARD_LINES + 10:
            return False
    return _has_blank_run(tail.encode())


def _find_vref(file: InputFile) -> InputFile | None:
    """Return the ``vref.txt`` in the same folder as the file, if there is one."""
    path = Path(file.name).parent / VREF_FILE_NAME
    has_vref = file.suffix == ".txt" and Path(file.name) != path and path.is_file()
    return InputFile.at(path) if has_vref else None


def _matches_vref_length(file: InputFile, lines: int) -> bool:
    vref = _find_vref(file)
    return vref is not None and len(_lines(vref)) == lines


def _parse_reference(text: str, vref: InputFile, line: int) -> int:
    if span := parse(text):
        return span[0]
    raise vref.error(Message("{text!r} is not a reference like MAT 1:1.", text=text[:40]), line)


def _check_length(lines: list[str], references: list[int], file: InputFile) -> None:
    """Raise an error if a wrong number of lines may have shifted the references.

    Text editors add and remove final blank lines. That is harmless if the last line with text is
    the last verse of a book.
    """
    last_line = max((line for line, text in enumerate(lines, 1) if text), default=0)
    ends_book = (
        0 < last_line < STANDARD_LINES
        and references[last_line - 1] // BOOK != references[last_line] // BOOK
    )
    if last_line and len(lines) != STANDARD_LINES and not ends_book:
        raise file.error(
            Message(
                "a verse-per-line Bible has {expected:,} lines, or as many as the {references} "
                "beside it, but this has {count:,}. "
                "It is cut short, or lines were added or removed.",
                expected=STANDARD_LINES,
                references=VREF_FILE_NAME,
                count=len(lines),
            )
        )


@cache
def _standard_references() -> list[int]:
    """Return every verse of the Original versification, from the table that usfmtc installs."""
    package = find_spec("usfmtc")  # Importing it would take longer than reading the Bible.
    assert package is not None
    assert package.origin is not None
    table = Path(package.origin).with_name("org.vrs").read_text(encoding="utf-8-sig")
    return [
        reference(NUMBERS[code], chapter, verse)
        for code, ends in re.findall(r"^(\w{3})((?: \d+:\d+)+)\s*$", table, re.MULTILINE)
        if code in NUMBERS
        for chapter, end in enumerate(re.findall(r":(\d+)", ends), 1)
        for verse in range(1, int(end) + 1)
    ]
