"""Sparse linear models: summing feature weights, and learning them with AdaGrad.

AdaGrad (Duchi, Hazan and Singer 2011) divides each gradient step by the root of the sum of all
squared gradients so far. Feature id 0 means "no feature", and its row of weights is always zero.
"""

import numpy as np

from baat.array_types import Array
from baat.jit import LANES, kernel, sum_lanes
from baat.tagging.features.extractor import CorpusFeatures
from baat.tagging.features.templates import WINDOW

INITIAL_SQUARED_SUM = 1.0
"""AdaGrad's sum of squared gradients starts at this value, which keeps the first steps small."""
MIN_WEIGHT_NORM = 0.03
"""A feature is pruned if the Euclidean norm of its weights is not above this."""
QUANTISATION_SCALE = 128
"""Saved weights are rounded to multiples of 1 divided by this number."""
MIN_SQUARED_GRADIENT = 1e-4
"""A word whose squared gradient is below this causes no update, which saves time."""


def word_scores(weights: Array, extracted: CorpusFeatures) -> Array:
    """Return the sum of each word's feature weights, with the shape (words, tags).

    Most features depend on one word type and its position in the window. For speed, their weights
    are summed once for each type and position, and each word then adds up those sums.
    """
    n_types = len(extracted.type_ids)
    n_tags = weights.shape[1]
    type_scores = np.zeros((n_types * len(WINDOW) + 1, n_tags), np.float32)
    for slot in range(len(WINDOW)):
        columns = extracted.templates.columns_at(slot)
        slot_scores = type_scores[1 + slot * n_types :][:n_types]
        _add_rows(weights, extracted.type_ids, columns.start, columns.stop, slot_scores)
    rows = extracted.window + np.arange(1, len(type_scores), n_types, dtype=np.int32)
    return add_rows(weights, extracted.word_ids, add_rows(type_scores, rows))


def add_rows(weights: Array, ids: Array, scores: Array | None = None) -> Array:
    """Add to ``scores[word]`` the rows of ``weights`` that ``ids[word]`` lists.

    ``scores`` is changed in place and returned. By default it starts as zeros.
    """
    if scores is None:
        scores = np.zeros((len(ids), weights.shape[1]), np.float32)
    _add_rows(weights, ids, 0, ids.shape[1], scores)
    return scores


def renumbered(ids: Array, new_ids: Array) -> Array:
    """Return ``new_ids[ids]``. An id past the end gets the last value of ``new_ids``."""
    result = np.empty(ids.shape, np.int32)
    _renumber(ids.reshape(-1), new_ids, result.reshape(-1))
    return result


def worth_keeping(weights: Array) -> Array:
    """Return which features have weights that are large enough to keep. Row 0 is always kept."""
    is_large = np.einsum("ft,ft->f", weights, weights) > MIN_WEIGHT_NORM**2
    is_large[0] = True
    return is_large


def quantise(weights: Array) -> Array:
    """Quantise weights to 16-bit integers. Small ones become zero, so the file compresses well."""
    return np.rint(weights * QUANTISATION_SCALE).clip(-(2**15), 2**15 - 1).astype(np.int16)


def dequantise(quantised: Array) -> Array:
    """Convert quantised weights back to floating point."""
    return np.multiply(quantised, 1 / QUANTISATION_SCALE, dtype=np.float32, order="C")


class SparseAdaGrad:
    """AdaGrad for a (features, tags) matrix, with one step size per row. It updates in place."""

    def __init__(self, weights: Array) -> None:
        self.weights = weights
        self._squared_sums = np.full(len(weights), INITIAL_SQUARED_SUM, np.float32)

    def step(self, ids: Array, gradients: Array, rate: float) -> None:
        """Update the features ``ids[word]`` with ``gradients[word]``, for each word."""
        _step_rows(self.weights, self._squared_sums, ids, gradients, np.float32(rate))

    def shrink(self, rate: float) -> None:
        """Make a proximal step of L2 regularisation, which moves all the weights towards zero."""
        self.weights /= 1 + np.float32(rate) / np.sqrt(self._squared_sums[:, None])


class DenseAdaGrad:
    """AdaGrad for a small array, with one step size per weight. It updates in place."""

    def __init__(self, weights: Array) -> None:
        self.weights = weights
        self._squared_sums = np.full_like(weights, INITIAL_SQUARED_SUM)

    def step(self, gradient: Array, rate: float) -> None:
        self._squared_sums += gradient * gradient
        self.weights -= np.float32(rate) * gradient / np.sqrt(self._squared_sums)


@kernel
def _add_rows(weights: Array, ids: Array, start: int, stop: int, scores: Array) -> None:
    """For each word, add the weights of the features ``ids[word, start:stop]`` to its scores.

    The shapes are: ``weights`` (features, tags), ``ids`` (words, templates) and ``scores`` (words,
    tags).
    """
    n_tags = weights.shape[1]
    totals = np.empty(n_tags, np.float32)
    for word in range(len(ids)):
        rows = ids[word][start:stop]  # Adding the zeros of row 0 is faster than skipping them.
        if n_tags >= LANES:  # Sum LANES columns at once, with SIMD instructions.
            for column in range(0, n_tags, LANES):
                sum_lanes(weights, rows, min(column, n_tags - LANES), totals)
        else:
            for column in range(n_tags):
                total = np.float32(0)
                for row in rows:
                    total += weights[np.uint32(row), column]
                totals[column] = total
        for column in range(n_tags):
            scores[word, column] += totals[column]


@kernel
def _renumber(ids: Array, new_ids: Array, result: Array) -> None:
    for index in range(len(ids)):
        result[index] = new_ids[min(np.uint32(ids[index]), np.uint32(len(new_ids) - 1))]


@kernel
def _step_rows(
    weights: Array, squared_sums: Array, ids: Array, gradients: Array, rate: np.float32
) -> None:
    """Make one AdaGrad update for each word.

    The shapes are: ``weights`` (features, tags), ``squared_sums`` (features,), ``ids`` (words,
    templates) and ``gradients`` (words, tags).
    """
    for word in range(len(ids)):
        squared_norm = np.float32(0)
        for tag in range(gradients.shape[1]):
            squared_norm += gradients[word, tag] * gradients[word, tag]
        if squared_norm > MIN_SQUARED_GRADIENT:
            for template in range(ids.shape[1]):
                feature = np.uint32(ids[word, template])
                if feature:
                    squared_sums[feature] += squared_norm
                    step = rate / np.sqrt(squared_sums[feature])
                    for tag in range(gradients.shape[1]):
                        weights[feature, tag] -= step * gradients[word, tag]
