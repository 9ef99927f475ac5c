"""Label propagation, which spreads a lexicon's tags to the other words of a text.

The method follows Garrette and Baldridge (2013). The graph links each token to feature nodes: its
capitalisation, its prefixes and suffixes, and its neighbouring words. In each iteration, every
token sends its tag distribution to its nodes, and gets a new one from the other tokens there.
"""

from collections.abc import Iterator
from typing import Any

import numpy as np

from baat.array_types import Array
from baat.corpus import Corpus, Layer
from baat.corpus.word_types import word_types

ITERATIONS = 4
"""The number of iterations."""
LONGEST_AFFIX = 5
"""The length, in letters, of the longest prefix or suffix that is a node."""
PSEUDO_COUNT = 1.0
"""Smoothing: each node's tag counts include this many observations of the prior distribution."""
SHARPNESS = 2.0
"""Scores are multiplied by this before the softmax. Higher values give sharper distributions."""
CONTEXT_WEIGHT = 0.4
"""The weight of context nodes relative to spelling nodes.

With a higher weight, nearly every word would get the most frequent tag.
"""
UNLISTED_WEIGHT = 0.3
"""The weight of a word that is not in the lexicon, relative to a word that is."""


def propagate(corpus: Corpus, seeds: Array, complete: Array) -> Array:
    """Return the tag probabilities of each token, with the shape (tokens, tags).

    ``seeds`` has the same shape, and holds the lexicon's tag weights, or zeros for an unlisted
    word. Where ``complete`` (tokens,) is true, the token can have only its listed tags.
    """
    types = word_types(corpus)
    # Unknown words resemble rare words, so every type gets the same total weight.
    token_weights = (1 / types.counts()[types.ids]).astype(np.float32)[:, None]
    seeded = seeds.any(axis=1, keepdims=True)
    prior = (seeds * token_weights).sum(axis=0) + 1e-3
    prior /= prior.sum()
    allowed = np.where(complete[:, None], seeds, _plausible_tags(corpus, seeds))
    spelling_edges = list(map(_edges, _spelling_nodes(corpus, types)))
    context_edges = list(map(_edges, _context_nodes(corpus, types)))
    type_edges = _edges(types.ids)
    labels = seeds
    for _ in range(ITERATIONS):
        messages = labels * token_weights * np.where(seeded, 1, UNLISTED_WEIGHT).astype(np.float32)
        scores = _mean_log_ratios(spelling_edges, messages, prior)
        context_scores = _mean_log_ratios(context_edges, messages, prior)
        mean_for_type = type_edges @ (type_edges.T @ (context_scores * token_weights))
        scores += CONTEXT_WEIGHT * (context_scores + mean_for_type)
        labels = prior * np.exp(SHARPNESS * (scores - scores.max(axis=1, keepdims=True))) + 1e-20
        labels *= allowed
        labels /= labels.sum(axis=1, keepdims=True)
        labels = np.where(seeded, (labels + seeds) / 2, labels)
    return labels


def _plausible_tags(corpus: Corpus, seeds: Array) -> Array:
    """Return whether each token may have each tag, judging by its spelling.

    An ordinary word may not have a tag that only names, numbers or punctuation have. Those are all
    listed, as their spelling shows them, so they would outnumber the words of a small lexicon.
    """
    ordinary = corpus.forms.where(lambda form: form[:1].isalpha() and not form[:1].isupper())
    of_ordinary_words = seeds[ordinary].any(axis=0)
    return of_ordinary_words | ~ordinary[:, None] | ~of_ordinary_words.any()


def _mean_log_ratios(edge_matrices: list[Any], messages: Array, prior: Array) -> Array:
    """Return log(P(tag | node) / P(tag)) for each token, averaged over the token's nodes."""
    log_ratios = np.zeros_like(messages)
    for edges in edge_matrices:
        # A token's own message is subtracted, so that it cannot reinforce its own tags.
        counts = edges @ (edges.T @ messages) - messages + PSEUDO_COUNT * prior
        log_ratios += np.log(counts.clip(1e-9) / counts.sum(axis=1, keepdims=True) / prior)
    return log_ratios / len(edge_matrices)


def _edges(nodes: Array) -> Any:
    """Return a sparse (tokens, nodes) matrix that links each token to ``nodes[token]``."""
    from scipy.sparse import csr_array

    ids = np.unique(nodes, return_inverse=True)[1]
    return csr_array((np.ones(len(ids), np.float32), ids, np.arange(len(ids) + 1)))


def _spelling_nodes(corpus: Corpus, types: Layer) -> Iterator[Array]:
    """Yield each token's node for capitalisation, then for each length of prefix and suffix."""
    capital = corpus.forms.where(lambda form: form[:1].isupper())
    capital[corpus.offsets[:-1][corpus.lengths > 0]] = False
    yield capital
    for size in range(1, LONGEST_AFFIX + 1):
        yield types.recode(word[:size] for word in types.values).ids
        yield types.recode(word[-size:] for word in types.values).ids


def _context_nodes(corpus: Corpus, types: Layer) -> Iterator[Array]:
    """Yield each token's node for the word before, for the word after, and for the two together."""
    before = np.roll(types.ids, 1).astype(np.int64) + 1
    after = np.roll(types.ids, -1).astype(np.int64) + 1
    # Node 0 is the sentence boundary.
    not_empty = corpus.lengths > 0
    before[corpus.offsets[:-1][not_empty]] = 0
    after[corpus.offsets[1:][not_empty] - 1] = 0
    yield before
    yield after
    yield before * (len(types.values) + 1) + after
