"""The ``Document`` that every reader returns, with the options and limits that readers share."""

import re
from collections.abc import Iterable
from dataclasses import dataclass

import regex

from baat.messages import Message
from baat.storage.limits import MB

MAX_BYTES = 512 * MB
MAX_MARKUP = 64 * MB
"""The limit for XML and RTF. It is lower because a parsed tree needs ten times as much memory."""
MAX_PAGES = 10_000
DAMAGED = Message("this file is damaged or cut short. Copy it again.")
PASSWORD_PROTECTED = Message("this file has a password. Open it and save a copy without one.")

_INVISIBLE = re.compile("[\0-\x08\x0e-\x1f\x7f-\x9f\u00ad\ufeff\ufffc\ufffe\uffff]")
_BREAK_IN_SENTENCE = regex.compile(r"(?<=[\p{L}\p{M},]) ?\n ?(?=\p{Ll})")
# This is not \s, because no-break spaces are part of the spelling in French and in Mongolian.
_SPACES = re.compile("[ \t\r\f\v]+")


@dataclass(frozen=True)
class Document:
    """The running text of a document. Each paragraph and each footnote is one line of text."""

    paragraphs: list[str]
    footnotes: list[str]
    title: str = ""
    ocr: bool = False
    """Whether any of the text was recognised from a picture, and so needs proofreading."""

    @classmethod
    def of(
        cls, body: Iterable[str], footnotes: Iterable[str] = (), title: str = "", ocr: bool = False
    ) -> "Document":
        """Make a document from raw text, without extra spaces, line breaks or empty paragraphs."""
        return cls(
            _clean_paragraphs(body),
            _clean_paragraphs(footnotes),
            " ".join(_clean_paragraphs([title])),
            ocr,
        )

    def text(self, separator: str = "\n\n") -> str:
        """Return the paragraphs and then the footnotes, with ``separator`` between them."""
        return separator.join(self.paragraphs + self.footnotes) + "\n"


@dataclass(frozen=True)
class Ocr:
    """Options for optical character recognition (OCR), which reads text from pictures."""

    languages: str | None = None
    """Tesseract's models, such as ``fra+yor``."""
    always: bool = False
    """Whether to use OCR even if a PDF holds text, because its fonts may give the wrong letters."""
    max_pages: int = MAX_PAGES
    """A file with more scanned pages than this is rejected."""
    never: bool = False
    """Whether to skip the scanned pages of a PDF, because the user knows that they hold no text."""


def from_utf16(units: str) -> str:
    """Combine UTF-16 surrogate pairs into single characters.

    RTF, PDFium and antiword give each character above U+FFFF, such as an Adlam letter, as a pair.
    """
    return units.encode("utf-16-le", "surrogatepass").decode("utf-16-le", "replace")


def _clean_paragraphs(texts: Iterable[str]) -> list[str]:
    """Split texts into paragraphs at their line breaks, except for breaks inside a sentence."""
    paragraphs = []
    for text in texts:
        text = _SPACES.sub(" ", _INVISIBLE.sub("", text))
        lines = _BREAK_IN_SENTENCE.sub(" ", text).splitlines()
        paragraphs += [line.strip() for line in lines if line.strip()]
    return paragraphs
