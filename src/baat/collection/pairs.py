"""What looks wrong in one sentence and its translation."""

import math
from collections import Counter

import regex

from baat.collection.duplicates import key
from baat.text.normalise import length_of

WARNINGS = {
    "empty": "one side is empty",
    "copied": "both sides are the same",
    "numbers": "the numbers differ",
    "length": "one side is much longer than the other",
}
SLACK = 15  # Characters added to both sides, since short sentences vary more.
MAX_RATIO = 2.0

_DIGITS = regex.compile(r"\d{1,3}(?:[ ,.'’\u00a0\u202f٬]\d{3})+(?!\d)|\d+")
_WORD = regex.compile(r"\p{L}[\p{L}\p{M}]*")


def pair_warnings(source: str, target: str, ratio: float = 1.0) -> list[str]:
    """Those of ``WARNINGS`` that apply. ``ratio`` is the usual length of target over source."""
    if not source.strip() or not target.strip():
        return ["empty"]
    found = {
        "copied": is_copied(source, target),
        "numbers": numbers_in(source) != numbers_in(target),
        "length": abs(length_gap(source, target, ratio)) > math.log(MAX_RATIO),
    }
    return [warning for warning, applies in found.items() if applies]


def is_copied(source: str, target: str) -> bool:
    """Names, numbers and single words may rightly be the same in both languages."""
    words = _WORD.findall(source)
    is_name = len(words) < 2 or (len(words) < 5 and all(word[0].isupper() for word in words))
    return not is_name and key(source) == key(target)


def numbers_in(text: str) -> Counter[str]:
    """Whatever their digits, leading zeros and thousands separators. The 00 of 11:00 is none."""
    numbers = (
        "".join(str(int(it)) for it in run if it.isdecimal()) for run in _DIGITS.findall(text)
    )
    return Counter(filter(None, (number.lstrip("0") for number in numbers)))


def length_gap(source: str, target: str, ratio: float) -> float:
    """The logarithm of how much longer the target is than expected."""
    return math.log((length_of(target) / ratio + SLACK) / (length_of(source) + SLACK))
