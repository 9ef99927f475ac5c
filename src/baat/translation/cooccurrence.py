"""Glosses (likely translations of words) from co-occurrence in parallel passages.

Word pairs are scored with the Dice coefficient, corrected for chance. No word alignment is needed,
so a translator's hints are ready as soon as a pair is saved.
"""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from scipy import sparse

MIN_SCORE = 0.2  # A word with a lower Dice score is not a gloss.
RUNNER_UP = 0.75  # A second gloss is shown if it has this proportion of the first one's score.
DISCOUNT = 0.8  # Subtracted from each count, because a single co-occurrence proves little.


@dataclass(frozen=True, eq=False)
class GlossIndex:
    """Records which words occur in each passage of a text, but not their order."""

    words: Sequence[str]
    members: sparse.csr_array  # (passages, words): 1 where the passage has the word

    def glosses(self, other: "GlossIndex") -> dict[str, str]:
        """Return for each word the one or two words of ``other`` that co-occur with it most.

        Passage ``p`` of ``other`` must translate passage ``p`` of this index. The count expected by
        chance is subtracted, because any two frequent words share many passages.
        """
        joint = (self.members.T @ other.members).tocoo()  # (words, words of other)
        word_counts = self.members.sum(axis=0)[joint.row]
        gloss_counts = other.members.sum(axis=0)[joint.col]
        expected = word_counts * gloss_counts / max(self.members.shape[0], 1)
        mean_counts = (word_counts + gloss_counts) / 2
        dice = (joint.data - DISCOUNT - expected) / np.maximum(mean_counts - expected, 1)
        good = np.flatnonzero(dice >= MIN_SCORE)
        good = good[np.lexsort((joint.col[good], -dice[good]))]  # The best pairs come first.
        candidates: dict[str, list[tuple[str, float]]] = {}
        for word, gloss, score in zip(joint.row[good], joint.col[good], dice[good], strict=True):
            candidates.setdefault(self.words[word], []).append((other.words[gloss], score))
        return {
            word: ", ".join(gloss for gloss, score in best[:2] if score >= RUNNER_UP * best[0][1])
            for word, best in candidates.items()
        }
