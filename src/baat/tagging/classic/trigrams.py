"""Counts of tag trigrams, and transition probabilities by deleted interpolation (Brants 2000).

Tags have the ids below ``n_tags``. The id ``n_tags`` is the sentence boundary, and ``n_tags + 1``
is a word whose tag is not known. A history is the one or two tags before a word.
"""

from dataclasses import dataclass
from typing import Any

import numpy as np

from baat.array_types import Array
from baat.corpus import Corpus
from baat.corpus.arrays import spans
from baat.tagging.classic.base import require, within
from baat.tagging.classic.counts import to_probabilities
from baat.tagging.decoder import Transitions
from baat.tagging.evidence import Evidence

MIN_PROPORTION = 0.01
"""A tag with a smaller proportion of a word's weight is ignored.

Otherwise, with soft labels, the time for each word could grow with the cube of the tagset.
"""


@dataclass(frozen=True, eq=False)
class Trigrams:
    """Trigram ``i`` has the tags ``tags[:, i]``, in text order, and the count ``counts[i]``."""

    n_tags: int
    tags: Array  # (3, distinct trigrams)
    counts: Array

    def __post_init__(self) -> None:
        require(self.tags.shape == (3, *self.counts.shape) and self.counts.ndim == 1, "trigrams")
        require(
            within(self.tags, self.n_tags + 2) and within(self.tags[2], self.n_tags + 1), "tags"
        )

    @classmethod
    def count(cls, evidence: Evidence) -> "Trigrams":
        """Count the trigrams in soft labels, assuming that the tags of words are independent.

        Each trigram is weighted by the total weight of its last word.
        """
        from scipy.sparse import csr_array

        n_tags = len(evidence.tags)
        slots, slot_weights = tag_slots(evidence)

        # Combine each possible tag of a slot with each possible tag of the next slot. This gives
        # a sparse matrix (pairs of tags, positions) with the probability of each history.
        first, second = slots[:-2].tocoo(), slots[1:-1]
        starts, stops = second.indptr[first.row], second.indptr[first.row + 1]
        entries = spans(starts, stops)
        repeats = stops - starts
        pairs = first.col.repeat(repeats) * (n_tags + 2) + second.indices[entries]
        histories = csr_array(
            (first.data.repeat(repeats) * second.data[entries], (pairs, first.row.repeat(repeats))),
            shape=((n_tags + 2) ** 2, first.shape[0]),
        )

        # Multiplying by the tags of the third slot sums the trigrams over all positions.
        trigrams = (histories @ (slots[2:] * slot_weights[2:, None]).tocsr()).tocoo()
        tags = np.stack([*np.divmod(trigrams.row, n_tags + 2), trigrams.col]).astype(np.int32)
        return cls(n_tags, tags, trigrams.data)

    def prior(self) -> Array:
        """Return the unigram probability of each tag, and of the boundary."""
        return to_probabilities(np.bincount(self.tags[2], self.counts, self.n_tags + 1))

    def interpolation_weights(self, order: int) -> Array:
        """Return the weights of histories of 0 to ``order`` tags, by deleted interpolation.

        Each trigram adds its count to the length of history that predicts it best when one of its
        occurrences is left out (Brants 2000, figure 1). In a tie the shorter history is chosen.
        Each length starts with a count of 1.
        """
        estimates = np.zeros((order + 1, len(self.counts)))
        for length in range(order + 1):
            history = self.tags[2 - length : 2]
            ngram_counts = self._totals(self.tags[2 - length :])
            history_counts = self._totals(history)
            known = (history <= self.n_tags).all(axis=0) & (ngram_counts > 1)
            np.divide(ngram_counts - 1, history_counts - 1, out=estimates[length], where=known)
        votes = 1 + np.bincount(estimates.argmax(axis=0), self.counts, order + 1)
        return votes / votes.sum()

    def interpolated(self, order: int) -> Transitions:
        """Return transitions of order 1 or 2. An unseen history backs off to a shorter one."""
        weights = self.interpolation_weights(order).astype(np.float32)
        prior = self.prior()
        rows = np.arange(self.n_tags + 1, dtype=np.int32)[None]
        bigrams = self.table(rows)
        bigrams[~bigrams.any(axis=1)] = prior
        bigrams /= bigrams.sum(axis=1, keepdims=True)
        if order == 1:
            return transitions_from(weights[0] * prior + weights[1] * bigrams, rows, prior)

        # Each history that occurred has its own row. The others use the row of their second tag.
        history_is_known = (self.tags[:2] <= self.n_tags).all(axis=0)
        first, second = np.unique(self.tags[:2, history_is_known], axis=1)
        rows = rows.repeat(self.n_tags + 1, axis=0)
        rows[first, second] = len(bigrams) + np.arange(len(first))
        probabilities = self.table(rows)
        probabilities[: len(bigrams)] = bigrams
        probabilities *= weights[2] / probabilities.sum(axis=1, keepdims=True)
        lower_orders = weights[0] * prior + weights[1] * bigrams
        probabilities += lower_orders[np.concatenate([np.arange(len(bigrams)), second])]
        return transitions_from(probabilities, rows, prior)

    def table(self, rows: Array) -> Array:
        """Count how often each tag follows each history. ``rows`` is as in ``Transitions``."""
        first, second, third = self.tags
        if len(rows) == 1:  # A first-order model ignores the first tag.
            first = np.zeros_like(first)
        known = (first <= self.n_tags) & (second <= self.n_tags)
        table = np.zeros((rows.max() + 1, self.n_tags + 1), np.float32)
        np.add.at(table, (rows[first[known], second[known]], third[known]), self.counts[known])
        return table

    def _totals(self, tags: Array) -> Array:
        """For each trigram, sum the counts of all trigrams that have the same ``tags``."""
        keys = (self.n_tags + 2) ** np.arange(len(tags), dtype=np.int64) @ tags
        groups = np.unique(keys, return_inverse=True)[1]
        return np.bincount(groups, self.counts)[groups]


def transitions_from(probabilities: Array, rows: Array, prior: Array) -> Transitions:
    """Make transitions with the scores log(P(tag | history) / P(tag)).

    By Bayes' rule, the HMM's P(word | tag) is proportional to P(tag | word) / P(tag). Moving the
    division to the transitions does not change the best path, and lets the decoder prune by
    P(tag | word). To save memory, ``probabilities`` is overwritten.
    """
    probabilities /= prior
    return Transitions(np.log(probabilities, out=probabilities), rows)


def word_slots(corpus: Corpus) -> Array:
    """Return each word's index when every sentence has two boundaries before it and one after."""
    return np.arange(corpus.size) + 3 * corpus.sentence_ids + 2


def tag_slots(evidence: Evidence) -> tuple[Any, Array]:
    """Return a sparse row of tag probabilities for each slot, and the weight of each slot.

    The slots are those of ``word_slots``. The boundary after a sentence has the weight of the last
    word. The boundaries before it have the weight 0, because they are never predicted.
    """
    from scipy.sparse import csr_array

    corpus = evidence.corpus
    n_tags = len(evidence.tags)
    words = word_slots(corpus)
    n_slots = corpus.size + 3 * len(corpus)
    slots = words[evidence.words]
    slot_weights = np.bincount(slots, evidence.weights, n_slots)
    significant = evidence.weights > MIN_PROPORTION * slot_weights[slots]
    slots = slots[significant]
    labels = evidence.labels[significant]
    weights = evidence.weights[significant]
    totals = np.bincount(slots, weights, n_slots)
    slot_weights[totals == 0] = 0
    ends = corpus.offsets[1:] + 3 * np.arange(len(corpus)) + 2
    slot_weights[ends] = slot_weights[ends - 1]

    # A slot without any tag is a boundary or an untagged word.
    default_tags = np.full(n_slots, n_tags)
    default_tags[words] = n_tags + 1
    empty = np.flatnonzero(totals == 0)
    cells = (np.concatenate([slots, empty]), np.concatenate([labels, default_tags[empty]]))
    values = np.concatenate([weights / totals[slots], np.ones(len(empty))])
    return csr_array((values, cells), shape=(n_slots, n_tags + 2)), slot_weights
