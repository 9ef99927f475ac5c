"""Votes tell how a word is translated; its neighbours tell how it is used.

The sources may render a verb by a noun, but it still stands where the language's verbs stand.
"""

import numpy as np

from baat.corpus import Layer
from baat.jit import Array
from baat.projection.shares import normalised, summed

CONTEXT_WEIGHT = 2.0
COMMON = 30  # A rarer neighbour is known by its tag alone.
SMOOTHING = 5
# A pair of words met n times counts as n to these powers, or set phrases would decide everything.
AS_WITNESS, AS_USE = 0.5, 0.7


def in_context(types: Layer, probabilities: Array) -> Array:
    """Each word's tags, drawn towards those of the other words that share its type's neighbours."""
    common = types.counts()[types.ids] >= COMMON
    contexts = np.where(common, types.ids, len(types.values) + probabilities.argmax(axis=1))
    before, after = (_fit(types.ids, np.roll(contexts, by), probabilities) for by in (1, -1))
    fit = CONTEXT_WEIGHT * (before + after)
    odds = np.exp(fit - fit.max(axis=1, keepdims=True)).clip(1e-12).astype(np.float32)
    return normalised(probabilities * odds[types.ids])


def _fit(types: Array, contexts: Array, probabilities: Array) -> Array:
    """For each type and tag, the mean log of how much likelier its contexts make the tag."""
    size = np.int64(types.max()) + 1
    pairs, ids, counts = np.unique(contexts * size + types, return_inverse=True, return_counts=True)
    context, word = np.divmod(pairs, size)
    seen = summed(ids, probabilities) * counts[:, None] ** (AS_WITNESS - 1)
    prior = seen.sum(axis=0) / seen.sum() + 1e-5
    # Without the word's own votes, which would only confirm themselves.
    others = normalised(summed(context, seen)[context] - seen + SMOOTHING * prior)
    uses = counts[:, None] ** AS_USE
    return summed(word, uses * np.log(others.clip(1e-6) / prior)) / summed(word, uses)
