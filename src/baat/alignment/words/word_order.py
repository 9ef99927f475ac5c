"""From the scores of cells to the probabilities of links, by two models of word order."""

import numpy as np
from numpy import float32, uint64
from numpy.typing import NDArray

from baat.alignment.words.chunks import in_shares
from baat.alignment.words.grid import LONGEST, Grid
from baat.jit import Array, kernel

TENSION = 5  # A cell that is 1 / TENSION of a sentence off the diagonal counts half.
UNLINKED = 0.02  # In Model 1, the weight of taking no link, for each token of the pair.
NEGLIGIBLE = 1e-3  # The backward pass skips the paths through a cell less probable than this.
LANES = 16  # Loops over positions are padded to a multiple of this, so that they vectorise whole.
REACH = LONGEST + LANES
"""A table of jumps has the weight of moving ``d`` positions forward at index ``REACH - d``."""


def near_diagonal(
    scores: Array, grid: Grid, floor: float, links: Array, threads: int | None
) -> NDArray[np.bool_]:
    """Model 1 in both directions, favouring cells near the diagonal.

    Writes the product of the two posteriors to ``links``, and marks the cells where their sum
    reaches ``floor``.
    """
    kept = np.empty(len(grid), np.bool_)

    def work(first: int, last: int) -> None:
        _near_diagonal(
            *(grid.row_offsets[first : last + 1], grid.column_offsets[first : last + 1]),
            *(grid.starts, grid.columns, scores, np.empty((2, LONGEST), float32), links, kept),
            float32(floor),
        )

    in_shares(work, grid.row_offsets, threads)
    return kept


def along_chain(
    scores: Array, grid: Grid, nulls: Array, kinds: Array, jumps: Array, threads: int | None
) -> tuple[NDArray[np.float32], Array]:
    """An HMM in which each row picks a column, or with the weight ``nulls[row]`` none.

    ``jumps[kinds[row]]`` weighs the move from the last column picked. Returns each cell's
    posterior and the expected number of each jump.
    """
    posteriors = np.zeros(len(grid), float32)
    sums = np.cumsum(jumps[:, ::-1], axis=1)[:, ::-1].astype(float32, order="C")

    def work(first: int, last: int) -> Array:
        counts = np.zeros_like(jumps)
        _forward_backward(
            *(grid.row_offsets[first : last + 1], grid.column_offsets[first : last + 1]),
            *(grid.starts, grid.columns, scores, nulls, kinds, jumps, sums),
            *(np.empty((2 * LONGEST, REACH), float32), np.empty((3, REACH), float32)),
            *(posteriors, counts),
        )
        return counts

    return posteriors, jumps * sum(in_shares(work, grid.row_offsets, threads))


@kernel
def _near_diagonal(
    row_offsets: Array,
    column_offsets: Array,
    starts: Array,
    columns: Array,
    scores: Array,
    totals: Array,
    links: Array,
    kept: Array,
    floor: float32,
) -> None:
    one, half = float32(1), float32(0.5)
    for sentence in range(len(row_offsets) - 1):
        first = row_offsets[sentence]
        height = row_offsets[sentence + 1] - first
        width = column_offsets[sentence + 1] - column_offsets[sentence]
        null = float32(UNLINKED * (height + width))
        for column in range(width):
            totals[1, column] = null
        for row in range(height):
            cells = range(uint64(starts[first + row]), uint64(starts[first + row + 1]))
            place, total = (float32(row) + half) / float32(height), null
            for cell in cells:
                distance = float32(TENSION) * (
                    (float32(columns[cell]) + half) / float32(width) - place
                )
                links[cell] = scores[cell] / (one + distance * distance)
                totals[1, columns[cell]] += links[cell]
                total += links[cell]
            totals[0, row] = one / total
        for column in range(width):
            totals[1, column] = one / totals[1, column]
        for row in range(height):
            for cell in range(uint64(starts[first + row]), uint64(starts[first + row + 1])):
                across, down = links[cell] * totals[0, row], links[cell] * totals[1, columns[cell]]
                links[cell] = across * down
                kept[cell] = across + down >= floor


@kernel
def _forward_backward(
    row_offsets: Array,
    column_offsets: Array,
    starts: Array,
    columns: Array,
    scores: Array,
    nulls: Array,
    kinds: Array,
    jumps: Array,
    sums: Array,
    history: Array,
    scratch: Array,
    posteriors: Array,
    counts: Array,
) -> None:
    """State ``p`` means that the last column picked is ``p - 1``; state 0, that none is yet."""
    state, pull, scales = scratch[0], scratch[1], scratch[2]
    tiny = float32(1e-12)  # Keeps every state clear of the slow numbers next to zero.
    for sentence in range(len(row_offsets) - 1):
        first = row_offsets[sentence]
        height = row_offsets[sentence + 1] - first
        width = column_offsets[sentence + 1] - column_offsets[sentence]
        if not width:
            continue
        states = uint64((width // LANES + 1) * LANES)
        nearest, beyond = uint64(REACH - width), uint64(REACH)
        for p in range(states):
            state[p] = p == 0
            pull[p] = 0
        for step in range(height):
            row, kind = first + step, kinds[first + step]
            null, total = nulls[row], nulls[row]
            for p in range(states):
                # Jumps are normalised over those that land inside the sentence.
                share = float32(1) / (sums[kind, nearest + p] - sums[kind, beyond + p])
                history[2 * step, p] = state[p] * share
                history[2 * step + 1, p] = share
            cells = range(uint64(starts[row]), uint64(starts[row + 1]))
            for cell in cells:
                shift, arriving = uint64(REACH - 1 - columns[cell]), float32(0)
                for p in range(states):
                    arriving += history[2 * step, p] * jumps[kind, shift + p]
                posteriors[cell] = arriving * scores[cell]
                total += posteriors[cell]
            scale = scales[step] = float32(1) / total
            for p in range(states):
                state[p] = state[p] * null * scale + tiny
            for cell in cells:
                posteriors[cell] *= scale
                state[columns[cell] + 1] += posteriors[cell]
        for p in range(states):
            state[p] = 1
        for step in range(height - 1, -1, -1):
            row, kind = first + step, kinds[first + step]
            for cell in range(uint64(starts[row]), uint64(starts[row + 1])):
                onward = state[columns[cell] + 1]
                posteriors[cell] *= onward
                if posteriors[cell] < NEGLIGIBLE:
                    continue
                shift, weight = uint64(REACH - 1 - columns[cell]), onward * scores[cell]
                weight *= scales[step]
                for p in range(states):
                    pull[p] += weight * jumps[kind, shift + p]
                    counts[kind, shift + p] += weight * history[2 * step, p]
            null = nulls[row] * scales[step]
            for p in range(states):
                state[p] = state[p] * null + pull[p] * history[2 * step + 1, p] + tiny
                pull[p] = 0
