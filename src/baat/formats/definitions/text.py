"""The formats of text without tags: documents and plain text."""

from baat.formats.registry import ContentType, Format, LazyModule
from baat.messages import Message

plain = LazyModule("corpora.plain")
signatures = LazyModule("signatures")


def _document(name: str, title: Message, *extensions: str) -> Format:
    return Format(
        name,
        ContentType.TEXT,
        title,
        extensions,
        matches=lambda file: signatures.format_of(file) == name,
        guessed=True,  # A Word file may also be a table of sentence pairs, which is tried first.
        read=plain.read,  # It is called on the text that was extracted from the document.
        binary=True,
    )


def _plain(name: str, title: Message, write: LazyModule) -> Format:
    return Format(
        name, ContentType.TEXT, title, (".txt",), guessed=True, read=plain.read, write=write
    )


FORMATS = [
    _document("docx", Message("Word (DOCX)"), ".docx"),
    _document("doc", Message("Word 97 (DOC)"), ".doc"),
    _document("odt", Message("OpenDocument (ODT)"), ".odt"),
    _document("rtf", Message("Rich text (RTF)"), ".rtf"),
    _document("pdf", Message("PDF"), ".pdf"),
    _document("html", Message("Web page"), ".html", ".htm", ".xhtml"),
    _document("scans", Message("Scanned page"), ".png", ".jpg", ".jpeg", ".tif", ".tiff"),
    _plain("tokens", Message("Words without tags"), plain.write_tokens),
    _plain("text", Message("Plain text"), plain.write_text),
]
