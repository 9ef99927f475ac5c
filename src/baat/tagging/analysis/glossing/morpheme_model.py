"""A hidden Markov model of the morphemes in a word.

The states are classes: one for all stems, and one for each common gloss of an affix. A state emits
an allomorph. The class of stems may also emit an unknown stem, which a model of letters scores.
Everything is counted over word types, because new words resemble rare words more than frequent
ones.
"""

from collections.abc import Sequence

import numpy as np

from baat.array_types import Array
from baat.corpus.arrays import offsets_of, spans
from baat.tagging.analysis.glossing.inventory import STEM, UNKNOWN_STEM, Inventory
from baat.tagging.analysis.glossing.lattice import EDGE, Arcs, Paths, code_points

MAX_CLASSES = 250
DICTIONARY_COUNT = 0.5
"""An entry of the dictionary counts as this many word types."""

ROLE_COUNTS = np.array(
    [[0.3, 1, 0.001, 0.001], [0.001, 0.02, 1, 1], [0.001, 0.001, 0.5, 1], [1, 1, 0.001, 0.001]]
)
"""Pseudo-counts of one role after another. Without gold, they give the order of morphemes."""


class MorphemeModel:
    """The hidden Markov model, estimated from the analyses whose count is not 0."""

    def __init__(self, inventory: Inventory, counts: Array) -> None:
        self.inventory = inventory
        seen = np.flatnonzero(counts)
        starts, stops = inventory.offsets[seen], inventory.offsets[seen + 1]
        allomorphs = inventory.allomorphs[spans(starts, stops)]
        self.offsets = offsets_of(stops - starts)
        self.morphemes = inventory.morphemes[allomorphs]
        self.allomorph_counts = np.bincount(allomorphs, minlength=len(inventory.spellings))
        self.morpheme_counts = np.bincount(self.morphemes, minlength=len(inventory.forms))
        frequencies = self.morpheme_counts + DICTIONARY_COUNT * inventory.in_dictionary
        self.classes, class_roles = self._classes()
        class_totals = np.bincount(self.classes, frequencies, len(class_roles))
        self.transitions = self._transitions(class_roles, class_totals)

        is_stem = inventory.roles == STEM
        # Good-Turing: unknown stems get the probability of the stems that were seen once.
        unknown = ((self.morpheme_counts[is_stem] == 1).sum() + 1) / (class_totals[STEM] + 2)
        in_class = frequencies / np.maximum(class_totals, 1e-9)[self.classes]
        smoothed_counts = self.allomorph_counts + inventory.rule_probabilities
        spelled = smoothed_counts / (self.morpheme_counts[inventory.morphemes] + 1)
        emitted = spelled * in_class[inventory.morphemes]
        emitted[UNKNOWN_STEM] = unknown
        self.emissions = np.log(np.maximum(emitted, 1e-30))
        self.spelling_scores = np.log(np.maximum(spelled, 1e-30))
        self.spelling_scores[UNKNOWN_STEM] = 0
        stems = np.flatnonzero(
            (is_stem & (frequencies > 0))[inventory.morphemes] & (inventory.rule_probabilities == 1)
        )
        self.letters = _LetterModel(sorted({inventory.spellings[stem] for stem in stems.tolist()}))
        possible = np.flatnonzero((emitted > 0) & inventory.is_single[inventory.morphemes])
        self.arcs = Arcs(inventory, possible, self.classes[inventory.morphemes], self.emissions)

    def best_paths(self, words: Sequence[str]) -> Paths:
        """The likeliest segmentations of each word."""
        letters, offsets = code_points(words)
        return self.arcs.search(letters, offsets, self.letters.scores(letters), self.transitions)

    def log_probabilities(self, words: Sequence[str], paths: Paths) -> tuple[Array, Array, Array]:
        """For each path: its log probability, and the start and the length of its unknown stem."""
        firsts, lasts = paths.offsets[:-1], paths.offsets[1:] - 1
        classes = self.classes[self.inventory.morphemes[paths.allomorphs]]
        before = np.roll(classes, 1)
        before[firsts] = EDGE
        steps = self.transitions[before, classes] + self.emissions[paths.allomorphs]
        scores = np.add.reduceat(steps, firsts) + self.transitions[classes[lasts], EDGE]

        letters, offsets = code_points(words)
        written = offsets_of(self.inventory.spelling_lengths[paths.allomorphs])
        stems = np.flatnonzero(paths.allomorphs == UNKNOWN_STEM)
        owners = np.searchsorted(paths.offsets, stems, "right") - 1
        starts, lengths = np.zeros((2, len(firsts)), np.int64)
        starts[owners] = written[stems] - written[firsts[owners]]
        lengths[owners] = (np.diff(offsets)[paths.words] - np.diff(written[paths.offsets]))[owners]
        opening, running, closing = self.letters.scores(letters)
        first = (offsets[paths.words] + starts)[owners]
        last = first + lengths[owners] - 1
        scores[owners] += opening[first] + running[last] - running[first] + closing[last]
        return scores, starts, lengths

    def _classes(self) -> tuple[Array, Array]:
        """The class of each morpheme, and the role of each class."""
        roles = self.inventory.roles.astype(np.int64)
        keys = self.inventory.gloss_layer.ids * np.int64(EDGE) + roles
        counts = np.bincount(keys, self.morpheme_counts * (roles != STEM))
        common = np.argsort(-counts, kind="stable")[: min(MAX_CLASSES, (counts > 1).sum())]
        class_of_key = np.arange(len(counts)) % EDGE
        class_of_key[common] = EDGE + 1 + np.arange(len(common))
        return class_of_key[keys], np.concatenate([np.arange(EDGE + 1), common % EDGE])

    def _transitions(self, roles: Array, totals: Array) -> Array:
        """Log probabilities of one class after another. They back off to those of the roles."""
        sequence = np.insert(self.classes[self.morphemes], self.offsets, EDGE)
        counts = np.zeros((len(roles), len(roles)))
        np.add.at(counts, (sequence[:-1], sequence[1:]), 1)
        by_role = ROLE_COUNTS.copy()
        np.add.at(by_role, (roles[sequence[:-1]], roles[sequence[1:]]), 1)
        by_role /= by_role.sum(axis=1, keepdims=True)
        in_role = (totals + 0.01) / np.bincount(roles, totals + 0.01)[roles]
        backoff = by_role[roles][:, roles] * in_role
        n_types = (counts > 0).sum(axis=1, keepdims=True) + 1
        return np.log((counts + n_types * backoff) / (counts.sum(axis=1, keepdims=True) + n_types))


class _LetterModel:
    """A bigram model of the letters of stems. Letters are hashed into a small table."""

    SIZE = 251

    def __init__(self, stems: Sequence[str]) -> None:
        letters, offsets = code_points(stems)
        sequence = np.insert(letters % self.SIZE, offsets, self.SIZE)
        counts = np.zeros((self.SIZE + 1, self.SIZE + 1))
        np.add.at(counts, (sequence[:-1], sequence[1:]), 1)
        unigrams = (counts.sum(axis=0) + 0.1) / (counts.sum() + 0.1 * len(counts))
        table = np.log((counts + 20 * unigrams) / (counts.sum(axis=1, keepdims=True) + 20))
        # Sums of these values are exact, so a word's score does not depend on the words before it.
        self.table = np.round(table * 1024) / 1024

    def scores(self, letters: Array) -> Array:
        """Three rows: the score of starting at a letter, a running sum, and that of ending."""
        ids = letters % self.SIZE
        running = np.cumsum(self.table[np.roll(ids, 1), ids])
        return np.stack([self.table[self.SIZE, ids], running, self.table[ids, self.SIZE]])
