"""Zefania XML, the format of many free Bible programs."""

from baat.corpus.books import NEW_TESTAMENT, book_number
from baat.corpus.verses import find_book
from baat.formats.bibles.markup import Role, VerseBuilder
from baat.formats.xml import Element


def visit(element: Element, builder: VerseBuilder) -> Role:
    """Report an element to the builder, and return its role. See ``markup.read_xml``."""
    match element.tag.upper():
        case "BIBLEBOOK":
            number, name = element.get("bnumber", ""), element.get("bname", "")
            book = find_book(number)
            # Only the 66 books of the Protestant canon have the same numbers in all files. The
            # other books are identified by name.
            is_standard_number = book and book < NEW_TESTAMENT.stop
            builder.start_book(book if is_standard_number else book_number(name), name or number)
        case "CHAPTER":
            builder.start_chapter(element.get("cnumber", ""))
        case "VERS":
            builder.start_verse(element.get("vnumber", "") + element.get("aix", ""))
            return Role.VERSE
        case "INFORMATION" | "PROLOG" | "CAPTION" | "REMARK" | "NOTE" | "XREF" | "DIV" | "MEDIA":
            return Role.NOTE
        case "BR":
            return Role.BLOCK
    return Role.INLINE
