"""Extracting the running text of a web page, without boilerplate such as menus and footers.

Boilerplate is recognised by its HTML tag, its ARIA role or its link density. Nothing is fetched.
"""

import codecs
import html
import re
from collections.abc import Iterator
from contextlib import suppress
from html.entities import html5
from itertools import accumulate

from lxml import etree

from baat.formats.documents.document import Document
from baat.formats.xml import Element
from baat.storage import InputFile
from baat.storage.limits import MB

MAX_BYTES = 32 * MB
MAX_DEPTH = 2000
"""This is below the depth of 2,048 at which some versions of libxml2 stop reading."""
MAX_LINK_DENSITY = 0.8
"""A paragraph with a larger proportion of its text in links is left out as a menu."""

_BLOCKS = re.compile(
    "p|div|h[1-6]|li|d[dlt]|t[dhr]|[ou]l|table|caption|blockquote|pre|hr|section|article|main"
    "|header|footer|aside|nav|figure|figcaption|address|center|details|summary|form|body"
)
_LEFT_OUT = re.compile(
    "title|script|style|noscript|template|svg|iframe|object|button|select|textarea|nav|del|r[pt]"
)
_BOILERPLATE_ROLES = {"navigation", "banner", "contentinfo", "search", "menu", "dialog"}
_HIDDEN = re.compile(r"display\s*:\s*none")
_CHARSET = re.compile(rb"""(?i)<(?:meta[^<>]+charset|\?xml[^<>]+encoding)\s*=\s*["']?([\w-]+)""")
_REFERENCE = re.compile(r"&(#\d{1,8}|#[xX][\da-fA-F]{1,8}+|\w++)(;|(?![\d=]))", re.ASCII)
"""A character reference. One that is followed by = is part of an address."""
_END = re.compile(r"(?i)</html\s*>")


def read(file: InputFile) -> Document:
    return document_of(parse(file))


def parse(file: InputFile, charset: str | None = None) -> Element:
    """Parse a page. ``charset`` comes from the HTTP header, and overrides the page's own."""
    declared = _CHARSET.search(file.head[:4096])
    use_declared_charset(file, charset or (declared[1].decode() if declared else None))
    parser = etree.HTMLParser(
        encoding="utf-8", remove_comments=True, remove_pis=True, no_network=True, huge_tree=True
    )
    # A browser shows the text after </html>. Only some versions of libxml2 keep it.
    page = _END.sub("", "".join(file.blocks(MAX_BYTES)))
    root = etree.fromstring(_REFERENCE.sub(_resolved, page).encode(), parser)
    if root is None:
        raise file.error("there is no text in here.")
    steps = (1 if event == "start" else -1 for event, _ in etree.iterwalk(root, ("start", "end")))
    if any(depth > MAX_DEPTH for depth in accumulate(steps)):
        raise file.error("this page is nested too deeply to be read.")
    return root


def _resolved(reference: re.Match[str]) -> str:
    """The character that a reference stands for in HTML5, escaped only if it is markup.

    The libxml2 in lxml for Windows knows only HTML 4. It keeps ``&eng;``, and drops ``&#146;``.
    """
    if reference[1].startswith("#") or reference[0][1:] in html5:
        return html.escape(html.unescape(reference[0]))
    return reference[0]


def use_declared_charset(file: InputFile, charset: str | None) -> None:
    """Use a declared character set as the file's encoding, unless it is Unicode or Latin-1.

    Pages often declare those two wrongly, and they can be detected from the bytes.
    """
    with suppress(LookupError, ValueError):
        name = codecs.lookup(charset or "utf-8").name
        if re.match(r"(?!utf|ascii|iso8859-1$|cp1252)", name):
            # This raises an error for a codec that is not a text encoding.
            b"a".decode(name, "ignore")
            file.assume(name)


def document_of(root: Element) -> Document:
    return Document.of(
        _paragraphs(root), title=(root.findtext(".//title") or "").replace("\n", " ")
    )


def _paragraphs(root: Element) -> Iterator[str]:
    """Yield the text between the starts and ends of block elements, except for boilerplate."""
    text = ""
    linked_characters = 0  # How much of ``text`` is inside links.
    link_depth = 0
    pre_depth = 0  # Line breaks are kept only inside <pre>.
    walk = etree.iterwalk(root, events=("start", "end"))
    for event, element in walk:
        tag = element.tag
        is_start = event == "start"
        if _BLOCKS.fullmatch(tag) or element is root:
            if linked_characters <= MAX_LINK_DENSITY * len("".join(text.split())):
                yield text
            text = ""
            linked_characters = 0
        if tag == "a" and "href" in element.attrib:
            link_depth += 1 if is_start else -1
        elif tag == "pre":
            pre_depth += 1 if is_start else -1
        if is_start and _is_left_out(element):
            walk.skip_subtree()
            continue
        if is_start and tag == "br":
            text += "\n"
        piece = (element.text if is_start else element.tail) or ""
        text += piece if pre_depth else piece.replace("\n", " ")
        if link_depth:
            linked_characters += len("".join(piece.split()))


def _is_left_out(element: Element) -> bool:
    """Return whether an element is boilerplate, hidden, or not text."""
    tag = element.tag
    # These are often hidden until a script has run, so their style is ignored.
    if tag in ("html", "body"):
        return False
    if tag in ("header", "footer", "aside"):
        return next(element.iterancestors("article", "main"), None) is None
    if tag == "sup" and element.find("a") is not None:  # A link to a footnote.
        return True
    hidden = "hidden" in element.attrib or _HIDDEN.search(element.get("style", ""))
    return bool(hidden or _LEFT_OUT.fullmatch(tag)) or element.get("role") in _BOILERPLATE_ROLES
