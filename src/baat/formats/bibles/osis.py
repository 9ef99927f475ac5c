"""OSIS, with verses as containers or between milestones (https://crosswire.org/osis)."""

import re
from collections.abc import Iterator
from html import escape

from baat.corpus import Corpus
from baat.corpus.books import OSIS_CODES
from baat.corpus.verses import BOOK, parse
from baat.formats.bibles.collect import by_book
from baat.formats.bibles.markup import Cutter, Role
from baat.formats.xml import Element
from baat.messages import Message

_ROLES = (
    dict.fromkeys(["header", "note", "figure", "index", "rdg"], Role.NOTE)
    | dict.fromkeys(["title", "head", "speaker"], Role.HEADING)
    | dict.fromkeys(["div", "p", "l", "lg", "lb", "item", "cell", "closer", "salute"], Role.BLOCK)
)


def visit(element: Element, cutter: Cutter) -> Role:
    if element.tag == "chapter" or (element.tag == "div" and element.get("type") == "book"):
        cutter.end()
    elif element.tag == "verse":
        cutter.end()
        if element.get("eID") is None:
            _start(element.get("osisID") or element.get("sID", ""), cutter)
            return Role.INLINE if element.get("sID") or not _has_content(element) else Role.VERSE
    elif element.tag == "q" and not _has_content(element):
        cutter.add(element.get("marker", ""))
    elif element.get("type") in ("colophon", "introduction"):
        return Role.HEADING
    return _ROLES.get(element.tag, Role.INLINE)


def write(bible: Corpus) -> Iterator[str]:
    yield '<osis xmlns="http://www.bibletechnologies.net/2003/OSIS/namespace">\n'
    yield '<osisText osisIDWork="Bible" xml:lang="und"><header><work osisWork="Bible"/></header>\n'
    for book, chapters in by_book(bible):
        yield f'<div type="book" osisID="{OSIS_CODES[book]}">\n'
        for chapter, verses in chapters.items():
            name = f"{OSIS_CODES[book]}.{chapter}"
            yield f'<chapter osisID="{name}">\n'
            for numbers, text in verses:
                names = " ".join(f"{name}.{number}" for number in numbers)
                yield f'<verse osisID="{names}">{escape(text, quote=False)}</verse>\n'
            yield "</chapter>\n"
        yield "</div>\n"
    yield "</osisText></osis>\n"


def _has_content(element: Element) -> bool:
    return bool(element.text or len(element))


def _start(names: str, cutter: Cutter) -> None:
    """A bridge lists its verses. Each may have a work before it and a part after: KJV:Gen.1.1!a."""
    spans = [parse(re.sub(r"^.*:|!.*", "", name)) for name in re.split(r"[\s-]+", names.strip())]
    verses = [span[0] for span in spans if span]
    if len(verses) < len(spans) or min(verses) // BOOK != max(verses) // BOOK:
        cutter.problem(Message("this osisID is no verse of the Bible; its text was left out."))
    else:
        cutter.start(min(verses), max(verses), "!" in names)
