"""An index of the tokens of each word type, and samples of them."""

import numpy as np

from baat.array_types import Array
from baat.corpus import Layer, offsets_of


class Occurrences:
    """Finds the tokens of each word type of a text."""

    def __init__(self, types: Layer) -> None:
        self.types = types
        self.counts = self.types.counts()
        self._order = np.argsort(self.types.ids, kind="stable").astype(np.int32)
        self._starts = offsets_of(self.counts)

    def of(self, word_type: int) -> Array:
        """Return the indices of the tokens of this type, in the order of the text."""
        return self._order[self._starts[word_type] : self._starts[word_type + 1]]

    def spread(self, quotas: Array) -> Array:
        """Return ``quotas[t]`` tokens of each type ``t``, taken at equal steps through the text."""
        types = np.repeat(np.arange(len(quotas)), quotas)
        ranks = np.arange(len(types)) - offsets_of(quotas)[types]
        return self._order[self._starts[types] + ranks * self.counts[types] // quotas[types]]

    def sample(self, size: int) -> tuple[Array, Array]:
        """Return about ``size`` tokens, sorted by type, and the chance of each one's type to be in.

        A type's share is proportional to the square root of its count. So the sample has several
        contexts of each frequent word, and still has room for many rare words.
        """
        roots = np.sqrt(self.counts)
        shares = np.minimum(self.counts, roots * size / roots.sum())
        # Systematic sampling: the fraction that is left of each share is carried to the next type.
        quotas = np.diff(np.floor(np.cumsum(shares) + 0.5), prepend=0).astype(np.int64)
        words = self.spread(np.minimum(quotas, self.counts))
        return words, np.minimum(shares, 1)[self.types.ids[words]]
