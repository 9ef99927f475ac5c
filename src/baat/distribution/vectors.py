"""Word vectors in use: neighbours, analogies, the word-pair test and a map."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from difflib import get_close_matches
from functools import cached_property
from typing import NamedTuple

import numpy as np

from baat.errors import InputError
from baat.formats.vectors import read_vectors, write_vectors
from baat.jit import Array
from baat.messages import Message, either
from baat.reporting import Report, Result, Table, percent
from baat.storage import PathLike
from baat.text.normalise import fold


class Neighbour(NamedTuple):
    word: str
    similarity: float


@dataclass(frozen=True, repr=False)
class PairScore(Result):
    ranks: list[tuple[str, str, int | None]]
    """Each pair, and where its second word stands among the neighbours of its first."""
    top: int

    @property
    def known(self) -> int:
        return sum(rank is not None for _, _, rank in self.ranks)

    @property
    def found(self) -> int:
        return sum(rank is not None and rank <= self.top for _, _, rank in self.ranks)

    @property
    def share(self) -> float:
        """Of all pairs, so that vectors gain nothing by leaving out the hard words."""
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
    words: Sequence[str]
    matrix: Array

    def __repr__(self) -> str:
        return "<Vectors for {:,} words, of {} numbers each>".format(*self.matrix.shape)

    @classmethod
    def load(cls, path: PathLike, encoding: str | None = None) -> "Vectors":
        return cls(*read_vectors(path, encoding))

    def save(self, path: PathLike) -> None:
        write_vectors(path, self.words, self.matrix)

    def __contains__(self, word: str) -> bool:
        return fold([word])[0] in self._folded

    def index(self, word: str) -> int:
        """The row of this spelling, or else of the first that differs only in how it is typed."""
        if word in self._exact:
            return self._exact[word]
        if (folded := fold([word])[0]) in self._folded:
            return self._folded[folded]
        close = [self.words[self._folded[it]] for it in get_close_matches(folded, self._folded)]
        advice = (
            Message("Did you mean {nearest}?", nearest=either(close))
            if close
            else Message("It may be too rare.")
        )
        raise InputError(Message("there is no vector for {word!r}.", word=word) + advice)

    def near(self, word: str, top: int = 10) -> list[Neighbour]:
        """The closest words by the cosine."""
        return self._closest(self._units[row := self.index(word)], [row], top)

    def analogy(self, a: str, b: str, c: str, top: int = 10) -> list[Neighbour]:
        """``a`` is to ``b`` as ``c`` is to these."""
        rows = [self.index(word) for word in (a, b, c)]
        return self._closest(unit(np.array([-1, 1, 1], np.float32) @ self._units[rows]), rows, top)

    def score(self, pairs: Iterable[tuple[str, str]], top: int = 10) -> PairScore:
        """A pair is found if its second word is among the ``top`` neighbours of its first."""
        return PairScore([(a, b, self._rank(a, b)) for a, b in pairs], top)

    def plane(self, words: Iterable[str]) -> dict[str, tuple[float, float]]:
        """A place for each word, on the two principal components of their vectors."""
        rows = list(dict.fromkeys(map(self.index, words)))
        if len(rows) < 3:
            raise InputError("a plot needs at least three different words.")
        centred = self._units[rows] - self._units[rows].mean(axis=0)
        places = centred @ np.linalg.svd(centred, full_matrices=False)[2][:2].T
        return {self.words[row]: (x, y) for row, (x, y) in zip(rows, places.tolist(), strict=True)}

    def _rank(self, first: str, second: str) -> int | None:
        if first not in self or second not in self:
            return None
        similarities = self._units @ self._units[self.index(first)]
        similarities[self.index(first)] = -np.inf
        return int((similarities >= similarities[self.index(second)]).sum())

    def _closest(self, vector: Array, given: list[int], top: int) -> list[Neighbour]:
        similarities = self._units @ vector
        count = min(top + len(given), len(similarities))
        best = np.sort(np.argpartition(-similarities, count - 1)[:count])
        best = best[np.argsort(-similarities[best], kind="stable")]
        rows = [row for row in best.tolist() if row not in given][:top]
        return [Neighbour(self.words[row], round(float(similarities[row]), 4)) for row in rows]

    @cached_property
    def _units(self) -> Array:
        return unit(self.matrix)

    @cached_property
    def _exact(self) -> dict[str, int]:
        return _first_rows(self.words)

    @cached_property
    def _folded(self) -> dict[str, int]:
        return _first_rows(fold(self.words))


def _first_rows(words: Sequence[str]) -> dict[str, int]:
    return {words[row]: row for row in reversed(range(len(words)))}


def unit(vectors: Array) -> Array:
    return vectors / (np.linalg.norm(vectors, axis=-1, keepdims=True) + 1e-9)
