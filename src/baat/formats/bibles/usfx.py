"""USFX, eBible.org's XML form of USFM (https://ebible.org/usfx)."""

from baat.corpus.books import NUMBERS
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
    return role_of(element.get("sfm", "")) or role_of(element.tag) or Role.INLINE
