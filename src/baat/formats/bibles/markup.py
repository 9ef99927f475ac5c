"""The parts that the readers of USFM and of XML Bibles share.

In these formats, markers show where books, chapters and verses start. Each reader reports its
markers and text to a ``VerseBuilder``, which collects the text of each verse.
"""

import re
from collections.abc import Callable
from enum import Enum, auto

from baat.corpus.books import CHAPTERS
from baat.corpus.verses import VERSE_NUMBERS, reference, verse_range
from baat.formats import xml
from baat.formats.bibles.verses import Verse, warn_once
from baat.messages import Message, at_line
from baat.storage import InputFile
from baat.text import has_letters

_NOTE_PLACEHOLDER = "\0"
# A note often replaces the space between two words, so a space is put there. No space is needed
# after an opening quotation mark, a bracket or a dash.
_NOTE_BETWEEN_WORDS = re.compile(r"""\0(?<=[^\s\0“‘«‹„(\[¿¡'’"—–-]\0)\0*(?=\w)""")
_LETTER = re.compile(r"[^\W\d_]")
_VERSE_NUMBERS = re.compile(VERSE_NUMBERS)


class Role(Enum):
    """How the text inside a marker or an XML element is treated."""

    INLINE = auto()
    """Verse text that may be part of a word, so no space is added around it."""
    BLOCK = auto()
    """Verse text, such as a paragraph, that is separated from its neighbours by a space."""
    NOTE = auto()
    """A footnote or similar insertion in a line. Its text is left out."""
    HEADING = auto()
    """A title or similar paragraph. Its text is left out."""
    VERSE = auto()
    """An element that contains exactly one verse."""


class VerseBuilder:
    """Builds verses from the markers and text of a file, which it receives in order.

    Text outside any verse is left out, with a warning. The reader keeps ``line`` up to date, so
    that messages name the right line.
    """

    def __init__(self, file: InputFile) -> None:
        self.file = file
        self.line = 1
        self._book: int | None = None
        """None before the first book, and 0 in a book whose text is skipped."""
        self._book_name = ""
        self._chapter: int | None = None
        self._verses: list[tuple[Verse, list[str]]] = []
        self._text: list[str] = []
        """The pieces of the current text. Inside a verse, this list is also in ``_verses``."""
        self._warnings: dict[Message, list[Message]] = {}

    @property
    def verse_count(self) -> int:
        """The number of verses that have been started."""
        return len(self._verses)

    @property
    def in_verse(self) -> bool:
        return bool(self._verses) and self._verses[-1][1] is self._text

    def start_book(self, book: int | None, name: str) -> None:
        """Start a book. None stands for front matter, a glossary or a book that we do not know."""
        self.end_verse()
        self._book = book or 0
        self._book_name = name
        # Books of one chapter often have no chapter marker.
        self._chapter = 1 if CHAPTERS.get(self._book) == 1 else None

    def start_chapter(self, number: str) -> None:
        self.end_verse()
        if self._book != 0 and not (number.isdecimal() and len(number) < 4):
            raise self.file.error(
                Message("{number!r} is not a chapter number.", number=number[:20]), self.line
            )
        self._chapter = int(number) if self._book else None

    def start_verse(self, numbers: str) -> None:
        """Start a verse of the current chapter. ``numbers`` looks like ``5``, ``5a`` or ``5-7``."""
        if self._book is None:
            raise self.file.error(r"no book is named before this verse, as by \id MAT.", self.line)
        match = _VERSE_NUMBERS.match(numbers.strip())
        if not self._book:
            self.add_warning(
                Message(
                    "{name!r} is no book of the Bible; its verses were left out.",
                    name=self._book_name[:20],
                )
            )
        elif self._chapter is None:
            raise self.file.error("this verse comes before any chapter number.", self.line)
        elif not match:
            self.add_warning(
                Message("a verse has no number; its text stays with the verse before.")
            )
            self.add_text(" ")
        else:
            first_number, last_number = verse_range(match[0])
            first = reference(self._book, self._chapter, first_number)
            last = reference(self._book, self._chapter, last_number)
            self.start_span(first, last, has_letters(match[0]))

    def start_span(self, first: int, last: int, part: bool = False) -> None:
        """Start a verse or verse bridge, given its first and last reference."""
        self.end_verse()
        self._verses.append((Verse(first, last, "", self.file.name, self.line, part), self._text))

    def end_verse(self) -> None:
        """End the current verse. If there is none, drop the text since the last one."""
        # Titles and credits before the first chapter need no warning. Some formats have no book or
        # chapter markers, and there the main text begins at the first verse.
        in_main_text = self._verses if self._book is None else self._chapter
        if in_main_text and not self.in_verse and _LETTER.search("".join(self._text)):
            self.add_warning(Message("text that is in no verse was left out."))
        self._text = []

    def add_text(self, text: str) -> None:
        self._text.append(text)

    def skip_note(self) -> None:
        """Record that a note was left out here, so that a space can replace it if needed."""
        self.add_text(_NOTE_PLACEHOLDER)

    def add_warning(self, message: Message) -> None:
        """Record a warning for the current line. ``finish`` logs each different warning once."""
        place = at_line(self.file.name, self.line)
        if self.in_verse:
            place = self._verses[-1][0]._replace(line=self.line).place
        self._warnings.setdefault(message, []).append(place)

    def finish(self) -> list[Verse]:
        """Log the warnings and return the verses."""
        self.end_verse()
        for message, places in self._warnings.items():
            warn_once(places, message)
        verses = []
        for verse, pieces in self._verses:
            text = _NOTE_BETWEEN_WORDS.sub(" ", "".join(pieces))
            verses.append(verse._replace(text=text.replace(_NOTE_PLACEHOLDER, "")))
        return verses


def read_xml(file: InputFile, visit: Callable[[xml.Element, VerseBuilder], Role]) -> list[Verse]:
    """Read the verses of an XML file, walking through its elements in document order.

    ``visit`` is specific to the format. It tells the builder if an element starts a book, chapter
    or verse, and returns the element's role.
    """
    builder = VerseBuilder(file)
    keep_text = True  # False inside a heading.

    def walk(element: xml.Element) -> None:
        nonlocal keep_text
        builder.line = xml.line(element)
        verses_before = builder.verse_count
        role = visit(element, builder)
        if role is Role.NOTE:
            builder.skip_note()
            return
        # A verse may start inside a heading, as the first verse of a psalm does.
        if builder.verse_count > verses_before:
            keep_text = True
        keep_text_outside = keep_text
        if role is Role.HEADING:
            keep_text = False
        separator = "" if role is Role.INLINE else " "
        if keep_text:
            builder.add_text(separator + (element.text or ""))
        for child in element:
            walk(child)
            if keep_text:
                builder.add_text(child.tail or "")
        keep_text = keep_text or keep_text_outside
        builder.add_text(separator)
        if role is Role.VERSE:
            builder.end_verse()

    walk(xml.parse(file))
    return builder.finish()
