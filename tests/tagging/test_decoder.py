from itertools import product

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from baat.corpus import offsets_of
from baat.tagging.decoder import Beam, Lattice, Transitions

EXACT = Beam(10, 1e9)


@st.composite
def problems(draw):
    size, order = draw(st.integers(1, 4)), draw(st.sampled_from([1, 2]))
    offsets = offsets_of(draw(st.lists(st.integers(0, 4), max_size=3)))
    rng = np.random.default_rng(draw(st.integers(0, 10_000)))
    weights = rng.normal(size=(size + 1, size + 1)).astype(np.float32)
    transitions = Transitions.first_order(weights)
    if order == 2:
        transitions = Transitions(weights, rng.integers(0, size + 1, weights.shape, np.int32))
    return 2 * rng.normal(size=(offsets[-1], size)), offsets, transitions


def enumerate_paths(scores, transitions):
    """Every path, with its probability and the transition weights it uses."""
    edge, rows = scores.shape[1], transitions.rows
    found = []
    for path in product(range(edge), repeat=len(scores)):
        tags = [edge, edge, *path, edge]
        triples = zip(tags, tags[1:], tags[2:], strict=False)
        cells = [(rows[a if len(rows) > 1 else 0, b], c) for a, b, c in triples]
        score = sum(scores[n, tag] for n, tag in enumerate(path))
        found.append((path, np.exp(score + sum(transitions.weights[c] for c in cells)), cells))
    total = sum(odds for _, odds, _ in found)
    return [(path, odds / total, cells) for path, odds, cells in found]


@given(problems())
def test_paths_marginals_and_expectations_equal_brute_force(problem):
    scores, offsets, transitions = problem
    lattice = Lattice(scores, offsets, transitions, EXACT)
    expected = np.zeros_like(transitions.weights)
    marginals, best = lattice.marginals(expected, np.ones(len(scores), "f4")), lattice.best_path()
    slow_marginals, slow_expected = np.zeros_like(marginals), np.zeros_like(expected)
    for start, stop in zip(offsets, offsets[1:], strict=False):  # noqa: RUF007
        paths = enumerate_paths(scores[start:stop], transitions) if stop > start else []
        for path, probability, cells in paths:
            slow_marginals[np.arange(start, stop), path] += probability
            for cell in cells:
                slow_expected[cell] += probability
        if paths:
            assert tuple(best[start:stop]) == max(paths, key=lambda found: found[1])[0]
    np.testing.assert_allclose(marginals, slow_marginals, atol=1e-4)
    np.testing.assert_allclose(expected, slow_expected, atol=1e-4)


def test_the_beam_keeps_the_best_tags_only():
    scores = np.array([[0.0, 3.0, -20.0, 2.0, 1.0], [-np.inf, 0, -np.inf, -np.inf, -30]])
    free = Transitions.first_order(np.zeros((6, 6)))
    marginals = Lattice(scores, np.array([0, 2]), free, Beam(2, 9)).marginals()
    assert [np.flatnonzero(row).tolist() for row in marginals] == [[1, 3], [1]]


def test_a_long_sentence_neither_overflows_nor_underflows():
    scores = np.random.default_rng(0).normal(size=(20_000, 3)) * 40
    transitions = Transitions.first_order(np.full((4, 4), -30.0))
    marginals = Lattice(scores, np.array([0, 20_000]), transitions, Beam()).marginals()
    np.testing.assert_allclose(marginals.sum(axis=1), 1, atol=1e-4)


def test_tables_that_would_read_out_of_bounds_are_refused():
    with pytest.raises(ValueError, match="do not fit"):
        Transitions(np.zeros((3, 3), np.float32), np.array([[0, 1, 3]], np.int32))
