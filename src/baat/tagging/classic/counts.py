"""A sparse table of tag counts for each word, suffix or other key, with smoothing."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import repeat

import numpy as np

from baat.array_types import Array
from baat.corpus import Layer
from baat.corpus.arrays import offsets_of, spans
from baat.storage.container import State
from baat.tagging.classic.base import require, within


@dataclass(frozen=True, eq=False)
class TagCounts:
    """A sparse matrix of counts, with a row for each key and a column for each tag.

    ``cells`` has the position ``key * n_tags + tag`` of each count that is not zero, and ``counts``
    has those counts.
    """

    keys: Sequence[str]
    n_tags: int
    cells: Array  # int64, sorted
    counts: Array  # float32

    def __post_init__(self) -> None:
        require(self.cells.shape == self.counts.shape == (self.cells.size,), "counts")
        require(within(self.cells, len(self.keys) * self.n_tags), "counts")

    @classmethod
    def of(cls, keys: Layer, tags: Array, weights: Array, n_tags: int) -> "TagCounts":
        """Count observations. Observation ``i`` is ``keys[i]``, ``tags[i]`` and ``weights[i]``."""
        keys = keys.compact()
        cells, cell_ids = np.unique(keys.ids.astype(np.int64) * n_tags + tags, return_inverse=True)
        return cls(keys.values, n_tags, cells, np.bincount(cell_ids, weights).astype(np.float32))

    def state(self) -> State:
        return {"keys": self.keys, "cells": self.cells, "counts": self.counts}

    def smoothed(self, back_off: Array, keys: Sequence[str], pseudo_count: float) -> Array:
        """Return P(tag | key) for each key, smoothed with a Dirichlet prior.

        ``back_off`` is a more general distribution: one row for all keys, or a row for each key. It
        is added to the counts as ``pseudo_count`` observations.
        """
        rows = np.fromiter(map(self._index.get, keys, repeat(len(self.keys))), np.int64, len(keys))
        starts, stops = self._starts[rows], self._starts[rows + 1]
        entries = spans(starts, stops)
        entry_rows = np.repeat(np.arange(len(rows)), stops - starts)
        shape = (len(rows), self.n_tags)
        probabilities = np.broadcast_to(back_off, shape) * np.float32(pseudo_count)
        probabilities[entry_rows, self.cells[entries] % self.n_tags] += self.counts[entries]
        probabilities /= probabilities.sum(axis=1, keepdims=True)
        return probabilities

    @cached_property
    def _index(self) -> dict[str, int]:
        return {key: row for row, key in enumerate(self.keys)}

    @cached_property
    def _starts(self) -> Array:
        """Where the cells of each key start. Unknown keys use an extra, empty row."""
        return offsets_of(np.bincount(self.cells // self.n_tags, minlength=len(self.keys) + 1))


def to_probabilities(counts: Array) -> Array:
    """Convert counts to probabilities. Additive smoothing keeps each one above zero."""
    counts = counts + 0.01
    return (counts / counts.sum()).astype(np.float32)
