"""Extracting running text from PDFs, word-processor files, web pages and scans."""

from baat.formats.documents.document import Document, Ocr
from baat.formats.documents.reading import as_text, extract, extract_each
from baat.formats.signatures import SUFFIXES, format_of

__all__ = ["SUFFIXES", "Document", "Ocr", "as_text", "extract", "extract_each", "format_of"]
