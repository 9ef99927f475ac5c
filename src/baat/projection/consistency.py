"""Correcting projected tags with the contexts and the affixes of the target language.

The votes show how a word is translated, which is not always how it is used. For example, the
sources may translate a verb with a noun. That verb still has the neighbours and the affixes of
other verbs, so each word's tag probabilities are multiplied by how well each tag fits these.
"""

from collections.abc import Sequence

import numpy as np

from baat.array_types import Array
from baat.corpus import Layer
from baat.projection.matrices import normalise_rows, sum_by_group
from baat.text import plain

CONTEXT_WEIGHT = 2.0  # The weight of the context scores against the log of the votes.
CONTEXT_FACTORS = {"VERB": 1.5, "ADP": 0.75, "CCONJ": 0.75}
"""Factors on that weight. Neighbours show verbs well, but an adposition and a conjunction both
stand between nouns."""
MIN_CONTEXT_COUNT = 30  # A neighbour that is rarer than this is represented by its tag.
SMOOTHING = 5  # The pseudo-count with which P(tag | context) is smoothed towards P(tag).
# A word that occurs n times in one context counts as n to these powers. Otherwise a few frequent
# fixed phrases would dominate.
ESTIMATION_EXPONENT = 0.5  # When P(tag | context) is estimated.
AVERAGING_EXPONENT = 0.7  # When the contexts of a word type are averaged.

AFFIX_WEIGHT = 0.4  # The weight of the affix scores against the log of the votes.
AFFIXES = [part for n in (2, 3, 5) for part in (slice(n), slice(-n, None))]
AFFIX_SMOOTHING = 2  # The pseudo-count with which P(tag | affix) is smoothed towards P(tag).

ADJACENT_VERB_WEIGHT = 0.45
"""The weight of the evidence that a word is not a verb because it usually stands beside one.

A pronoun or an auxiliary is often linked to the source's verb, and so gets its neighbour's votes.
"""
ADJACENCY_SMOOTHING = 0.05  # Is added to probabilities, so that none is zero.


def make_consistent(types: Layer, probabilities: Array, tags: Sequence[str]) -> Array:
    """Move each word's tag probabilities towards those of words with its neighbours and affixes.

    ``probabilities`` and the result have the shape (words, tags).
    """
    is_frequent = types.counts()[types.ids] >= MIN_CONTEXT_COUNT
    contexts = np.where(is_frequent, types.ids, len(types.values) + probabilities.argmax(axis=1))
    left_scores = _context_scores(types.ids, np.roll(contexts, 1), probabilities)
    right_scores = _context_scores(types.ids, np.roll(contexts, -1), probabilities)
    context_weights = CONTEXT_WEIGHT * np.array([CONTEXT_FACTORS.get(tag, 1) for tag in tags])
    scores = context_weights * (left_scores + right_scores)
    scores += AFFIX_WEIGHT * affix_scores(types, probabilities)
    if "VERB" in tags:
        verb = list(tags).index("VERB")
        verbs = reweighted(types, probabilities, scores)[:, verb]
        scores[:, verb] -= ADJACENT_VERB_WEIGHT * _adjacency_scores(types, verbs)
    return reweighted(types, probabilities, scores)


def reweighted(types: Layer, probabilities: Array, scores: Array) -> Array:
    """Add the ``scores`` (types, tags) of each word's type to its log probabilities."""
    odds = np.exp(scores - scores.max(axis=1, keepdims=True)).clip(1e-12).astype(np.float32)
    return normalise_rows(probabilities * odds[types.ids])


def affix_scores(types: Layer, probabilities: Array) -> Array:
    """Return the mean of log(P(tag | affix) / P(tag)) over the affixes of each word type.

    Each type counts once, however frequent it is. The result has the shape (types, tags).
    """
    type_votes = normalise_rows(sum_by_group(types.ids, probabilities))
    prior = type_votes.mean(axis=0) + 1e-4
    words = plain(types.values)
    scores = np.zeros_like(type_votes)
    for part in AFFIXES:
        affixes = Layer.of(word[part] for word in words).ids
        other_votes = (sum_by_group(affixes, type_votes)[affixes] - type_votes).clip(0)
        scores += np.log(normalise_rows(other_votes + AFFIX_SMOOTHING * prior) / prior)
    return scores / len(AFFIXES)


def _adjacency_scores(types: Layer, probabilities: Array) -> Array:
    """Return, for each word type, the log of how much likelier than usual a tag is beside it.

    ``probabilities`` has each word's probability of that tag. The two sides are summed.
    """
    sides = [np.bincount(types.ids, np.roll(probabilities, shift)) for shift in (1, -1)]
    smoothed = np.array(sides) / types.counts() + ADJACENCY_SMOOTHING
    return np.log(smoothed / (probabilities.mean() + ADJACENCY_SMOOTHING)).sum(axis=0)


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
