"""Correcting projected tags with distributional evidence from the target language.

The votes show how a word is translated, which is not always how it is used. For example, the
sources may translate a verb with a noun. That verb still has the same neighbours as other verbs, so
each word's tag probabilities are multiplied by how well each tag fits its neighbours.
"""

import numpy as np

from baat.corpus import Layer
from baat.jit import Array
from baat.projection.matrices import normalise_rows, sum_by_group

CONTEXT_WEIGHT = 2.0  # The weight of the context scores against the log of the votes.
MIN_CONTEXT_COUNT = 30  # A neighbour that is rarer than this is represented by its tag.
SMOOTHING = 5  # The pseudo-count with which P(tag | context) is smoothed towards P(tag).
# A word that occurs n times in one context counts as n to these powers. Otherwise a few frequent
# fixed phrases would dominate.
ESTIMATION_EXPONENT = 0.5  # When P(tag | context) is estimated.
AVERAGING_EXPONENT = 0.7  # When the contexts of a word type are averaged.


def reweight_by_context(types: Layer, probabilities: Array) -> Array:
    """Move each word's tag probabilities towards those of other words with the same neighbours.

    ``probabilities`` and the result have the shape (words, tags).
    """
    is_frequent = types.counts()[types.ids] >= MIN_CONTEXT_COUNT
    contexts = np.where(is_frequent, types.ids, len(types.values) + probabilities.argmax(axis=1))
    left_scores = _context_scores(types.ids, np.roll(contexts, 1), probabilities)
    right_scores = _context_scores(types.ids, np.roll(contexts, -1), probabilities)
    scores = CONTEXT_WEIGHT * (left_scores + right_scores)
    odds = np.exp(scores - scores.max(axis=1, keepdims=True)).clip(1e-12).astype(np.float32)
    return normalise_rows(probabilities * odds[types.ids])


def _context_scores(type_ids: Array, contexts: Array, probabilities: Array) -> Array:
    """Return the pointwise mutual information of tag and context, averaged for each word type.

    The result has the shape (types, tags), and holds means of log(P(tag | context) / P(tag)).
    """
    n_types = np.int64(type_ids.max()) + 1
    # A pair is a distinct combination of a context and a word type.
    pairs, pair_ids, counts = np.unique(
        contexts * n_types + type_ids, return_inverse=True, return_counts=True
    )
    pair_contexts, pair_types = np.divmod(pairs, n_types)
    pair_votes = sum_by_group(pair_ids, probabilities) * counts[:, None] ** (
        ESTIMATION_EXPONENT - 1
    )
    prior = pair_votes.sum(axis=0) / pair_votes.sum() + 1e-5
    # The word's own votes are left out, because they would only confirm themselves.
    other_votes = sum_by_group(pair_contexts, pair_votes)[pair_contexts] - pair_votes
    tag_given_context = normalise_rows(other_votes + SMOOTHING * prior)
    information = np.log(tag_given_context.clip(1e-6) / prior)
    weights = counts[:, None] ** AVERAGING_EXPONENT
    return sum_by_group(pair_types, weights * information) / sum_by_group(pair_types, weights)
