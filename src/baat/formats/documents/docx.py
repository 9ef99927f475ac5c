"""Reading Word's DOCX format. The text is read as if all tracked changes had been accepted."""

import re
from collections.abc import Iterator

from baat.formats.documents import packages
from baat.formats.documents.document import Document
from baat.formats.xml import Element
from baat.storage import InputFile

# The elements whose text is skipped: deleted and moved text, the copy of a text box for older
# programs (Fallback), ruby annotations above a word (rt), and formatting (pPr, rPr).
_LEFT_OUT = {"del", "moveFrom", "Fallback", "rt", "pPr", "rPr"}
_CHARACTERS = {"tab": " ", "ptab": " ", "br": "\n", "cr": "\n", "noBreakHyphen": "-"}
"""The empty elements that stand for a character."""
_SYMBOL = re.compile("(?i)[0-9a-ce-f][0-9a-f]{3}")
"""Four hexadecimal digits that are not a UTF-16 surrogate."""


def read(file: InputFile) -> Document:
    def paragraphs(pattern: str) -> Iterator[str]:
        for name in filter(re.compile(pattern).fullmatch, file.members):
            yield from paragraphs_in(packages.part(file, name))

    return Document.of(
        paragraphs(r"word/document\d*\.xml"),
        paragraphs(r"word/(foot|end)notes\.xml"),
        packages.title(file, "docProps/core.xml"),
    )


def paragraphs_in(parent: Element) -> Iterator[str]:
    """Yield the paragraphs under an element, in the order of the file.

    A table is read row by row. A text box comes after the paragraph that it is anchored in.
    """
    text = ""
    for child in parent:
        if child.tag == "p":
            boxes: list[Element] = []
            text += _text(child, boxes)
            # If the paragraph break was deleted, the text continues in the next paragraph.
            if child.find("pPr/rPr/del") is None:
                yield text
                text = ""
            for box in boxes:
                yield from paragraphs_in(box)
        elif child.tag not in _LEFT_OUT:
            yield from paragraphs_in(child)
    if text:
        yield text


def _text(element: Element, boxes: list[Element]) -> str:
    """Return the text of an element. Text boxes are skipped, and appended to ``boxes``."""
    tag = element.tag
    if tag == "t":
        return (element.text or "").replace("\n", " ")
    if tag in _LEFT_OUT or (tag == "r" and _is_hidden(element)):
        return ""
    if tag == "txbxContent":
        boxes.append(element)
        return ""
    if tag == "sym":  # Insert > Symbol, which is how many people type ŋ.
        code = packages.attribute(element, "char")
        return chr(int(code, 16)) if _SYMBOL.fullmatch(code) else ""
    return _CHARACTERS.get(tag) or "".join(_text(child, boxes) for child in element)


def _is_hidden(run: Element) -> bool:
    mark = run.find("rPr/vanish")
    return mark is not None and packages.attribute(mark, "val") not in ("0", "false", "off")
