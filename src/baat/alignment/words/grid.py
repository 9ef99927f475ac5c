"""The cells of a parallel text: the pairs of tokens that may still be linked."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from baat.corpus import offsets_of
from baat.jit import Array, kernel

LONGEST = 512
"""A pair with a longer sentence is cut into pieces, as cells grow with the square of length."""


@dataclass(frozen=True, eq=False)
class Grid:
    """A sparse matrix for each pair of sentences, with one side's tokens as its rows.

    Row ``r`` has the cells ``starts[r]`` to ``starts[r + 1]``. Values are kept in separate arrays.
    """

    row_offsets: NDArray[np.int64]
    column_offsets: NDArray[np.int64]
    origins: NDArray[np.uint32]
    """For each row, the first token of the sentence opposite."""
    starts: NDArray[np.int64]
    columns: NDArray[np.uint16]
    """For each cell, a position in the sentence opposite."""

    @classmethod
    def full(cls, row_offsets: Array, column_offsets: Array) -> "Grid":
        rows, columns = _cut(*np.diff(np.array([row_offsets, column_offsets], np.int64)))
        starts = offsets_of(np.repeat(np.diff(columns), np.diff(rows)))
        grid = cls(rows, columns, _origins(rows, columns), starts, np.empty(starts[-1], np.uint16))
        _number(starts, grid.columns)
        return grid

    def __len__(self) -> int:
        return len(self.columns)

    def tokens(self) -> tuple[NDArray[np.int64], NDArray[np.int64]]:
        """The two tokens of each cell."""
        rows = np.repeat(np.arange(len(self.origins)), np.diff(self.starts))
        return rows, self.origins[rows].astype(np.int64) + self.columns

    def row_sums(self, values: Array) -> NDArray[np.float32]:
        sums = np.zeros(len(self.origins), np.float32)
        _add_rows(self.starts, values, sums)
        return sums

    def keep(self, kept: NDArray[np.bool_], *values: Array) -> tuple["Grid", list[Array]]:
        """Only the marked cells, and their part of each array of values."""
        starts, cells = np.zeros_like(self.starts), np.empty(np.count_nonzero(kept) + 1, np.int64)
        _select(self.starts, kept, starts, cells)
        columns, *taken = (array.take(cells[:-1]) for array in (self.columns, *values))
        return Grid(self.row_offsets, self.column_offsets, self.origins, starts, columns), taken

    def transposed(self) -> tuple["Grid", NDArray[np.int64]]:
        """The other side as rows, and for each of that grid's cells its index in this one."""
        rows, columns = self.column_offsets, self.row_offsets
        starts, cells = np.zeros(rows[-1] + 2, np.int64), np.empty(len(self), np.int64)
        positions = np.empty_like(self.columns)
        _transpose(columns, self.origins, self.starts, self.columns, starts, positions, cells)
        return Grid(rows, columns, _origins(rows, columns), starts[:-1], positions), cells


def _cut(rows: Array, columns: Array) -> tuple[Array, Array]:
    """Offsets from lengths, with both sentences of a long pair cut into as many equal pieces."""
    pieces = -(-np.maximum(rows, columns) // LONGEST)
    sentence = np.repeat(np.arange(len(pieces)), pieces)
    piece = np.arange(len(sentence)) - offsets_of(pieces)[sentence]
    first, second = (offsets_of((n[sentence] + piece) // pieces[sentence]) for n in (rows, columns))
    return first, second


def _origins(row_offsets: Array, column_offsets: Array) -> NDArray[np.uint32]:
    return np.repeat(column_offsets[:-1].astype(np.uint32), np.diff(row_offsets))


@kernel
def _number(starts: Array, columns: Array) -> None:
    for row in range(len(starts) - 1):
        cells = columns[starts[row] : starts[row + 1]]
        for column in range(len(cells)):
            cells[column] = column


@kernel
def _add_rows(starts: Array, values: Array, sums: Array) -> None:
    for row in range(len(sums)):
        # Summing straight into `sums` compiles to two loops that round differently, and which of
        # them runs depends on where the arrays happen to lie in memory.
        total = np.float32(0)
        for cell in range(starts[row], starts[row + 1]):
            total += values[cell]
        sums[row] = total


@kernel
def _select(starts: Array, kept: Array, new_starts: Array, cells: Array) -> None:
    size = 0
    for row in range(len(starts) - 1):
        for cell in range(starts[row], starts[row + 1]):
            cells[size] = cell  # Written either way, as a branch here would be unpredictable.
            size += kept[cell]
        new_starts[row + 1] = size


@kernel
def _transpose(
    offsets: Array,
    origins: Array,
    starts: Array,
    columns: Array,
    new_starts: Array,
    new_columns: Array,
    cells: Array,
) -> None:
    """A counting sort. ``new_starts`` is one too long, and is shifted into place as it fills."""
    for row in range(len(origins)):
        for cell in range(starts[row], starts[row + 1]):
            new_starts[origins[row] + columns[cell] + 2] += 1
    for token in range(1, len(new_starts)):
        new_starts[token] += new_starts[token - 1]
    for sentence in range(len(offsets) - 1):
        for row in range(offsets[sentence], offsets[sentence + 1]):
            for cell in range(starts[row], starts[row + 1]):
                following = origins[row] + columns[cell] + 1
                place = new_starts[following]
                new_starts[following] += 1
                new_columns[place] = row - offsets[sentence]
                cells[place] = cell
