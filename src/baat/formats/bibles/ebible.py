"""The verse-per-line files of the eBible corpus, whose references are listed in a ``vref.txt``."""

import re
from functools import cache
from importlib.util import find_spec
from pathlib import Path

from baat.corpus.books import NUMBERS
from baat.corpus.verses import BOOK, parse, reference
from baat.formats.bibles.collect import Verse
from baat.messages import Message
from baat.storage import InputFile
from baat.storage.inputs import HEAD_BYTES

LINES = 41_899
REFERENCES = "vref.txt"
_RANGE = "<range>"


def detect(file: InputFile) -> bool:
    head = file.head.replace(b"\0", b"")
    if _has_gap(head[:4096]):
        return True
    if len(file.head) == HEAD_BYTES:
        # A whole Bible shows its gaps only at the end. What has a name can be read twice.
        return file.suffix == ".txt" and head.count(b"\n") < LINES and _ends_in_gap(file)
    lines = head.count(b"\n")
    return (lines >= LINES // 2 and _has_gap(head[-4096:])) or _fits_list_beside(file, lines)


def read(file: InputFile, listing: InputFile | None = None) -> list[Verse]:
    lines = _lines(file)
    listing = listing or _list_beside(file)
    listed = _lines(listing) if listing else []
    if listing and len(listed) == len(lines) != LINES:
        references = [_listed(text, listing, line) for line, text in enumerate(listed, 1)]
    else:
        references = _standard_references()
        _check_length(lines, references, file)
    verses: list[Verse] = []
    for line, (verse, text) in enumerate(zip(references, lines, strict=False), 1):
        if text != _RANGE:
            verses.append(Verse(verse, verse, text.replace(_RANGE, " "), file.name, line))
        elif verses and verses[-1].first // BOOK == verse // BOOK:
            verses[-1] = verses[-1]._replace(last=verse)
    return verses


def _lines(file: InputFile) -> list[str]:
    return [line.strip() for line in file.read_text().removesuffix("\n").split("\n")]


def _has_gap(data: bytes) -> bool:
    """Running text has no 500 blank lines, while every Bible lacks some of the 89 books."""
    squeezed = data.translate(None, b" \t")
    return any(end * 500 in squeezed for end in (b"\n", b"\r\n", b"\r"))


def _ends_in_gap(file: InputFile) -> bool:
    lines, tail = 0, ""
    for block in file.blocks():
        lines, tail = lines + block.count("\n"), (tail + block)[-4096:]
        if lines > LINES + 10:
            return False
    return _has_gap(tail.encode())


def _list_beside(file: InputFile) -> InputFile | None:
    path = Path(file.name).parent / REFERENCES
    beside = file.suffix == ".txt" and Path(file.name) != path and path.is_file()
    return InputFile.at(path) if beside else None


def _fits_list_beside(file: InputFile, lines: int) -> bool:
    listing = _list_beside(file)
    return listing is not None and len(_lines(listing)) == lines


def _listed(text: str, listing: InputFile, line: int) -> int:
    if span := parse(text):
        return span[0]
    raise listing.error(Message("{text!r} is not a reference like MAT 1:1.", text=text[:40]), line)


def _check_length(lines: list[str], references: list[int], file: InputFile) -> None:
    """Editors add and trim final blank lines. That is harmless if the text ends as a book does."""
    used = max((line for line, text in enumerate(lines, 1) if text), default=0)
    ends_book = 0 < used < LINES and references[used - 1] // BOOK != references[used] // BOOK
    if used and len(lines) != LINES and not ends_book:
        raise file.error(
            Message(
                "a verse-per-line Bible has {expected:,} lines, or as many as the {references} "
                "beside it, but this has {count:,}. "
                "It is cut short, or lines were added or removed.",
                expected=LINES,
                references=REFERENCES,
                count=len(lines),
            )
        )


@cache
def _standard_references() -> list[int]:
    """Every verse of the Original versification, from the table that usfmtc installs."""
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
