"""What earlier translations can tell a translator: sentences like this one, and its words."""

from collections.abc import Iterable, Sequence
from difflib import SequenceMatcher

import numpy as np
import regex
from scipy import sparse

from baat.corpus import offsets_of
from baat.projection.glosses import GlossIndex
from baat.text import fold
from baat.text.normalise import length_of

CANDIDATES, MIN_LIKENESS = 20, 0.45
MAX_WORDS = 120  # Of a sentence. Comparing two costs the product of their lengths.
FEW_PAIRS = 20  # Too few to tell the usual ratio of lengths, or which words are common.
COMMON = 0.1  # A word in this share of the pairs meets every other common word by chance.

_WORD = regex.compile(r"[\p{L}\p{M}\p{N}]+")


def words_of(text: str) -> list[str]:
    return _WORD.findall(fold([text])[0])[:MAX_WORDS]


def likeness(ours: str, theirs: str) -> float:
    """The share of their letters that is in common words, in the same order."""
    sides = words_of(ours), words_of(theirs)
    blocks = SequenceMatcher(None, *sides, autojunk=False).get_matching_blocks()
    shared = sum(len(word) for start, _, size in blocks for word in sides[0][start : start + size])
    return 2 * shared / max(1, sum(len(word) for side in sides for word in side))


def differences(ours: str, theirs: str) -> list[tuple[str, bool]]:
    """``theirs`` in pieces, each with whether it is a word that ``ours`` lacks."""
    known, pieces = set(words_of(ours)), regex.split(f"({_WORD.pattern})", theirs)
    marks = (place % 2 == 1 and word not in known for place, word in enumerate(fold(pieces)))
    return [(piece, mark) for piece, mark in zip(pieces, marks, strict=True) if piece]


class TranslationMemory:
    """An index of sentence pairs, which keeps their words and not their text."""

    def __init__(self, sources: Sequence[str], targets: Sequence[str]) -> None:
        self.source, self.target = _index(sources), _index(targets)
        self.ids = {word: number for number, word in enumerate(self.source.words)}
        self.pairs_with = self.source.members.T.tocsr()  # (words, pairs)
        self.counts = np.diff(self.pairs_with.indptr)
        self.weights = np.log1p(len(sources) / self.counts) ** 2
        self.norms = np.sqrt(self.source.members @ self.weights).clip(1e-9)
        self.ratio = 1.0
        """The usual length of a translation over that of its source."""
        if len(sources) >= FEW_PAIRS:
            self.ratio = max(1, sum(map(length_of, targets))) / max(1, sum(map(length_of, sources)))

    def candidates(self, text: str) -> list[int]:
        """The pairs whose sources share the most telling words with ``text``, best first."""
        ids = self._known(words_of(text))
        scores = (self.weights[ids] @ self.pairs_with[ids]) / self.norms
        found = np.flatnonzero(scores)
        if len(found) > CANDIDATES:
            found = found[np.argpartition(-scores[found], CANDIDATES)[:CANDIDATES]]
        return [int(pair) for pair in found[np.lexsort((found, -scores[found]))]]

    def glosses(self, text: str) -> dict[str, str]:
        """Likely translations of the words of ``text``, in their order."""
        known = self._known(word for word in words_of(text) if not word.isdecimal())
        most = max(FEW_PAIRS, COMMON * len(self.norms))
        if not (ids := [it for it in known if self.counts[it] <= most]):
            return {}
        words = GlossIndex([self.source.words[it] for it in ids], self.pairs_with[ids].T.tocsr())
        found = words.glosses(self.target)
        return {word: found[word] for word in words.words if word in found}

    def _known(self, words: Iterable[str]) -> list[int]:
        return [self.ids[word] for word in dict.fromkeys(words) if word in self.ids]


def _index(texts: Sequence[str]) -> GlossIndex:
    ids: dict[str, int] = {}
    cells: list[int] = []
    sizes = []
    for text in texts:
        words = dict.fromkeys(words_of(text))
        cells += [ids.setdefault(word, len(ids)) for word in words]
        sizes.append(len(words))
    members = np.ones(len(cells), np.float32), np.array(cells, np.int32), offsets_of(sizes)
    return GlossIndex(list(ids), sparse.csr_array(members, (len(texts), len(ids))))
