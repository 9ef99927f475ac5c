"""The starting tagger's probabilities for the tokens of a text, in little memory."""

from collections.abc import Iterator

import numpy as np
from scipy import sparse

from baat.array_types import Array
from baat.corpus import Corpus, Layer, distinct
from baat.tagging import Tagger

MIN_PROBABILITY = 0.005  # Smaller probabilities are not stored.
BATCH_CELLS = 1_000_000  # The number of tokens times tags that are predicted together.


class Predictions:
    """Tags each sentence when one of its tokens is first needed, and keeps the result.

    Without a tagger, each word type counts as a tag of its own.
    """

    def __init__(self, tagger: Tagger | None, corpus: Corpus, types: Layer) -> None:
        self.tagger = tagger
        self.n_tags = len(tagger.tags if tagger else types.values)
        self._corpus = corpus
        self._types = types.ids
        self.clear()

    def clear(self) -> None:
        """Free the memory of the results so far."""
        self._stored = sparse.csr_array((0, self.n_tags), dtype=np.float32)
        self._rows = np.full(self._corpus.size, -1, np.int32)  # Each token's row, once stored.

    def of(self, words: Array) -> sparse.csr_array:
        """Return the probabilities of these tokens, in the shape (tokens, tags)."""
        if not self.tagger:
            cells = np.ones(len(words), np.float32), (np.arange(len(words)), self._types[words])
            return sparse.csr_array(cells, (len(words), self.n_tags))
        missing = words[self._rows[words] < 0]
        if len(missing):
            sentences = distinct(np.searchsorted(self._corpus.offsets, missing, "right") - 1)
            added = self._corpus.words_of(sentences)
            parts = _in_batches(self.tagger, self._corpus.select(sentences))
            self._stored = sparse.vstack([self._stored, *parts], format="csr")
            self._rows[added] = np.arange(-len(added), 0) + self._stored.shape[0]
        return self._stored[self._rows[words]]


def _in_batches(tagger: Tagger, corpus: Corpus) -> Iterator[sparse.csr_array]:
    """Yield the tagger's probabilities for each batch of sentences."""
    batches = corpus.offsets[:-1] // max(1, BATCH_CELLS // len(tagger.tags))
    for batch in np.unique(batches):
        probabilities = tagger.probabilities(corpus.select(batches == batch))
        yield sparse.csr_array(probabilities * (probabilities >= MIN_PROBABILITY))
