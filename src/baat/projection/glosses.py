"""Likely translations of a Bible's words, from the words that other Bibles have in their verses."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from scipy import sparse

from baat.corpus import Corpus, offsets_of
from baat.corpus.verses import pair
from baat.corpus.word_types import word_types
from baat.jit import Array
from baat.projection.source import narrowed
from baat.storage.container import State

MIN_SCORE = 0.2
RUNNER_UP = 0.75  # A second gloss is shown if it scores this share of the first.


@dataclass(frozen=True, eq=False)
class GlossIndex:
    """The words of each passage of a text, as a set in alphabetical order."""

    words: Sequence[str]
    members: sparse.csr_array  # (passages, words)

    @classmethod
    def of(cls, corpus: Corpus) -> "GlossIndex":
        """Of the folded words that have letters."""
        words = word_types(corpus)
        listed = sorted(word for word in words.values if any(map(str.isalpha, word)))
        ids = words.index_in(listed)
        cells = np.ones((ids >= 0).sum()), (corpus.sentence_ids[ids >= 0], ids[ids >= 0])
        members = sparse.csr_array(cells, shape=(len(corpus), len(listed)))
        return cls(listed, members.sign())

    def grouped(self, groups: Array, size: int) -> "GlossIndex":
        """With passage ``p`` merged into passage ``groups[p]``, or dropped if that is -1."""
        kept = np.flatnonzero(groups >= 0)
        merge = sparse.csr_array((np.ones(len(kept)), (groups[kept], kept)), (size, len(groups)))
        return GlossIndex(self.words, (merge @ self.members).sign())

    def glosses(self, other: "GlossIndex") -> dict[str, str]:
        """For each word, the one or two of ``other`` that best share its passages.

        The score is Dice's, beyond what chance gives: any two frequent words share many passages.
        """
        shared = (self.members.T @ other.members).tocoo()
        ours, theirs = self.members.sum(axis=0), other.members.sum(axis=0)
        ours, theirs = ours[shared.row], theirs[shared.col]
        chance = ours * theirs / max(self.members.shape[0], 1)
        # Once together proves little, so every count gives up most of one.
        dice = (shared.data - 0.8 - chance) / np.maximum((ours + theirs) / 2 - chance, 1)
        good = np.flatnonzero(dice >= MIN_SCORE)
        good = good[np.lexsort((shared.col[good], -dice[good]))]
        found: dict[str, list[tuple[str, float]]] = {}
        for word, gloss, score in zip(shared.row[good], shared.col[good], dice[good], strict=True):
            found.setdefault(self.words[word], []).append((other.words[gloss], score))
        return {
            word: ", ".join(gloss for gloss, score in best[:2] if score >= RUNNER_UP * best[0][1])
            for word, best in found.items()
        }

    def verse_glosses(self, verses: Array, other: "GlossIndex", theirs: Array) -> dict[str, str]:
        """As ``glosses``, for two Bibles with these references."""
        ours, theirs = pair(verses, theirs)
        size = int(ours.max(initial=-1)) + 1
        return self.grouped(ours, size).glosses(other.grouped(theirs, size))

    def state(self) -> State:
        self.members.sort_indices()
        sizes, ids = np.diff(self.members.indptr), self.members.indices
        return {"words": self.words, "sizes": narrowed(sizes), "ids": narrowed(ids)}

    @classmethod
    def from_state(cls, state: State) -> "GlossIndex":
        cells = np.ones(len(state["ids"])), state["ids"], offsets_of(state["sizes"])
        members = sparse.csr_array(cells, (len(state["sizes"]), len(state["words"])))
        members.check_format()
        return cls(state["words"], members)
