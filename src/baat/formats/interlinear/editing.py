"""Adding to a user's XML in the layout that it has."""

from baat.formats import xml


def insert(parent: xml.Element, place: int, tag: str, **attributes: str) -> xml.Element:
    element = parent.makeelement(tag, attributes)
    if len(parent) and not (parent.text or "").strip():
        element.tail = parent.text
        if place == len(parent):
            element.tail, parent[-1].tail = parent[-1].tail, parent.text
    parent.insert(place, element)
    return element


def append(parent: xml.Element, tag: str, **attributes: str) -> xml.Element:
    return insert(parent, len(parent), tag, **attributes)


def content(element: "xml.Element | None") -> str:
    return "" if element is None else str(element.xpath("string()")).strip()
