"""The part of the lattice that is searched."""

from typing import NamedTuple

import numpy as np

from baat.corpus.corpus import offsets_of
from baat.jit import Array


class Band(NamedTuple):
    """Node (i, j) lies after i source and j target sentences. Row i has ``low[i] <= j < high[i]``.

    Neither bound ever falls. The node's place in flat arrays is ``origin[i] + j``.
    """

    low: Array
    high: Array
    origin: Array

    @classmethod
    def of(cls, low: Array, high: Array) -> "Band":
        return cls(low, high, offsets_of(high - low)[:-1] - low)

    @classmethod
    def around(cls, path: Array, margin: int) -> "Band":
        """Every node within ``margin`` of the rectangles between the successive nodes of a path."""
        rows, columns = path.T
        each = np.arange(rows[-1] + 1)
        before = np.maximum(np.searchsorted(rows, each - margin, "left") - 1, 0)
        after = np.minimum(np.searchsorted(rows, each + margin, "right"), len(rows) - 1)
        low, high = columns[before] - margin, columns[after] + margin
        return cls.of(np.maximum(low, 0), np.minimum(high, columns[-1]) + 1)

    @property
    def size(self) -> int:
        return int(self.origin[-1] + self.high[-1])

    def strained(self, path: Array) -> Array:
        """The rows in which a path runs along an edge that is not the lattice's own."""
        near = Band.around(path, 1)
        return np.flatnonzero((near.low < self.low) | (near.high > self.high))

    def widened(self, wide: "Band", rows: Array, reach: int) -> "Band":
        """With the bounds of ``wide`` within ``reach`` of these rows."""
        each = np.arange(len(self.low))
        close = np.searchsorted(rows, each - reach) < np.searchsorted(rows, each + reach, "right")
        low, high = np.where(close, wide.low, self.low), np.where(close, wide.high, self.high)
        return Band.of(np.minimum.accumulate(low[::-1])[::-1], np.maximum.accumulate(high))

    def transposed(self) -> "Band":
        each = np.arange(self.high[-1])
        return Band.of(*(np.searchsorted(edge, each, "right") for edge in (self.high, self.low)))

    def reaching(self, rows: int) -> "Band":
        """With each row stretched to the end of the row that lies ``rows`` further on."""
        last = len(self.high) - 1
        return Band.of(self.low, self.high[np.minimum(np.arange(last + 1) + rows, last)])
