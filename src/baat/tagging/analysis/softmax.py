"""Choosing among the candidates of each word, which are the rows ``offsets[w]:offsets[w + 1]``."""

import numpy as np

from baat.array_types import Array


def softmax(scores: Array, offsets: Array) -> Array:
    """Turn the scores of each group of rows into probabilities."""
    exponentials = np.exp(scores - group_values(np.maximum, scores, offsets))
    probabilities: Array = exponentials / group_values(np.add, exponentials, offsets)
    return probabilities


def group_values(function: np.ufunc, values: Array, offsets: Array) -> Array:
    """For each row, the sum or the maximum of its group. No group may be empty."""
    return function.reduceat(values, offsets[:-1]).repeat(offsets[1:] - offsets[:-1])


def best_rows(values: Array, offsets: Array) -> Array:
    """The first row of each group that has the group's highest value."""
    highest = np.flatnonzero(values == group_values(np.maximum, values, offsets))
    return highest[np.searchsorted(highest, offsets[:-1])]
