"""A first-order conditional random field, trained on weighted tags by AdaGrad with dropout."""

from collections.abc import Iterator
from dataclasses import dataclass
from itertools import pairwise

import numpy as np

from baat.corpus import Corpus, offsets_of
from baat.jit import Array
from baat.progress import track
from baat.tagging.decoder import Beam, Lattice, Transitions
from baat.tagging.features.extractor import Observed
from baat.tagging.linear import DenseAdaGrad, SparseAdaGrad, add_rows, word_scores

BATCH_WORDS = 256
TRAINING_BEAM = Beam(8, 7.0)


@dataclass(frozen=True)
class Schedule:
    epochs: int = 14
    rate: float = 0.25
    dense_rate: float = 0.1
    dropout: float = 0.35
    """The chance that a feature is hidden."""
    word_dropout: float = 0.05
    """The chance that a word is treated as unknown."""

    def decay(self, epoch: int) -> float:
        """Smaller last steps do what averaging the weights would, for free."""
        return min(1.0, 1.5 * (1 - epoch / self.epochs))

    def thin(self, ids: Array, lexical: Array, rng: np.random.Generator) -> Array:
        """Hide features in place, and return which words are now unknown.

        ``lexical`` marks the columns of ``ids`` that an unknown word would not have.
        """
        ids *= rng.random(ids.shape, np.float32) >= self.dropout
        unknown = rng.random(len(ids)) < self.word_dropout
        ids[unknown, : len(lexical)] *= ~lexical
        return unknown


@dataclass(frozen=True, eq=False)
class Chain:
    """A tag scores its features' ``weights``, and ``dense`` times a word's real-valued inputs.

    Those are the context vectors, then any ``hints``: numbers about each word from elsewhere.
    """

    weights: Array  # float32 (features, tags)
    dense: Array  # float32 (inputs, tags)
    transitions: Transitions

    def __post_init__(self) -> None:
        if self.weights.shape[1] != self.dense.shape[1] or self.weights[0].any():
            raise ValueError("the weights do not fit together")

    @classmethod
    def untrained(cls, features: int, seen: Observed, hinted: Array) -> "Chain":
        """All weights are zero but ``hinted``, which has a row for each hint and a column a tag."""
        size = hinted.shape[1]
        dense = np.vstack([np.zeros((3 * seen.vectors.shape[1], size)), hinted], dtype=np.float32)
        transitions = Transitions.first_order(np.zeros((size + 1, size + 1)))
        return cls(np.zeros((features, size), np.float32), dense, transitions)

    def scores(self, seen: Observed, hints: Array) -> Array:
        scores = word_scores(self.weights, seen)
        if len(self.dense):
            scores += _inputs(seen, hints, slice(None)) @ self.dense
        return scores

    def train(
        self,
        corpus: Corpus,
        seen: Observed,
        hints: Array,
        targets: Array,
        schedule: Schedule,
        rng: np.random.Generator,
    ) -> None:
        """Move the weights, in place, toward ``targets``: a row of tag weights for each word."""
        trust = targets.sum(axis=1)
        sentences = np.unique(corpus.sentence_ids[trust > 0])
        features = SparseAdaGrad(self.weights)
        dense, transitions = DenseAdaGrad(self.dense), DenseAdaGrad(self.transitions.weights)
        for epoch in track(range(schedule.epochs), "Training"):
            decay = schedule.decay(epoch)
            for words, offsets in _batches(corpus, rng.permutation(sentences)):
                ids, inputs = seen.ids(words), _inputs(seen, hints, words)
                unknown = schedule.thin(ids, seen.templates.lexical, rng)
                inputs[unknown, : seen.vectors.shape[1]] = 0
                scores = add_rows(self.weights, ids, inputs @ self.dense)
                wanted, weight = targets[words], trust[words]
                surplus = -_pairs(wanted, weight, offsets)
                lattice = Lattice(scores, offsets, self.transitions, TRAINING_BEAM)
                gradients = lattice.marginals(surplus, weight) * weight[:, None] - wanted
                features.step(ids, gradients, schedule.rate * decay)
                dense.step(inputs.T @ gradients, schedule.dense_rate * decay)
                transitions.step(surplus, schedule.dense_rate * decay)
        np.multiply(self.weights, 1 - schedule.dropout, out=self.weights)


def _inputs(seen: Observed, hints: Array, words: Array | slice) -> Array:
    return np.hstack([seen.contexts(words), hints[words]])


def _batches(corpus: Corpus, sentences: Array) -> Iterator[tuple[Array, Array]]:
    """Runs of whole sentences: their words, and their offsets among those words."""
    words, offsets = corpus.words_of(sentences), offsets_of(corpus.lengths[sentences])
    size = min(BATCH_WORDS, 1 + len(words) // 32)  # A small corpus still needs many steps.
    cuts = np.searchsorted(offsets, np.arange(0, len(words), size))
    for start, stop in pairwise(np.unique([*cuts, len(sentences)]).tolist()):
        yield words[offsets[start] : offsets[stop]], offsets[start : stop + 1] - offsets[start]


def _pairs(targets: Array, trust: Array, offsets: Array) -> Array:
    """How often each tag follows each other, a pair counting as much as its less trusted word."""
    share = 1 / np.maximum(np.maximum(trust[:-1], trust[1:]), 1e-9)
    share[offsets[1:-1] - 1] = 0
    counts = np.zeros((targets.shape[1] + 1,) * 2, np.float32)
    counts[:-1, :-1] = (targets[:-1].T * share) @ targets[1:]
    counts[-1, :-1] = targets[offsets[:-1]].sum(axis=0)
    counts[:-1, -1] = targets[offsets[1:] - 1].sum(axis=0)
    return counts
