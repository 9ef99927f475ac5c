"""Spellings as they are matched. The user's own text is never changed.

Each function takes many words at once: one call over a joined string beats a call per word.
Saved models depend on these folds, so changing one changes the model format.
"""

import re
import unicodedata
from collections.abc import Sequence

APOSTROPHES = "'’‘ʼʻʽʹ`´′ꞌꞋ"

# What people type when their keyboard lacks the letter. The folds apply in every script: within
# Greek or Hebrew they merge no two words, so there is no need to ask what script a word is in.
_LOOK_ALIKES = {"ε": "ɛ", "є": "ɛ", "ԑ": "ɛ", "η": "ŋ", "כ": "ɔ", "ↄ": "ɔ", "ͻ": "ɔ"}
_LOOK_ALIKES |= {"ð": "ɖ", "đ": "ɖ", "ǝ": "ə", "ә": "ə", "\u0329": "\u0323"}
_INVISIBLE = "\u00ad\u200b\u200e\u200f\u2060\u061c\u0640\u202a\u202b\u202c\u2066\u2067\u2068\u2069"
_FOLDS = (
    _LOOK_ALIKES
    | dict.fromkeys(APOSTROPHES, "'")
    | dict.fromkeys("‐‑", "-")
    | dict.fromkeys(_INVISIBLE, "")
)
_FOLDED = re.compile(f"[{''.join(_FOLDS)}]")

_PLAIN_LETTERS = dict(zip("ɛɔŋɓɗɖƙƴəɩʊʋƒɣɲıɨʉ", "eonbddkyeiuvfgniiu", strict=True))
# Accents, tone marks, and Hebrew and Arabic points. The marks of Indic scripts are vowels: kept.
_MARKS = "\u0300-\u036f\u1dc0-\u1dff\u0591-\u05bd\u05bf\u05c1\u05c2\u05c7\u064b-\u065f\u0670"
_MARKED = re.compile(f"[{_MARKS}]+")


def fold(words: Sequence[str]) -> list[str]:
    """Merge ways of typing one word: case, Unicode form, apostrophes and look-alike letters."""
    text = unicodedata.normalize("NFD", "\0".join(words).lower()).replace("i\u0307", "i")
    text = _FOLDED.sub(lambda match: _FOLDS[match[0]], text)
    return _split(text, words)


def plain(folded: Sequence[str]) -> list[str]:
    """Folded words as typed in a hurry: no accents or tone marks, and ``e`` for ``ɛ``."""
    text = _MARKED.sub("", unicodedata.normalize("NFD", "\0".join(folded)))
    for letter, substitute in (_PLAIN_LETTERS | {"ٱ": "ا"}).items():
        text = text.replace(letter, substitute)
    return _split(text, folded)


def _split(text: str, words: Sequence[str]) -> list[str]:
    parts = unicodedata.normalize("NFC", text).split("\0") if words else []
    if len(parts) != len(words):
        raise ValueError("a word may not hold the character U+0000")
    return parts


def length_of(text: str) -> int:
    """The number of characters, which does not depend on how accents are encoded."""
    return len(unicodedata.normalize("NFC", text.strip()))
