"""Chance-corrected agreement: Cohen's kappa, Fleiss' kappa and Krippendorff's alpha.

``labels`` is an array of tag ids, with a row for each word and a column for each annotator.
A coefficient is ``None`` if only one tag was used, because chance then explains everything.
"""

from itertools import combinations

import numpy as np

from baat.array_types import Array

MISSING = -1
"""In an array with a column for each annotator: this annotator has no value here."""


def cohen_kappa(first: Array, second: Array) -> float | None:
    """For the tag ids that two annotators gave to the same words."""
    n_tags = max(first.max(), second.max()) + 1
    chance = np.bincount(first, minlength=n_tags) @ np.bincount(second, minlength=n_tags)
    return _chance_corrected(np.mean(first == second), float(chance) / len(first) ** 2)


def fleiss_kappa(labels: Array) -> tuple[float, float | None]:
    """Observed agreement and kappa. Each word counts once, however many annotators tagged it."""
    given = labels != MISSING
    raters = given.sum(axis=1)
    same = sum((one == other) & (one != MISSING) for one, other in combinations(labels.T, 2))
    observed = float(np.mean(2 * same / (raters * (raters - 1))))
    tag_counts = np.bincount(labels[given], np.repeat(1 / raters, raters))
    chance = float(tag_counts @ tag_counts / tag_counts.sum() ** 2)
    return observed, _chance_corrected(observed, chance)


def coincidence_matrix(labels: Array, n_tags: int) -> Array:
    """How often two tags were given to the same word. Each label adds 1 to its row in total."""
    weights = 1 / ((labels != MISSING).sum(axis=1) - 1)
    matrix = np.zeros((n_tags, n_tags))
    for one, other in combinations(labels.T, 2):
        both = (one != MISSING) & (other != MISSING)
        np.add.at(matrix, (one[both], other[both]), weights[both])
    return matrix + matrix.T


def krippendorff_alpha(coincidences: Array) -> float | None:
    """For nominal data, from a coincidence matrix."""
    uses, total = coincidences.sum(axis=1), coincidences.sum()
    chance = uses @ (uses - 1) / (total * (total - 1))
    return _chance_corrected(coincidences.trace() / total, chance)


def _chance_corrected(observed: float, chance: float) -> float | None:
    return float((observed - chance) / (1 - chance)) if chance < 1 - 1e-12 else None
