"""Telling a document's format, and reading one document or a folder of them."""

import re
from collections.abc import Callable, Iterable, Iterator
from importlib import import_module

from baat.errors import InputError, notes
from baat.formats import xml
from baat.formats.documents.document import Document, Ocr
from baat.messages import Message
from baat.progress import track
from baat.storage import InputFile

_SIGNATURES = {
    "pdf": re.compile(rb"(?:\xef\xbb\xbf)?\s*%PDF-"),
    "rtf": re.compile(rb"(?:\xef\xbb\xbf)?\s*\{\\rtf"),
    "scans": re.compile(rb"(?s)\x89PNG|\xff\xd8\xff|II\*\0|MM\0\*|BM.{4}\0{4}|RIFF.{4}WEBP"),
}
_COMPOUND_FILE = b"\xd0\xcf\x11\xe0"
_WORD_STREAM = "WordDocument".encode("utf-16-le")
_ODT = b"application/vnd.oasis.opendocument.text"
_BY_DEFAULT = Ocr()

SUFFIXES = (".pdf", ".docx", ".doc", ".odt", ".rtf")
"""A file with such a name that is not a document is a damaged one."""


def format_of(file: InputFile) -> str | None:
    """The module that reads this document, or None if it is not one. Content outweighs the name."""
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
    is_page = root in ("html", "head", "body") or file.suffix in (".html", ".htm", ".xhtml")
    return "html" if is_page else None


def extract(file: InputFile, ocr: Ocr = _BY_DEFAULT) -> Document:
    """The text of a document, or the paragraphs of a plain text."""
    if not file.head:
        raise file.error("this file is empty.")
    format = format_of(file) or "text"
    if format == "text" and file.suffix in SUFFIXES:
        raise file.error("this is not what its name says, and may be damaged. Copy it again.")
    reader = import_module(f"{__package__}.{format}")  # Each loads a library of its own.
    document = reader.read(file, ocr) if format in ("pdf", "scans") else reader.read(file)
    if not document.paragraphs and not document.footnotes:
        raise file.error("there is no text in here.")
    if document.ocr:
        notes.warning(
            Message(
                "{file} was read by OCR. Proofread it: rare letters are often lost.", file=file.name
            )
        )
    return document


def as_text(file: InputFile, separator: str) -> InputFile:
    """A document as a plain text under the same name. Any other file is returned as it is."""
    if file.folder is not None or not (format_of(file) or file.suffix in SUFFIXES):
        return file
    return InputFile.of(file.name, extract(file).text(separator).encode(), "utf-8")


def extract_each(
    files: Iterable[InputFile], failed: Callable[[InputError], None], ocr: Ocr = _BY_DEFAULT
) -> Iterator[tuple[str, InputFile, Document]]:
    """Each document of these files, folders and zips, with its path inside what was given."""
    from baat.formats import folders  # It imports this module to tell a document from a zip.

    for given in files:
        try:
            members = {"": given}
            if folders.is_folder(given):
                members = folders.contents(given).texts
                folders.note_others(given)
                given.members.clear()  # Only the files that are still to be read are kept.
            if not members:
                raise given.error("there are no files in here.")
        except InputError as error:
            failed(error)
            continue
        for name in track(list(members), "Extracting"):
            file = members.pop(name)  # Or the first megabytes of every file would stay in memory.
            try:
                yield name, file, extract(file, ocr)
            except InputError as error:
                failed(error)
