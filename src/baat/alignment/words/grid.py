"""The sparse alignment matrices of a parallel text.

A cell is a source token and a target token that may be linked. At first, every two tokens of a
sentence pair form a cell. Training then prunes most of them.
"""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from baat.array_types import Array
from baat.corpus import offsets_of
from baat.jit import kernel

LONGEST = 512
"""A pair with a longer sentence is cut into pieces, because its cells grow quadratically."""


@dataclass(frozen=True, eq=False)
class Grid:
    """The cells of all sentence pairs, in compressed sparse row (CSR) form.

    Each token of one side is a row, and the tokens of its translation are its columns. The grid
    holds no values: scores and probabilities are separate arrays with one item for each cell.
    """

    row_offsets: NDArray[np.int64]
    """The first row of each sentence, followed by the number of rows."""
    column_offsets: NDArray[np.int64]
    """The same for the tokens of the other side."""
    origins: NDArray[np.uint32]
    """For each row, the index of the first token of the sentence's translation."""
    starts: NDArray[np.int64]
    """Row ``r`` has the cells from ``starts[r]`` up to ``starts[r + 1]``."""
    columns: NDArray[np.uint16]
    """Each cell's position in the translation. Its token is ``origins[row] + columns[cell]``."""

    @classmethod
    def full(cls, row_offsets: Array, column_offsets: Array) -> "Grid":
        """Return the grid with every cell of every sentence pair."""
        lengths = np.diff(np.array([row_offsets, column_offsets], np.int64))
        rows, columns = _cut_long_pairs(lengths[0], lengths[1])
        starts = offsets_of(np.repeat(np.diff(columns), np.diff(rows)))
        grid = cls(rows, columns, _origins(rows, columns), starts, np.empty(starts[-1], np.uint16))
        _number_columns(starts, grid.columns)
        return grid

    def __len__(self) -> int:
        return len(self.columns)

    def tokens(self) -> tuple[NDArray[np.int64], NDArray[np.int64]]:
        """Return the row token and the column token of each cell, as indices into the corpora."""
        rows = np.repeat(np.arange(len(self.origins)), np.diff(self.starts))
        return rows, self.origins[rows].astype(np.int64) + self.columns

    def row_sums(self, values: Array) -> NDArray[np.float32]:
        sums = np.zeros(len(self.origins), np.float32)
        _add_rows(self.starts, values, sums)
        return sums

    def keep(self, mask: NDArray[np.bool_], *values: Array) -> tuple["Grid", list[Array]]:
        """Return a grid with only the cells marked in ``mask``, and each of ``values`` to match."""
        starts = np.zeros_like(self.starts)
        cells = np.empty(np.count_nonzero(mask) + 1, np.int64)
        _select_cells(self.starts, mask, starts, cells)
        columns, *selected_values = (array.take(cells[:-1]) for array in (self.columns, *values))
        return Grid(
            self.row_offsets, self.column_offsets, self.origins, starts, columns
        ), selected_values

    def transposed(self) -> tuple["Grid", NDArray[np.int64]]:
        """Return the grid with rows and columns swapped, and each new cell's index in this grid."""
        rows = self.column_offsets
        columns = self.row_offsets
        starts = np.zeros(rows[-1] + 2, np.int64)
        cells = np.empty(len(self), np.int64)
        positions = np.empty_like(self.columns)
        _transpose(columns, self.origins, self.starts, self.columns, starts, positions, cells)
        return Grid(rows, columns, _origins(rows, columns), starts[:-1], positions), cells


def _cut_long_pairs(rows: Array, columns: Array) -> tuple[Array, Array]:
    """Turn sentence lengths into offsets, with both sides of a long pair cut into equal pieces."""
    pieces = -(-np.maximum(rows, columns) // LONGEST)  # Division that rounds up.
    sentence = np.repeat(np.arange(len(pieces)), pieces)
    piece = np.arange(len(sentence)) - offsets_of(pieces)[sentence]
    row_lengths = (rows[sentence] + piece) // pieces[sentence]
    column_lengths = (columns[sentence] + piece) // pieces[sentence]
    return offsets_of(row_lengths), offsets_of(column_lengths)


def _origins(row_offsets: Array, column_offsets: Array) -> NDArray[np.uint32]:
    return np.repeat(column_offsets[:-1].astype(np.uint32), np.diff(row_offsets))


@kernel
def _number_columns(starts: Array, columns: Array) -> None:
    """Fill ``columns`` (one item for each cell) with 0, 1, 2 and so on within each row."""
    for row in range(len(starts) - 1):
        cells = columns[starts[row] : starts[row + 1]]
        for column in range(len(cells)):
            cells[column] = column


@kernel
def _add_rows(starts: Array, values: Array, sums: Array) -> None:
    """Fill ``sums`` (one item for each row) with the sums of ``values`` (one for each cell)."""
    for row in range(len(sums)):
        # Summing straight into `sums` compiles to two loops that round differently, and which of
        # them runs depends on where the arrays happen to lie in memory.
        total = np.float32(0)
        for cell in range(starts[row], starts[row + 1]):
            total += values[cell]
        sums[row] = total


@kernel
def _select_cells(starts: Array, mask: Array, new_starts: Array, cells: Array) -> None:
    """Fill ``cells`` with the indices of the cells in ``mask``, and ``new_starts`` to match.

    ``cells`` needs one spare item at its end.
    """
    size = 0
    for row in range(len(starts) - 1):
        for cell in range(starts[row], starts[row + 1]):
            cells[size] = cell  # Written either way, as a branch here would be unpredictable.
            size += mask[cell]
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
    """Transpose a grid by a counting sort of its cells on their column tokens.

    ``offsets`` is the grid's ``row_offsets``, and the next three arrays are its fields.
    ``new_starts`` and ``new_columns`` are filled for the transposed grid, and ``cells`` with the
    old index of each new cell. ``new_starts`` has one spare item: it first holds the counts two
    places to the right, and its values move into place as the cells are written.
    """
    for row in range(len(origins)):
        for cell in range(starts[row], starts[row + 1]):
            new_starts[origins[row] + columns[cell] + 2] += 1
    for token in range(1, len(new_starts)):
        new_starts[token] += new_starts[token - 1]
    for sentence in range(len(offsets) - 1):
        for row in range(offsets[sentence], offsets[sentence + 1]):
            for cell in range(starts[row], starts[row + 1]):
                following = origins[row] + columns[cell] + 1
                new_cell = new_starts[following]
                new_starts[following] += 1
                new_columns[new_cell] = row - offsets[sentence]
                cells[new_cell] = cell
