"""Normalising spellings so that variants of a word match. The user's own text is never changed.

The functions take many words at once, because one call on a joined string is faster than a call
for each word. Saved models depend on these mappings, so changing one changes the model format.
"""

import re
import unicodedata
from collections.abc import Sequence

APOSTROPHES = "'’‘ʼʻʽʹ`´′ꞌꞋ"

# Look-alike characters that people type when their keyboard lacks a letter. They are replaced in
# every script. In Greek or Hebrew this never makes two different words equal, so the script of a
# word need not be checked.
_LOOK_ALIKES = {"ε": "ɛ", "є": "ɛ", "ԑ": "ɛ", "η": "ŋ", "כ": "ɔ", "ↄ": "ɔ", "ͻ": "ɔ"}
_LOOK_ALIKES |= {"ð": "ɖ", "đ": "ɖ", "ǝ": "ə", "ә": "ə", "\u0329": "\u0323"}
_INVISIBLE = "\u00ad\u200b\u200e\u200f\u2060\u061c\u0640\u202a\u202b\u202c\u2066\u2067\u2068\u2069"
_FOLDS = (
    _LOOK_ALIKES
    | dict.fromkeys(APOSTROPHES, "'")
    | dict.fromkeys("‐‑", "-")
    | dict.fromkeys(_INVISIBLE, "")
)
_FOLDABLE = re.compile(f"[{''.join(_FOLDS)}]")
_DOTTED_I = re.compile("i\u0307(?![\u0300-\u036f])")  # Python's lower case of İ.
_NEEDS_DECOMPOSING = re.compile("[\u0307\u0374\u0385-\u03ce\u04db\u1f00-\u1fff\ufb3b\ufb4d]")
"""Matches each character in whose decomposition ``fold`` may replace something."""

_PLAIN_LETTERS = dict(zip("ɛɔŋɓɗɖƙƴəɩʊʋƒɣɲıɨʉ", "eonbddkyeiuvfgniiu", strict=True))
# Accents, tone marks, and Hebrew and Arabic vowel points. The marks of Indic scripts are not
# listed, because they are vowels that are always written.
_DIACRITICS = "\u0300-\u036f\u1dc0-\u1dff\u0591-\u05bd\u05bf\u05c1\u05c2\u05c7\u064b-\u065f\u0670"
_DIACRITIC = re.compile(f"[{_DIACRITICS}]")


def fold(words: Sequence[str]) -> list[str]:
    """Normalise case, Unicode form, apostrophes, hyphens and look-alike letters.

    This extends Unicode case folding: ``fold(["L’Ami"])`` gives ``["l'ami"]``.
    """
    text = _DOTTED_I.sub("i", "\0".join(words).lower())
    if _NEEDS_DECOMPOSING.search(text):  # Most text does not, and composing it again is slow.
        text = unicodedata.normalize("NFD", text).replace("i\u0307", "i")
    text = _FOLDABLE.sub(lambda match: _FOLDS[match[0]], text)
    return _split_words(text, words)


def plain(folded: Sequence[str]) -> list[str]:
    """Remove diacritics from folded words, and replace special letters, such as ``ɛ`` by ``e``."""
    text = unicodedata.normalize("NFD", "\0".join(folded))
    # A text has few different diacritics, so this is faster than removing each by the pattern.
    while diacritic := _DIACRITIC.search(text):
        text = text.replace(diacritic[0], "")
    for letter, substitute in (_PLAIN_LETTERS | {"ٱ": "ا"}).items():
        text = text.replace(letter, substitute)
    return _split_words(text, folded)


def _split_words(text: str, words: Sequence[str]) -> list[str]:
    """Split the text at U+0000, which joined the ``words``, and return the parts in NFC."""
    parts = unicodedata.normalize("NFC", text).split("\0") if words else []
    if len(parts) != len(words):
        raise ValueError("a word may not hold the character U+0000")
    return parts


def length_of(text: str) -> int:
    """Return the number of characters in NFC, so that the encoding of accents does not matter."""
    return len(unicodedata.normalize("NFC", text.strip()))
