"""USFX, eBible.org's XML form of USFM (https://ebible.org/usfx)."""

from collections.abc import Iterator
from html import escape

from baat.corpus import Corpus
from baat.corpus.books import CODES, NUMBERS
from baat.formats.bibles.collect import bridge, by_book
from baat.formats.bibles.markers import role_of
from baat.formats.bibles.markup import Cutter, Role
from baat.formats.xml import Element


def visit(element: Element, cutter: Cutter) -> Role:
    name = element.get("id") or (element.text or "").strip()
    match element.tag:
        case "book":
            cutter.book(NUMBERS.get(name.upper()), name)
        case "c":
            cutter.chapter(name)
            return Role.NOTE  # Any content repeats the number.
        case "v":
            cutter.verse(name)
            return Role.NOTE
        case "ve":
            cutter.end()
        case "generated":
            return Role.NOTE
        case "optionalLineBreak":
            return Role.BLOCK
    marker = (element.get("sfm") or element.tag) + element.get("level", "")
    return role_of(marker) or role_of(element.tag) or Role.INLINE


def write(bible: Corpus) -> Iterator[str]:
    yield "<usfx>\n"
    for book, chapters in by_book(bible):
        yield f'<book id="{CODES[book]}">\n'
        for chapter, verses in chapters.items():
            yield f'<c id="{chapter}"/><p>\n'
            for numbers, text in verses:
                yield f'<v id="{bridge(numbers)}"/>{escape(text, quote=False)}<ve/>\n'
            yield "</p>\n"
        yield "</book>\n"
    yield "</usfx>\n"
