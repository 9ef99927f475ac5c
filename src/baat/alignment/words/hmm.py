"""The parameters of the HMM alignment model (Vogel, Ney and Tillmann, 1996), in one direction.

They are the jump probabilities, which model word order, and the null probabilities, which model
words that have no translation. The forward-backward algorithm is in ``word_order``.
"""

import numpy as np
from numpy import float32
from numpy.typing import NDArray

from baat.alignment.words.grid import Grid
from baat.alignment.words.side import Grouping
from baat.alignment.words.word_order import REACH, hmm_posteriors
from baat.array_types import Array

LEXICALISED_WORDS = 100
"""This many of the most frequent words have their own jump table. The others share one."""
JUMP_PSEUDO_COUNT = 30
"""Each jump table is smoothed with this many jumps from the distribution of all words."""
JUMP_FLOOR = 0.003
"""This is added to every jump's probability, so that a good match can win at any distance."""
NULL_SCALE = 0.3
"""The factor on a word's unlinked rate. That rate is too high, as it counts only agreed links."""
NULL_PRIOR = 0.3
"""The unlinked rate that is assumed for a word before it is seen."""
NULL_PSEUDO_COUNT = 3
"""The number of occurrences that this assumption is worth."""

_JUMP_PRIOR = 1 / (1 + np.abs(REACH - 1 - np.arange(2 * REACH))) ** 2
"""The prior counts of jumps. They are highest for one step forward."""


class AlignmentHmm:
    """An HMM in which each token of ``words`` is linked to at most one token of the translation."""

    def __init__(self, words: Grouping, threads: int | None) -> None:
        self.words = words
        self.threads = threads
        ranks = np.argsort(np.argsort(-words.sizes, kind="stable"))
        self.jump_table_ids = np.minimum(ranks, LEXICALISED_WORDS)[words.classes]
        self.nulls = np.full(len(words.classes), NULL_SCALE / 2, float32)
        self.jumps = _jump_probabilities(np.zeros((LEXICALISED_WORDS + 1, 2 * REACH)))

    def posteriors(self, scores: Array, grid: Grid) -> NDArray[np.float32]:
        """Return each cell's posterior (the E-step), and re-estimate the jumps (the M-step)."""
        posteriors, counts = hmm_posteriors(
            scores, grid, self.nulls, self.jump_table_ids, self.jumps, self.threads
        )
        self.jumps = _jump_probabilities(counts)
        return posteriors

    def learn_nulls(self, links: Array, grid: Grid) -> None:
        """Re-estimate each word's null probability from the expected ``links`` of the cells."""
        classes = self.words.classes
        sizes = self.words.sizes
        linked = np.bincount(classes, np.minimum(grid.row_sums(links), 1))
        unlinked = (sizes - linked + NULL_PRIOR * NULL_PSEUDO_COUNT) / (sizes + NULL_PSEUDO_COUNT)
        self.nulls = (NULL_SCALE * unlinked).astype(float32)[classes]


def _jump_probabilities(counts: Array) -> NDArray[np.float32]:
    """Turn jump counts, of shape (tables, 2 * REACH), into smoothed probabilities."""
    pooled = counts.sum(0) + _JUMP_PRIOR
    smoothed = counts + JUMP_PSEUDO_COUNT * pooled / pooled.sum()
    return (smoothed / smoothed.sum(1, keepdims=True) + JUMP_FLOOR).astype(float32)
