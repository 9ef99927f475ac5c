"""USFX, eBible.org's XML form of USFM (https://ebible.org/usfx)."""

from collections.abc import Iterator
from html import escape

from baat.corpus import Corpus
from baat.corpus.books import CODES, NUMBERS
from baat.formats.bibles.markers import role_of
from baat.formats.bibles.markup import Role, VerseBuilder
from baat.formats.bibles.verses import chapters_by_book, format_verse_numbers
from baat.formats.xml import Element


def visit(element: Element, builder: VerseBuilder) -> Role:
    """Report an element to the builder, and return its role. See ``markup.read_xml``."""
    name = element.get("id") or (element.text or "").strip()
    match element.tag:
        case "book":
            builder.start_book(NUMBERS.get(name.upper()), name)
        case "c":
            builder.start_chapter(name)
            return Role.NOTE  # Any content repeats the number.
        case "v":
            builder.start_verse(name)
            return Role.NOTE
        case "ve":
            builder.end_verse()
        case "generated":
            return Role.NOTE
        case "optionalLineBreak":
            return Role.BLOCK
    marker = (element.get("sfm") or element.tag) + element.get("level", "")
    return role_of(marker) or role_of(element.tag) or Role.INLINE


def write(bible: Corpus) -> Iterator[str]:
    yield "<usfx>\n"
    for book, chapters in chapters_by_book(bible):
        yield f'<book id="{CODES[book]}">\n'
        for chapter, verses in chapters.items():
            yield f'<c id="{chapter}"/><p>\n'
            for numbers, text in verses:
                yield f'<v id="{format_verse_numbers(numbers)}"/>{escape(text, quote=False)}<ve/>\n'
            yield "</p>\n"
        yield "</book>\n"
    yield "</usfx>\n"
