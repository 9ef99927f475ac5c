"""Two methods that cluster word types, both with the exchange algorithm.

``brown`` is Brown clustering (Brown et al. 1992), which looks only at neighbouring words.
``cluster_with_spelling`` also looks at the form of each word, as Clark (2003) does. Both return the
class of each token.
"""

import numpy as np
from scipy import sparse

from baat.array_types import Array
from baat.corpus import Corpus, Layer
from baat.corpus.word_types import word_types
from baat.distribution.contexts import context_vectors
from baat.distribution.vectors import unit_vectors
from baat.induction.exchange import exchange
from baat.tagging.features import spelling
from baat.text import fold

SPELLING_WEIGHTS = {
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
"""The weight of each spelling feature in the objective. One neighbouring token has weight 1."""
DAMPING = 0.7
"""Bigram counts are raised to this power, so that frequent fixed phrases do not get classes."""
DIMENSIONS = 48  # The size of the context vectors for k-means.
K_MEANS_ITERATIONS = 15


def brown(corpus: Corpus, n_classes: int, seed: int) -> Array:
    """Cluster by the likelihood of a class bigram model.

    At the start, the most frequent words have one class each, and the others have random classes.
    """
    types = _by_frequency(word_types(corpus))
    start = np.random.default_rng(seed).integers(n_classes, size=len(types.values))
    start[:n_classes] = np.arange(n_classes)
    no_features = np.empty((len(start), 0))
    bigrams = _bigrams(types, corpus.offsets)
    return exchange(start, n_classes, bigrams, no_features, np.empty(0))[types.ids]


def cluster_with_spelling(corpus: Corpus, n_classes: int, seed: int) -> Array:
    """Cluster by neighbours, capitals, length and affixes.

    The first classes come from k-means on context vectors.
    """
    types = _by_frequency(_cased_types(corpus))
    properties = spelling.properties(types.values, fold(types.values))
    columns = [
        np.unique(spelling.column(properties, name), return_inverse=True)[1]
        for name in SPELLING_WEIGHTS
    ]
    features = np.stack(columns, axis=1)
    # Shift each column, so that no two columns use the same id.
    features += np.cumsum(features.max(axis=0) + 1) - features.max(axis=0) - 1
    bigrams = _bigrams(types, corpus.offsets)
    bigrams.data = np.rint(bigrams.data**DAMPING)
    vectors = context_vectors(types, corpus.offsets, DIMENSIONS)
    start = _k_means(vectors, np.log(types.counts() + 0.1), n_classes, np.random.default_rng(seed))
    return exchange(start, n_classes, bigrams, features, np.array(list(SPELLING_WEIGHTS.values())))[
        types.ids
    ]


def _cased_types(corpus: Corpus) -> Layer:
    """Truecase the words: fold them, but keep a capital that is not due to the word's position.

    A capital at the start of a sentence is kept only if the type is usually capitalised elsewhere.
    """
    types = word_types(corpus)
    capital = corpus.forms.where(lambda form: form[:1].isupper())
    mid_sentence = np.roll(
        corpus.forms.where(lambda form: form == "," or any(map(str.isalnum, form))), 1
    )
    mid_sentence[corpus.offsets[:-1][corpus.lengths > 0]] = False
    capital_votes = np.where(capital, mid_sentence + 0.01, -1.0)
    capital &= mid_sentence | (np.bincount(types.ids, capital_votes) > 0)[types.ids]
    values = [*types.values, *(word[:1].upper() + word[1:] for word in types.values)]
    ids = types.ids + capital * np.int32(len(types.values))
    return Layer(values, ids).recode(values)


def _by_frequency(types: Layer) -> Layer:
    """Renumber the types so that the most frequent one has id 0."""
    types = types.compact()
    order = np.argsort(-types.counts(), kind="stable")
    return Layer(
        [types.values[index] for index in order], np.argsort(order).astype(np.int32)[types.ids]
    )


def _bigrams(types: Layer, offsets: Array) -> sparse.csr_array:
    """Count the bigrams of types. The last row and column are for the sentence boundary."""
    boundary = len(types.values)
    sequence = np.insert(types.ids, np.unique(offsets), boundary)
    cells = np.ones(len(sequence) - 1), (sequence[:-1], sequence[1:])
    return sparse.csr_array(cells, shape=(boundary + 1, boundary + 1))


def _k_means(vectors: Array, weights: Array, n_classes: int, rng: np.random.Generator) -> Array:
    """Run weighted spherical k-means, and return the class of each vector.

    Each class starts from a frequent word, which stays in it so that no class becomes empty.
    """
    seeds = rng.choice(min(len(vectors), 10 * n_classes), n_classes, replace=False)
    centres = vectors[seeds]
    rows = np.arange(len(vectors))
    for _ in range(K_MEANS_ITERATIONS):
        classes = (vectors @ centres.T).argmax(axis=1)
        classes[seeds] = np.arange(n_classes)
        centres = unit_vectors(sparse.csr_array((weights, (classes, rows))) @ vectors)
    return classes
