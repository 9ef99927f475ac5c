"""Zefania XML, the format of many free Bible programs."""

from baat.corpus.books import NEW_TESTAMENT, book_number
from baat.corpus.verses import find_book
from baat.formats.bibles.markup import Cutter, Role
from baat.formats.xml import Element


def visit(element: Element, cutter: Cutter) -> Role:
    match element.tag.upper():
        case "BIBLEBOOK":
            number, name = element.get("bnumber", ""), element.get("bname", "")
            book = find_book(number)
            # Files agree on the numbers of the 66 books only.
            known = book and book < NEW_TESTAMENT.stop
            cutter.book(book if known else book_number(name), name or number)
        case "CHAPTER":
            cutter.chapter(element.get("cnumber", ""))
        case "VERS":
            cutter.verse(element.get("vnumber", "") + element.get("aix", ""))
            return Role.VERSE
        case "INFORMATION" | "PROLOG" | "CAPTION" | "REMARK" | "NOTE" | "XREF" | "DIV" | "MEDIA":
            return Role.NOTE
        case "BR":
            return Role.BLOCK
    return Role.INLINE
