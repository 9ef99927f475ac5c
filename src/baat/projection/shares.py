"""Arithmetic on matrices with a column for each tag."""

import numpy as np
from scipy import sparse

from baat.jit import Array


def normalised(weights: Array, slack: float = 1e-20) -> Array:
    return (weights / (weights.sum(axis=1, keepdims=True) + slack)).astype(np.float32)


def summed(groups: Array, rows: Array) -> Array:
    """A row for each group; row ``i`` is in group ``groups[i]``."""
    return sparse.csr_array((np.ones(len(groups), "f4"), (groups, np.arange(len(groups))))) @ rows
