"""Which tags a tagger takes for which others."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from baat.corpus import Layer
from baat.jit import Array
from baat.reporting import Table, percent


@dataclass(frozen=True)
class Confusion:
    gold: str
    predicted: str
    words: int
    error_ratio: float
    """The share of that gold tag's words."""
    affected: float
    """The share of all words."""


def find_confusions(tags: Layer, truth: Array, guess: Array) -> list[Confusion]:
    """The commonest first. ``truth`` and ``guess`` are indices into the values of ``tags``."""
    pairs, counts = np.unique(np.c_[truth, guess][truth != guess], axis=0, return_counts=True)
    totals = np.bincount(truth).tolist()
    found = [
        Confusion(tags.values[gold], tags.values[made], n, n / totals[gold], n / len(truth))
        for (gold, made), n in zip(pairs.tolist(), counts.tolist(), strict=True)
    ]
    return sorted(found, key=lambda pair: (-pair.words, pair.gold, pair.predicted))


def confusion_table(title: str, confusions: Sequence[Confusion], most: int = 10) -> Table:
    rows = [
        [
            pair.predicted,
            pair.gold,
            f"{pair.words:,}",
            percent(pair.error_ratio),
            percent(pair.affected, 2),
        ]
        for pair in confusions[:most]
    ]
    return Table(title, ["tagged", "gold", "words", "error ratio", "tokens affected"], rows, 2)
