"""Helpers that read the text of XML elements, and add elements with the file's own indentation."""

from baat.formats import xml


def insert(parent: xml.Element, index: int, tag: str, **attributes: str) -> xml.Element:
    """Insert a new child of ``parent`` at ``index``, indented like the other children."""
    element = parent.makeelement(tag, attributes)
    if len(parent) and not (parent.text or "").strip():
        element.tail = parent.text
        if index == len(parent):
            # The white space before the parent's closing tag moves to the new last child.
            element.tail, parent[-1].tail = parent[-1].tail, parent.text
    parent.insert(index, element)
    return element


def append(parent: xml.Element, tag: str, **attributes: str) -> xml.Element:
    return insert(parent, len(parent), tag, **attributes)


def text_content(element: "xml.Element | None") -> str:
    """Return all the text inside an element, or an empty string if there is no element."""
    return "" if element is None else str(element.xpath("string()")).strip()
