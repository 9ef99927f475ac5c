"""Extracting the text of a TMX or XLIFF segment, without its inline codes."""

import re
from collections.abc import Iterator

from baat.formats import xml

# These elements hold the original document's markup, or nothing. Others enclose real text.
_INLINE_CODES = {"bpt", "ept", "it", "ph", "ut", "x", "bx", "ex", "sc", "ec"}
_REMARKS = {"note", "prop"}
_BREAK = re.compile(r"(?i)<br\b|\\(?:line|par|tab)\b")
_HEX = re.compile(r"[0-9A-Fa-f]{1,5}")


def text_of(segment: xml.Element) -> str:
    """Return the text of a segment without its inline codes and notes."""
    text = ""
    for piece in _pieces(segment):
        # Where a code stood between two spaces, only one space is kept.
        text += piece.removeprefix(" ") if text.endswith(" ") else piece
    return text.strip(" ") if len(segment) else text


def _pieces(element: xml.Element) -> Iterator[str]:
    """Yield the pieces of text in an element. A code for a line break becomes a space."""
    yield element.text or ""
    for child in element:
        if child.tag == "cp" and _HEX.fullmatch(code := child.get("hex", "")):
            yield chr(int(code, 16)).encode(errors="replace").decode()
        elif child.tag not in _INLINE_CODES | _REMARKS:
            yield from _pieces(child)
        elif {"lb", "xlf:lb"} & set(child.values()) or _BREAK.match(child.text or ""):
            yield " "
        yield child.tail or ""
