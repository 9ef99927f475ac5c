"""Word vectors from co-occurrence counts, by two methods.

One is the singular value decomposition (SVD) of positive pointwise mutual information (PPMI), as in
Levy, Goldberg and Dagan (2015). The other is GloVe (Pennington, Socher and Manning, 2014).
"""

from typing import Any

import numpy as np
from scipy import sparse

from baat.array_types import Array
from baat.jit import kernel
from baat.progress import track

SMOOTHING = 0.75
"""The exponent on the context counts in PPMI, and in GloVe's weighting function."""
LEARNING_RATE = 0.03
"""GloVe's learning rate."""
X_MAX = 3.0
"""GloVe's x_max: the count at which a pair has full weight. Large corpora use 100."""


def cooccurrences(ids: Array, sentences: Array, size: int, window: int) -> Any:
    """Return a symmetric sparse matrix of how often two words are within ``window`` of each other.

    ``ids`` and ``sentences`` have each token's word id and sentence number, and ``size`` is the
    number of word ids. Two words of one sentence that are ``d`` tokens apart count ``1 / d``.
    """
    counts = sparse.csr_array((size, size), dtype=np.float32)
    for distance in range(1, window + 1):
        first = np.flatnonzero(sentences[distance:] == sentences[:-distance])
        cells = np.full(len(first), 1 / distance, np.float32), (ids[first], ids[first + distance])
        counts += sparse.csr_array(cells, shape=counts.shape)
    return (counts + counts.T).tocoo()


def svd(counts: Any, dimensions: int, seed: int) -> Array:
    """Return word vectors from the truncated SVD of the PPMI matrix."""
    from sklearn.utils.extmath import randomized_svd
    from threadpoolctl import threadpool_limits

    totals = counts.sum(axis=1)
    context_probabilities = totals**SMOOTHING / (totals**SMOOTHING).sum()
    ppmi = np.log(counts.data / totals[counts.row] / context_probabilities[counts.col]).clip(0)
    matrix = sparse.csr_array((ppmi, (counts.row, counts.col)), shape=counts.shape)
    matrix.eliminate_zeros()
    with threadpool_limits(1):  # LAPACK's rounding depends on the number of threads.
        singular_vectors, singular_values, _ = randomized_svd(
            matrix, dimensions, n_iter=5, random_state=seed
        )
    return singular_vectors * np.sqrt(singular_values)


def glove(counts: Any, dimensions: int, epochs: int, seed: int) -> Array:
    """Return GloVe vectors, trained by AdaGrad.

    The loss is the sum of ``f(x) (w·c + b + b' - log x)² / 2`` over all counts ``x``. Here ``w``
    and ``c`` are a word vector and a context vector, and ``b`` and ``b'`` are their biases.
    """
    rng = np.random.default_rng(seed)
    size = counts.shape[0]
    # The rows are the word vectors and then the context vectors. The last column is the bias.
    weights = (rng.random((2 * size, dimensions + 1), np.float32) - 0.5) / dimensions
    squared_gradients = np.ones_like(weights)
    order = rng.permutation(counts.nnz)
    pairs = np.stack([counts.row, counts.col + size], axis=1).astype(np.int32)[order]
    pair_counts = counts.data[order].astype(np.float32)
    targets = np.log(pair_counts)
    importance = np.minimum(pair_counts / X_MAX, 1) ** SMOOTHING
    for _ in track(range(epochs), "Learning vectors"):
        adagrad_epoch(
            pairs, targets, importance, weights, squared_gradients, np.float32(LEARNING_RATE)
        )
    vectors = weights[:size, :-1] + weights[size:, :-1]
    return vectors - vectors.mean(axis=0)


@kernel
def adagrad_epoch(
    pairs: Array,
    targets: Array,
    importance: Array,
    weights: Array,
    squared_gradients: Array,
    rate: Any,
) -> None:
    """Run one epoch of AdaGrad, which updates ``weights`` and ``squared_gradients`` in place.

    - ``pairs`` (pairs, 2) has the rows in ``weights`` of a word and of its context.
    - ``targets`` and ``importance`` (pairs) have ``log x`` and ``f(x)``.
    - ``weights`` (2 * words, dimensions + 1) has the vectors, each followed by its bias.
    - ``squared_gradients`` has the same shape, and sums the squared gradients so far.
    """
    bias = weights.shape[1] - 1
    for pair in range(len(pairs)):
        word = weights[pairs[pair, 0]]
        context = weights[pairs[pair, 1]]
        word_squares = squared_gradients[pairs[pair, 0]]
        context_squares = squared_gradients[pairs[pair, 1]]
        error = word[bias] + context[bias] - targets[pair]
        for dimension in range(bias):
            error += word[dimension] * context[dimension]
        error *= importance[pair]
        for dimension in range(bias):
            word_gradient = error * context[dimension]
            context_gradient = error * word[dimension]
            word[dimension] -= rate * word_gradient / np.sqrt(word_squares[dimension])
            context[dimension] -= rate * context_gradient / np.sqrt(context_squares[dimension])
            word_squares[dimension] += word_gradient * word_gradient
            context_squares[dimension] += context_gradient * context_gradient
        word[bias] -= rate * error / np.sqrt(word_squares[bias])
        context[bias] -= rate * error / np.sqrt(context_squares[bias])
        word_squares[bias] += error * error
        context_squares[bias] += error * error
