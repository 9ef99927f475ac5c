"""Glosses (likely translations of words) from co-occurrence in parallel passages.

Word pairs are scored with the Dice coefficient, corrected for chance. No word alignment is needed.
"""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from scipy import sparse

from baat.corpus import Corpus, offsets_of
from baat.corpus.verses import pair
from baat.corpus.word_types import word_types
from baat.jit import Array
from baat.projection.source import to_smallest_dtype
from baat.storage.container import State
from baat.text import has_letters

MIN_SCORE = 0.2  # A word with a lower Dice score is not a gloss.
RUNNER_UP = 0.75  # A second gloss is shown if it has this proportion of the first one's score.
DISCOUNT = 0.8  # Subtracted from each count, because a single co-occurrence proves little.


@dataclass(frozen=True, eq=False)
class GlossIndex:
    """Records which words occur in each passage of a text, but not their order."""

    words: Sequence[str]
    members: sparse.csr_array  # (passages, words): 1 where the passage has the word

    @classmethod
    def of(cls, corpus: Corpus) -> "GlossIndex":
        """Index the folded words that have letters. Each sentence is one passage."""
        words = word_types(corpus)
        vocabulary = sorted(filter(has_letters, words.values))
        ids = words.index_in(vocabulary)
        cells = np.ones((ids >= 0).sum()), (corpus.sentence_ids[ids >= 0], ids[ids >= 0])
        members = sparse.csr_array(cells, shape=(len(corpus), len(vocabulary)))
        return cls(vocabulary, members.sign())

    def grouped(self, groups: Array, size: int) -> "GlossIndex":
        """Merge the passages into ``size`` groups.

        Passage ``p`` goes into group ``groups[p]``, or is dropped if that is -1.
        """
        passages = np.flatnonzero(groups >= 0)
        merge = sparse.csr_array(
            (np.ones(len(passages)), (groups[passages], passages)), (size, len(groups))
        )
        return GlossIndex(self.words, (merge @ self.members).sign())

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

    def verse_glosses(
        self, verses: Array, other: "GlossIndex", other_verses: Array
    ) -> dict[str, str]:
        """Return the ``glosses`` between two Bibles, whose passages have these verse references."""
        groups, other_groups = pair(verses, other_verses)
        size = int(groups.max(initial=-1)) + 1
        return self.grouped(groups, size).glosses(other.grouped(other_groups, size))

    def state(self) -> State:
        self.members.sort_indices()
        sizes, ids = np.diff(self.members.indptr), self.members.indices
        return {
            "words": self.words,
            "sizes": to_smallest_dtype(sizes),
            "ids": to_smallest_dtype(ids),
        }

    @classmethod
    def from_state(cls, state: State) -> "GlossIndex":
        cells = np.ones(len(state["ids"])), state["ids"], offsets_of(state["sizes"])
        members = sparse.csr_array(cells, (len(state["sizes"]), len(state["words"])))
        members.check_format()
        return cls(state["words"], members)
