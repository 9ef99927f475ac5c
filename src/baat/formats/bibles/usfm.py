"""USFM, the backslash markup of Paratext (https://docs.usfm.bible).

The reader keeps the verse text, and leaves out headings, notes and attributes. It recovers from
common typing mistakes, such as a footnote that is never closed, and warns about them.
"""

import re
from collections.abc import Iterator
from functools import lru_cache

from baat.corpus import Corpus
from baat.corpus.books import CODES, NUMBERS
from baat.corpus.verses import VERSE_NUMBERS
from baat.formats.bibles.markers import NOTE_MARKERS, SHORT_HEADINGS, role_of, without_level
from baat.formats.bibles.markup import Role, VerseBuilder
from baat.formats.bibles.verses import Verse, chapters_by_book, format_verse_numbers
from baat.messages import Message
from baat.storage import InputFile
from baat.text import has_letters
from baat.text.shapes import CLOSING, COMMA_LIKE, STOP, shape_of

# A marker, its closing star, and the text up to the next one. A lone \* closes a milestone.
_TOKEN = re.compile(
    r"\\\+?([cv](?=\d)|[A-Za-z][A-Za-z0-9_-]*|(?=\*))(\*?)((?:[^\\]+|\\(?!\+?[A-Za-z*]).?)*+)"
)
# A vertical bar starts attributes, as in |lemma="grace". Some orthographies also use the bar for a
# click or a full stop, so only complete attributes are removed.
_NAMED_ATTRIBUTES = re.compile(r"""\|(?<!\\\|)(?:\s*[\w-]+\s*=\s*"[^"\n]*")+[ \t]*""")
# Matches an attribute without a name, as in \w gracious|grace\w*. The groups are its value and the
# closing marker.
_DEFAULT_ATTRIBUTE = re.compile(
    r'\|(?<![\\|]\|)(?![^\\|\n=]*+=\s*")([^\\|\n]*+)(?=\\\+?(w|rb|jmp|ref|k|tl|wl|)\*)'
)
_OPENING_MARKER = re.compile(r"\\\+?\w+\s+\Z")
_LANGUAGE_CODE = re.compile(r"[a-z]{2,3}(?:-[A-Za-z0-9]+)*\s*")
_PARAGRAPH_ROLES = (Role.BLOCK, Role.HEADING)
_LONGEST_NOTE = 100
"""How many markers ahead the reader searches for the end of a note that has no start."""
_VERSE_NUMBER = re.compile(rf"[\s\u200e\u200f]*({VERSE_NUMBERS})(?:\.(?=\s))?")
_ESCAPE = re.compile(r"\\([\\~/|])|~|(?<!:)//")
_ID = re.compile(rb"[\s\xef\xbb\xbf\xfe\xff]*\\id[ \t]+(\w{3})\b")
_CHAPTER_AND_VERSE = re.compile(rb"\\c\s+[\d\x80-\xff].{0,2000}?\\v\s+[\d\x80-\xff]", re.DOTALL)


def detect(file: InputFile) -> bool:
    """Return whether the file starts with a book code, or has chapter and verse markers."""
    # Toolbox files have an \id too, but not of a book, and they have no verses.
    head = file.head[:65536].replace(b"\0", b"")
    book = _ID.match(head)
    if book and book[1].decode() in NUMBERS:
        return True
    marked = head.lstrip(b" \t\r\n\xef\xbb\xbf\xfe\xff").startswith(b"\\") or b"\n\\id " in head
    return marked and bool(_CHAPTER_AND_VERSE.search(head))


def read(file: InputFile) -> list[Verse]:
    """Read the verses of a USFM file, one marker at a time."""
    source = _DEFAULT_ATTRIBUTE.sub(_remove_default_attribute, file.read_text())
    source = _NAMED_ATTRIBUTES.sub("", source)
    reader = _Reader(VerseBuilder(file), _TOKEN.findall(source))
    builder = reader.builder
    builder.line += source.partition("\\")[0].count("\n")
    reader.read_tokens()
    if not source.endswith("\n") and (reader.note or source.endswith(("\\", "\\v", "\\v "))):
        raise file.error("the file stops inside its markup, so it is cut short.", builder.line)
    if reader.note:
        builder.add_warning(_unclosed_warning(reader.note))
    elif source[-1:].isalpha():
        builder.add_warning(
            Message("the file stops without a full stop or line end; it may be cut short.")
        )
    return builder.finish()


class _Reader:
    """Passes the verse text of ``tokens`` to ``builder``. A token is a match of ``_TOKEN``."""

    def __init__(self, builder: VerseBuilder, tokens: list[tuple[str, str, str]]) -> None:
        self.builder = builder
        self.tokens = tokens
        self.note = ""
        """The marker of the note that is open, if any."""
        self.heading = ""
        """The marker of the heading that is open, if any."""
        self.heading_text: list[str] = []

    def read_tokens(self) -> None:
        cached_role_of = lru_cache(role_of)
        for index, (marker, closing, text) in enumerate(self.tokens):
            line_breaks = text.count("\n")
            role = cached_role_of(marker)
            if self.note or self.heading:
                self._end_interrupted(marker, role)
            if not self.note:
                text = self._apply_marker(index, role)
            # A sidebar, \esb, ends with \esbe. Other notes end with their marker and a star.
            elif (marker, closing) == (("esbe", "") if self.note == "esb" else (self.note, "*")):
                self.note = ""
            if not self.note:  # The text of a note is left out.
                keep = self.heading_text.append if self.heading else self.builder.add_text
                keep(_unescape(text))
            self.builder.line += line_breaks
        _end_heading(self.builder, self.heading, self.heading_text)

    def _end_interrupted(self, marker: str, role: Role | None) -> None:
        """End the open note and the open heading, if this marker cannot occur inside them."""
        if self.note and _interrupts(marker, role, self.note):
            self.builder.add_warning(_unclosed_warning(self.note))
            self.note = ""
        is_in_heading = self.heading and not self.note
        if is_in_heading and _interrupts(marker, role, self.heading) and marker != "rem":
            _end_heading(self.builder, self.heading, self.heading_text)
            self.heading = ""

    def _apply_marker(self, index: int, role: Role | None) -> str:
        """Do what the marker of a token asks for, and return the text that follows it."""
        marker, closing, text = self.tokens[index]
        if marker in ("id", "c"):
            _start_book_or_chapter(self.builder, marker, next(iter(text.split(maxsplit=1)), ""))
            self.heading = marker if marker == "id" else ""
        elif marker == "v":
            number = _VERSE_NUMBER.match(text)
            self.builder.start_verse(number[1] if number else "")
            text = text[number.end() if number else 0 :]
        elif closing:
            pass  # A closing marker changes nothing, and the text after it is kept.
        elif role is Role.INLINE:
            text = text.lstrip(" \t\n")  # This space only ends the marker.
        elif marker == "rem":
            text = "\n" + text.partition("\n")[2]  # A remark runs to the end of its line.
        elif role is Role.NOTE:
            self.note = marker
            self.builder.skip_note()
        elif role in _PARAGRAPH_ROLES:
            if role is Role.HEADING:
                self.heading = marker
            self.builder.add_text(" ")
        else:
            self._recover(marker, index)
            text = text.lstrip(" \t\n")
        return text

    def _recover(self, marker: str, index: int) -> None:
        """Handle a marker that is misplaced or unknown."""
        if marker in NOTE_MARKERS:
            following = self.tokens[index : index + _LONGEST_NOTE]
            self.note = _recover_note(self.builder, marker, following)
        # Markers that start with "z" are a project's own extensions, and are valid.
        elif not marker.startswith("z") and not self.heading:
            self.builder.add_warning(
                Message(
                    "\\{marker} is not a USFM marker; the text after it was kept.", marker=marker
                )
            )


def write(bible: Corpus) -> Iterator[str]:
    for book, chapters in chapters_by_book(bible):
        yield f"\\id {CODES[book]}\n\\ide UTF-8\n"
        for chapter, verses in chapters.items():
            yield f"\\c {chapter}\n\\p\n"
            for numbers, text in verses:
                escaped = re.sub(r"[\\~]|(?<!:)/(?=/)", r"\\\g<0>", text)
                yield f"\\v {format_verse_numbers(numbers)} {escaped}\n"


def _start_book_or_chapter(builder: VerseBuilder, marker: str, word: str) -> None:
    if marker == "id":
        builder.start_book(NUMBERS.get(word[:3].upper()), word)
    else:
        builder.start_chapter(word.strip(".\u200e\u200f"))


def _remove_default_attribute(match: re.Match[str]) -> str:
    """Return an empty string if the match is an attribute, and the match itself if it is text."""
    value, marker = match.groups()
    if marker in ("", "jmp", "ref"):  # Milestones and links need no text before their attribute.
        return ""
    starts_span = _OPENING_MARKER.search(match.string, max(0, match.start() - 20), match.start())
    is_word = marker in ("tl", "wl") and not _LANGUAGE_CODE.fullmatch(value)
    return match[0] if starts_span or is_word else ""


def _end_heading(builder: VerseBuilder, marker: str, pieces: list[str]) -> None:
    """Drop a heading, but keep verse text that follows it because a ``\\p`` was forgotten.

    In the USFM standard, the lines under a heading marker belong to the heading. If they end with
    punctuation, they are more likely to be verse text. ``pieces`` is the heading's text, and is
    cleared.
    """
    below = "".join(pieces).strip().partition("\n")[2]
    pieces.clear()
    if not (builder.in_verse and without_level(marker) in SHORT_HEADINGS and has_letters(below)):
        return
    if below[-1] != ")" and shape_of(below[-1]) & (STOP | COMMA_LIKE | CLOSING):
        builder.add_text(below + " ")
        builder.add_warning(
            Message("no \\p follows the heading; the next line was read as verse text.")
        )
    else:
        builder.add_warning(
            Message("a line under the heading was left out as a part of the heading.")
        )


def _recover_note(builder: VerseBuilder, marker: str, following: list[tuple[str, str, str]]) -> str:
    """Handle a marker such as ``\\ft`` that belongs in a note but is outside one.

    If the note's closing marker follows, only the opening marker was forgotten, and the note's
    marker is returned. Otherwise an empty string is returned, and the text is kept.
    """
    note = NOTE_MARKERS[marker]
    for other, closing, _text in following:
        if other == note and closing:
            builder.skip_note()
            builder.add_warning(
                Message("a note does not begin with \\{marker}; it was left out.", marker=note)
            )
            return note
        if other == note or _interrupts(other, role_of(other), note):
            break
    builder.add_warning(
        Message(
            "\\{marker} belongs in a note, but is not in one; the text after it was kept.",
            marker=marker,
        )
    )
    return ""


def _unclosed_warning(marker: str) -> Message:
    return Message(
        "\\{marker} is not closed; it was taken to end with its verse or paragraph.", marker=marker
    )


def _interrupts(marker: str, role: Role | None, open_marker: str) -> bool:
    """Return whether a marker cannot occur inside the open note or heading, and so ends it."""
    return marker in ("id", "c", "v") or (role in _PARAGRAPH_ROLES and open_marker != "esb")


def _unescape(text: str) -> str:
    """Remove escapes, and turn ``~`` into a no-break space and ``//`` into a space."""
    if "~" in text or "/" in text or "\\" in text:
        return _ESCAPE.sub(lambda match: match[1] or ("\xa0" if match[0] == "~" else " "), text)
    return text
