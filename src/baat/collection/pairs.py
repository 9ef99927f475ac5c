"""Quick checks of one sentence and its translation, which need no model."""

import math
from collections import Counter

import regex

from baat.collection.duplicates import duplicate_key
from baat.text.normalisation import length_of

EXTRA_CHARACTERS = 15
"""This many characters are added to both lengths, because short sentences vary more."""
MAX_RATIO = 2.0
"""A side that is more than this many times its expected length gets a warning."""

_DIGITS = regex.compile(r"\d{1,3}(?:[ ,.'’\u00a0\u202f٬]\d{3})+(?!\d)|\d+")
_WORD = regex.compile(r"\p{L}[\p{L}\p{M}]*")


def pair_warnings(source: str, target: str, ratio: float = 1.0) -> list[str]:
    """Return the keys of ``reasons.REASONS`` that apply to a pair.

    ``ratio`` is the usual length of a target sentence divided by the length of its source.
    """
    if not source.strip() or not target.strip():
        return ["empty"]
    checks = {
        "copied": is_copied(source, target),
        "numbers": numbers_in(source) != numbers_in(target),
        "length": abs(length_gap(source, target, ratio)) > math.log(MAX_RATIO),
    }
    return [warning for warning, applies in checks.items() if applies]


def is_copied(source: str, target: str) -> bool:
    """Return whether the target only repeats the source.

    Names, numbers and single words do not count, because they may be the same in both languages.
    """
    words = _WORD.findall(source)
    is_name = len(words) < 2 or (len(words) < 5 and all(word[0].isupper() for word in words))
    return not is_name and duplicate_key(source) == duplicate_key(target)


def numbers_in(text: str) -> Counter[str]:
    """Count the numbers in a text, in ASCII digits and without separators or leading zeros.

    Zero is not counted, so that 11:00 matches 11.
    """
    numbers = Counter[str]()
    for match in _DIGITS.findall(text):
        digits = "".join(str(int(character)) for character in match if character.isdecimal())
        number = digits.lstrip("0")
        if number:
            numbers[number] += 1
    return numbers


def length_gap(source: str, target: str, ratio: float) -> float:
    """Return the logarithm of the target's length divided by its expected length."""
    return math.log(
        (length_of(target) / ratio + EXTRA_CHARACTERS) / (length_of(source) + EXTRA_CHARACTERS)
    )
