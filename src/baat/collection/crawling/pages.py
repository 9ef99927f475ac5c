"""Extracting the text and the links from a site's reply."""

import re
from collections.abc import Iterator
from email.message import Message

from baat.collection.addresses import NAME, Reply, address
from baat.collection.crawling.client import Skipped
from baat.formats.documents import Document, Ocr, extract, format_of, html
from baat.formats.xml import Element
from baat.storage import InputFile

MAX_LINKS = 5000
OCR = Ocr(max_pages=50)  # A longer scan would go far past the time limit of the crawl.

_NOT_DOCUMENTS = re.compile(
    r"(?i)\.(?:jpe?g|png|gif|webp|svg|ico|mp[34]|m4a|wav|ogg|webm|zip|gz|apk|exe|css|js)(?:$|\?)"
)


def read(url: str, reply: Reply) -> tuple[Document, list[str]]:
    """The page's text, unless it says noindex, and its links, unless it says nofollow."""
    header = Message()
    header["content-type"] = reply.headers.get("content-type", "application/octet-stream")
    kind, charset = header.get_content_type(), header.get_content_charset()
    if reply.body.startswith(b"\x1f\x8b"):  # Decompressing it could exceed the size limit.
        raise Skipped("it is an archive")
    file = InputFile.of(url, reply.body)
    format = format_of(file) or ("html" if "html" in kind else None)
    robots_meta, links = reply.headers.get("x-robots-tag", ""), []
    if format == "html":
        root = html.parse(file, charset)
        for meta in root.iter("meta"):
            if meta.get("name", "").lower() in ("robots", NAME):
                robots_meta += f",{meta.get('content')}"
        document, links = html.document_of(root), list(dict.fromkeys(_links(root, url)))
    elif format or kind == "text/plain":
        html.use_declared_charset(file, charset)
        document = extract(file, OCR)
    else:
        raise Skipped("it is not a document")
    directives = set(re.split(r"[\s,]+", robots_meta.lower()))
    return (
        Document([], []) if directives & {"noindex", "none"} else document,
        [] if directives & {"nofollow", "none"} else links,
    )


def _links(root: Element, url: str) -> Iterator[str]:
    base = root.find(".//base[@href]")
    url = url if base is None else address(base.get("href", ""), url) or url
    for element, _ in zip(
        root.iter("a", "area", "frame", "iframe"), range(MAX_LINKS), strict=False
    ):
        link = address(element.get("href") or element.get("src") or "", url)
        if link and "nofollow" not in element.get("rel", "").lower():
            yield from [] if _NOT_DOCUMENTS.search(link) else [link]
