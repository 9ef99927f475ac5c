"""Choosing questions by how many errors each answer is expected to remove.

An answer helps at the word's like occurrences, and at other doubtful words that share its affixes,
shape or neighbours. The second part is what serves languages with long, rarely repeated words.
"""

from collections.abc import Collection

import numpy as np
from scipy import sparse

from baat.annotation.interview.learner import Learner
from baat.corpus import distinct
from baat.jit import Array
from baat.text import has_letters

NOVELTY = 0.2  # The chance that a word never asked about is wrong however sure the tagger is.
AMBIGUITY = 0.3  # The same for an occurrence quite unlike those answered.
GENERALISATION = 0.6
SKIPPED = 0.05  # What is left of a word's worth once the speaker has passed on it.
PASSAGE_WORDS = 200  # A word that comes in bursts is rarer in other texts than its count suggests.

_SHARED = [
    *(f"{side}{length}[0]" for side in ("prefix", "suffix") for length in (2, 3, 4)),
    *("shape[0]", "word[-1]", "word[1]"),
]


class Ranking:
    def __init__(self, learner: Learner) -> None:
        self.learner, pool, types = learner, learner.pool, learner.pool_types
        every, size = learner.occurrences.types, learner.corpus.size
        passages = distinct(every.ids * np.int64(size) + np.arange(size) // PASSAGE_WORDS)
        # Half is taken off, as a word seen once may never be seen again.
        spread = np.bincount(passages // size) - 0.5
        self._share = 1 / np.bincount(types)[types].astype(np.float32)
        self._reach = (spread[types] * self._share).astype(np.float32)
        self._letters = every.take(pool).where(has_letters)
        self._vectors = learner.occurrences.vectors(pool)
        shared = learner.seen.ids(pool)[:, learner.seen.templates.columns(_SHARED)]
        features, columns = np.unique(shared, return_inverse=True)
        cells = (shared > 0).ravel().astype(np.float32), columns.ravel()
        rows = np.arange(0, shared.size + 1, len(_SHARED))
        self._shared = sparse.csr_array((*cells, rows), (len(pool), len(features)))
        self._starts = np.flatnonzero(np.diff(types, prepend=-1))
        self._groups = np.cumsum(np.diff(types, prepend=-1) > 0) - 1

    def best(self, doubt: Array, count: int, skipped: Collection[int]) -> list[int]:
        """Words to ask about, given the ``doubt`` about each word of the pool. No type comes
        twice while there are others."""
        learner, pool, types = self.learner, self.learner.pool, self.learner.pool_types
        asked, passed = learner.asked[types], np.fromiter(skipped, np.int64)
        answered = np.isin(pool, np.fromiter(learner.answers, np.int64))
        worth = np.where(np.isin(types, learner.occurrences.types.ids[passed]), SKIPPED, 1)
        closed = answered | np.isin(pool, passed)
        direct = np.where(closed, -np.inf, self._direct(doubt) * worth)
        fresh = doubt * (asked == 0)
        demand = np.sqrt((fresh * self._share) @ self._shared)
        taught = 1 + answered @ self._shared
        supply = GENERALISATION * fresh**0.75 * worth

        gains = direct + supply * (self._shared @ (demand / taught))
        peaks = np.flatnonzero(gains == np.maximum.reduceat(gains, self._starts)[self._groups])
        peaks = peaks[(np.diff(types[peaks], prepend=-1) > 0) & ~closed[peaks]]
        shortlist = peaks[np.argsort(-gains[peaks], kind="stable")[: 10 * count]]
        shared, own = self._shared[shortlist], direct[shortlist]
        chosen = []
        for _ in range(min(count, len(shortlist))):
            place = int(np.argmax(own + supply[shortlist] * (shared @ (demand / taught))))
            chosen.append(shortlist[place])
            own[place] = -np.inf
            taught[shared.indices[shared.indptr[place] : shared.indptr[place + 1]]] += 1
        if len(chosen) < count:
            closed[chosen] = True
            rest = np.argsort(-gains, kind="stable")
            chosen += rest[~closed[rest]][: count - len(chosen)].tolist()
        return pool[chosen].tolist()

    def _direct(self, doubt: Array) -> Array:
        """For each word, the expected errors among its type's occurrences that are like it."""
        learner, types = self.learner, self.learner.pool_types
        asked, far = learner.asked[types], 1 - learner.nearness
        unforeseen = np.where(asked, AMBIGUITY * far + learner.dissent[types], NOVELTY)
        errors = (doubt + unforeseen * self._letters) / np.maximum(asked, 1) * self._reach
        cells = (
            errors.astype(np.float32),
            np.arange(len(types)),
            np.append(self._starts, len(types)),
        )
        sums = sparse.csr_array(cells) @ self._vectors
        return np.einsum("wd,wd->w", self._vectors, sums[self._groups]) * np.where(
            asked, 2 * far, 1
        )
