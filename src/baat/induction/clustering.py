"""Two ways of sorting a text's word types into classes. Both give a class for each word."""

import numpy as np
from scipy import sparse

from baat.corpus import Corpus, Layer
from baat.corpus.word_types import word_types
from baat.distribution import context_vectors
from baat.distribution.vectors import unit
from baat.induction.exchange import exchange
from baat.jit import Array
from baat.tagging.features import spelling
from baat.text import fold

TRAITS = {
    "kind": 300.0,
    "initial": 30.0,
    "shape": 2.0,
    "length": 0.3,
    "prefix1": 0.4,
    "prefix2": 0.6,
    "prefix3": 0.8,
    "suffix1": 0.4,
    "suffix2": 0.4,
    "suffix3": 0.4,
}
"""How much each property of a spelling counts, where one neighbour counts 1."""
DAMPING = 0.7  # A pair met n times counts n ** DAMPING, or set phrases would take up the classes.
DIMENSIONS, ROUNDS = 48, 15


def brown(corpus: Corpus, size: int, seed: int) -> Array:
    """Brown's objective, from a class for each of the commonest words and the rest at random."""
    types = _by_frequency(word_types(corpus))
    start = np.random.default_rng(seed).integers(size, size=len(types.values))
    start[:size] = np.arange(size)
    nothing = np.empty((len(start), 0)), np.empty(0)
    return exchange(start, size, _bigrams(types, corpus.offsets), *nothing)[types.ids]


def spelled(corpus: Corpus, size: int, seed: int) -> Array:
    """By neighbours, case, length and affixes, starting from k-means on context vectors."""
    types = _by_frequency(_cased_types(corpus))
    values = spelling.properties(types.values, fold(types.values))
    columns = [np.unique(spelling.column(values, it), return_inverse=True)[1] for it in TRAITS]
    traits = np.stack(columns, axis=1)
    traits += np.cumsum(traits.max(axis=0) + 1) - traits.max(axis=0) - 1
    bigrams = _bigrams(types, corpus.offsets)
    bigrams.data = np.rint(bigrams.data**DAMPING)
    vectors = context_vectors(types, corpus.offsets, DIMENSIONS)
    start = _k_means(vectors, np.log(types.counts() + 0.1), size, np.random.default_rng(seed))
    return exchange(start, size, bigrams, traits, np.array([*TRAITS.values()]))[types.ids]


def _cased_types(corpus: Corpus) -> Layer:
    """Folded words, with a capital where it is not merely due to the start of a sentence."""
    types = word_types(corpus)
    capital = corpus.forms.where(lambda form: form[:1].isupper())
    free = np.roll(corpus.forms.where(lambda form: form == "," or any(map(str.isalnum, form))), 1)
    free[corpus.offsets[:-1][corpus.lengths > 0]] = False
    evidence = np.where(capital, free + 0.01, -1.0)
    capital &= free | (np.bincount(types.ids, evidence) > 0)[types.ids]
    values = [*types.values, *(word[:1].upper() + word[1:] for word in types.values)]
    ids = types.ids + capital * np.int32(len(types.values))
    return Layer(values, ids).recode(values)


def _by_frequency(types: Layer) -> Layer:
    types = types.compact()
    order = np.argsort(-types.counts(), kind="stable")
    return Layer([types.values[it] for it in order], np.argsort(order).astype(np.int32)[types.ids])


def _bigrams(types: Layer, offsets: Array) -> sparse.csr_array:
    boundary = len(types.values)
    chain = np.insert(types.ids, np.unique(offsets), boundary)
    cells = np.ones(len(chain) - 1), (chain[:-1], chain[1:])
    return sparse.csr_array(cells, shape=(boundary + 1, boundary + 1))


def _k_means(vectors: Array, weights: Array, size: int, rng: np.random.Generator) -> Array:
    """By cosine. The words that the classes start from stay in them, so that none is empty."""
    founders = rng.choice(min(len(vectors), 10 * size), size, replace=False)
    centres, rows = vectors[founders], np.arange(len(vectors))
    for _ in range(ROUNDS):
        classes = (vectors @ centres.T).argmax(axis=1)
        classes[founders] = np.arange(size)
        centres = unit(sparse.csr_array((weights, (classes, rows))) @ vectors)
    return classes
