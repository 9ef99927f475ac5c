"""What every kind of document is turned into."""

import re
from collections.abc import Iterable
from dataclasses import dataclass

import regex

from baat.messages import Message
from baat.storage.inputs import MB

MAX_BYTES = 512 * MB
MAX_MARKUP = 64 * MB  # A parsed tree takes ten times the room of its source.
MAX_PAGES = 10_000
DAMAGED = Message("this file is damaged or cut short. Copy it again.")
LOCKED = Message("this file has a password. Open it and save a copy without one.")

_UNSEEN = re.compile("[\0-\x08\x0e-\x1f\x7f-\x9f\u00ad\ufeff\ufffc\ufffe\uffff]")
_BREAK_IN_SENTENCE = regex.compile(r"(?<=[\p{L}\p{M},]) ?\n ?(?=\p{Ll})")
# Not \s: no-break spaces are part of the spelling in French and in Mongolian.
_SPACES = re.compile("[ \t\r\f\v]+")


@dataclass(frozen=True)
class Document:
    paragraphs: list[str]
    footnotes: list[str]
    title: str = ""
    ocr: bool = False
    """Whether any of the text was recognised from a picture, and so needs proofreading."""

    @classmethod
    def of(
        cls, body: Iterable[str], footnotes: Iterable[str] = (), title: str = "", ocr: bool = False
    ) -> "Document":
        """From text as a reader finds it, with stray spaces, line breaks and empty paragraphs."""
        return cls(_tidy(body), _tidy(footnotes), " ".join(_tidy([title])), ocr)

    def text(self, separator: str = "\n\n") -> str:
        """The paragraphs and then the footnotes, each on one line."""
        return separator.join(self.paragraphs + self.footnotes) + "\n"


@dataclass(frozen=True)
class Ocr:
    """How pictures of text are read."""

    languages: str | None = None
    """Tesseract's models, such as ``fra+yor``."""
    always: bool = False
    """Ignore the text that a PDF holds, as its fonts may give the wrong letters."""
    max_pages: int = MAX_PAGES
    never: bool = False
    """Leave out the pages of a PDF that are pictures, as the user knows that they hold no text."""


def from_utf16(units: str) -> str:
    """RTF, PDFium and antiword give a letter of Adlam, say, as two surrogates."""
    return units.encode("utf-16-le", "surrogatepass").decode("utf-16-le", "replace")


def _tidy(texts: Iterable[str]) -> list[str]:
    spaced = (_SPACES.sub(" ", _UNSEEN.sub("", text)) for text in texts)
    lines = (line for text in spaced for line in _BREAK_IN_SENTENCE.sub(" ", text).splitlines())
    return [paragraph for line in lines if (paragraph := line.strip())]
