"""The query strategy of active learning: greedy variance reduction (Cohn et al. 1996).

An answer reduces the variance of the Gaussian process at all similar tokens. The gain of a question
is the sum of these reductions, each weighted by the number of errors expected at that token.
"""

from collections.abc import Collection

import numpy as np

from baat.annotation.interview.gaussian_process import NOISE
from baat.annotation.interview.learner import Learner, Posterior
from baat.array_types import Array

NOVELTY = 0.08  # Added to the error probability of a type that was never asked about.
SLIP_WEIGHT = 0.6  # The same for a type with an unexpected answer, times the chance of a slip.
SKIPPED = 0.05  # The gain of a type is multiplied by this after the speaker has skipped it.
SAME_TYPE_WEIGHT = 10.0
"""The weight of the tokens of a question's own word, if there is a starting tagger.

An answer corrects that tagger more reliably on the word itself than on similar words.
"""
CANDIDATES = 100  # The gain is computed for this many tokens, and for two more per question.
TARGETS = 1_500  # The gain is summed over a sample of about this many tokens.
MAX_GREEDY = 100  # In a longer sheet, the later questions are chosen by their rough gain.


class Ranking:
    """Scores the tokens of a learner's pool as questions.

    Tokens are named here by their position in the pool, which is sorted by word type.
    """

    def __init__(self, learner: Learner) -> None:
        self._learner = learner
        self._types = learner.occurrences.types.ids[learner.pool]
        counts = learner.sample.occurrences.counts[self._types]
        self._frequencies = counts / np.bincount(self._types)[self._types]
        """How many tokens of the sample each token of the pool stands for."""
        # Absolute discounting: a rare word is less frequent in other texts than in this one.
        self._discounts = 1 - 0.5 / counts
        self._draws = np.random.default_rng(0).random(len(self._types))

    def best(self, posterior: Posterior, count: int, skipped: Collection[int]) -> list[int]:
        """Return at most ``count`` tokens of the text to ask about together, the best first."""
        learner = self._learner
        skipped_words = np.fromiter(skipped, np.int64)
        is_open = ~np.isin(learner.pool, np.concatenate([posterior.words, skipped_words]))
        skipped_types = learner.occurrences.types.ids[skipped_words]
        penalties = np.where(np.isin(self._types, skipped_types), SKIPPED, 1)
        risks = self._error_probabilities(posterior)
        order = self._by_rough_gain(risks, penalties, is_open)
        n_greedy = min(count, MAX_GREEDY, len(order))
        first = self._greedy(order[: CANDIDATES + 2 * n_greedy], n_greedy, risks, penalties)
        rest = order[~np.isin(order, first)]
        return learner.pool[np.concatenate([first, rest])[:count]].tolist()

    def _error_probabilities(self, posterior: Posterior) -> Array:
        """Estimate for each token how likely its predicted tag is wrong."""
        is_sure = self._learner.is_sure
        n_answers = np.bincount(posterior.types, minlength=len(is_sure))
        slips = np.zeros(len(is_sure))
        np.maximum.at(slips, posterior.types, posterior.slip_probabilities)
        # Each further answer about a type makes one slip among them matter less.
        by_type = SLIP_WEIGHT * slips / n_answers.clip(1) ** 2
        by_type += NOVELTY * ((n_answers == 0) & ~is_sure)
        # The square root raises small probabilities, because the learner is too confident.
        return np.sqrt(1 - posterior.pool_probabilities().max(axis=1)) + by_type[self._types]

    def _by_rough_gain(self, risks: Array, penalties: Array, is_open: Array) -> Array:
        """Sort the open tokens by a cheap estimate of their gain, which ignores other types."""
        types = self._types
        uncertainties = risks * self._learner.process.pool_variance()
        by_type = np.bincount(types, uncertainties * self._frequencies * self._discounts)
        # A type's later tokens count less, so that the candidates are of many types.
        ranks = np.empty(len(types), np.int64)
        shuffled = np.lexsort((self._draws, ~is_open, types))
        ranks[shuffled] = np.arange(len(types)) - np.searchsorted(types, types)
        gains = by_type[types] * penalties * uncertainties / (1 + ranks) ** 2
        order = np.argsort(-gains, kind="stable")
        return order[is_open[order]]

    def _greedy(self, candidates: Array, count: int, risks: Array, penalties: Array) -> Array:
        """Choose ``count`` candidates, each as if the earlier ones had been answered."""
        types = self._types[candidates]
        targets, weights = self._targets(types, risks * self._frequencies)
        covariances = self._learner.process.pool_covariance(candidates, targets)
        columns = np.searchsorted(targets, candidates)
        factors = penalties[candidates]
        chosen: list[int] = []
        for _ in range(count):
            variances = covariances[np.arange(len(candidates)), columns] + NOISE
            reductions = covariances**2 / variances[:, None]
            gains = factors * np.einsum("ct,ct->c", reductions, weights)
            gains[chosen] = -1
            best = int(np.argmax(gains))
            chosen.append(best)
            # A sheet has a word twice only if no other word is left.
            factors[types == types[best]] *= 1e-6
            slopes = covariances[:, columns[best]] / variances[best]
            covariances -= np.outer(slopes, covariances[best])
        return candidates[chosen]

    def _targets(self, types: Array, errors: Array) -> tuple[Array, Array]:
        """Return the tokens over which gains are summed, and their weights for each of ``types``.

        They are all the tokens of these types, and an importance sample of the other tokens.
        """
        in_text = errors / self._learner.pool_chances
        chances = np.minimum(1, TARGETS * in_text / in_text.sum().clip(1e-9))
        in_sample = self._draws < chances
        targets = np.flatnonzero(in_sample | np.isin(self._types, types))
        weight = SAME_TYPE_WEIGHT if self._learner.has_tagger else 1
        of_same_type = weight * errors * self._discounts
        of_other_type = in_sample * in_text / chances.clip(1e-9)
        is_same = types[:, None] == self._types[targets]
        weights = np.where(is_same, of_same_type[targets], of_other_type[targets])
        return targets, weights.astype(np.float32)
