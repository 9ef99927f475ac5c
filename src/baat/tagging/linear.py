"""Scores that are sums of feature weights, and AdaGrad to learn those weights."""

import numpy as np

from baat.kernels import Array, kernel
from baat.tagging.features import SLOTS, WINDOW, Observed

FIRST_STEP = 1.0  # AdaGrad's starting sum of squares, which damps each weight's first steps.
FAINT, STEPS = 0.03, 128
NEGLIGIBLE = 1e-4  # A squared gradient below this is not worth a pass over the features.


def word_scores(weights: Array, seen: Observed) -> Array:
    """Sum each word's rows of ``weights``, adding up what depends on one type only once."""
    types, width = len(seen.type_ids), weights.shape[1]
    tables = np.zeros((types * len(WINDOW) + 1, width), np.float32)
    for slot in range(len(WINDOW)):
        start, stop = np.searchsorted(SLOTS, [slot, slot + 1])
        _add_rows(weights, seen.type_ids, start, stop, tables[1 + slot * types :][:types])
    rows = seen.window + np.arange(1, len(tables), types, dtype=np.int32)
    return add_rows(weights, seen.word_ids, add_rows(tables, rows))


def add_rows(weights: Array, ids: Array, scores: Array | None = None) -> Array:
    """Add to each row of ``scores`` the rows of ``weights`` that ``ids`` lists; 0 is none."""
    if scores is None:
        scores = np.zeros((len(ids), weights.shape[1]), np.float32)
    _add_rows(weights, ids, 0, ids.shape[1], scores)
    return scores


def worth_keeping(weights: Array) -> Array:
    """Which rows can sway a decision. Row 0 stays, as it stands for no feature."""
    kept = np.einsum("ft,ft->f", weights, weights) > FAINT**2
    kept[0] = True
    return kept


def packed(weights: Array) -> Array:
    """Weights as they are saved: in whole steps, so that the many small ones compress away."""
    return np.rint(weights * STEPS).clip(-(2**15), 2**15 - 1).astype(np.int16)


def unpacked(steps: Array) -> Array:
    return np.multiply(steps, 1 / STEPS, dtype=np.float32, order="C")


class SparseAdaGrad:
    """Learns a row of weights per feature, in place. Each row has one step size."""

    def __init__(self, weights: Array) -> None:
        self.weights = weights
        self._squares = np.full(len(weights), FIRST_STEP, np.float32)

    def step(self, ids: Array, gradients: Array, rate: float) -> None:
        _step_rows(self.weights, self._squares, ids, gradients, np.float32(rate))


class DenseAdaGrad:
    """Learns a small matrix in place. Each weight has its own step size."""

    def __init__(self, weights: Array) -> None:
        self.weights = weights
        self._squares = np.full_like(weights, FIRST_STEP)

    def step(self, gradient: Array, rate: float) -> None:
        self._squares += gradient * gradient
        self.weights -= np.float32(rate) * gradient / np.sqrt(self._squares)


@kernel
def _add_rows(weights: Array, ids: Array, start: int, stop: int, scores: Array) -> None:
    # Rows are short, so four at a time share one loop. Adding row 0, all zeros, beats a branch.
    # Indices are unsigned, or Numba would check for negative ones.
    for word in range(len(ids)):
        for place in range(start, stop, 4):
            a = np.uint32(ids[word, place])
            b = np.uint32(ids[word, place + 1] if place + 1 < stop else 0)
            c = np.uint32(ids[word, place + 2] if place + 2 < stop else 0)
            d = np.uint32(ids[word, place + 3] if place + 3 < stop else 0)
            for tag in range(scores.shape[1]):
                total = weights[a, tag] + weights[b, tag] + weights[c, tag] + weights[d, tag]
                scores[word, tag] += total


@kernel
def _step_rows(
    weights: Array, squares: Array, ids: Array, gradients: Array, rate: np.float32
) -> None:
    for word in range(len(ids)):
        square = np.float32(0)
        for tag in range(gradients.shape[1]):
            square += gradients[word, tag] * gradients[word, tag]
        if square > NEGLIGIBLE:
            for place in range(ids.shape[1]):
                feature = np.uint32(ids[word, place])
                if feature:
                    squares[feature] += square
                    step = rate / np.sqrt(squares[feature])
                    for tag in range(gradients.shape[1]):
                        weights[feature, tag] -= step * gradients[word, tag]
