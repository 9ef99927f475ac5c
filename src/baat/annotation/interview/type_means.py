"""The mean predictions for each word type, and for its neighbours."""

from operator import add

import numpy as np
from scipy import sparse

from baat.annotation.interview.predictions import Predictions
from baat.annotation.interview.sampling import Sample
from baat.array_types import Array
from baat.corpus import Corpus

BLOCK_WORDS = 260_000  # The predictions for about this many tokens are held at a time.


class TypeMeans:
    """Means over the tokens of a sample, as sparse matrices of the shape (types, tags).

    ``probabilities`` is the mean of the tokens' predictions. ``before`` and ``after`` are the
    means of the square roots of their neighbours' predictions.
    """

    def __init__(self, corpus: Corpus, sample: Sample, predictions: Predictions) -> None:
        self.counts = sample.occurrences.counts
        self._shares = (1 / self.counts.clip(1)).astype(np.float32)
        totals: list[sparse.csr_array] = []
        is_first = np.isin(sample.words, corpus.offsets)
        starts = np.flatnonzero(is_first)
        cuts = starts[1:][np.diff(starts // BLOCK_WORDS) > 0]
        for block in np.split(np.arange(len(is_first), dtype=np.int32), cuts):
            predictions.clear()
            types = sample.occurrences.types.ids[block]
            parts = self._parts(types, predictions.of(sample.words[block]), is_first[block])
            totals = list(map(add, totals, parts)) if totals else parts
        self.probabilities, self.before, self.after = totals

    def _parts(
        self, types: Array, rows: sparse.csr_array, is_first: Array
    ) -> list[sparse.csr_array]:
        """Return what the predictions for some sentences add to each of the three means."""
        roots, tokens, inner = rows.sqrt(), np.arange(len(types)), np.flatnonzero(~is_first)
        return [
            self._part(types, tokens, rows),
            self._part(types[inner], inner - 1, roots),
            self._part(types[inner - 1], inner, roots),
        ]

    def _part(self, types: Array, sources: Array, rows: sparse.csr_array) -> sparse.csr_array:
        """Return what these rows add to the means. Row ``sources[i]`` counts for ``types[i]``."""
        shape = len(self.counts), rows.shape[0]
        return sparse.csr_array((self._shares[types], (types, sources)), shape) @ rows
