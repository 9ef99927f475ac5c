"""Row operations on matrices that have a column for each tag."""

import numpy as np
from scipy import sparse

from baat.jit import Array


def normalise_rows(weights: Array, smoothing: float = 1e-20) -> Array:
    """Divide each row by its sum plus ``smoothing``. A row of zeros stays zero."""
    return (weights / (weights.sum(axis=1, keepdims=True) + smoothing)).astype(np.float32)


def sum_by_group(groups: Array, rows: Array) -> Array:
    """Return the sum of the rows of each group. Row ``i`` is in group ``groups[i]``."""
    ones = np.ones(len(groups), np.float32)
    membership = sparse.csr_array((ones, (groups, np.arange(len(groups)))))
    return membership @ rows
