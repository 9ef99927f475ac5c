"""Scores that are sums of feature weights, and AdaGrad to learn those weights."""

import numpy as np

from baat.jit import LANES, Array, kernel, sum_lanes
from baat.tagging.features.extractor import Observed
from baat.tagging.features.templates import WINDOW

FIRST_STEP = 1.0  # AdaGrad's starting sum of squares, which damps each weight's first steps.
FAINT, STEPS = 0.03, 128
NEGLIGIBLE = 1e-4  # A squared gradient below this is not worth a pass over the features.


def word_scores(weights: Array, seen: Observed) -> Array:
    """Sum each word's rows of ``weights``, adding up what depends on one type only once."""
    types, width = len(seen.type_ids), weights.shape[1]
    tables = np.zeros((types * len(WINDOW) + 1, width), np.float32)
    for slot in range(len(WINDOW)):
        columns, table = seen.templates.columns_at(slot), tables[1 + slot * types :][:types]
        _add_rows(weights, seen.type_ids, columns.start, columns.stop, table)
    rows = seen.window + np.arange(1, len(tables), types, dtype=np.int32)
    return add_rows(weights, seen.word_ids, add_rows(tables, rows))


def add_rows(weights: Array, ids: Array, scores: Array | None = None) -> Array:
    """Add to each row of ``scores`` the rows of ``weights`` that ``ids`` lists; 0 is none."""
    if scores is None:
        scores = np.zeros((len(ids), weights.shape[1]), np.float32)
    _add_rows(weights, ids, 0, ids.shape[1], scores)
    return scores


def renumbered(ids: Array, numbers: Array) -> Array:
    """``numbers[ids]``, where ids past the end get the last number."""
    result = np.empty(ids.shape, np.int32)
    _renumber(ids.reshape(-1), numbers, result.reshape(-1))
    return result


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
    width = weights.shape[1]
    totals = np.empty(width, np.float32)
    for word in range(len(ids)):
        rows = ids[word][start:stop]  # Adding row 0, which is all zeros, beats a branch.
        if width >= LANES:
            for column in range(0, width, LANES):
                sum_lanes(weights, rows, min(column, width - LANES), totals)  # type: ignore[call-arg]
        else:
            for column in range(width):
                total = np.float32(0)
                for row in rows:
                    total += weights[np.uint32(row), column]
                totals[column] = total
        for column in range(width):
            scores[word, column] += totals[column]


@kernel
def _renumber(ids: Array, numbers: Array, result: Array) -> None:
    for place in range(len(ids)):
        result[place] = numbers[min(np.uint32(ids[place]), np.uint32(len(numbers) - 1))]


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
