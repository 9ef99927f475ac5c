"""USFM, the backslash markup of Paratext (https://docs.usfm.bible)."""

import re
from collections.abc import Iterator
from functools import lru_cache

from baat.corpus import Corpus
from baat.corpus.books import CODES, NUMBERS
from baat.corpus.verses import VERSE_NUMBERS
from baat.formats.bibles.collect import Verse, bridge, by_book
from baat.formats.bibles.markers import role_of
from baat.formats.bibles.markup import Cutter, Role
from baat.messages import Message
from baat.storage import InputFile

# A marker, its closing star, and the text up to the next one. A lone \* closes a milestone.
_TOKEN = re.compile(
    r"\\\+?([cv](?=\d)|[A-Za-z][A-Za-z0-9_-]*|(?=\*))(\*?)((?:[^\\]+|\\(?!\+?[A-Za-z*]).?)*+)"
)
# Elsewhere a bar is text: it stands for a click or a full stop in some orthographies.
_ATTRIBUTES = re.compile(
    r"""\|(?<!\\\|)(?:\s*[\w-]+\s*=\s*"[^"\n]*")+[ \t]*"""
    r"|\|(?<!\\\|)[^\\|\n]*(?=\\\+?(?:w|rb|jmp|ref|k|tl|wl|)\*)"
)
_NUMBERED = re.compile(rf"[\s\u200e\u200f]*({VERSE_NUMBERS})(?:\.(?=\s))?")
_SPECIAL = re.compile(r"\\([\\~/|])|~|(?<!:)//")
_ID = re.compile(rb"[\s\xef\xbb\xbf\xfe\xff]*\\id[ \t]+(\w{3})\b")
_CHAPTER_AND_VERSE = re.compile(rb"\\c\s+[\d\x80-\xff].{0,2000}?\\v\s+[\d\x80-\xff]", re.DOTALL)


def detect(file: InputFile) -> bool:
    # Toolbox files have an \id too, but not of a book, and they have no verses.
    head = file.head[:65536].replace(b"\0", b"")
    book = _ID.match(head)
    if book and book[1].decode() in NUMBERS:
        return True
    marked = head.lstrip(b" \t\r\n\xef\xbb\xbf\xfe\xff").startswith(b"\\") or b"\n\\id " in head
    return marked and bool(_CHAPTER_AND_VERSE.search(head))


def read(file: InputFile) -> list[Verse]:
    source, cutter = _ATTRIBUTES.sub("", file.read_text()), Cutter(file)
    role_for = lru_cache(role_of)
    heading, note = False, ""
    cutter.line += source.partition("\\")[0].count("\n")
    for marker, closing, text in _TOKEN.findall(source):
        lines, role = text.count("\n"), role_for(marker)
        if note and _interrupts(marker, role, note):
            cutter.problem(_unclosed(note))
            note = ""
        if note:
            if (marker, closing) == (("esbe", "") if note == "esb" else (note, "*")):
                note = ""
        elif marker in ("id", "c"):
            _start(cutter, marker, next(iter(text.split(maxsplit=1)), ""))
            heading = False
        elif marker == "v":
            number = _NUMBERED.match(text)
            cutter.verse(number[1] if number else "")
            heading, text = False, text[number.end() if number else 0 :]
        elif closing:
            pass
        elif marker == "rem":
            text = "\n" + text.partition("\n")[2]
        elif role is Role.NOTE:
            note = marker
            cutter.skip_note()
        elif role is Role.BLOCK or role is Role.HEADING:
            heading = role is Role.HEADING
            cutter.add(" ")
        else:
            if role is None and not marker.startswith("z") and not heading:
                cutter.problem(
                    Message(
                        "\\{marker} is not a USFM marker; the text after it was kept.",
                        marker=marker,
                    )
                )
            text = text.lstrip(" \t\n")  # This space only ends the marker.
        if not heading and not note:
            cutter.add(_plain(text))
        cutter.line += lines
    if not source.endswith("\n") and (note or source.endswith(("\\", "\\v", "\\v "))):
        raise file.error("the file stops inside its markup, so it is cut short.", cutter.line)
    if note:
        cutter.problem(_unclosed(note))
    elif source[-1:].isalpha():
        cutter.problem(
            Message("the file stops without a full stop or line end; it may be cut short.")
        )
    return cutter.finish()


def write(bible: Corpus) -> Iterator[str]:
    for book, chapters in by_book(bible):
        yield f"\\id {CODES[book]}\n\\ide UTF-8\n"
        for chapter, verses in chapters.items():
            yield f"\\c {chapter}\n\\p\n"
            for numbers, text in verses:
                escaped = re.sub(r"[\\~]|(?<!:)/(?=/)", r"\\\g<0>", text)
                yield f"\\v {bridge(numbers)} {escaped}\n"


def _start(cutter: Cutter, marker: str, word: str) -> None:
    if marker == "id":
        cutter.book(NUMBERS.get(word[:3].upper()), word)
    else:
        cutter.chapter(word.strip(".\u200e\u200f"))


def _unclosed(marker: str) -> Message:
    return Message(
        "\\{marker} is not closed; it was taken to end with its verse or paragraph.", marker=marker
    )


def _interrupts(marker: str, role: Role | None, note: str) -> bool:
    """Whether a marker cannot occur inside the open note, which must then have ended."""
    paragraph = role is Role.BLOCK or role is Role.HEADING
    return marker in ("id", "c", "v") or (paragraph and note != "esb")


def _plain(text: str) -> str:
    """Text without escapes and USFM's spellings of spaces."""
    if "~" in text or "/" in text or "\\" in text:
        return _SPECIAL.sub(lambda match: match[1] or ("\xa0" if match[0] == "~" else " "), text)
    return text
