"""The band of the alignment lattice: the nodes near a path, to which the search is limited.

Node (i, j) of the lattice is the point after i source sentences and j target sentences. A path is
an array of nodes, of shape (nodes, 2). With a band, time and memory are linear in the length of the
text.
"""

from typing import NamedTuple

import numpy as np

from baat.array_types import Array
from baat.corpus.arrays import offsets_of


class Band(NamedTuple):
    """The nodes (i, j) with ``low[i] <= j < high[i]``. Neither bound decreases as i grows.

    Values for the nodes are kept in flat arrays, where node (i, j) has the index ``origin[i] + j``.
    """

    low: Array
    high: Array
    origin: Array

    @classmethod
    def of(cls, low: Array, high: Array) -> "Band":
        return cls(low, high, offsets_of(high - low)[:-1] - low)

    @classmethod
    def around(cls, path: Array, margin: int) -> "Band":
        """Return the nodes within ``margin`` of the rectangles between a path's nodes."""
        rows, columns = path.T
        all_rows = np.arange(rows[-1] + 1)
        before = np.maximum(np.searchsorted(rows, all_rows - margin, "left") - 1, 0)
        after = np.minimum(np.searchsorted(rows, all_rows + margin, "right"), len(rows) - 1)
        low = columns[before] - margin
        high = columns[after] + margin
        return cls.of(np.maximum(low, 0), np.minimum(high, columns[-1]) + 1)

    @property
    def size(self) -> int:
        """The number of nodes."""
        return int(self.origin[-1] + self.high[-1])

    def rows_at_edge(self, path: Array) -> Array:
        """Return the rows where a path touches the band's edge. A better path may be outside."""
        near = Band.around(path, 1)
        return np.flatnonzero((near.low < self.low) | (near.high > self.high))

    def widened(self, wide: "Band", rows: Array, reach: int) -> "Band":
        """Return a band with the bounds of ``wide`` within ``reach`` rows of any of ``rows``."""
        all_rows = np.arange(len(self.low))
        close = np.searchsorted(rows, all_rows - reach) < np.searchsorted(
            rows, all_rows + reach, "right"
        )
        low = np.where(close, wide.low, self.low)
        high = np.where(close, wide.high, self.high)
        return Band.of(np.minimum.accumulate(low[::-1])[::-1], np.maximum.accumulate(high))

    def transposed(self) -> "Band":
        """Return the same band with source and target swapped."""
        all_columns = np.arange(self.high[-1])
        low = np.searchsorted(self.high, all_columns, "right")
        high = np.searchsorted(self.low, all_columns, "right")
        return Band.of(low, high)

    def extended(self, rows: int) -> "Band":
        """Return a band in which row i ends where row ``i + rows`` of this band ends."""
        last = len(self.high) - 1
        return Band.of(self.low, self.high[np.minimum(np.arange(last + 1) + rows, last)])
