"""A column of strings, one per word, with each distinct string stored once."""

from collections import defaultdict
from collections.abc import Callable, Iterable, Sequence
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
        index: defaultdict[str, int] = defaultdict(count().__next__)
        ids = np.fromiter(map(index.__getitem__, strings), np.int32)
        return cls(list(index), ids)

    @classmethod
    def filled(cls, value: str, size: int) -> "Layer":
        return cls([value], np.zeros(size, np.int32))

    @classmethod
    def concatenate(cls, layers: Sequence["Layer"]) -> "Layer":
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
        used = self.counts() > 0
        values = [self.values[value] for value in np.flatnonzero(used).tolist()]
        return Layer(values, (np.cumsum(used, dtype=np.int32) - np.int32(1))[self.ids])

    def counts(self) -> NDArray[np.intp]:
        return np.bincount(self.ids, minlength=len(self.values))

    def recode(self, values: Iterable[str]) -> "Layer":
        """Replace each value by the one at its place in ``values``, merging any that are equal."""
        merged = Layer.of(values)
        return Layer(merged.values, merged.ids[self.ids])

    def where(self, test: Callable[[str], object]) -> NDArray[np.bool_]:
        """Which words have a value that passes ``test``."""
        return np.array([bool(test(value)) for value in self.values], np.bool_)[self.ids]

    def index_in(self, values: Sequence[str]) -> NDArray[np.int32]:
        """The place of each word's value in ``values``, or -1."""
        index = {value: place for place, value in enumerate(values)}
        return np.array([index.get(value, -1) for value in self.values], np.int32)[self.ids]
