"""Context vectors: word vectors from the immediate neighbours of each word (Schütze, 1995).

Words with the same neighbours often have the same part of speech, so taggers use these vectors.
"""

import numpy as np

from baat.array_types import Array
from baat.corpus import Layer
from baat.distribution.vectors import unit_vectors

CONTEXT_WORDS = 200
"""Only this many of the most frequent words, and the sentence boundary, count as neighbours."""


def context_vectors(words: Layer, offsets: Array, dimensions: int) -> Array:
    """Return a unit vector for each value of ``words``, of shape (types, dimensions).

    The vectors are the singular value decomposition (SVD) of the counts of left and right
    neighbours. ``offsets`` has the first token of each sentence, and then the number of tokens.
    """
    from scipy import sparse
    from threadpoolctl import threadpool_limits

    rank = np.argsort(np.argsort(-words.counts(), kind="stable"))[words.ids] + 1
    non_empty = np.diff(offsets) > 0
    sides = []
    for shift, edges in (1, offsets[:-1]), (-1, offsets[1:] - 1):
        neighbours = np.roll(rank, shift)
        neighbours[edges[non_empty]] = 0  # Rank 0 stands for the sentence boundary.
        common = neighbours <= CONTEXT_WORDS
        cells = np.ones(common.sum()), (words.ids[common], neighbours[common])
        sides.append(sparse.csr_array(cells, shape=(len(words.values), CONTEXT_WORDS + 1)))
    counts = sparse.hstack(sides, format="csr").log1p()
    # Give frequent neighbours less weight, and then scale each row to unit length.
    counts = counts @ sparse.diags_array((counts.sum(axis=0) + 1) ** -0.25)
    counts = sparse.diags_array(((counts * counts).sum(axis=1) + 1e-9) ** -0.5) @ counts
    with threadpool_limits(1):  # LAPACK's rounding depends on the number of threads.
        eigenvalues, eigenvectors = np.linalg.eigh((counts.T @ counts).toarray())
    vectors = (
        counts @ eigenvectors[:, -dimensions:] / (eigenvalues[-dimensions:].clip(0) + 1e-6) ** 0.25
    )
    return unit_vectors(vectors).astype(np.float32)
