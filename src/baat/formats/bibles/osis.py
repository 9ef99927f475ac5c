"""OSIS, the Open Scripture Information Standard (https://crosswire.org/osis).

A ``verse`` element either contains its text, or is a milestone: an empty element that marks the
start (``sID``) or the end (``eID``) of the verse.
"""

import re
from collections.abc import Iterator
from html import escape

from baat.corpus import Corpus
from baat.corpus.books import OSIS_CODES
from baat.corpus.verses import BOOK, parse
from baat.formats.bibles.markup import Role, VerseBuilder
from baat.formats.bibles.verses import chapters_by_book
from baat.formats.xml import Element
from baat.messages import Message

_ROLES = (
    dict.fromkeys(["header", "note", "figure", "index", "rdg"], Role.NOTE)
    | dict.fromkeys(["title", "head", "speaker"], Role.HEADING)
    | dict.fromkeys(["div", "p", "l", "lg", "lb", "item", "cell", "closer", "salute"], Role.BLOCK)
)


def visit(element: Element, builder: VerseBuilder) -> Role:
    """Report an element to the builder, and return its role. See ``markup.read_xml``."""
    if element.tag == "chapter" or (element.tag == "div" and element.get("type") == "book"):
        builder.end_verse()
    elif element.tag == "verse":
        builder.end_verse()
        if element.get("eID") is None:
            _start_verse(element.get("osisID") or element.get("sID", ""), builder)
            return Role.INLINE if element.get("sID") or not _has_content(element) else Role.VERSE
    elif element.tag == "q" and not _has_content(element):
        builder.add_text(element.get("marker", ""))
    elif element.get("type") in ("colophon", "introduction"):
        return Role.HEADING
    return _ROLES.get(element.tag, Role.INLINE)


def write(bible: Corpus) -> Iterator[str]:
    yield '<osis xmlns="http://www.bibletechnologies.net/2003/OSIS/namespace">\n'
    yield '<osisText osisIDWork="Bible" xml:lang="und"><header><work osisWork="Bible"/></header>\n'
    for book, chapters in chapters_by_book(bible):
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


def _start_verse(osis_id: str, builder: VerseBuilder) -> None:
    """Start the verse that an ``osisID`` names. The id of a verse bridge lists several verses.

    Each may have the name of a work before it and a part after it, as in ``KJV:Gen.1.1!a``.
    """
    spans = [parse(re.sub(r"^.*:|!.*", "", name)) for name in re.split(r"[\s-]+", osis_id.strip())]
    verses = [span[0] for span in spans if span]
    if len(verses) < len(spans) or min(verses) // BOOK != max(verses) // BOOK:
        builder.add_warning(Message("this osisID is no verse of the Bible; its text was left out."))
    else:
        builder.start_span(min(verses), max(verses), "!" in osis_id)
