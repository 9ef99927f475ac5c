"""Vectors from how often words stand near each other: by SVD, and by GloVe."""

from typing import Any

import numpy as np
from scipy import sparse

from baat.jit import Array, kernel
from baat.progress import track

SMOOTHING = 0.75
RATE, FULL_WEIGHT = 0.03, 3.0
"""GloVe's learning rate, and the count from which a pair weighs fully (100 on large corpora)."""


def cooccurrences(ids: Array, sentences: Array, size: int, window: int) -> Any:
    """Symmetric sparse counts within sentences. Words ``d`` apart count ``1 / d``."""
    counts = sparse.csr_array((size, size), dtype=np.float32)
    for distance in range(1, window + 1):
        first = np.flatnonzero(sentences[distance:] == sentences[:-distance])
        cells = np.full(len(first), 1 / distance, np.float32), (ids[first], ids[first + distance])
        counts += sparse.csr_array(cells, shape=counts.shape)
    return (counts + counts.T).tocoo()


def svd(counts: Any, dimensions: int, seed: int) -> Array:
    """The SVD of positive pointwise mutual information, with rare contexts smoothed."""
    from sklearn.utils.extmath import randomized_svd
    from threadpoolctl import threadpool_limits

    totals = counts.sum(axis=1)
    shares = totals**SMOOTHING / (totals**SMOOTHING).sum()
    information = np.log(counts.data / totals[counts.row] / shares[counts.col]).clip(0)
    matrix = sparse.csr_array((information, (counts.row, counts.col)), shape=counts.shape)
    matrix.eliminate_zeros()
    with threadpool_limits(1):  # LAPACK's rounding depends on the number of threads.
        axes, strengths, _ = randomized_svd(matrix, dimensions, n_iter=5, random_state=seed)
    return axes * np.sqrt(strengths)


def glove(counts: Any, dimensions: int, epochs: int, seed: int) -> Array:
    """Minimise the sum of ``f(x) (w·c + b + b' - log x)² / 2`` over counts ``x``, by AdaGrad."""
    rng, size = np.random.default_rng(seed), counts.shape[0]
    # Words, then contexts. The last column is the bias.
    weights = (rng.random((2 * size, dimensions + 1), np.float32) - 0.5) / dimensions
    squares = np.ones_like(weights)
    order = rng.permutation(counts.nnz)
    pairs = np.stack([counts.row, counts.col + size], axis=1).astype(np.int32)[order]
    seen = counts.data[order].astype(np.float32)
    targets, importance = np.log(seen), np.minimum(seen / FULL_WEIGHT, 1) ** SMOOTHING
    for _ in track(range(epochs), "Learning vectors"):
        descend(pairs, targets, importance, weights, squares, np.float32(RATE))
    vectors = weights[:size, :-1] + weights[size:, :-1]
    return vectors - vectors.mean(axis=0)


@kernel
def descend(
    pairs: Array, targets: Array, importance: Array, weights: Array, squares: Array, rate: Any
) -> None:
    """One epoch. ``squares`` sums the squared gradients of ``weights``."""
    bias = weights.shape[1] - 1
    for pair in range(len(pairs)):
        word, context = weights[pairs[pair, 0]], weights[pairs[pair, 1]]
        word_squares, context_squares = squares[pairs[pair, 0]], squares[pairs[pair, 1]]
        error = word[bias] + context[bias] - targets[pair]
        for at in range(bias):
            error += word[at] * context[at]
        error *= importance[pair]
        for at in range(bias):
            word_slope, context_slope = error * context[at], error * word[at]
            word[at] -= rate * word_slope / np.sqrt(word_squares[at])
            context[at] -= rate * context_slope / np.sqrt(context_squares[at])
            word_squares[at] += word_slope * word_slope
            context_squares[at] += context_slope * context_slope
        word[bias] -= rate * error / np.sqrt(word_squares[bias])
        context[bias] -= rate * error / np.sqrt(context_squares[bias])
        word_squares[bias] += error * error
        context_squares[bias] += error * error
