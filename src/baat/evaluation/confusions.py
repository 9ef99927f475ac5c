"""The errors of a tagger, as the cells of a confusion matrix."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from baat.corpus import Layer
from baat.reporting import Table, percent


@dataclass(frozen=True)
class Confusion:
    """How many words with the tag ``gold`` were given the tag ``predicted`` instead."""

    gold: str
    predicted: str
    words: int
    error_ratio: float
    """These words as a proportion of all words with that gold tag."""
    affected: float
    """These words as a proportion of all words."""


def find_confusions(gold: Layer, predicted: Layer) -> list[Confusion]:
    """All confusions, with the most frequent first. The layers must have the same ``values``."""
    errors = np.c_[gold.ids, predicted.ids][gold.ids != predicted.ids]
    pairs, counts = np.unique(errors, axis=0, return_counts=True)
    gold_counts = gold.counts().tolist()
    confusions = [
        Confusion(
            gold=gold.values[gold_id],
            predicted=predicted.values[predicted_id],
            words=count,
            error_ratio=count / gold_counts[gold_id],
            affected=count / len(gold),
        )
        for (gold_id, predicted_id), count in zip(pairs.tolist(), counts.tolist(), strict=True)
    ]
    return sorted(confusions, key=lambda pair: (-pair.words, pair.gold, pair.predicted))


def confusion_table(title: str, confusions: Sequence[Confusion], most: int = 10) -> Table:
    """A table of the first ``most`` confusions."""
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
    return Table(
        title, ["tagged", "gold", "words", "error ratio", "tokens affected"], rows, labels=2
    )
