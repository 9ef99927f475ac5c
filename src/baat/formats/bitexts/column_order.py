"""Checking that two tables without headers have their languages in the same order.

Each table is described by the difference between the character n-gram profiles of its two sides.
The tables are then compared by cosine similarity.
"""

from collections import Counter
from collections.abc import Iterable, Sequence
from math import hypot

from baat.corpus.bitext import Bitext
from baat.formats.bitexts.units import SOURCE, TARGET, Unit

_SAMPLE_ROWS = 200
"""How many rows of each table are compared."""
_SAMPLE_CHARACTERS = 150
"""How many characters of each sentence are compared."""
_MIN_CHARACTERS = 150
"""A shorter table may seem to be reversed by chance."""
_MIN_COSINE = 0.1
"""Above this cosine similarity, two tables have their languages in the same order."""


def in_same_order(first: Sequence[Unit], second: Sequence[Unit]) -> bool:
    """Return whether the same n-grams distinguish the source from the target in both tables."""
    return _cosine(_contrast_of_units(first), _contrast_of_units(second)) > _MIN_COSINE


def first_reversed(reference: Bitext, others: Iterable[Bitext]) -> Bitext | None:
    """Return the first of ``others`` that clearly has the languages in the opposite order."""
    if not _is_long_enough(reference):
        return None
    expected = _contrast(reference.source, reference.target)
    for other in filter(_is_long_enough, others):
        if _cosine(expected, _contrast(other.source, other.target)) < -_MIN_COSINE:
            return other
    return None


def _is_long_enough(bitext: Bitext) -> bool:
    return sum(map(len, bitext.source)) + sum(map(len, bitext.target)) >= _MIN_CHARACTERS


def _cosine(one: dict[str, float], other: dict[str, float]) -> float:
    dot_product = sum(weight * other.get(ngram, 0) for ngram, weight in one.items())
    return dot_product / (hypot(*one.values()) * hypot(*other.values()) or 1)


def _contrast_of_units(units: Sequence[Unit]) -> dict[str, float]:
    sample = units[:_SAMPLE_ROWS]
    return _contrast(*([unit.texts.get(side, "") for unit in sample] for side in (SOURCE, TARGET)))


def _contrast(sources: Sequence[str], targets: Sequence[str]) -> dict[str, float]:
    """Return how much more frequent each n-gram is in the source than in the target."""
    source, target = _profile(sources), _profile(targets)
    return {ngram: source.get(ngram, 0) - target.get(ngram, 0) for ngram in source | target}


def _profile(sentences: Sequence[str]) -> dict[str, float]:
    """Return the square root of the relative frequency of each character and character bigram.

    The square root prevents the most frequent letters from dominating.
    """
    text = " ".join(sentence[:_SAMPLE_CHARACTERS] for sentence in sentences[:_SAMPLE_ROWS]).lower()
    counts = Counter(text[start : start + size] for size in (1, 2) for start in range(len(text)))
    total = counts.total()
    return {ngram: (count / total) ** 0.5 for ngram, count in counts.items()}
