"""The starting tagger's probabilities for a whole text, in little memory."""

import numpy as np
from scipy import sparse

from baat.corpus import Corpus, Layer
from baat.jit import Array
from baat.tagging import Tagger

MIN_PROBABILITY = 0.005  # Smaller probabilities are not stored.
BATCH_CELLS = 1_000_000  # The number of tokens times tags that are predicted together.


def sparse_probabilities(tagger: Tagger, corpus: Corpus) -> sparse.csr_array:
    """Return the tagger's probabilities as a sparse matrix of the shape (tokens, tags)."""
    batches = corpus.offsets[:-1] // max(1, BATCH_CELLS // len(tagger.tags))
    parts = []
    for batch in np.unique(batches):
        probabilities = tagger.probabilities(corpus.select(batches == batch))
        parts.append(sparse.csr_array(probabilities * (probabilities >= MIN_PROBABILITY)))
    return sparse.vstack(parts, format="csr")


def averaging_matrix(types: Layer, words: Array, sources: Array) -> sparse.csr_array:
    """Return a matrix (types, tokens) that averages rows of tokens by type.

    The row of the token ``sources[i]`` is counted for the type of the token ``words[i]``.
    """
    rows = types.ids[words]
    shares = (1 / types.counts().clip(1)).astype(np.float32)[rows]
    return sparse.csr_array((shares, (rows, sources)), (len(types.values), len(types.ids)))
