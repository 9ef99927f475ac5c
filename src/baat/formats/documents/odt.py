"""Reading OpenDocument text (ODT). The text is read as if all tracked changes had been accepted."""

from collections.abc import Iterator

from baat.formats.documents import packages
from baat.formats.documents.document import DAMAGED, PASSWORD_PROTECTED, Document
from baat.formats.xml import Element
from baat.storage import InputFile

_LEFT_OUT = {"tracked-changes", "annotation", "note-citation", "ruby-text", "binary-data"}
_LEFT_OUT |= {"title", "desc"}  # The title and the description of a picture.
_CHARACTERS = {"s": " ", "tab": " ", "line-break": "\n"}


def read(file: InputFile) -> Document:
    manifest = file.members.get("META-INF/manifest.xml")
    if manifest and b"encryption-data" in manifest.head:
        raise file.error(PASSWORD_PROTECTED)
    body = packages.part(file, "content.xml").find("body")
    if body is None:
        raise file.error(DAMAGED)
    footnotes: list[str] = []
    paragraphs = list(paragraphs_in(body, footnotes))
    return Document.of(paragraphs, footnotes, packages.title(file, "meta.xml"))


def paragraphs_in(parent: Element, footnotes: list[str]) -> Iterator[str]:
    """Yield the paragraphs under an element, and append those of its notes to ``footnotes``."""
    for child in parent:
        if child.tag in ("p", "h"):
            embedded: list[Element] = []
            yield _text(child, embedded)
            for element in embedded:
                paragraphs = list(paragraphs_in(element, footnotes))
                if element.tag == "note":
                    footnotes += paragraphs
                else:
                    yield from paragraphs
        elif child.tag not in _LEFT_OUT:
            yield from paragraphs_in(child, footnotes)


def _text(element: Element, embedded: list[Element]) -> str:
    """Return the text of an element. Notes and frames are skipped, and appended to ``embedded``."""
    parts = [(element.text or "").replace("\n", " ")]
    for child in element:
        if child.tag in _CHARACTERS:
            parts.append(_CHARACTERS[child.tag])
        elif child.tag in _LEFT_OUT:
            pass
        elif child.tag in ("note", "frame") or child.find("p") is not None:
            embedded.append(child)
        else:
            parts.append(_text(child, embedded))
        parts.append((child.tail or "").replace("\n", " "))
    return "".join(parts)
