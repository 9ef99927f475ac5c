"""Segmenting words with a hidden Markov model of morphemes, by beam search over a lattice.

The arcs of a word's lattice are the known allomorphs that occur in it. Any other stretch of the
word may be an unknown stem, which a model of letters scores. The states are classes: one for all
stems, and one for each common gloss of an affix. Everything is counted over word types, because
new words resemble rare words more than frequent ones.
"""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from baat.corpus.arrays import offsets_of, spans
from baat.jit import Array, kernel
from baat.tagging.analysis.glossing.inventory import MAX_LETTERS, STEM, UNKNOWN_STEM, Inventory

BEAM = 16
UNKNOWN_BEAM = 6
"""How many paths are kept without an unknown stem, and how many with one."""
MARGIN = 12.0
"""A path is dropped if its log probability is this far below that of the best one."""
MAX_MORPHEMES = 16
MAX_CLASSES = 250
MAX_UNWRITTEN = 2
"""The largest number of morphemes in a row that have no letters in the word."""
MIN_UNWRITTEN_PROBABILITY = 0.002
DICTIONARY_COUNT = 0.5
"""An entry of the dictionary counts as this many word types."""

EDGE = 3
"""The class and the role of a word's start and end. Classes 0 to 2 are the roles themselves."""
ROLE_COUNTS = np.array(
    [[0.3, 1, 0.001, 0.001], [0.001, 0.02, 1, 1], [0.001, 0.001, 0.5, 1], [1, 1, 0.001, 0.001]]
)
"""Pseudo-counts of one role after another. Without gold, they give the order of morphemes."""


class Paths(NamedTuple):
    """Segmentations. Path ``p`` consists of ``allomorphs[offsets[p]:offsets[p + 1]]``."""

    words: Array
    allomorphs: Array
    offsets: Array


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
        spelled = self.allomorph_counts + inventory.rule_probabilities
        spelled /= self.morpheme_counts[inventory.morphemes] + 1
        emitted = spelled * in_class[inventory.morphemes]
        emitted[UNKNOWN_STEM] = unknown
        self.is_possible = emitted > 0
        self.emissions = np.log(np.maximum(emitted, 1e-30))
        self.spelling_scores = np.log(np.maximum(spelled, 1e-30))
        self.spelling_scores[UNKNOWN_STEM] = 0
        stems = np.flatnonzero(
            (is_stem & (frequencies > 0))[inventory.morphemes] & (inventory.rule_probabilities == 1)
        )
        self.letters = _LetterModel(sorted({inventory.spellings[stem] for stem in stems.tolist()}))
        self._index_spellings()

    def best_paths(self, words: Sequence[str]) -> Paths:
        """The likeliest segmentations of each word. Every word gets at least one."""
        letters, offsets = _code_points(words)
        if (np.diff(offsets) > MAX_LETTERS).any():
            raise ValueError(f"a word may have at most {MAX_LETTERS} letters")
        shape = (len(words), BEAM + UNKNOWN_BEAM, MAX_MORPHEMES)
        paths = np.full(shape, -1, np.int32)
        _search(
            letters,
            offsets,
            self.letters.scores(letters, offsets),
            self._hashes,
            self._by_hash,
            self._unwritten,
            self.classes[self.inventory.morphemes],
            self.emissions,
            self.transitions,
            paths,
        )
        lengths = (paths >= 0).sum(axis=2)
        return Paths(np.nonzero(lengths)[0], paths[paths >= 0], offsets_of(lengths[lengths > 0]))

    def log_probabilities(self, words: Sequence[str], paths: Paths) -> tuple[Array, Array, Array]:
        """For each path: its log probability, and the start and the length of its unknown stem."""
        firsts, lasts = paths.offsets[:-1], paths.offsets[1:] - 1
        classes = self.classes[self.inventory.morphemes[paths.allomorphs]]
        before = np.roll(classes, 1)
        before[firsts] = EDGE
        steps = self.transitions[before, classes] + self.emissions[paths.allomorphs]
        scores = np.add.reduceat(steps, firsts) + self.transitions[classes[lasts], EDGE]

        letters, offsets = _code_points(words)
        written = offsets_of(self.inventory.spelling_lengths[paths.allomorphs])
        stems = np.flatnonzero(paths.allomorphs == UNKNOWN_STEM)
        owners = np.searchsorted(paths.offsets, stems, "right") - 1
        starts, lengths = np.zeros((2, len(firsts)), np.int64)
        starts[owners] = written[stems] - written[firsts[owners]]
        lengths[owners] = (np.diff(offsets)[paths.words] - np.diff(written[paths.offsets]))[owners]
        opening, running, closing = self.letters.scores(letters, offsets)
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

    def _index_spellings(self) -> None:
        """Sort the possible allomorphs by the hash of their spelling, for the kernel."""
        inventory = self.inventory
        is_written = inventory.spelling_lengths > 0
        self.is_possible &= inventory.is_single[inventory.morphemes]
        self._unwritten = np.flatnonzero(self.is_possible & ~is_written)
        letters, offsets = _code_points(inventory.spellings)
        hashes = np.zeros(len(offsets) - 1, np.int64)
        _hash_words(letters, offsets, hashes)
        possible = np.flatnonzero(self.is_possible & is_written)
        self._by_hash = possible[np.argsort(hashes[possible], kind="stable")]
        self._hashes = hashes[self._by_hash]


class _LetterModel:
    """A bigram model of the letters of stems. Letters are hashed into a small table."""

    SIZE = 251

    def __init__(self, stems: Sequence[str]) -> None:
        letters, offsets = _code_points(stems)
        sequence = np.insert(letters % self.SIZE, offsets, self.SIZE)
        counts = np.zeros((self.SIZE + 1, self.SIZE + 1))
        np.add.at(counts, (sequence[:-1], sequence[1:]), 1)
        unigrams = (counts.sum(axis=0) + 0.1) / (counts.sum() + 0.1 * len(counts))
        table = np.log((counts + 20 * unigrams) / (counts.sum(axis=1, keepdims=True) + 20))
        # Sums of these values are exact, so a word's score does not depend on the words before it.
        self.table = np.round(table * 1024) / 1024

    def scores(self, letters: Array, offsets: Array) -> Array:
        """Three rows: the score of starting at a letter, a running sum, and that of ending there."""
        ids = letters % self.SIZE
        running = np.cumsum(self.table[np.roll(ids, 1), ids])
        return np.stack([self.table[self.SIZE, ids], running, self.table[ids, self.SIZE]])


def _code_points(words: Sequence[str]) -> tuple[Array, Array]:
    text = "".join(words).encode("utf-32-le", "surrogatepass")
    return np.frombuffer(text, np.uint32).astype(np.int64), offsets_of(list(map(len, words)))


_MULTIPLIER = 0x5851F42D4C957F2D


@kernel
def _hash_words(letters: Array, offsets: Array, hashes: Array) -> None:
    for word in range(len(hashes)):
        for letter in range(offsets[word], offsets[word + 1]):
            hashes[word] = (hashes[word] + letters[letter]) * _MULTIPLIER


@kernel
def _search(
    letters: Array,
    offsets: Array,
    letter_scores: Array,
    hashes: Array,
    by_hash: Array,
    unwritten: Array,
    classes: Array,
    emissions: Array,
    transitions: Array,
    paths: Array,
) -> None:
    """Fill ``paths`` (words, rank, morphemes) with allomorphs.

    Each position of a word has two beams: 0 for paths without an unknown stem, and 1 for those with
    one. A beam is sorted, and holds nodes: (allomorph, previous node, class, number of morphemes).
    """
    n_beams = 2 * (MAX_LETTERS + 2)
    scores = np.empty((n_beams, BEAM))
    beams = np.empty((n_beams, BEAM, 4), np.int64)
    sizes = np.empty(n_beams, np.int64)
    nodes = np.empty((n_beams * BEAM * (MAX_UNWRITTEN + 1), 4), np.int64)
    node_scores = np.empty(len(nodes))
    lowest_unwritten = np.log(MIN_UNWRITTEN_PROBABILITY)
    for word in range(len(offsets) - 1):
        first, length = offsets[word], offsets[word + 1] - offsets[word]
        sizes[:] = 0
        _push(scores, beams, sizes, 0, 0.0, -1, -1, EDGE, 0)
        n_nodes = 0
        for beam in range(2 * length + 2):
            start, has_unknown = beam // 2, beam % 2
            # Take the nodes out of the beam. Unwritten morphemes then fill it again.
            low = n_nodes
            for round_ in range(MAX_UNWRITTEN + 1):
                taken = n_nodes
                for rank in range(sizes[beam]):
                    if n_nodes == low or scores[beam, rank] > node_scores[low] - MARGIN:
                        for column in range(4):
                            nodes[n_nodes, column] = beams[beam, rank, column]
                        node_scores[n_nodes] = scores[beam, rank]
                        n_nodes += 1
                sizes[beam] = 0
                for node in range(taken, n_nodes if round_ < MAX_UNWRITTEN else 0):
                    for it in unwritten:
                        step = transitions[nodes[node, 2], classes[it]] + emissions[it]
                        if step > lowest_unwritten:
                            score, depth = node_scores[node] + step, nodes[node, 3] + 1
                            _push(scores, beams, sizes, beam, score, it, node, classes[it], depth)
            if low == n_nodes:
                continue
            if start == length:
                for node in range(low, n_nodes):
                    score = node_scores[node] + transitions[nodes[node, 2], EDGE]
                    _push(scores, beams, sizes, beam + 2, score, -1, node, EDGE, nodes[node, 3])
            key = 0
            for stop in range(start + 1, length + 1):
                key = (key + letters[first + stop - 1]) * _MULTIPLIER
                match, target = np.searchsorted(hashes, key), 2 * stop + has_unknown
                while match < len(hashes) and hashes[match] == key:
                    it = by_hash[match]
                    match += 1
                    for node in range(low, n_nodes):
                        score = node_scores[node] + emissions[it]
                        score += transitions[nodes[node, 2], classes[it]]
                        depth = nodes[node, 3] + 1
                        _push(scores, beams, sizes, target, score, it, node, classes[it], depth)
                if not has_unknown and (stop - start > 1 or length == 1):
                    head, last = first + start, first + stop - 1
                    stem = emissions[UNKNOWN_STEM] + letter_scores[0, head] + letter_scores[2, last]
                    stem += letter_scores[1, last] - letter_scores[1, head]
                    for node in range(low, n_nodes):
                        score = node_scores[node] + stem + transitions[nodes[node, 2], STEM]
                        depth = nodes[node, 3] + 1
                        _push(scores, beams, sizes, target + 1, score, 0, node, STEM, depth)
        path = 0
        for beam in range(2 * length + 2, 2 * length + 4):
            for rank in range(sizes[beam]):
                if scores[beam, rank] > scores[beam, 0] - MARGIN:
                    node = beams[beam, rank, 1]
                    for position in range(nodes[node, 3] - 1, -1, -1):
                        paths[word, path, position] = nodes[node, 0]
                        node = nodes[node, 1]
                    path += 1


@kernel
def _push(
    scores: Array,
    beams: Array,
    sizes: Array,
    beam: int,
    score: float,
    allomorph: int,
    previous: int,
    class_: int,
    depth: int,
) -> None:
    """Insert a node into a sorted beam, if it is good enough."""
    width = UNKNOWN_BEAM if beam % 2 else BEAM
    if depth > MAX_MORPHEMES or (sizes[beam] == width and score <= scores[beam, width - 1]):
        return
    rank = min(sizes[beam], width - 1)
    sizes[beam] = rank + 1
    while rank and scores[beam, rank - 1] < score:
        scores[beam, rank] = scores[beam, rank - 1]
        for column in range(4):
            beams[beam, rank, column] = beams[beam, rank - 1, column]
        rank -= 1
    scores[beam, rank] = score
    beams[beam, rank, 0], beams[beam, rank, 1] = allomorph, previous
    beams[beam, rank, 2], beams[beam, rank, 3] = class_, depth
