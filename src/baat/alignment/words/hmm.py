"""What one direction's HMM learns: how words follow each other, and which take no link."""

import numpy as np
from numpy import float32
from numpy.typing import NDArray

from baat.alignment.words.grid import Grid
from baat.alignment.words.side import View
from baat.alignment.words.word_order import REACH, along_chain
from baat.jit import Array

OWN_JUMPS = 100  # This many frequent words have a table of jumps each; the others share one.
JUMP_DOUBT = 30  # The number of jumps at which a word's own count as much as all words'.
ANY_JUMP = 0.003  # Added to every jump's probability, so that a good match wins at any distance.
NULL = 0.3  # Links that both directions agree on are few, so the unlinked share overstates.
NULL_GUESS, NULL_DOUBT = 0.3, 3  # A word's unlinked share starts as if seen so, so many times.

_SHORT_STEPS = 1 / (1 + np.abs(REACH - 1 - np.arange(2 * REACH))) ** 2


class Chain:
    """The direction in which each token of ``words`` picks at most one token opposite."""

    def __init__(self, words: View, threads: int | None) -> None:
        self.words, self.threads = words, threads
        ranks = np.argsort(np.argsort(-words.sizes, kind="stable"))
        self.kinds = np.minimum(ranks, OWN_JUMPS)[words.classes]
        self.nulls = np.full(len(words.classes), NULL / 2, float32)
        self.jumps = _jumps(np.zeros((OWN_JUMPS + 1, 2 * REACH)))

    def link(self, scores: Array, grid: Grid) -> NDArray[np.float32]:
        """Each cell's posterior. Learns the jumps on the way."""
        posteriors, counts = along_chain(
            scores, grid, self.nulls, self.kinds, self.jumps, self.threads
        )
        self.jumps = _jumps(counts)
        return posteriors

    def learn_nulls(self, links: Array, grid: Grid) -> None:
        classes, sizes = self.words.classes, self.words.sizes
        linked = np.bincount(classes, np.minimum(grid.row_sums(links), 1))
        unlinked = (sizes - linked + NULL_GUESS * NULL_DOUBT) / (sizes + NULL_DOUBT)
        self.nulls = (NULL * unlinked).astype(float32)[classes]


def _jumps(counts: Array) -> NDArray[np.float32]:
    shared = counts.sum(0) + _SHORT_STEPS
    smoothed = counts + JUMP_DOUBT * shared / shared.sum()
    return (smoothed / smoothed.sum(1, keepdims=True) + ANY_JUMP).astype(float32)
