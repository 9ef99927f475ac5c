"""Telling whether two tables without headers have their languages in the same order."""

from collections import Counter
from collections.abc import Sequence
from math import hypot

from baat.formats.bitexts.units import SOURCE, TARGET, Unit

_ROWS, _CHARACTERS = 200, 150
_LEAST_SIMILARITY = 0.1


def in_same_order(first: Sequence[Unit], second: Sequence[Unit]) -> bool:
    """Whether the same letters and pairs of letters set the source apart from the target."""
    one, other = _contrast(first), _contrast(second)
    product = sum(weight * other.get(gram, 0) for gram, weight in one.items())
    return product > _LEAST_SIMILARITY * hypot(*one.values()) * hypot(*other.values())


def _contrast(units: Sequence[Unit]) -> dict[str, float]:
    """How much commoner each n-gram is in the source than in the target."""
    source, target = _profile(units, SOURCE), _profile(units, TARGET)
    return {gram: source.get(gram, 0) - target.get(gram, 0) for gram in source | target}


def _profile(units: Sequence[Unit], side: str) -> dict[str, float]:
    """The square roots of the frequencies, so that the commonest letters do not decide alone."""
    text = " ".join(unit.texts.get(side, "")[:_CHARACTERS] for unit in units[:_ROWS]).lower()
    counts = Counter(text[at : at + size] for size in (1, 2) for at in range(len(text)))
    total = counts.total()
    return {gram: (count / total) ** 0.5 for gram, count in counts.items()}
