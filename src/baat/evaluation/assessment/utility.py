"""The utility method: how well tags correspond to gold ones, whatever they are called."""

from dataclasses import dataclass

import numpy as np

from baat.corpus import Layer
from baat.jit import Array

SAME_TAGSET = 0.9  # The share of words whose found tag must also occur in the gold.


@dataclass(frozen=True)
class Utility:
    words: int
    classes: int
    tags: int
    many_to_one: float
    """Accuracy if each class is called by its commonest gold tag."""
    one_to_one: float
    """The best accuracy if no two classes may be called by the same tag."""
    v_measure: float
    """The harmonic mean of homogeneity and completeness."""
    same_name: float | None
    """Accuracy with no renaming, if the two are in the same tagset."""


def contingency(found: Layer, gold: Layer) -> Array:
    """How many words each class (a row) has of each gold tag. Words with no tag are left out."""
    shape, counted = (len(found.values), len(gold.values)), gold.where(bool)
    cells = np.ravel_multi_index((found.ids[counted], gold.ids[counted]), shape)
    return np.bincount(cells, minlength=shape[0] * shape[1]).reshape(shape)


def utility(found: Layer, gold: Layer) -> Utility:
    # Late, as a plain score has no need of SciPy.
    from scipy.optimize import linear_sum_assignment
    from scipy.special import entr

    counts = contingency(found, gold)
    shares = counts / counts.sum()
    by_class, by_tag = shares.sum(axis=1), shares.sum(axis=0)
    apart = entr(by_class).sum() + entr(by_tag).sum()
    columns = Layer(found.values, np.arange(len(counts), dtype=np.int32)).index_in(gold.values)
    rows = np.flatnonzero(columns >= 0)
    named = by_class[rows].sum() >= SAME_TAGSET
    return Utility(
        int(counts.sum()),
        int(np.count_nonzero(by_class)),
        int(np.count_nonzero(by_tag)),
        float(counts.max(axis=1).sum() / counts.sum()),
        float(counts[linear_sum_assignment(counts, maximize=True)].sum() / counts.sum()),
        float(2 * (apart - entr(shares).sum()) / apart) if apart else 1.0,
        float(shares[rows, columns[rows]].sum()) if named else None,
    )
