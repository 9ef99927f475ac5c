"""Beam search for the best segmentations of a word.

The arcs of a word's lattice are the known allomorphs that occur in it. Any other stretch of the
word may be an unknown stem. A path has at most one of those.
"""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from baat.array_types import Array
from baat.corpus.arrays import offsets_of, spans
from baat.jit import kernel
from baat.tagging.analysis.glossing.inventory import MAX_LETTERS, STEM, UNKNOWN_STEM, Inventory
from baat.tagging.analysis.glossing.ranker import combine

BEAM = 12
UNKNOWN_BEAM = 4
"""How many paths are kept without an unknown stem, and how many with one."""
MARGIN = 9.0
"""A path is dropped if its log probability is this far below that of the best one in its beam."""
MAX_MORPHEMES = 16
MAX_UNWRITTEN = 2
"""The largest number of morphemes in a row that have no letters in the word."""
MIN_UNWRITTEN_SCORE = -6.2
"""The least log probability of such a morpheme."""
EDGE = 3
"""The class and the role of a word's start and end. Classes 0 to 2 are the roles themselves."""
_MULTIPLIER = 0x5851F42D4C957F2D


class Paths(NamedTuple):
    """Path ``p`` is a segmentation of ``words[p]``: ``allomorphs[offsets[p]:offsets[p + 1]]``."""

    words: Array
    allomorphs: Array
    offsets: Array

    def take(self, rows: Array) -> "Paths":
        starts, stops = self.offsets[rows], self.offsets[rows + 1]
        allomorphs = self.allomorphs[spans(starts, stops)]
        return Paths(self.words[rows], allomorphs, offsets_of(stops - starts))

    def owners(self) -> Array:
        """The path that each allomorph is in."""
        return np.repeat(np.arange(len(self.words)), np.diff(self.offsets))

    def keys(self, values: Array) -> Array:
        """A hash of each path, from one value for each of its allomorphs."""
        positions = np.arange(len(values)) - self.offsets[self.owners()]
        return np.add.reduceat(combine(values, positions, 0), self.offsets[:-1])


class Arcs:
    """The ``possible`` allomorphs, sorted by the hash of their spelling.

    ``classes`` and ``emissions`` have a value for every allomorph of the inventory.
    """

    def __init__(
        self, inventory: Inventory, possible: Array, classes: Array, emissions: Array
    ) -> None:
        self.classes, self.emissions = classes, emissions
        is_written = inventory.spelling_lengths[possible] > 0
        self.unwritten, written = possible[~is_written], possible[is_written]
        hashes = np.zeros(len(written), np.int64)
        spellings = [inventory.spellings[index] for index in written.tolist()]
        _hash_words(*code_points(spellings), hashes)
        order = np.argsort(hashes, kind="stable")
        self.hashes, self.written = hashes[order], written[order]

    def search(
        self, letters: Array, offsets: Array, letter_scores: Array, transitions: Array
    ) -> Paths:
        """The best paths of each word, whose letters are ``letters[offsets[w]:offsets[w + 1]]``."""
        if (np.diff(offsets) > MAX_LETTERS).any():
            raise ValueError(f"a word may have at most {MAX_LETTERS} letters")
        paths = np.full((len(offsets) - 1, BEAM + UNKNOWN_BEAM, MAX_MORPHEMES), -1, np.int32)
        # For each class, the unwritten morphemes that are likely enough after it.
        steps = transitions[:, self.classes[self.unwritten]] + self.emissions[self.unwritten]
        is_likely = steps > MIN_UNWRITTEN_SCORE
        unwritten = self.unwritten[np.nonzero(is_likely)[1]]
        _search(
            letters,
            offsets,
            letter_scores,
            self.hashes,
            self.written,
            unwritten,
            offsets_of(is_likely.sum(axis=1)),
            self.classes,
            self.emissions,
            transitions,
            paths,
        )
        lengths = (paths >= 0).sum(axis=2)
        return Paths(np.nonzero(lengths)[0], paths[paths >= 0], offsets_of(lengths[lengths > 0]))


def code_points(words: Sequence[str]) -> tuple[Array, Array]:
    """The letters of all the words as numbers, and the offsets of the words."""
    text = "".join(words).encode("utf-32-le", "surrogatepass")
    return np.frombuffer(text, np.uint32).astype(np.int64), offsets_of(list(map(len, words)))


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
    written: Array,
    unwritten: Array,
    unwritten_offsets: Array,
    classes: Array,
    emissions: Array,
    transitions: Array,
    paths: Array,
) -> None:
    """Fill ``paths``, of the shape (words, ranks, morphemes), with allomorphs.

    Position ``p`` of a word has two beams: ``2p`` for paths without an unknown stem, and ``2p + 1``
    for those with one. Finished paths go to the position after the last. A beam's row has its size,
    and then the score, the allomorph and the previous node of each path, the best first.
    """
    beams = np.empty((2 * MAX_LETTERS + 4, 1 + 3 * BEAM))
    floors = np.empty(len(beams))  # The score that a path needs to enter each beam.
    size = len(beams) * BEAM * (MAX_UNWRITTEN + 1)
    scores = np.empty(size)
    allomorphs, previous = np.empty(size, np.int64), np.empty(size, np.int64)
    states, depths = np.empty(size, np.int64), np.empty(size, np.int64)
    for word in range(len(offsets) - 1):
        first, length = offsets[word], offsets[word + 1] - offsets[word]
        for beam in range(2 * length + 4):
            beams[beam, 0], floors[beam] = 0, -np.inf
        scores[0], states[0], depths[0] = 0, EDGE, 0
        low, high = 0, 1  # The nodes of the current beam.
        for beam in range(2 * length + 2):
            start, has_unknown = beam // 2, beam % 2
            # Turn the beam's paths into nodes. Unwritten morphemes then fill it again.
            expanded = low
            for round_ in range(MAX_UNWRITTEN + 1):
                for cell in range(1, 1 + 3 * int(beams[beam, 0]), 3):
                    allomorph, node = int(beams[beam, cell + 1]), int(beams[beam, cell + 2])
                    if beams[beam, cell] >= floors[beam] and depths[node] < MAX_MORPHEMES:
                        scores[high] = beams[beam, cell]
                        allomorphs[high], previous[high] = allomorph, node
                        states[high], depths[high] = classes[allomorph], depths[node] + 1
                        high += 1
                beams[beam, 0] = 0
                for node in range(expanded, high if round_ < MAX_UNWRITTEN else 0):
                    state = states[node]
                    for arc in range(unwritten_offsets[state], unwritten_offsets[state + 1]):
                        allomorph = unwritten[arc]
                        score = scores[node] + transitions[state, classes[allomorph]]
                        score += emissions[allomorph]
                        if score > floors[beam]:
                            floors[beam] = _push(beams, beam, floors[beam], score, allomorph, node)
                expanded = high
            for node in range(low, high if start == length else 0):
                score, target = scores[node] + transitions[states[node], EDGE], beam + 2
                if score > floors[target]:
                    floors[target] = _push(beams, target, floors[target], score, -1, node)
            key = 0
            for stop in range(start + 1, length + 1 if low < high else 0):
                key = (key + letters[first + stop - 1]) * _MULTIPLIER
                arc, target = np.searchsorted(hashes, key), 2 * stop + has_unknown
                while arc < len(hashes) and hashes[arc] == key:
                    allomorph = written[arc]
                    arc += 1
                    for node in range(low, high):
                        score = scores[node] + transitions[states[node], classes[allomorph]]
                        score += emissions[allomorph]
                        if score > floors[target]:
                            floors[target] = _push(
                                beams, target, floors[target], score, allomorph, node
                            )
                if not has_unknown and (stop - start > 1 or length == 1):
                    allomorph, target = UNKNOWN_STEM, target + 1
                    head, last = first + start, first + stop - 1
                    stem = emissions[allomorph] + letter_scores[0, head] + letter_scores[2, last]
                    stem += letter_scores[1, last] - letter_scores[1, head]
                    for node in range(low, high):
                        score = scores[node] + transitions[states[node], STEM] + stem
                        if score > floors[target]:
                            floors[target] = _push(
                                beams, target, floors[target], score, allomorph, node
                            )
            low = high
        path = 0
        for beam in range(2 * length + 2, 2 * length + 4):
            for cell in range(1, 1 + 3 * int(beams[beam, 0]), 3):
                node = int(beams[beam, cell + 2]) if beams[beam, cell] >= floors[beam] else 0
                while node:
                    paths[word, path, depths[node] - 1] = allomorphs[node]
                    node = previous[node]
                path += 1


@kernel
def _push(beams: Array, beam: int, floor: float, score: float, allomorph: int, node: int) -> float:
    """Insert a path into a beam, and return the score that the next path will need."""
    width = UNKNOWN_BEAM if beam % 2 else BEAM
    size = min(int(beams[beam, 0]) + 1, width)
    beams[beam, 0] = size
    cell = 3 * size - 2
    while cell > 1 and beams[beam, cell - 3] < score:
        for column in range(cell, cell + 3):
            beams[beam, column] = beams[beam, column - 3]
        cell -= 3
    beams[beam, cell], beams[beam, cell + 1], beams[beam, cell + 2] = score, allomorph, node
    worst: float = beams[beam, 3 * size - 2] if size == width else -np.inf
    return max(floor, worst, score - MARGIN)
