"""An n-gram model of sequences of ids, with Witten-Bell smoothing."""

import numpy as np

from baat.array_types import Array


class NgramModel:
    """Sequence ``s`` is ``ids[offsets[s]:offsets[s + 1]]``, and ids are below ``size``."""

    def __init__(self, ids: Array, offsets: Array, size: int, order: int) -> None:
        self.size, self.order = size + 1, order
        symbols, histories = self._events(ids, offsets)
        self.unigrams = (np.bincount(symbols, minlength=self.size) + 0.5) / (
            len(symbols) + 0.5 * self.size
        )
        self.tables = []
        for history in histories:
            ngrams, counts = np.unique(history * self.size + symbols, return_counts=True)
            contexts, of_ngram, n_types = np.unique(
                ngrams // self.size, return_inverse=True, return_counts=True
            )
            totals = np.bincount(of_ngram, counts, len(contexts)) + n_types
            self.tables.append((ngrams, counts / totals[of_ngram], contexts, n_types / totals))

    def log_probabilities(self, ids: Array, offsets: Array) -> Array:
        """The log probability of each sequence, including its end."""
        symbols, histories = self._events(ids, offsets)
        probabilities = self.unigrams[symbols]
        for history, (ngrams, seen, contexts, backoff) in zip(histories, self.tables, strict=True):
            probabilities *= look_up(contexts, backoff, history, 1)
            probabilities += look_up(ngrams, seen, history * self.size + symbols, 0)
        return np.add.reduceat(np.log(probabilities), offsets[:-1] + np.arange(len(offsets) - 1))

    def _events(self, ids: Array, offsets: Array) -> tuple[Array, list[Array]]:
        """The symbols with an end after each sequence, and their histories of each length."""
        end = self.size - 1
        symbols = np.insert(ids.astype(np.int64), offsets[1:], end)
        histories, history, earlier = [], np.zeros_like(symbols), symbols
        for length in range(1, self.order):
            # A history does not reach back into the sequence before.
            shifted = np.roll(symbols, length)
            earlier = shifted if length == 1 else np.where(earlier == end, end, shifted)
            history = history * self.size + earlier
            histories.append(history)
        return symbols, histories


def contains(keys: Array, wanted: Array) -> Array:
    """Whether each wanted key is among ``keys``. This is quicker than ``np.isin``."""
    return look_up(np.sort(keys), np.ones(len(keys), bool), wanted, False)


def look_up(keys: Array, values: Array, wanted: Array, default: float) -> Array:
    """The value of each wanted key. ``keys`` are sorted."""
    if not len(keys):
        return np.full(len(wanted), default)
    positions = np.searchsorted(keys[:-1], wanted)
    return np.where(keys[positions] == wanted, values[positions], default)
