"""Gaussian-process regression (Rasmussen and Williams 2006), with cheap updates.

K is the covariance of the observed tokens plus noise, and L is its Cholesky factor. A new
observation adds one row to the inverse of L, so nothing is factorised again.
"""

from collections.abc import Sequence

import numpy as np

from baat.annotation.interview.covariance import Covariance, take
from baat.array_types import Array

NOISE = 0.3  # The variance of an answer that no other token shares, including slips.
BATCH_CELLS = 2_000_000  # The number of covariances that a prediction holds at a time.


class GaussianProcess:
    """A process with mean zero over tokens. It is observed at up to ``capacity`` of them.

    It keeps its posterior up to date on a fixed ``pool`` of tokens.
    """

    def __init__(self, covariance: Covariance, pool: Array, capacity: int) -> None:
        self.observed: list[int] = []
        self._covariance = covariance
        self._pool = covariance.features(pool)
        self._prior_variance = covariance.variance(self._pool)
        # The rows of these two that are not yet used take no memory.
        self._inverse_rows = np.zeros((capacity, capacity))
        self._projection_rows = np.zeros((capacity, len(pool)), np.float32)

    def observe(self, words: Sequence[int]) -> None:
        """Make these the observed tokens. It is fast if the list begins as the last one did."""
        pairs = enumerate(zip(self.observed, words, strict=False))
        kept = next((n for n, (old, new) in pairs if old != new), len(self.observed))
        self.observed = list(words)
        if kept >= len(words):
            return
        old, new = slice(kept), slice(kept, len(words))
        features = self._covariance.features(np.array(words))
        added = take(features, new)
        prior = self._covariance.between(added, features).astype(np.float64)
        cross = prior[:, old] @ self._inverse_rows[old, old].T
        remaining = prior[:, new] + NOISE * np.eye(len(prior)) - cross @ cross.T
        inverse = np.linalg.inv(np.linalg.cholesky(remaining))
        self._inverse_rows[new, old] = -inverse @ (cross @ self._inverse_rows[old, old])
        self._inverse_rows[new, new] = np.tril(inverse)
        self._inverse_rows[old, new] = 0
        explained = cross.astype(np.float32) @ self._projection_rows[old]
        self._projection_rows[new] = inverse.astype(np.float32) @ (
            self._covariance.between(added, self._pool) - explained
        )

    def mean(self, values: Array, words: Array) -> Array:
        """Return the posterior mean at any tokens, given a row of ``values`` per observation."""
        weights = (self._inverse.T @ (self._inverse @ values)).astype(np.float32)
        observed = self._covariance.features(np.array(self.observed, np.int64))
        n_batches = 1 + len(words) * max(len(weights), 200) // BATCH_CELLS
        batches = np.array_split(words, n_batches)
        parts = map(self._covariance.features, batches)
        return np.vstack([self._covariance.between(part, observed) @ weights for part in parts])

    def pool_mean(self, values: Array) -> Array:
        """Return the posterior mean on the pool."""
        return self._projection.T @ (self._inverse @ values).astype(np.float32)

    def pool_variance(self) -> Array:
        """Return the posterior variance on the pool."""
        return self._prior_variance - np.einsum("op,op->p", self._projection, self._projection)

    def pool_covariance(self, rows: Array, columns: Array) -> Array:
        """Return the posterior covariance between two lists of positions in the pool."""
        prior = self._covariance.between(take(self._pool, rows), take(self._pool, columns))
        projection = self._projection
        return prior - projection.take(rows, axis=1).T @ projection.take(columns, axis=1)

    def leave_one_out(self, values: Array) -> tuple[Array, Array]:
        """Return the mean and variance at each observed token, given only the other ones."""
        precisions = np.einsum("ro,ro->o", self._inverse, self._inverse)
        means = values - self._inverse.T @ (self._inverse @ values) / precisions[:, None]
        return means, 1 / precisions - NOISE

    @property
    def _inverse(self) -> Array:
        """The inverse of L."""
        return self._inverse_rows[: len(self.observed), : len(self.observed)]

    @property
    def _projection(self) -> Array:
        """The inverse of L, times the covariance of the observed tokens with the pool."""
        return self._projection_rows[: len(self.observed)]
