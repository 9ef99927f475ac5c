"""Vectors that are close for words with the same neighbours, and so often the same tag."""

import numpy as np

from baat.corpus import Layer
from baat.distribution.vectors import unit
from baat.jit import Array

CONTEXT_WORDS = 200


def context_vectors(words: Layer, offsets: Array, dimensions: int) -> Array:
    """A unit vector for each value of ``words``: the SVD of its left and right neighbour counts.

    Only the commonest words, and the sentence boundary, count as neighbours (Schütze 1995).
    """
    from scipy import sparse
    from threadpoolctl import threadpool_limits

    rank = np.argsort(np.argsort(-words.counts(), kind="stable"))[words.ids] + 1
    filled = np.diff(offsets) > 0
    sides = []
    for shift, edges in (1, offsets[:-1]), (-1, offsets[1:] - 1):
        neighbours = np.roll(rank, shift)
        neighbours[edges[filled]] = 0
        common = neighbours <= CONTEXT_WORDS
        cells = np.ones(common.sum()), (words.ids[common], neighbours[common])
        sides.append(sparse.csr_array(cells, shape=(len(words.values), CONTEXT_WORDS + 1)))
    counts = sparse.hstack(sides, format="csr").log1p()
    counts = counts @ sparse.diags_array((counts.sum(axis=0) + 1) ** -0.25)
    counts = sparse.diags_array(((counts * counts).sum(axis=1) + 1e-9) ** -0.5) @ counts
    with threadpool_limits(1):  # LAPACK's rounding depends on the number of threads.
        strengths, axes = np.linalg.eigh((counts.T @ counts).toarray())
    vectors = counts @ axes[:, -dimensions:] / (strengths[-dimensions:].clip(0) + 1e-6) ** 0.25
    return unit(vectors).astype(np.float32)
