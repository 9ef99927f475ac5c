"""The query strategy of active learning: density-weighted uncertainty sampling.

The score of a question estimates how many errors its answer will remove. It has two parts:

- The direct gain is the expected number of errors among similar tokens of the same word type.
- The indirect gain comes from other uncertain words with the same affixes, shape or neighbours. It
  matters most in languages with long words that are seldom repeated.
"""

from collections.abc import Collection

import numpy as np
from scipy import sparse

from baat.annotation.interview.learner import Learner
from baat.corpus import distinct
from baat.jit import Array
from baat.text import has_letters

NOVELTY = 0.2  # The error probability that is added for a type that was never asked about.
AMBIGUITY = 0.3  # The same for a token that is very different from the answered ones of its type.
GENERALISATION = 0.6  # The weight of the indirect gain.
SKIPPED = 0.05  # The score of a type is multiplied by this after the speaker has skipped it.
PASSAGE_WORDS = 200
"""A type is counted once in each passage of this length.

A word that is frequent in only one passage is rarer in other texts than its count suggests.
"""

# The feature templates through which an answer helps with other word types.
_SHARED_TEMPLATES = [
    "prefix2[0]",
    "prefix3[0]",
    "prefix4[0]",
    "suffix2[0]",
    "suffix3[0]",
    "suffix4[0]",
    "shape[0]",
    "word[-1]",
    "word[1]",
]


class Ranking:
    """Scores the tokens of a learner's pool as questions. The pool is sorted by word type."""

    def __init__(self, learner: Learner) -> None:
        self.learner = learner
        pool, types = learner.pool, learner.pool_types
        text_types = learner.occurrences.types
        size = learner.corpus.size
        type_passages = distinct(text_types.ids * np.int64(size) + np.arange(size) // PASSAGE_WORDS)
        # The count is discounted by a half, because a word that occurs once may never occur again.
        passage_counts = np.bincount(type_passages // size) - 0.5
        # The tokens of a type in the pool share its weight and its frequency equally.
        self._token_weights = 1 / np.bincount(types)[types].astype(np.float32)
        self._frequencies = (passage_counts[types] * self._token_weights).astype(np.float32)
        self._has_letters = text_types.take(pool).where(has_letters)
        self._vectors = learner.occurrences.vectors(pool)
        self._features = _feature_matrix(learner)
        is_first_of_type = np.diff(types, prepend=-1) > 0
        self._type_starts = np.flatnonzero(is_first_of_type)
        self._type_ranks = np.cumsum(is_first_of_type) - 1  # Each token's index in `_type_starts`.

    def best(self, uncertainty: Array, count: int, skipped: Collection[int]) -> list[int]:
        """Return the ``count`` best tokens to ask about, as indices in the text.

        ``uncertainty`` holds the probability of an error for each token of the pool. No type is
        chosen twice while other types are left.
        """
        learner = self.learner
        pool, types = learner.pool, learner.pool_types
        skipped_words = np.fromiter(skipped, np.int64)
        answered = np.isin(pool, np.fromiter(learner.answers, np.int64))
        excluded = answered | np.isin(pool, skipped_words)
        skipped_types = learner.occurrences.types.ids[skipped_words]
        skip_penalty = np.where(np.isin(types, skipped_types), SKIPPED, 1)
        direct = np.where(excluded, -np.inf, self._direct_gains(uncertainty) * skip_penalty)

        # A feature is worth learning if many uncertain types have it, and few answers do.
        new_uncertainty = uncertainty * (learner.answer_counts[types] == 0)
        feature_uncertainty = np.sqrt((new_uncertainty * self._token_weights) @ self._features)
        feature_answers = 1 + answered @ self._features
        indirect_weights = GENERALISATION * new_uncertainty**0.75 * skip_penalty
        feature_gains = feature_uncertainty / feature_answers
        gains = direct + indirect_weights * (self._features @ feature_gains)

        # The shortlist has the best token of each of the best types.
        type_maxima = np.maximum.reduceat(gains, self._type_starts)
        peaks = np.flatnonzero(gains == type_maxima[self._type_ranks])
        peaks = peaks[(np.diff(types[peaks], prepend=-1) > 0) & ~excluded[peaks]]
        shortlist = peaks[np.argsort(-gains[peaks], kind="stable")[: 10 * count]]

        # Questions are chosen greedily. The features of each count as answered, so that the next
        # questions are about different ones.
        features = self._features[shortlist]
        shortlist_direct = direct[shortlist]
        chosen = []
        for _ in range(min(count, len(shortlist))):
            feature_gains = feature_uncertainty / feature_answers
            indirect = indirect_weights[shortlist] * (features @ feature_gains)
            best = int(np.argmax(shortlist_direct + indirect))
            chosen.append(shortlist[best])
            shortlist_direct[best] = -np.inf
            feature_answers[
                features.indices[features.indptr[best] : features.indptr[best + 1]]
            ] += 1
        if len(chosen) < count:  # There are too few types, so some are asked about again.
            excluded[chosen] = True
            rest = np.argsort(-gains, kind="stable")
            chosen += rest[~excluded[rest]][: count - len(chosen)].tolist()
        return pool[chosen].tolist()

    def _direct_gains(self, uncertainty: Array) -> Array:
        """Return for each token the expected errors of its type, weighted by similarity to it."""
        learner = self.learner
        types = learner.pool_types
        answer_counts = learner.answer_counts[types]
        distance = 1 - learner.similarity  # To the nearest answered token.
        # The classifier can be confident and still wrong.
        extra_risk = np.where(
            answer_counts, AMBIGUITY * distance + learner.disagreement[types], NOVELTY
        )
        risk = uncertainty + extra_risk * self._has_letters
        errors = risk / np.maximum(answer_counts, 1) * self._frequencies
        offsets = np.append(self._type_starts, len(types))
        errors_by_type = sparse.csr_array(
            (errors.astype(np.float32), np.arange(len(types)), offsets)
        )
        # Summing the vectors by type first avoids comparing all pairs of tokens.
        type_vectors = errors_by_type @ self._vectors
        gains = np.einsum("wd,wd->w", self._vectors, type_vectors[self._type_ranks])
        return gains * np.where(answer_counts, 2 * distance, 1)


def _feature_matrix(learner: Learner) -> sparse.csr_array:
    """Return a matrix (pool tokens, features) that is 1 where a token has a shared feature."""
    templates = learner.feature_ids.templates.columns(_SHARED_TEMPLATES)
    ids = learner.feature_ids.ids(learner.pool)[:, templates]
    features, columns = np.unique(ids, return_inverse=True)
    values = (ids > 0).ravel().astype(np.float32)
    offsets = np.arange(0, ids.size + 1, len(_SHARED_TEMPLATES))
    return sparse.csr_array((values, columns.ravel(), offsets), (len(learner.pool), len(features)))
