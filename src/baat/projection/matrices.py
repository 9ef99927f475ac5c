"""Row operations on matrices that have a column for each tag or gloss."""

import numpy as np
from scipy import sparse

from baat.array_types import Array


def normalise_rows(weights: Array, smoothing: float = 1e-20) -> Array:
    """Divide each row by its sum plus ``smoothing``. A row of zeros stays zero."""
    return (weights / (weights.sum(axis=1, keepdims=True) + smoothing)).astype(np.float32)


def sum_by_group(groups: Array, rows: Array) -> Array:
    """Return the sum of the rows of each group. Row ``i`` is in group ``groups[i]``."""
    ones = np.ones(len(groups), np.float32)
    membership = sparse.csr_array((ones, (groups, np.arange(len(groups)))))
    return membership @ rows


def row_proportions(counts: sparse.csr_array, least: float = 0) -> sparse.csr_array:
    """Divide each row by its sum, and remove the cells that are then below ``least``."""
    proportions = sparse.diags_array(1 / counts.sum(axis=1).clip(1e-9)) @ counts
    proportions.data[proportions.data < least] = 0
    proportions.eliminate_zeros()
    return proportions
