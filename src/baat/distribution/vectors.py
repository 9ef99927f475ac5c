"""Word vectors, and their uses: nearest neighbours, analogies, the word-pair test and a plot."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from difflib import get_close_matches
from functools import cached_property
from typing import NamedTuple

import numpy as np

from baat.array_types import Array
from baat.errors import InputError
from baat.formats.vectors import read_vectors, write_vectors
from baat.messages import Message, either
from baat.reporting import Report, Result, Table, percent
from baat.storage import PathLike
from baat.text.normalisation import fold


class Neighbour(NamedTuple):
    word: str
    similarity: float


@dataclass(frozen=True, repr=False)
class PairScore(Result):
    """The result of the word-pair test, which checks whether related words are near neighbours."""

    ranks: list[tuple[str, str, int | None]]
    """Each pair, and the rank of its second word among the neighbours of its first.

    The rank is None if one of the words has no vector.
    """
    top: int
    """A pair counts as found if its rank is at most this."""

    @property
    def known(self) -> int:
        """The number of pairs in which both words have a vector."""
        return sum(rank is not None for _, _, rank in self.ranks)

    @property
    def found(self) -> int:
        """The number of pairs whose rank is within ``top``."""
        return sum(rank is not None and rank <= self.top for _, _, rank in self.ranks)

    @property
    def share(self) -> float:
        """The proportion of all pairs that were found. A word with no vector counts as a miss."""
        return self.found / max(len(self.ranks), 1)

    def __repr__(self) -> str:
        return f"<PairScore: {self.found:,} of {len(self.ranks):,} pairs in the top {self.top}>"

    def report(self) -> Report:
        header = "word", "related word", "rank"
        cells = [
            [word, related, f"{rank:,}" if rank else "no vector"]
            for word, related, rank in self.ranks
        ]
        share = percent(self.share)
        title = f"{self.found:,} of {len(self.ranks):,} pairs ({share}) in the top {self.top}"
        data = {name: getattr(self, name) for name in ("share", "found", "known", "top")}
        data["pairs"] = self.ranks
        table = Table(title, header, cells, 2)
        return Report("Related words as neighbours", [table], data, [header, *self.ranks])


@dataclass(frozen=True, eq=False, repr=False)
class Vectors:
    """Word vectors: row ``n`` of ``matrix`` is the vector of ``words[n]``."""

    words: Sequence[str]
    matrix: Array

    def __repr__(self) -> str:
        return "<Vectors for {:,} words, of {} numbers each>".format(*self.matrix.shape)

    @classmethod
    def load(cls, path: PathLike, encoding: str | None = None) -> "Vectors":
        """Read a file in word2vec's text format."""
        return cls(*read_vectors(path, encoding))

    def save(self, path: PathLike) -> None:
        """Write a file in word2vec's text format."""
        write_vectors(path, self.words, self.matrix)

    def __contains__(self, word: str) -> bool:
        return fold([word])[0] in self._folded_rows

    def index(self, word: str) -> int:
        """Return the word's row, or else the first row that differs only in case or Unicode form.

        ``InputError`` is raised if there is neither.
        """
        if word in self._rows:
            return self._rows[word]
        folded = fold([word])[0]
        if folded in self._folded_rows:
            return self._folded_rows[folded]
        close = [
            self.words[self._folded_rows[match]]
            for match in get_close_matches(folded, self._folded_rows)
        ]
        if close:
            advice = Message("Did you mean {nearest}?", nearest=either(close))
        else:
            advice = Message("It may be too rare.")
        raise InputError(Message("there is no vector for {word!r}.", word=word) + advice)

    def near(self, word: str, top: int = 10) -> list[Neighbour]:
        """Return the ``top`` words with the highest cosine similarity to ``word``."""
        row = self.index(word)
        return self._closest(self._unit_vectors[row], [row], top)

    def analogy(self, a: str, b: str, c: str, top: int = 10) -> list[Neighbour]:
        """Complete "a is to b as c is to ...": return the words nearest to b - a + c."""
        rows = [self.index(word) for word in (a, b, c)]
        return self._closest(
            unit_vectors(np.array([-1, 1, 1], np.float32) @ self._unit_vectors[rows]), rows, top
        )

    def score(self, pairs: Iterable[tuple[str, str]], top: int = 10) -> PairScore:
        """Run the word-pair test: is each second word among the ``top`` neighbours of the first?"""
        return PairScore(
            [(first, second, self._rank(first, second)) for first, second in pairs], top
        )

    def plane(self, words: Iterable[str]) -> dict[str, tuple[float, float]]:
        """Return each word's coordinates on the first two principal components of their vectors."""
        rows = list(dict.fromkeys(map(self.index, words)))
        if len(rows) < 3:
            raise InputError("a plot needs at least three different words.")
        centred = self._unit_vectors[rows] - self._unit_vectors[rows].mean(axis=0)
        coordinates = centred @ np.linalg.svd(centred, full_matrices=False)[2][:2].T
        return {
            self.words[row]: (x, y) for row, (x, y) in zip(rows, coordinates.tolist(), strict=True)
        }

    def _rank(self, first: str, second: str) -> int | None:
        if first not in self or second not in self:
            return None
        similarities = self._unit_vectors @ self._unit_vectors[self.index(first)]
        similarities[self.index(first)] = -np.inf
        return int((similarities >= similarities[self.index(second)]).sum())

    def _closest(self, vector: Array, excluded: list[int], top: int) -> list[Neighbour]:
        """Return the ``top`` words nearest to a unit vector, other than the ``excluded`` rows."""
        similarities = self._unit_vectors @ vector
        count = min(top + len(excluded), len(similarities))
        best = np.sort(np.argpartition(-similarities, count - 1)[:count])
        best = best[np.argsort(-similarities[best], kind="stable")]
        rows = [row for row in best.tolist() if row not in excluded][:top]
        return [Neighbour(self.words[row], round(float(similarities[row]), 4)) for row in rows]

    @cached_property
    def _unit_vectors(self) -> Array:
        return unit_vectors(self.matrix)

    @cached_property
    def _rows(self) -> dict[str, int]:
        return _first_rows(self.words)

    @cached_property
    def _folded_rows(self) -> dict[str, int]:
        return _first_rows(fold(self.words))


def _first_rows(words: Sequence[str]) -> dict[str, int]:
    """Map each word to the index of its first occurrence."""
    return {words[row]: row for row in reversed(range(len(words)))}


def unit_vectors(vectors: Array) -> Array:
    """Scale each vector to length 1. A zero vector stays zero."""
    return vectors / (np.linalg.norm(vectors, axis=-1, keepdims=True) + 1e-9)
