"""Telling that two texts say the same thing in the same words."""

from hashlib import blake2b

import regex

from baat.text import fold

_WORD = regex.compile(r"[\p{L}\p{M}\p{N}]+")


def key(text: str) -> str:
    """A digest shared by texts that differ only in case, spacing, punctuation or Unicode form.

    Diacritics and numbers count, since they change the meaning.
    """
    folded = fold([text.replace("\0", " ")])[0]
    words = _WORD.findall(folded) or folded.split()
    return blake2b(" ".join(words).encode(errors="replace"), digest_size=12).hexdigest()
