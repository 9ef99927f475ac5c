"""Each kernel against a slow, obvious version."""

from functools import cache
from itertools import pairwise, product

import numpy as np
import pytest

from baat.alignment import Side
from baat.alignment.words.grid import LONGEST, Grid, _add_rows
from baat.alignment.words.side import Grouping
from baat.alignment.words.translation_table import refine, spelling_similarity
from baat.alignment.words.word_order import (
    NULL_WEIGHT,
    REACH,
    TENSION,
    hmm_posteriors,
    model_1_posteriors,
)
from baat.corpus import Corpus, offsets_of

ROWS, COLUMNS = offsets_of([3, 0, 1, 2, 0, 4, 2]), offsets_of([4, 2, 1, 0, 0, 3, 17])


@pytest.fixture
def rng():
    return np.random.default_rng(0)


@pytest.fixture
def grid(rng):
    full = Grid.full(ROWS, COLUMNS)
    return full.keep(rng.random(len(full)) < 0.8)[0]


def pairs(grid):
    return list(zip(*(tokens.tolist() for tokens in grid.tokens()), strict=True))


def sentences():
    return [(range(*r), range(*c)) for r, c in zip(pairwise(ROWS), pairwise(COLUMNS), strict=True)]


def test_a_full_grid_has_every_pair_within_a_sentence():
    assert pairs(Grid.full(ROWS, COLUMNS)) == [p for both in sentences() for p in product(*both)]


def test_keeping_transposing_and_summing(grid, rng):
    values = rng.random(len(grid), np.float32)
    smaller, (left,) = grid.keep(values > 0.5, values)
    assert pairs(smaller) == [p for p, v in zip(pairs(grid), values, strict=True) if v > 0.5]
    assert left.tolist() == values[values > 0.5].tolist()
    flipped, cells = grid.transposed()
    assert pairs(flipped) == sorted(pair[::-1] for pair in pairs(grid))
    assert pairs(flipped) == [pairs(grid)[cell][::-1] for cell in cells]
    assert grid.row_sums(values) == pytest.approx(np.bincount(grid.tokens()[0], values, ROWS[-1]))


def test_long_pairs_are_cut_without_losing_a_token():
    grid = Grid.full(offsets_of([2, 3 * LONGEST + 1, 1]), offsets_of([2, 1000, 5 * LONGEST]))
    assert np.diff(grid.row_offsets).max() <= LONGEST >= np.diff(grid.column_offsets).max()
    assert {2, 3 * LONGEST + 3, 3 * LONGEST + 4} <= set(grid.row_offsets.tolist())
    assert {2, 1002, 1002 + 5 * LONGEST} <= set(grid.column_offsets.tolist())


@pytest.mark.parametrize("spread", [1, 1000])  # Few or many classes: two ways to clear the counts.
def test_refining_counts_the_links_of_other_cells(grid, rng, spread):
    source, target = rng.integers(5, size=ROWS[-1]), rng.integers(6, size=COLUMNS[-1]) * spread
    links, scores = rng.random((2, len(grid)), np.float32)
    classes = [(source[row], target[column]) for row, column in pairs(grid)]
    expected = []
    for (e, f), own, score in zip(classes, links, scores, strict=True):
        c = sum(link for pair, link in zip(classes, links, strict=True) if pair == (e, f)) - own
        m, n = (source == e).sum() - 1, (target == f).sum() - 1
        change = c * (len(source) * len(target)) ** 0.5 - m * n * score
        expected.append(score + (0.8 * change / (m + 2) / (n + 2) if m else 0))
    refine(scores, links, grid, Grouping.of(source), Grouping.of(target), 0.8, 2, 1)
    assert scores == pytest.approx(expected, rel=1e-4)


def test_likeness_is_the_longest_common_subsequence(rng):
    @cache
    def common(a, b):
        if not a or not b:
            return 0
        return max((a[0] == b[0]) + common(a[1:], b[1:]), common(a[1:], b), common(a, b[1:]))

    words = ["".join(rng.choice(list("abሰ𞤢"), rng.integers(1, 30))) for _ in range(30)]
    side = Side.of(Corpus.from_sentences([words]))
    found = spelling_similarity(Grid.full(side.offsets, side.offsets), side, side)
    cut = [word[:24] for word in words]
    assert found.tolist() == [100 * common(a, b) // max(len(a), len(b)) for a in cut for b in cut]


def test_model_1_multiplies_the_posteriors_of_both_directions(grid, rng):
    scores, links = rng.random((2, len(grid)), np.float32)
    kept = model_1_posteriors(scores, grid, 0.5, links, 1)
    across, down = np.zeros((2, ROWS[-1], COLUMNS[-1]))
    across[grid.tokens()] = scores
    for rows, columns in sentences():
        block = np.ix_(rows, columns)
        y, x = ((np.arange(len(r)) + 0.5) / max(len(r), 1) for r in (rows, columns))
        weights = across[block] / (1 + (TENSION * (y[:, None] - x)) ** 2)
        null = NULL_WEIGHT * (len(rows) + len(columns))
        across[block] = weights / (weights.sum(1, keepdims=True) + null)
        down[block] = weights / (weights.sum(0) + null)
    assert links == pytest.approx((across * down)[grid.tokens()], rel=1e-4)
    assert kept.tolist() == ((across + down)[grid.tokens()] >= 0.5).tolist()


def test_the_chain_sums_over_every_path(grid, rng):
    scores, nulls = rng.random(len(grid), np.float32) + 0.5, rng.random(ROWS[-1], np.float32)
    kinds, jumps = rng.integers(2, size=ROWS[-1]), rng.random((2, 2 * REACH), np.float32) + 0.5
    cells = {pair: cell for cell, pair in enumerate(pairs(grid))}
    posteriors, counts = np.zeros(len(grid)), np.zeros(jumps.shape)
    for rows, columns in sentences():
        paths = []
        for picks in product(*([None, *(c for c in columns if (r, c) in cells)] for r in rows)):
            weight, last, steps = 1.0, columns.start - 1, []
            for row, pick in zip(rows, picks, strict=True):
                if pick is None:
                    weight *= nulls[row]
                    continue
                table, cell, jump = jumps[kinds[row]], cells[row, pick], REACH - (pick - last)
                weight *= scores[cell] * table[jump] / sum(table[REACH + last - c] for c in columns)
                steps.append((cell, (kinds[row], jump)))
                last = pick
            paths.append((weight, steps))
        total = sum(weight for weight, _ in paths)
        for weight, steps in paths:
            for cell, jump in steps:
                posteriors[cell] += weight / total
                counts[jump] += weight / total
    found = hmm_posteriors(scores, grid, nulls, kinds, jumps, 1)
    np.testing.assert_allclose(found[0], posteriors, atol=1e-3)
    np.testing.assert_allclose(found[1], counts, atol=1e-3)


def test_row_sums_round_alike_wherever_the_arrays_lie_in_memory():
    values, starts = np.random.default_rng(0).random(4000, np.float32), np.arange(0, 4001, 100)
    results = set()
    for place in 0, 3960, 8000:  # Well before the values, just before them, and after them.
        memory = np.zeros(8040, np.float32)
        memory[4000:8000] = values
        _add_rows(starts, memory[4000:8000], memory[place : place + 40])
        results.add(memory[place : place + 40].tobytes())
    assert len(results) == 1
