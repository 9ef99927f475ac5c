"""The covariance function (kernel) of the interview's Gaussian process.

It says how much an answer about one token tells about another. Each token has some features. Two
tokens are compared in each feature: ids by equality, and vectors by their dot product. The
covariance is a weighted sum of products of these comparisons.
"""

import numpy as np
from scipy import sparse

from baat.annotation.interview.predictions import Predictions
from baat.annotation.interview.type_means import TypeMeans
from baat.array_types import Array
from baat.corpus import Corpus, Layer
from baat.distribution.contexts import context_vectors
from baat.distribution.vectors import unit_vectors
from baat.tagging.features import spelling
from baat.text import fold

TERMS = {
    # The same word, and more so in a similar context.
    "word": 0.1,
    "word word_before": 0.015,
    "word class_after": 0.01,
    "word vector_after": 0.01,
    # A similar spelling.
    "shape": 0.06,
    "length": 0.025,
    "prefix2": 0.01,
    "suffix1": 0.01,
    "suffix2": 0.025,
    "suffix3": 0.01,
    "class prefix1": 0.02,
    "class prefix2": 0.035,
    "class case": 0.025,
    # Words that are used in similar ways in the whole text.
    "probabilities": 0.08,
    "class vector": 0.055,
    "usual_class usual_context": 0.08,
    "usual_context usual_context": 0.05,
    "usual_context usual_context usual_context usual_context": 0.03,
    # Similar neighbours.
    "word_before": 0.007,
    "word_after": 0.006,
    "class class_before": 0.04,
    "class class_after": 0.012,
}
"""The features in each product, and its weight. The weights were fitted on MasakhaPOS dev files."""
TERMS_WITHOUT_TAGGER = {
    "shape": 0.15,
    "case": 0.1,
    "length": 0.05,
    "prefix1": 0.04,
    "prefix2": 0.08,
    "suffix1": 0.03,
    "suffix2": 0.08,
    "suffix3": 0.06,
}
"""Spelling counts more when no starting tagger has made use of it already."""

SPELLING = "shape", "length", "prefix1", "prefix2", "suffix1", "suffix2", "suffix3"
VECTOR_DIMENSIONS = 24  # The length of a word's context vector.
CLASS_DIMENSIONS = 48  # The probabilities of more tags than this are projected to this length.
BLOCK_CELLS = 50_000  # The comparisons of this many pairs of tokens fit in the processor's cache.

Features = dict[str, Array]
"""For each feature, an id or a vector for each of some tokens. The id 0 equals no other id."""


class Covariance:
    """Computes the features of any tokens of a text, and their covariances.

    A token's *class* is a unit vector: the square roots of the starting tagger's ``predictions``.
    Without a tagger, it is the context vector of the token's type. A type's *usual* class and
    context come from the ``means``. ``is_isolated`` marks the types that say nothing about other
    types, such as punctuation whose tag is known.
    """

    def __init__(
        self,
        corpus: Corpus,
        types: Layer,
        predictions: Predictions,
        means: TypeMeans,
        is_isolated: Array,
    ) -> None:
        self._terms = TERMS if predictions.tagger else TERMS | TERMS_WITHOUT_TAGGER
        self._compared = {name for term in self._terms for name in term.split()}
        self._is_isolated = is_isolated
        self._forms = corpus.forms.ids
        self._types = types.ids
        self._vectors = context_vectors(types, corpus.offsets, VECTOR_DIMENSIONS)
        self._starts_sentence = np.zeros(corpus.size + 1, np.bool_)
        self._starts_sentence[corpus.offsets] = True
        properties = spelling.properties(corpus.forms.values, fold(corpus.forms.values))
        self._spelling = {name: _as_ids(spelling.column(properties, name)) for name in SPELLING}
        self._capital = spelling.column(properties, "initial") == spelling.CAPITAL

        # The class of a token is its row of `_roots`, multiplied by `_basis`.
        self._predictions = predictions
        self._basis = _projection(predictions.n_tags) if predictions.tagger else self._vectors
        self._usual_class = means.probabilities.sqrt() @ self._basis
        contexts = np.hstack([means.before @ self._basis, means.after @ self._basis])
        mean_context = np.average(contexts, axis=0, weights=means.counts)
        self._usual_context = unit_vectors(contexts - mean_context.astype(np.float32))
        self._usual_context[means.counts == 0] = 0  # Otherwise all these types would be alike.

    def features(self, words: Array) -> Features:
        """Return the features of these tokens."""
        forms, types, roots = self._forms[words], self._types[words], self._roots(words)
        features = {name: ids[forms] for name, ids in self._spelling.items()}
        features |= {
            "word": types + 1,
            "generalises": ~self._is_isolated[types],
            "case": 1 + self._capital[forms] * (1 + self._starts_sentence[words]),
            "class": roots @ self._basis,
            "probabilities": roots.power(2) @ self._basis,
            "vector": self._vectors[types],
            "usual_class": self._usual_class[types],
            "usual_context": self._usual_context[types],
        }
        for side, step, boundaries in ("before", -1, words), ("after", 1, words + 1):
            exists = ~self._starts_sentence[boundaries]
            neighbours = words + step * exists
            features[f"word_{side}"] = 1 + exists * (1 + self._types[neighbours])
            features[f"class_{side}"] = exists[:, None] * (self._roots(neighbours) @ self._basis)
            features[f"vector_{side}"] = exists[:, None] * self._vectors[self._types[neighbours]]
        return features

    def between(self, first: Features, second: Features) -> Array:
        """Return the covariance of each token of ``first`` with each token of ``second``."""
        result = np.zeros((len(first["word"]), len(second["word"])), np.float32)
        step = max(1, BLOCK_CELLS // max(1, result.shape[1]))
        for start in range(0, len(result), step):
            rows = slice(start, start + step)
            comparisons = {}
            for name in self._compared:
                ours, theirs = first[name][rows], second[name]
                if ours.ndim == 1:
                    comparisons[name] = np.where(ours, ours, -1)[:, None] == theirs
                else:
                    comparisons[name] = ours @ theirs.T
            related = (
                np.outer(first["generalises"][rows], second["generalises"]) | comparisons["word"]
            )
            result[rows] = related * self._weighted_sum(comparisons)
        return result

    def variance(self, features: Features) -> Array:
        """Return the covariance of each token with itself."""
        comparisons = {
            name: features[name] > 0
            if features[name].ndim == 1
            else (features[name] ** 2).sum(axis=1)
            for name in self._compared
        }
        return self._weighted_sum(comparisons)

    def _roots(self, words: Array) -> sparse.csr_array:
        return self._predictions.of(words).sqrt()

    def _weighted_sum(self, comparisons: Features) -> Array:
        total = np.zeros(comparisons["word"].shape, np.float32)
        for term, weight in self._terms.items():
            first, *others = term.split()
            product = np.float32(weight) * comparisons[first]
            for name in others:
                product *= comparisons[name]
            total += product
        return total


def take(features: Features, rows: Array | slice) -> Features:
    """Return the features of some of the tokens."""
    return {name: values[rows] for name, values in features.items()}


def _as_ids(hashes: Array) -> Array:
    """Number the different hashes from 1. The hash 0, for a missing property, gets the id 0."""
    return ((np.unique(hashes, return_inverse=True)[1] + 1) * (hashes > 0)).astype(np.int32)


def _projection(n_tags: int) -> Array:
    """Return a short unit vector for each tag. The vectors are orthogonal, or nearly so."""
    if n_tags <= CLASS_DIMENSIONS:
        return np.eye(n_tags, dtype=np.float32)
    rng = np.random.default_rng(0)
    return unit_vectors(rng.standard_normal((n_tags, CLASS_DIMENSIONS), np.float32))
