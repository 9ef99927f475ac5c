"""Web pages: their running text without menus, and their links. Nothing is fetched."""

import codecs
import re
from collections.abc import Iterator
from contextlib import suppress

from lxml import etree

from baat.formats.documents.document import Document
from baat.formats.xml import Element
from baat.storage import InputFile
from baat.storage.inputs import MB

MAX_BYTES = 32 * MB
MAX_LINKED = 0.8
"""A paragraph with more than this share of its text in links is a menu."""

_BLOCKS = re.compile(
    "p|div|h[1-6]|li|d[dlt]|t[dhr]|[ou]l|table|caption|blockquote|pre|hr|section|article|main"
    "|header|footer|aside|nav|figure|figcaption|address|center|details|summary|form|body"
)
_LEFT_OUT = re.compile(
    "title|script|style|noscript|template|svg|iframe|object|button|select|textarea|nav|del|r[pt]"
)
_FURNITURE = {"navigation", "banner", "contentinfo", "search", "menu", "dialog"}
_HIDDEN = re.compile(r"display\s*:\s*none")
_CHARSET = re.compile(rb"""(?i)<(?:meta[^<>]+charset|\?xml[^<>]+encoding)\s*=\s*["']?([\w-]+)""")


def read(file: InputFile) -> Document:
    return document_of(parse(file))


def parse(file: InputFile, charset: str | None = None) -> Element:
    """``charset`` is what the server said, which outweighs what the page says."""
    declared = _CHARSET.search(file.head[:4096])
    expect(file, charset or (declared[1].decode() if declared else None))
    parser = etree.HTMLParser(
        encoding="utf-8", remove_comments=True, remove_pis=True, no_network=True, huge_tree=True
    )
    root = etree.fromstring("".join(file.blocks(MAX_BYTES)).encode(), parser)
    if any("depth" in error.message for error in parser.error_log):
        raise file.error("this page is nested too deeply to be read.")
    if root is None:
        raise file.error("there is no text in here.")
    return root


def expect(file: InputFile, charset: str | None) -> None:
    """Believe the label of a code page. Unicode and Latin-1 are found, and often mislabelled."""
    with suppress(LookupError, ValueError):
        name = codecs.lookup(charset or "utf-8").name
        if re.match(r"(?!utf|ascii|iso8859-1$|cp1252)", name):
            b"a".decode(name, "ignore")  # Some codecs are not for text.
            file.assume(name)


def document_of(root: Element) -> Document:
    return Document.of(
        _paragraphs(root), title=(root.findtext(".//title") or "").replace("\n", " ")
    )


def _paragraphs(root: Element) -> Iterator[str]:
    text, linked, links, verbatim = "", 0, 0, 0
    walk = etree.iterwalk(root, events=("start", "end"))
    for event, element in walk:
        tag, opens = element.tag, event == "start"
        if _BLOCKS.fullmatch(tag) or element is root:
            if linked <= MAX_LINKED * len("".join(text.split())):
                yield text
            text, linked = "", 0
        links += (1 if opens else -1) * (tag == "a" and "href" in element.attrib)
        verbatim += (1 if opens else -1) * (tag == "pre")
        if opens and _is_left_out(element):
            walk.skip_subtree()
            continue
        piece = (element.text if opens else element.tail) or ""
        text += "\n" * (opens and tag == "br") + (piece if verbatim else piece.replace("\n", " "))
        linked += len("".join(piece.split())) if links else 0


def _is_left_out(element: Element) -> bool:
    tag = element.tag
    if tag in ("html", "body"):  # Often hidden until a script has run.
        return False
    if tag in ("header", "footer", "aside"):
        return next(element.iterancestors("article", "main"), None) is None
    if tag == "sup" and element.find("a") is not None:  # The call of a footnote.
        return True
    hidden = "hidden" in element.attrib or _HIDDEN.search(element.get("style", ""))
    return bool(hidden or _LEFT_OUT.fullmatch(tag)) or element.get("role") in _FURNITURE
