"""Checking that two tables without headers have their languages in the same order.

Each table is described by the difference between the character n-gram profiles of its two sides.
The tables are then compared by cosine similarity.
"""

from collections import Counter
from collections.abc import Sequence
from math import hypot

from baat.formats.bitexts.units import SOURCE, TARGET, Unit

_SAMPLE_ROWS = 200
"""How many rows of each table are compared."""
_SAMPLE_CHARACTERS = 150
"""How many characters of each sentence are compared."""
_MIN_COSINE = 0.1
"""Above this cosine similarity, two tables have their languages in the same order."""


def in_same_order(first: Sequence[Unit], second: Sequence[Unit]) -> bool:
    """Return whether the same n-grams distinguish the source from the target in both tables."""
    one, other = _contrast(first), _contrast(second)
    dot_product = sum(weight * other.get(ngram, 0) for ngram, weight in one.items())
    return dot_product > _MIN_COSINE * hypot(*one.values()) * hypot(*other.values())


def _contrast(units: Sequence[Unit]) -> dict[str, float]:
    """Return how much more frequent each n-gram is in the source than in the target."""
    source, target = _profile(units, SOURCE), _profile(units, TARGET)
    return {ngram: source.get(ngram, 0) - target.get(ngram, 0) for ngram in source | target}


def _profile(units: Sequence[Unit], side: str) -> dict[str, float]:
    """Return the square root of the relative frequency of each character and character bigram.

    The square root prevents the most frequent letters from dominating.
    """
    text = " ".join(
        unit.texts.get(side, "")[:_SAMPLE_CHARACTERS] for unit in units[:_SAMPLE_ROWS]
    ).lower()
    counts = Counter(text[start : start + size] for size in (1, 2) for start in range(len(text)))
    total = counts.total()
    return {ngram: (count / total) ** 0.5 for ngram, count in counts.items()}
