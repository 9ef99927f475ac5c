"""How often each tag was seen with a word, a suffix or any other key."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import repeat

import numpy as np

from baat.corpus import Layer
from baat.corpus.corpus import offsets_of, spans
from baat.jit import Array
from baat.storage.container import State
from baat.tagging.classic.base import require, within


@dataclass(frozen=True, eq=False)
class TagCounts:
    """Cell ``key * size + tag`` has its count at the same place in ``counts``; others have none."""

    keys: Sequence[str]
    size: int
    cells: Array  # int64, rising
    counts: Array  # float32

    def __post_init__(self) -> None:
        require(self.cells.shape == self.counts.shape == (self.cells.size,), "counts")
        require(within(self.cells, len(self.keys) * self.size), "counts")

    @classmethod
    def of(cls, keys: Layer, tags: Array, weights: Array, size: int) -> "TagCounts":
        """Add up observations, each a key, a tag and a weight."""
        keys = keys.compact()
        cells, places = np.unique(keys.ids.astype(np.int64) * size + tags, return_inverse=True)
        return cls(keys.values, size, cells, np.bincount(places, weights).astype(np.float32))

    def state(self) -> State:
        return {"keys": self.keys, "cells": self.cells, "counts": self.counts}

    def refine(self, guess: Array, keys: Sequence[str], doubt: float) -> Array:
        """P(tag | key) for each key, with its row of ``guess`` worth ``doubt`` observations."""
        rows = np.fromiter(map(self._index.get, keys, repeat(len(self.keys))), np.int64, len(keys))
        starts, stops = self._starts[rows], self._starts[rows + 1]
        found, owners = spans(starts, stops), np.repeat(np.arange(len(rows)), stops - starts)
        result = np.broadcast_to(guess, (len(rows), self.size)) * np.float32(doubt)
        result[owners, self.cells[found] % self.size] += self.counts[found]
        result /= result.sum(axis=1, keepdims=True)
        return result

    @cached_property
    def _index(self) -> dict[str, int]:
        return {key: row for row, key in enumerate(self.keys)}

    @cached_property
    def _starts(self) -> Array:
        """Where each key's cells start. An empty last row stands for all other keys."""
        return offsets_of(np.bincount(self.cells // self.size, minlength=len(self.keys) + 1))


def shares(counts: Array) -> Array:
    """Counts as probabilities, none of them quite zero."""
    counts = counts + 0.01
    return (counts / counts.sum()).astype(np.float32)
