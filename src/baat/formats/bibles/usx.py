"""USX, the XML form of USFM that the Digital Bible Library distributes."""

from baat.corpus.books import NUMBERS
from baat.formats.bibles.markers import role_of
from baat.formats.bibles.markup import Role, VerseBuilder
from baat.formats.xml import Element


def visit(element: Element, builder: VerseBuilder) -> Role:
    """Report an element to the builder, and return its role. See ``markup.read_xml``."""
    number = element.get("number")
    style = element.get("style", "")
    match element.tag:
        case "book":
            code = element.get("code", "")
            builder.start_book(NUMBERS.get(code.upper()), code)
            return Role.HEADING
        case "chapter" if number is not None:
            builder.start_chapter(number)
        case "verse" if number is not None:
            builder.start_verse(number)
        case "chapter" | "verse":
            builder.end_verse()
        case "note" | "figure" | "sidebar":
            return Role.NOTE
        case "para":
            return Role.HEADING if role_of(style) is Role.HEADING else Role.BLOCK
        case "char" if role_of(style) is Role.NOTE:
            return Role.NOTE
        case "cell" | "optbreak":
            return Role.BLOCK
    return Role.INLINE
