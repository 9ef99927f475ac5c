"""The E-step of word alignment: from the scores of cells to the posterior probabilities of links.

There are two models of word order: IBM Model 1 with a preference for the diagonal, and an HMM,
whose posteriors come from the forward-backward algorithm.
"""

import numpy as np
from numpy import float32, uint64
from numpy.typing import NDArray

from baat.alignment.words.chunks import map_chunks
from baat.alignment.words.grid import LONGEST, Grid
from baat.array_types import Array
from baat.jit import kernel

TENSION = 5
"""The strength of the diagonal prior. A cell 1 / TENSION of a sentence away from it counts half."""
NULL_WEIGHT = 0.02
"""In Model 1, the weight of the null link is this times the number of tokens in the pair."""
NEGLIGIBLE = 1e-3  # The backward pass skips the paths through a cell less probable than this.
LANES = 16  # Loops over positions are padded to a multiple of this, so that they vectorise whole.
REACH = LONGEST + LANES
"""A jump table has the weight of moving ``d`` positions forward at index ``REACH - d``."""


def model_1_posteriors(
    scores: Array, grid: Grid, floor: float, links: Array, threads: int | None
) -> NDArray[np.bool_]:
    """Run Model 1 in both directions, with a preference for cells near the diagonal.

    The product of each cell's two posteriors is written to ``links``. The result marks the cells
    whose two posteriors sum to at least ``floor``.
    """
    keep_cell = np.empty(len(grid), np.bool_)

    def work(first: int, last: int) -> None:
        _model_1(
            grid.row_offsets[first : last + 1],
            grid.column_offsets[first : last + 1],
            grid.starts,
            grid.columns,
            scores,
            np.empty((2, LONGEST), float32),
            links,
            keep_cell,
            float32(floor),
        )

    map_chunks(work, grid.row_offsets, threads)
    return keep_cell


def hmm_posteriors(
    scores: Array, grid: Grid, nulls: Array, table_ids: Array, jumps: Array, threads: int | None
) -> tuple[NDArray[np.float32], Array]:
    """Return each cell's posterior under the HMM, and the expected count of each jump.

    Each row is linked to one column, or to none with the weight ``nulls[row]``. The jump table
    ``jumps[table_ids[row]]`` weighs the move from the column that was linked last.
    """
    posteriors = np.zeros(len(grid), float32)
    jump_sums = np.cumsum(jumps[:, ::-1], axis=1)[:, ::-1].astype(float32, order="C")

    def work(first: int, last: int) -> Array:
        counts = np.zeros_like(jumps)
        _forward_backward(
            grid.row_offsets[first : last + 1],
            grid.column_offsets[first : last + 1],
            grid.starts,
            grid.columns,
            scores,
            nulls,
            table_ids,
            jumps,
            jump_sums,
            np.empty((2 * LONGEST, REACH), float32),
            np.empty((3, REACH), float32),
            posteriors,
            counts,
        )
        return counts

    return posteriors, jumps * sum(map_chunks(work, grid.row_offsets, threads))


@kernel
def _model_1(
    row_offsets: Array,
    column_offsets: Array,
    starts: Array,
    columns: Array,
    scores: Array,
    totals: Array,
    links: Array,
    keep_cell: Array,
    floor: float32,
) -> None:
    """Compute ``model_1_posteriors`` for a chunk of sentence pairs.

    The first four arrays are fields of the ``Grid``. ``scores``, ``links`` and ``keep_cell`` have
    one item for each cell. ``totals`` (2, LONGEST) is working space for the normalisers of one
    pair: first those of its rows, then those of its columns.
    """
    one = float32(1)
    half = float32(0.5)
    for sentence in range(len(row_offsets) - 1):
        first = row_offsets[sentence]
        height = row_offsets[sentence + 1] - first
        width = column_offsets[sentence + 1] - column_offsets[sentence]
        null = float32(NULL_WEIGHT * (height + width))
        for column in range(width):
            totals[1, column] = null
        for row in range(height):
            cells = range(uint64(starts[first + row]), uint64(starts[first + row + 1]))
            row_position = (float32(row) + half) / float32(height)
            total = null
            for cell in cells:
                distance = float32(TENSION) * (
                    (float32(columns[cell]) + half) / float32(width) - row_position
                )
                links[cell] = scores[cell] / (one + distance * distance)
                totals[1, columns[cell]] += links[cell]
                total += links[cell]
            totals[0, row] = one / total
        for column in range(width):
            totals[1, column] = one / totals[1, column]
        for row in range(height):
            for cell in range(uint64(starts[first + row]), uint64(starts[first + row + 1])):
                forward = links[cell] * totals[0, row]
                backward = links[cell] * totals[1, columns[cell]]
                links[cell] = forward * backward
                keep_cell[cell] = forward + backward >= floor


@kernel
def _forward_backward(
    row_offsets: Array,
    column_offsets: Array,
    starts: Array,
    columns: Array,
    scores: Array,
    nulls: Array,
    table_ids: Array,
    jumps: Array,
    jump_sums: Array,
    history: Array,
    scratch: Array,
    posteriors: Array,
    counts: Array,
) -> None:
    """Run the scaled forward-backward algorithm on a chunk of sentence pairs.

    State ``p`` means that column ``p - 1`` was linked last. State 0 means that none is linked yet.

    - The first four arrays are fields of the ``Grid``.
    - ``scores`` (cells) has the emission weights.
    - ``nulls`` and ``table_ids`` (rows) have each row's null weight and jump table.
    - ``jumps`` (tables, 2 * REACH) has the jump weights, and ``jump_sums`` their sums from each
      index to the end.
    - ``history`` (2 * LONGEST, REACH) is working space. For each step, it keeps the forward
      probabilities times the jump normalisers, and then the normalisers alone.
    - ``scratch`` (3, REACH) is working space for the three vectors named below.
    - ``posteriors`` (cells) is filled. ``counts`` (shaped like ``jumps``) is increased by the
      expected jump counts divided by the jump weights.
    """
    state = scratch[0]
    backward_sums = scratch[1]
    scales = scratch[2]
    tiny = float32(1e-12)  # Avoids subnormal numbers, with which arithmetic is slow.
    for sentence in range(len(row_offsets) - 1):
        first = row_offsets[sentence]
        height = row_offsets[sentence + 1] - first
        width = column_offsets[sentence + 1] - column_offsets[sentence]
        if not width:
            continue
        states = uint64((width // LANES + 1) * LANES)
        nearest = uint64(REACH - width)
        beyond = uint64(REACH)
        for p in range(states):
            # The forward pass starts in state 0.
            state[p] = p == 0
            backward_sums[p] = 0
        for step in range(height):
            row = first + step
            table = table_ids[first + step]
            null = nulls[row]
            total = nulls[row]
            for p in range(states):
                # Jumps are normalised over those that land inside the sentence.
                normaliser = float32(1) / (
                    jump_sums[table, nearest + p] - jump_sums[table, beyond + p]
                )
                history[2 * step, p] = state[p] * normaliser
                history[2 * step + 1, p] = normaliser
            cells = range(uint64(starts[row]), uint64(starts[row + 1]))
            for cell in cells:
                shift = uint64(REACH - 1 - columns[cell])
                arriving = float32(0)
                for p in range(states):
                    arriving += history[2 * step, p] * jumps[table, shift + p]
                posteriors[cell] = arriving * scores[cell]
                total += posteriors[cell]
            scale = scales[step] = float32(1) / total
            for p in range(states):
                state[p] = state[p] * null * scale + tiny
            for cell in cells:
                posteriors[cell] *= scale
                state[columns[cell] + 1] += posteriors[cell]
        for p in range(states):
            # From here on, `state` holds the backward probabilities.
            state[p] = 1
        for step in range(height - 1, -1, -1):
            row = first + step
            table = table_ids[first + step]
            for cell in range(uint64(starts[row]), uint64(starts[row + 1])):
                backward = state[columns[cell] + 1]
                posteriors[cell] *= backward
                if posteriors[cell] < NEGLIGIBLE:
                    continue
                shift = uint64(REACH - 1 - columns[cell])
                weight = backward * scores[cell]
                weight *= scales[step]
                for p in range(states):
                    backward_sums[p] += weight * jumps[table, shift + p]
                    counts[table, shift + p] += weight * history[2 * step, p]
            null = nulls[row] * scales[step]
            for p in range(states):
                state[p] = state[p] * null + backward_sums[p] * history[2 * step + 1, p] + tiny
                backward_sums[p] = 0
