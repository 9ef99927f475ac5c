"""A log-linear ranker: a softmax over the candidates of each word, with hashed features."""

import zlib
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import cache
from typing import Any

import numpy as np

from baat.array_types import Array
from baat.corpus.arrays import offsets_of
from baat.tagging.analysis.softmax import softmax

BITS = 20
"""There are ``2 ** BITS`` weights."""
L2 = 3.0
MAX_ITERATIONS = 60
_MULTIPLIER = np.int64(0x5851F42D4C957F2D)


def keys_of(strings: Iterable[str]) -> Array:
    """A hash of each string, which is the same in every run."""
    encoded = (string.encode("utf-8", "surrogatepass") for string in strings)
    return np.fromiter(map(zlib.crc32, encoded), np.int64)


def combine(first: Any, *others: Any) -> Array:
    """One hash from several arrays of integers."""
    keys: Array = np.atleast_1d(first) * _MULTIPLIER
    for other in others:
        keys = ((keys ^ (keys >> 29)) + other) * _MULTIPLIER
    return keys


@cache
def _name_key(name: str) -> Array:
    return keys_of([name])


def slots_of(name: str, *keys: Any) -> Array:
    """The index of the weight of a named feature, for each combination of keys."""
    return combine(_name_key(name), *keys, 0) >> (63 - BITS) & (2**BITS - 1)


class Features:
    """A sparse matrix with a row for each candidate, and a column for each weight."""

    def __init__(self, n_rows: int) -> None:
        self.n_rows = n_rows
        self.entries: list[tuple[Array | None, Array, Any]] = []

    def add(self, name: str, *keys: Any, value: Any = 1.0, rows: Array | None = None) -> None:
        """Add a feature with a weight for each combination of keys, to all rows or to ``rows``."""
        self.entries.append((rows, slots_of(name, *keys), value))

    def scores(self, weights: Array) -> Array:
        scores = np.zeros(self.n_rows)
        for rows, slots, value in self.entries:
            terms = weights[slots] * value
            scores += terms if rows is None else np.bincount(rows, terms, self.n_rows)
        return scores

    def matrix(self) -> Any:
        from scipy import sparse

        every_row = np.arange(self.n_rows)
        entries = [
            np.broadcast_arrays(every_row if rows is None else rows, slots, np.float32(value))
            for rows, slots, value in self.entries
        ]
        rows, slots, values = map(np.concatenate, zip(*entries, strict=True))
        kept = values != 0
        positions = rows[kept].astype(np.int32), slots[kept].astype(np.int32)
        return sparse.csr_array((values[kept], positions), shape=(self.n_rows, 2**BITS))


@dataclass(frozen=True)
class Choices:
    """Words to choose a candidate for. Word ``w`` has the rows ``offsets[w]:offsets[w + 1]``.

    Features that do not depend on the context are computed once for each word type. Row ``r`` has
    its own ``features``, and row ``candidates[r]`` of ``shared``.
    """

    offsets: Array
    features: Features
    candidates: Array
    shared: Features

    def probabilities(self, weights: Array) -> Array:
        scores = self.features.scores(weights) + self.shared.scores(weights)[self.candidates]
        return softmax(scores, self.offsets)


def fit(examples: Sequence[tuple[Choices, Array]], prior: Array) -> Array:
    """Return the weights that make the correct rows likeliest, by L-BFGS.

    Each example has a mask of its correct rows, of which each word needs at least one. The L2
    penalty pulls the weights towards ``prior``.
    """
    from scipy import optimize, sparse

    if not sum(len(correct) for _, correct in examples):
        return prior
    correct = np.concatenate([correct for _, correct in examples])
    offsets = offsets_of(np.concatenate([np.diff(choices.offsets) for choices, _ in examples]))
    starts = offsets_of([choices.shared.n_rows for choices, _ in examples])
    candidates = np.concatenate(
        [choices.candidates + start for (choices, _), start in zip(examples, starts, strict=False)]
    )
    matrix = sparse.vstack(
        [choices.shared.matrix() for choices, _ in examples]
        + [choices.features.matrix() for choices, _ in examples],
        format="csr",
    )
    # Only the weights that some feature uses are learned.
    is_used = np.bincount(matrix.indices, minlength=len(prior)) > 0
    columns = (np.cumsum(is_used, dtype=np.int32) - 1)[matrix.indices]
    shape = matrix.shape[0], int(is_used.sum())
    matrix = sparse.csr_array((matrix.data, columns, matrix.indptr), shape=shape)

    def scores_of(weights: Array) -> Array:
        scores: Array = matrix @ weights.astype(np.float32)
        return scores[candidates] + scores[starts[-1] :].astype(np.float64)

    def sum_rows(values: Array, of: Any) -> Array:
        by_row = np.concatenate([np.bincount(candidates, values, starts[-1]), values])
        sums: Array = by_row.astype(np.float32) @ of
        return sums

    # Scaling by an estimate of the Hessian's diagonal makes L-BFGS converge much sooner.
    start = softmax(scores_of(prior[is_used]), offsets)
    scale = 1 / np.sqrt(L2 + sum_rows(start * (1 - start), matrix.power(2)))

    def loss_and_gradient(steps: Array) -> tuple[float, Array]:
        change = steps * scale
        predicted = softmax(scores_of(prior[is_used] + change), offsets) + 1e-300
        of_correct = np.add.reduceat(predicted * correct, offsets[:-1])
        errors = predicted * (1 - correct / np.repeat(of_correct, np.diff(offsets)))
        loss = L2 / 2 * (change**2).sum() - np.log(of_correct).sum()
        return loss, (sum_rows(errors, matrix) + L2 * change) * scale

    options = {"maxiter": MAX_ITERATIONS, "ftol": 1e-4, "maxcor": 6}
    best = optimize.minimize(
        loss_and_gradient, np.zeros(len(scale)), jac=True, method="L-BFGS-B", options=options
    )
    weights = prior.copy()
    weights[is_used] += best.x * scale
    return weights
