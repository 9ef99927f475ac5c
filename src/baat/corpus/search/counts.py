"""Relative frequencies and collocations in the parts of a corpus, such as its documents.

Collocates are ranked by logDice (Rychlý, 2008), which does not depend on the size of a part.
"""

from itertools import groupby, islice
from operator import attrgetter
from typing import NamedTuple

import numpy as np

from baat.array_types import Array
from baat.corpus.corpus import Corpus
from baat.corpus.layer import Layer

MILLION = 1_000_000


class Count(NamedTuple):
    """How often a value occurs with the matches in one part of the corpus."""

    part: str
    value: str
    frequency: int
    words: int
    """The size of the part, with punctuation."""
    per_million: float
    log_dice: float | None = None


class Parts:
    """A division of a corpus. ``names`` has the part of each sentence, or is None for one part."""

    def __init__(self, corpus: Corpus, names: Layer | None) -> None:
        names = Layer.filled("", len(corpus)) if names is None else names
        self.of_word = Layer(names.values, np.repeat(names.ids, corpus.lengths)).compact()
        self.names = self.of_word.values
        self.sizes = self.of_word.counts().tolist()

    def totals(self, words: Array) -> list[Count]:
        """How many of the words are in each part. A part that has none is listed too."""
        counts = self.of_word.take(words).counts().tolist()
        return [self._count(part, "", count) for part, count in enumerate(counts)]

    def frequencies(self, words: Array, values: Layer) -> list[Count]:
        """Count ``values``, which has a value for each of ``words``, in each part."""
        keys, counts = np.unique(self._keys(words, values), return_counts=True)
        return self._ranked(keys, values, counts, None)

    def collocations(self, nodes: Array, near: Array, values: Layer) -> list[Count]:
        """Count and score the values of the words ``near`` the matches, which begin at ``nodes``.

        ``values`` covers the whole corpus. logDice is ``14 + log2(2 f(x, y) / (f(x) + f(y)))``,
        with all three frequencies taken from one part.
        """
        keys, together = np.unique(self._keys(near, values.take(near)), return_counts=True)
        anywhere = np.flatnonzero(np.isin(values.ids, values.ids[near]))
        all_keys, alone = np.unique(self._keys(anywhere, values.take(anywhere)), return_counts=True)
        matches = self.of_word.take(nodes).counts()[keys // len(values.values)]
        dice = 2 * together / (matches + alone[np.searchsorted(all_keys, keys)])
        return self._ranked(keys, values, together, 14 + np.log2(dice))

    def _keys(self, words: Array, values: Layer) -> Array:
        """One number for each word's part and value."""
        return self.of_word.ids[words].astype(np.int64) * len(values.values) + values.ids

    def _ranked(
        self, keys: Array, values: Layer, counts: Array, scores: Array | None
    ) -> list[Count]:
        """The counts part by part, with the highest score or count first."""
        rows = []
        for index, (key, count) in enumerate(zip(keys.tolist(), counts.tolist(), strict=True)):
            part, value = divmod(key, len(values.values))
            score = None if scores is None else round(float(scores[index]), 2)
            rows.append((part, self._count(part, values.values[value] or "_", count, score)))
        rows.sort(key=lambda row: (row[0], -(row[1].log_dice or 0), -row[1].frequency, row[1]))
        return [count for _part, count in rows]

    def _count(self, part: int, value: str, count: int, score: float | None = None) -> Count:
        size = self.sizes[part]
        return Count(self.names[part], value, count, size, round(MILLION * count / size, 1), score)


def words_near(corpus: Corpus, starts: Array, stops: Array, window: int) -> Array:
    """The words within ``window`` of a span and in its sentence. Each is listed only once.

    The words of the spans themselves are left out, and so is punctuation.
    """

    def covered(first: Array, after_last: Array) -> Array:
        size = corpus.size + 1
        changes = np.bincount(first, minlength=size) - np.bincount(after_last, minlength=size)
        return np.cumsum(changes[:-1]) > 0

    is_near = covered(*windows(corpus, starts, stops, window)) & ~covered(starts, stops)
    return np.flatnonzero(is_near & corpus.forms.where(lambda form: any(map(str.isalnum, form))))


def windows(corpus: Corpus, starts: Array, stops: Array, width: int) -> tuple[Array, Array]:
    """Extend each span by ``width`` words on both sides, but not beyond its sentence."""
    width = min(width, corpus.size)
    sentences = np.searchsorted(corpus.offsets, starts, "right") - 1
    first = np.maximum(starts - width, corpus.offsets[sentences])
    return first, np.minimum(stops + width, corpus.offsets[sentences + 1])


def first_of_each_part(counts: list[Count], limit: int | None) -> list[Count]:
    groups = groupby(counts, attrgetter("part"))
    return [count for _part, group in groups for count in islice(group, limit)]
