"""What the marked-up formats share: running text is cut into verses at the marks between them."""

import re
from collections.abc import Callable
from enum import Enum, auto

from baat.corpus.books import CHAPTERS
from baat.corpus.verses import VERSE_NUMBERS, reference, verse_range
from baat.formats import xml
from baat.formats.bibles.collect import Verse, warn
from baat.messages import Message, at_line
from baat.storage import InputFile
from baat.text import has_letters

_NOTE = "\0"
# A note often stands in for the space between two words, but not after an opening mark.
_NOTE_BETWEEN_WORDS = re.compile(r"""\0(?<=[^\s\0“‘«‹„(\[¿¡'’"—–-]\0)\0*(?=\w)""")
_LETTER = re.compile(r"[^\W\d_]")
_VERSE_NUMBERS = re.compile(VERSE_NUMBERS)


class Role(Enum):
    """What a piece of markup means for the text in it."""

    INLINE = auto()
    """Verse text, which may be part of a word."""
    BLOCK = auto()
    """Verse text that starts and ends between words."""
    NOTE = auto()
    """Not verse text; it interrupts a line."""
    HEADING = auto()
    """Not verse text; it is a paragraph of its own."""
    VERSE = auto()
    """The whole of a verse."""


class Cutter:
    """Takes a file's marks and text in order. Text outside any verse is left out, with a note."""

    def __init__(self, file: InputFile) -> None:
        self.file = file
        self.line = 1
        self._book: int | None = None
        self._name = ""
        self._chapter: int | None = None
        self._verses: list[tuple[Verse, list[str]]] = []
        self._text: list[str] = []
        self._problems: dict[Message, list[Message]] = {}

    @property
    def count(self) -> int:
        """How many verses have started."""
        return len(self._verses)

    @property
    def in_verse(self) -> bool:
        return bool(self._verses) and self._verses[-1][1] is self._text

    def book(self, book: int | None, name: str) -> None:
        """Start a book. None stands for front matter, a glossary or a book that we do not know."""
        self.end()
        self._book, self._name = book or 0, name
        self._chapter = 1 if CHAPTERS.get(self._book) == 1 else None

    def chapter(self, number: str) -> None:
        self.end()
        if self._book != 0 and not (number.isdecimal() and len(number) < 4):
            raise self.file.error(
                Message("{number!r} is not a chapter number.", number=number[:20]), self.line
            )
        self._chapter = int(number) if self._book else None

    def verse(self, numbers: str) -> None:
        if self._book is None:
            raise self.file.error(r"no book is named before this verse, as by \id MAT.", self.line)
        match = _VERSE_NUMBERS.match(numbers.strip())
        if not self._book:
            self.problem(
                Message(
                    "{name!r} is no book of the Bible; its verses were left out.",
                    name=self._name[:20],
                )
            )
        elif self._chapter is None:
            raise self.file.error("this verse comes before any chapter number.", self.line)
        elif not match:
            self.problem(Message("a verse has no number; its text stays with the verse before."))
            self.add(" ")
        else:
            first, last = (reference(self._book, self._chapter, n) for n in verse_range(match[0]))
            self.start(first, last, has_letters(match[0]))

    def start(self, first: int, last: int, part: bool = False) -> None:
        self.end()
        self._verses.append((Verse(first, last, "", self.file.name, self.line, part), self._text))

    def end(self) -> None:
        # Before the first chapter come titles and credits. Some formats mark nothing but verses.
        begun = self._verses if self._book is None else self._chapter
        if begun and not self.in_verse and _LETTER.search("".join(self._text)):
            self.problem(Message("text that is in no verse was left out."))
        self._text = []

    def add(self, text: str) -> None:
        self._text.append(text)

    def skip_note(self) -> None:
        self.add(_NOTE)

    def problem(self, problem: Message) -> None:
        place = at_line(self.file.name, self.line)
        if self.in_verse:
            place = self._verses[-1][0]._replace(line=self.line).place
        self._problems.setdefault(problem, []).append(place)

    def finish(self) -> list[Verse]:
        self.end()
        for problem, places in self._problems.items():
            warn(places, problem)
        return [
            verse._replace(text=_NOTE_BETWEEN_WORDS.sub(" ", "".join(text)).replace(_NOTE, ""))
            for verse, text in self._verses
        ]


def read_xml(file: InputFile, visit: Callable[[xml.Element, Cutter], Role]) -> list[Verse]:
    """The verses of an XML file. ``visit`` reports an element's marks and returns its role."""
    cutter = Cutter(file)
    shown = True

    def walk(element: xml.Element) -> None:
        nonlocal shown
        cutter.line = xml.line(element)
        count = cutter.count
        role = visit(element, cutter)
        if role is Role.NOTE:
            cutter.skip_note()
            return
        # A verse may start inside a heading, as the first verse of a psalm does.
        outer = shown = shown or cutter.count > count
        shown = shown and role is not Role.HEADING
        gap = "" if role is Role.INLINE else " "
        cutter.add(gap + (element.text or "") if shown else "")
        for child in element:
            walk(child)
            cutter.add(child.tail or "" if shown else "")
        shown = shown or outer
        cutter.add(gap)
        if role is Role.VERSE:
            cutter.end()

    walk(xml.parse(file))
    return cutter.finish()
