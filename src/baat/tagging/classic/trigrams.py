"""Counts of tag trigrams, and transitions estimated from them.

After the tags come two more ids: the sentence boundary, and a word whose tag is not known.
"""

from dataclasses import dataclass
from typing import Any

import numpy as np

from baat.corpus import Corpus
from baat.corpus.corpus import spans
from baat.jit import Array
from baat.tagging.classic.base import require, within
from baat.tagging.classic.counts import shares
from baat.tagging.decoder import Transitions
from baat.tagging.evidence import Evidence

SMALL_SHARE = 0.01  # Following every faint vote would cost the cube of the tagset for each word.


@dataclass(frozen=True, eq=False)
class Trigrams:
    """The tags ``tags[:, i]``, oldest first, came in a row ``counts[i]`` times."""

    size: int
    tags: Array  # (3, distinct trigrams)
    counts: Array

    def __post_init__(self) -> None:
        require(self.tags.shape == (3, *self.counts.shape) and self.counts.ndim == 1, "trigrams")
        require(within(self.tags, self.size + 2) and within(self.tags[2], self.size + 1), "tags")

    @classmethod
    def count(cls, evidence: Evidence) -> "Trigrams":
        """Expected counts, with words independent. A trigram has the trust of its last word."""
        from scipy.sparse import csr_array

        size = len(evidence.tags)
        slots, trust = tag_slots(evidence)
        first, second = slots[:-2].tocoo(), slots[1:-1]
        starts, stops = second.indptr[first.row], second.indptr[first.row + 1]
        places, times = spans(starts, stops), stops - starts
        pairs = first.col.repeat(times) * (size + 2) + second.indices[places]
        histories = csr_array(
            (first.data.repeat(times) * second.data[places], (pairs, first.row.repeat(times))),
            shape=((size + 2) ** 2, first.shape[0]),
        )
        found = (histories @ (slots[2:] * trust[2:, None]).tocsr()).tocoo()
        tags = np.stack([*np.divmod(found.row, size + 2), found.col]).astype(np.int32)
        return cls(size, tags, found.data)

    def prior(self) -> Array:
        """The probability of each tag, and of the boundary."""
        return shares(np.bincount(self.tags[2], self.counts, self.size + 1))

    def interpolation_weights(self, order: int) -> Array:
        """The weights of histories of 0 to ``order`` tags, by deleted interpolation.

        Each n-gram votes for the history that would predict it best had it been seen once less
        (Brants 2000, figure 1). Ties go to the shorter history, and each starts with one vote.
        """
        estimates = np.zeros((order + 1, len(self.counts)))
        for length in range(order + 1):
            history = self.tags[2 - length : 2]
            seen, chances = self._totals(self.tags[2 - length :]), self._totals(history)
            known = (history <= self.size).all(axis=0) & (seen > 1)
            np.divide(seen - 1, chances - 1, out=estimates[length], where=known)
        votes = 1 + np.bincount(estimates.argmax(axis=0), self.counts, order + 1)
        return votes / votes.sum()

    def interpolated(self, order: int) -> Transitions:
        """Transitions of the first or second order. An unseen history defers to a shorter one."""
        weights, prior = self.interpolation_weights(order).astype(np.float32), self.prior()
        rows = np.arange(self.size + 1, dtype=np.int32)[None]
        bigrams = self.table(rows)
        bigrams[~bigrams.any(axis=1)] = prior
        bigrams /= bigrams.sum(axis=1, keepdims=True)
        if order == 1:
            return transitions(weights[0] * prior + weights[1] * bigrams, rows, prior)

        # Each pair that was seen has its own row; the others share that of their second tag.
        first, second = np.unique(self.tags[:2, (self.tags[:2] <= self.size).all(axis=0)], axis=1)
        rows = rows.repeat(self.size + 1, axis=0)
        rows[first, second] = len(bigrams) + np.arange(len(first))
        mixed = self.table(rows)
        mixed[: len(bigrams)] = bigrams
        mixed *= weights[2] / mixed.sum(axis=1, keepdims=True)
        lower = weights[0] * prior + weights[1] * bigrams
        mixed += lower[np.concatenate([np.arange(len(bigrams)), second])]
        return transitions(mixed, rows, prior)

    def table(self, rows: Array) -> Array:
        """How often each tag followed each history, with histories as in ``Transitions.rows``."""
        first, second, third = self.tags
        first = first * (len(rows) > 1)
        known = (first <= self.size) & (second <= self.size)
        table = np.zeros((rows.max() + 1, self.size + 1), np.float32)
        np.add.at(table, (rows[first[known], second[known]], third[known]), self.counts[known])
        return table

    def _totals(self, tags: Array) -> Array:
        """For each trigram, the count of all those that have the same ``tags``."""
        keys = (self.size + 2) ** np.arange(len(tags), dtype=np.int64) @ tags
        groups = np.unique(keys, return_inverse=True)[1]
        return np.bincount(groups, self.counts)[groups]


def transitions(probabilities: Array, rows: Array, prior: Array) -> Transitions:
    """Log P(tag | history) / P(tag), written over ``probabilities``.

    An HMM emits with P(word | tag), which is P(tag | word) / P(tag) but for a constant. Dividing
    here gives every path the same score, and lets the decoder prune by P(tag | word).
    """
    probabilities /= prior
    return Transitions(np.log(probabilities, out=probabilities), rows)


def word_slots(corpus: Corpus) -> Array:
    """Each word's place in a sequence with two boundaries before a sentence and one after."""
    return np.arange(corpus.size) + 3 * corpus.sentence_ids + 2


def tag_slots(evidence: Evidence) -> tuple[Any, Array]:
    """A sparse row of tag probabilities for each slot, and the trust in it as something to predict.

    The boundary after a sentence has the trust of the last word; those before it have none.
    """
    from scipy.sparse import csr_array

    corpus, size = evidence.corpus, len(evidence.tags)
    words, length = word_slots(corpus), corpus.size + 3 * len(corpus)
    slots = words[evidence.words]
    trust = np.bincount(slots, evidence.weights, length)
    kept = evidence.weights > SMALL_SHARE * trust[slots]
    slots, labels, weights = slots[kept], evidence.labels[kept], evidence.weights[kept]
    totals = np.bincount(slots, weights, length)
    trust[totals == 0] = 0
    ends = corpus.offsets[1:] + 3 * np.arange(len(corpus)) + 2
    trust[ends] = trust[ends - 1]

    filler = np.full(length, size)
    filler[words] = size + 1
    empty = np.flatnonzero(totals == 0)
    cells = (np.concatenate([slots, empty]), np.concatenate([labels, filler[empty]]))
    values = np.concatenate([weights / totals[slots], np.ones(len(empty))])
    return csr_array((values, cells), shape=(length, size + 2)), trust
