"""Detecting duplicate texts, by a hash of their normalised words."""

from hashlib import blake2b

import regex

from baat.text import fold

_WORD = regex.compile(r"[\p{L}\p{M}\p{N}]+")


def duplicate_key(text: str) -> str:
    """Return a digest of a text that ignores case, spacing, punctuation and Unicode form.

    Diacritics and numbers are kept, because they change the meaning.
    """
    folded = fold([text.replace("\0", " ")])[0]
    words = _WORD.findall(folded) or folded.split()
    return blake2b(" ".join(words).encode(errors="replace"), digest_size=12).hexdigest()
