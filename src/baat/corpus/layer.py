"""``Layer``: one string for each word of a corpus, such as its spelling or its tag.

A layer is dictionary-encoded, like a categorical column in pandas. Each distinct string is stored
once, and each word has the index of its string. So a function of the strings needs to run only once
for each distinct string.
"""

from collections import defaultdict
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass
from itertools import count
from typing import Any

import numpy as np
from numpy.typing import NDArray


@dataclass(frozen=True, eq=False)
class Layer:
    """Word ``i`` has the value ``values[ids[i]]``. The empty string means that it has none."""

    values: Sequence[str]
    ids: NDArray[np.int32]

    @classmethod
    def of(cls, strings: Iterable[str]) -> "Layer":
        """Make a layer from one string for each word. Values are numbered by first occurrence."""
        # Each new string gets the next number. This runs in C, which matters for a large corpus.
        index: defaultdict[str, int] = defaultdict(count().__next__)
        ids = np.fromiter(map(index.__getitem__, strings), np.int32)
        return cls(list(index), ids)

    @classmethod
    def filled(cls, value: str, size: int) -> "Layer":
        """Make a layer in which all ``size`` words have the same value."""
        return cls([value], np.zeros(size, np.int32))

    @classmethod
    def concatenate(cls, layers: Sequence["Layer"]) -> "Layer":
        """Join layers end to end. In the result, equal strings have equal ids."""
        merged = cls.of(value for layer in layers for value in layer.values)
        starts = np.cumsum([0, *(len(layer.values) for layer in layers)])
        ids = [merged.ids[start + layer.ids] for start, layer in zip(starts, layers, strict=False)]
        return cls(merged.values, np.concatenate([np.empty(0, np.int32), *ids]))

    def __len__(self) -> int:
        return len(self.ids)

    def __getitem__(self, word: int) -> str:
        return self.values[self.ids[word]]

    def tolist(self) -> list[str]:
        return list(map(self.values.__getitem__, self.ids.tolist()))

    def take(self, words: NDArray[Any] | slice) -> "Layer":
        """The layer for some of the words, chosen by index, mask or slice."""
        return Layer(self.values, self.ids[words])

    def compact(self) -> "Layer":
        """The same column without the values that no word has."""
        is_used = self.counts() > 0
        values = [self.values[value] for value in np.flatnonzero(is_used).tolist()]
        new_ids = np.cumsum(is_used, dtype=np.int32) - np.int32(1)
        return Layer(values, new_ids[self.ids])

    def counts(self) -> NDArray[np.intp]:
        """For each of ``values``, the number of words that have it."""
        return np.bincount(self.ids, minlength=len(self.values))

    def recode(self, values: Iterable[str]) -> "Layer":
        """Replace ``self.values[i]`` by ``values[i]``. New values that are equal are merged."""
        merged = Layer.of(values)
        return Layer(merged.values, merged.ids[self.ids])

    def with_values(self, values: Mapping[int, str]) -> "Layer":
        """A copy in which the words with these indices have new values."""
        new = Layer.of(values.values())
        ids = self.ids.copy()
        ids[list(values)] = new.ids + len(self.values)
        joined = [*self.values, *new.values]
        return Layer(joined, ids).recode(joined).compact()

    def replaced(self, words: NDArray[np.bool_], other: "Layer") -> "Layer":
        """A copy in which the words of a mask have their values from ``other``."""
        values = [*self.values, *other.values]
        ids = np.where(words, other.ids + len(self.values), self.ids).astype(np.int32)
        return Layer(values, ids).recode(values).compact()

    def where(self, test: Callable[[str], object]) -> NDArray[np.bool_]:
        """For each word, whether its value passes ``test``. ``bool`` finds the non-empty ones."""
        return np.fromiter(map(bool, map(test, self.values)), np.bool_)[self.ids]

    def index_in(self, values: Sequence[str]) -> NDArray[np.int32]:
        """For each word, the index of its value in ``values``, or -1 if it is not there."""
        index = {value: position for position, value in enumerate(values)}
        return np.array([index.get(value, -1) for value in self.values], np.int32)[self.ids]
