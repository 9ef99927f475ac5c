"""USX, the XML form of USFM that the Digital Bible Library distributes."""

from baat.corpus.books import NUMBERS
from baat.formats.bibles.markers import role_of
from baat.formats.bibles.markup import Cutter, Role
from baat.formats.xml import Element


def visit(element: Element, cutter: Cutter) -> Role:
    number, style = element.get("number"), element.get("style", "")
    match element.tag:
        case "book":
            code = element.get("code", "")
            cutter.book(NUMBERS.get(code.upper()), code)
            return Role.HEADING
        case "chapter" if number is not None:
            cutter.chapter(number)
        case "verse" if number is not None:
            cutter.verse(number)
        case "chapter" | "verse":
            cutter.end()
        case "note" | "figure" | "sidebar":
            return Role.NOTE
        case "para":
            return Role.HEADING if role_of(style) is Role.HEADING else Role.BLOCK
        case "char" if role_of(style) is Role.NOTE:
            return Role.NOTE
        case "cell" | "optbreak":
            return Role.BLOCK
    return Role.INLINE
