"""OpenDocument text, as it reads with all tracked changes accepted."""

from collections.abc import Iterator

from baat.formats.documents import packages
from baat.formats.documents.document import DAMAGED, LOCKED, Document
from baat.formats.xml import Element
from baat.storage import InputFile

_LEFT_OUT = {"tracked-changes", "annotation", "note-citation", "ruby-text", "binary-data"}
_LEFT_OUT |= {"title", "desc"}  # Of a picture.
_CHARACTERS = {"s": " ", "tab": " ", "line-break": "\n"}


def read(file: InputFile) -> Document:
    manifest = file.members.get("META-INF/manifest.xml")
    if manifest and b"encryption-data" in manifest.head:
        raise file.error(LOCKED)
    body = packages.part(file, "content.xml").find("body")
    if body is None:
        raise file.error(DAMAGED)
    footnotes: list[str] = []
    paragraphs = list(paragraphs_in(body, footnotes))
    return Document.of(paragraphs, footnotes, packages.title(file, "meta.xml"))


def paragraphs_in(parent: Element, footnotes: list[str]) -> Iterator[str]:
    for child in parent:
        if child.tag in ("p", "h"):
            insets: list[Element] = []
            yield _text(child, insets)
            for inset in insets:
                found = list(paragraphs_in(inset, footnotes))
                if inset.tag == "note":
                    footnotes += found
                else:
                    yield from found
        elif child.tag not in _LEFT_OUT:
            yield from paragraphs_in(child, footnotes)


def _text(element: Element, insets: list[Element]) -> str:
    parts = [(element.text or "").replace("\n", " ")]
    for child in element:
        if child.tag in _CHARACTERS:
            parts.append(_CHARACTERS[child.tag])
        elif child.tag in _LEFT_OUT:
            pass
        elif child.tag in ("note", "frame") or child.find("p") is not None:
            insets.append(child)
        else:
            parts.append(_text(child, insets))
        parts.append((child.tail or "").replace("\n", " "))
    return "".join(parts)
