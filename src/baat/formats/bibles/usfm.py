"""USFM, the backslash markup of Paratext (https://docs.usfm.bible)."""

import re
from collections.abc import Iterator
from functools import lru_cache

from baat.corpus import Corpus
from baat.corpus.books import CODES, NUMBERS
from baat.corpus.verses import VERSE_NUMBERS
from baat.formats.bibles.collect import Verse, bridge, by_book
from baat.formats.bibles.markers import NOTE_OF, SHORT_HEADINGS, role_of, without_level
from baat.formats.bibles.markup import Cutter, Role
from baat.messages import Message
from baat.storage import InputFile
from baat.text import has_letters
from baat.text.shapes import CLOSING, PAUSE, STOP, shape_of

# A marker, its closing star, and the text up to the next one. A lone \* closes a milestone.
_TOKEN = re.compile(
    r"\\\+?([cv](?=\d)|[A-Za-z][A-Za-z0-9_-]*|(?=\*))(\*?)((?:[^\\]+|\\(?!\+?[A-Za-z*]).?)*+)"
)
# A bar starts attributes. It also stands for a click or a full stop in some orthographies.
_NAMED_ATTRIBUTES = re.compile(r"""\|(?<!\\\|)(?:\s*[\w-]+\s*=\s*"[^"\n]*")+[ \t]*""")
# The last bar of a span or milestone that has a default attribute, with that value and the marker.
_DEFAULT_ATTRIBUTE = re.compile(
    r'\|(?<![\\|]\|)(?![^\\|\n=]*+=\s*")([^\\|\n]*+)(?=\\\+?(w|rb|jmp|ref|k|tl|wl|)\*)'
)
_OPENING_MARKER = re.compile(r"\\\+?\w+\s+\Z")
_LANGUAGE_CODE = re.compile(r"[a-z]{2,3}(?:-[A-Za-z0-9]+)*\s*")
_PARAGRAPHS = (Role.BLOCK, Role.HEADING)
_LONGEST_NOTE = 100  # In markers.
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
    source = _DEFAULT_ATTRIBUTE.sub(_unless_attribute, file.read_text())
    source = _NAMED_ATTRIBUTES.sub("", source)
    tokens, cutter, role_for = _TOKEN.findall(source), Cutter(file), lru_cache(role_of)
    heading, note = "", ""  # The markers of those that are open.
    heading_text: list[str] = []
    cutter.line += source.partition("\\")[0].count("\n")
    for place, (marker, closing, text) in enumerate(tokens):
        lines, role = text.count("\n"), role_for(marker)
        if note and _interrupts(marker, role, note):
            cutter.problem(_unclosed(note))
            note = ""
        if heading and not note and _interrupts(marker, role, heading) and marker != "rem":
            _end_heading(cutter, heading, heading_text)
            heading = ""
        if note:
            if (marker, closing) == (("esbe", "") if note == "esb" else (note, "*")):
                note = ""
        elif marker in ("id", "c"):
            _start(cutter, marker, next(iter(text.split(maxsplit=1)), ""))
            heading = marker if marker == "id" else ""
        elif marker == "v":
            number = _NUMBERED.match(text)
            cutter.verse(number[1] if number else "")
            text = text[number.end() if number else 0 :]
        elif closing:
            pass
        elif role is Role.INLINE:
            text = text.lstrip(" \t\n")  # This space only ends the marker.
        elif marker == "rem":
            text = "\n" + text.partition("\n")[2]
        elif role is Role.NOTE:
            note = marker
            cutter.skip_note()
        elif role in _PARAGRAPHS:
            if role is Role.HEADING:
                heading = marker
            cutter.add(" ")
        elif marker in NOTE_OF:
            note = _stray_part(cutter, marker, tokens[place : place + _LONGEST_NOTE])
            text = text.lstrip(" \t\n")
        else:
            if not marker.startswith("z") and not heading:
                cutter.problem(
                    Message(
                        "\\{marker} is not a USFM marker; the text after it was kept.",
                        marker=marker,
                    )
                )
            text = text.lstrip(" \t\n")
        if note:
            pass
        elif heading:
            heading_text.append(_plain(text))
        else:
            cutter.add(_plain(text))
        cutter.line += lines
    _end_heading(cutter, heading, heading_text)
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


def _unless_attribute(match: re.Match[str]) -> str:
    """Nothing if the bar starts a default attribute, and else the text as it is."""
    value, marker = match.groups()
    if marker in ("", "jmp", "ref"):  # Milestones and links need no text before their attribute.
        return ""
    starts_span = _OPENING_MARKER.search(match.string, max(0, match.start() - 20), match.start())
    is_word = marker in ("tl", "wl") and not _LANGUAGE_CODE.fullmatch(value)
    return match[0] if starts_span or is_word else ""


def _end_heading(cutter: Cutter, marker: str, pieces: list[str]) -> None:
    """Drop a heading, but not verse text that follows it because a ``\\p`` was forgotten.

    By the standard those lines belong to the heading. Their final punctuation shows otherwise.
    """
    below = "".join(pieces).strip().partition("\n")[2]
    pieces.clear()
    if not (cutter.in_verse and without_level(marker) in SHORT_HEADINGS and has_letters(below)):
        return
    if below[-1] != ")" and shape_of(below[-1]) & (STOP | PAUSE | CLOSING):
        cutter.add(below + " ")
        cutter.problem(Message("no \\p follows the heading; the next line was read as verse text."))
    else:
        cutter.problem(Message("a line under the heading was left out as a part of the heading."))


def _stray_part(cutter: Cutter, marker: str, following: list[tuple[str, str, str]]) -> str:
    """For a marker such as ``\\ft`` outside a note: the note's marker if its end follows."""
    note = NOTE_OF[marker]
    for other, closing, _text in following:
        if other == note and closing:
            cutter.skip_note()
            cutter.problem(
                Message("a note does not begin with \\{marker}; it was left out.", marker=note)
            )
            return note
        if other == note or _interrupts(other, role_of(other), note):
            break
    cutter.problem(
        Message(
            "\\{marker} belongs in a note, but is not in one; the text after it was kept.",
            marker=marker,
        )
    )
    return ""


def _unclosed(marker: str) -> Message:
    return Message(
        "\\{marker} is not closed; it was taken to end with its verse or paragraph.", marker=marker
    )


def _interrupts(marker: str, role: Role | None, note: str) -> bool:
    """Whether a marker cannot occur inside the open note or heading, which must then have ended."""
    return marker in ("id", "c", "v") or (role in _PARAGRAPHS and note != "esb")


def _plain(text: str) -> str:
    """Text without escapes and USFM's spellings of spaces."""
    if "~" in text or "/" in text or "\\" in text:
        return _SPECIAL.sub(lambda match: match[1] or ("\xa0" if match[0] == "~" else " "), text)
    return text
