"""Recognising a document, such as a PDF or a Word file, by its file signature (its first bytes)."""

import re

from baat.formats import xml
from baat.storage import InputFile

_SIGNATURES = {
    "pdf": re.compile(rb"(?:\xef\xbb\xbf)?\s*%PDF-"),
    "rtf": re.compile(rb"(?:\xef\xbb\xbf)?\s*\{\\rtf"),
    "scans": re.compile(rb"(?s)\x89PNG|\xff\xd8\xff|II\*\0|MM\0\*|BM.{4}\0{4}|RIFF.{4}WEBP"),
}
_COMPOUND_FILE = b"\xd0\xcf\x11\xe0"
"""The signature of Microsoft's old container format, which .doc and .xls files use."""
_WORD_STREAM = "WordDocument".encode("utf-16-le")
_ODT = b"application/vnd.oasis.opendocument.text"

SUFFIXES = (".pdf", ".docx", ".doc", ".odt", ".rtf")
"""A file with one of these extensions and no signature is a damaged document."""


def format_of(file: InputFile) -> str | None:
    """Return the name of the document's format, or None if the file is not a document.

    The content decides. The extension is used only where the content leaves it open.
    """
    if file.folder is not None:
        return None
    for name, signature in _SIGNATURES.items():
        if signature.match(file.head):
            return name
    if file.head.startswith(_COMPOUND_FILE):
        # Excel's old format has the same container, and may have a Word file embedded.
        is_word = _WORD_STREAM in file.head and file.suffix != ".xls"
        return "doc" if is_word or file.suffix in (".doc", ".docx") else None
    if file.is_collection:
        if "mimetype" in file.members:
            return "odt" if file.members["mimetype"].head.startswith(_ODT) else None
        return "docx" if any(name.startswith("word/document") for name in file.members) else None
    root = (xml.root_name(file) or "").lower()
    is_web_page = root in ("html", "head", "body") or file.suffix in (".html", ".htm", ".xhtml")
    return "html" if is_web_page else None
