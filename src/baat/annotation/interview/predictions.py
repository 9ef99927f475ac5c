"""The starting tagger's probabilities for the tokens of a text, in little memory."""

from collections.abc import Iterator

import numpy as np
from scipy import sparse

from baat.corpus import Corpus, Layer, distinct
from baat.jit import Array
from baat.tagging import Tagger

MIN_PROBABILITY = 0.005  # Smaller probabilities are not stored.
BATCH_CELLS = 1_000_000  # The number of tokens times tags that are predicted together.


class Predictions:
    """Tags each sentence when one of its tokens is first needed, and keeps the result."""

    def __init__(self, tagger: Tagger, corpus: Corpus) -> None:
        self._tagger = tagger
        self._corpus = corpus
        self._stored = sparse.csr_array((0, len(tagger.tags)), dtype=np.float32)
        self._rows = np.full(corpus.size, -1, np.int32)  # Each token's row, once it is stored.

    def of(self, words: Array) -> sparse.csr_array:
        """Return a copy of the probabilities of these tokens, in the shape (tokens, tags)."""
        missing = words[self._rows[words] < 0]
        if len(missing):
            sentences = distinct(np.searchsorted(self._corpus.offsets, missing, "right") - 1)
            added = self._corpus.words_of(sentences)
            parts = _in_batches(self._tagger, self._corpus.select(sentences))
            self._stored = sparse.vstack([self._stored, *parts], format="csr")
            self._rows[added] = np.arange(-len(added), 0) + self._stored.shape[0]
        return self._stored[self._rows[words]]


def _in_batches(tagger: Tagger, corpus: Corpus) -> Iterator[sparse.csr_array]:
    """Yield the tagger's probabilities for each batch of sentences."""
    batches = corpus.offsets[:-1] // max(1, BATCH_CELLS // len(tagger.tags))
    for batch in np.unique(batches):
        probabilities = tagger.probabilities(corpus.select(batches == batch))
        yield sparse.csr_array(probabilities * (probabilities >= MIN_PROBABILITY))


def averaging_matrix(types: Layer, words: Array, sources: Array) -> sparse.csr_array:
    """Return a matrix (types, tokens) that averages rows of tokens by type.

    The row of the token ``sources[i]`` is counted for the type of the token ``words[i]``.
    """
    rows = types.ids[words]
    shares = (1 / types.counts().clip(1)).astype(np.float32)[rows]
    return sparse.csr_array((shares, (rows, sources)), (len(types.values), len(types.ids)))
