"""Spreading a lexicon's tags to the other words of a text (after Garrette and Baldridge 2013).

The graph joins each word of the text to its type, its affixes and its contexts.
"""

from collections.abc import Iterator
from typing import Any

import numpy as np

from baat.corpus import Corpus, Layer
from baat.corpus.word_types import word_types
from baat.jit import Array

ROUNDS = 4
LONGEST_AFFIX = 5
DOUBT = 1.0  # A node is believed as if it also had this many words with no opinion.
SHARPNESS = 2.0
CONTEXT = 0.4  # Beside spelling. With more, the commonest tag floods the graph.
CARRY = 0.3  # How much a word outside the lexicon passes on, beside one within it.


def propagate(corpus: Corpus, seeds: Array, complete: Array) -> Array:
    """A row of tag probabilities for each word. ``seeds`` are zeros where nothing is known."""
    types = word_types(corpus)
    # Unknown words resemble rare ones, so each type has the same say however common it is.
    say = (1 / types.counts()[types.ids]).astype(np.float32)[:, None]
    seeded = seeds.any(axis=1, keepdims=True)
    prior = (seeds * say).sum(axis=0) + 1e-3
    prior /= prior.sum()
    allowed = np.where(complete[:, None], seeds, 1)
    spelling = list(map(_edges, _spellings(corpus, types)))
    contexts = list(map(_edges, _contexts(corpus, types)))
    own = _edges(types.ids)
    labels = seeds
    for _ in range(ROUNDS):
        sent = labels * say * np.where(seeded, 1, CARRY).astype(np.float32)
        votes = _votes(spelling, sent, prior)
        around = _votes(contexts, sent, prior)
        votes += CONTEXT * (around + own @ (own.T @ (around * say)))
        labels = prior * np.exp(SHARPNESS * (votes - votes.max(axis=1, keepdims=True))) + 1e-20
        labels *= allowed
        labels /= labels.sum(axis=1, keepdims=True)
        labels = np.where(seeded, (labels + seeds) / 2, labels)
    return labels


def _votes(links: list[Any], sent: Array, prior: Array) -> Array:
    """For each word, how much likelier its nodes make each tag, on average and as a logarithm."""
    votes = np.zeros_like(sent)
    for edges in links:
        heard = edges @ (edges.T @ sent) - sent + DOUBT * prior
        votes += np.log(heard.clip(1e-9) / heard.sum(axis=1, keepdims=True) / prior)
    return votes / len(links)


def _edges(nodes: Array) -> Any:
    from scipy.sparse import csr_array

    ids = np.unique(nodes, return_inverse=True)[1]
    return csr_array((np.ones(len(ids), np.float32), ids, np.arange(len(ids) + 1)))


def _spellings(corpus: Corpus, types: Layer) -> Iterator[Array]:
    capital = corpus.forms.where(lambda form: form[:1].isupper())
    capital[corpus.offsets[:-1][corpus.lengths > 0]] = False
    yield capital
    for size in range(1, LONGEST_AFFIX + 1):
        yield types.recode(word[:size] for word in types.values).ids
        yield types.recode(word[-size:] for word in types.values).ids


def _contexts(corpus: Corpus, types: Layer) -> Iterator[Array]:
    before, after = (np.roll(types.ids, shift).astype(np.int64) + 1 for shift in (1, -1))
    filled = corpus.lengths > 0
    before[corpus.offsets[:-1][filled]] = after[corpus.offsets[1:][filled] - 1] = 0
    yield from (before, after, before * (len(types.values) + 1) + after)
