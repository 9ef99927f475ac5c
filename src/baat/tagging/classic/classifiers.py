"""Taggers that classify each word: support vector machines, and a maximum entropy Markov model.

Both are linear models of the word's features and the previous tag, and differ in their loss. They
are trained by AdaGrad with L2 regularisation. The weights of the previous tag then become
transition scores, so that the decoder can find the best tags for the whole sentence.
"""

from abc import abstractmethod
from dataclasses import replace
from typing import ClassVar

import numpy as np

from baat.array_types import Array
from baat.corpus import Corpus
from baat.storage.container import State
from baat.tagging.classic.base import Classic, require, within
from baat.tagging.classic.examples import Examples
from baat.tagging.crf.fine_tags import softmax
from baat.tagging.decoder import Transitions
from baat.tagging.evidence import Evidence
from baat.tagging.features.extractor import FeatureExtractor
from baat.tagging.features.templates import FeatureNames, Templates
from baat.tagging.linear import SparseAdaGrad, add_rows, word_scores

MAX_WEIGHTS = 40_000_000
"""The largest number of weights. With a large tagset, the rarest features are dropped."""
MIN_WEIGHT = 0.01
"""Weights with a smaller absolute value are set to zero."""
EPOCHS = 6
"""The number of passes over the training words."""
MIN_STEPS = 1000
"""A small corpus gets more passes, so that training has about this many batches."""
BATCH_WORDS = 32
"""The number of words whose gradients are computed together."""


class Classifiers(Classic):
    """The base class of the taggers that classify each word.

    Training minimises ``cost`` times the sum of the losses, plus half the sum of the squared
    weights. So a higher cost means less regularisation. ``features`` names the feature templates.
    """

    default_cost: ClassVar[float]
    rate: ClassVar[float]
    """The learning rate of AdaGrad."""
    score_scale: ClassVar[float] = 1.0
    """The classifier's outputs are multiplied by this, to be used as log probabilities."""
    initial_bias: ClassVar[float] = 0.0

    def __init__(
        self, *, cost: float | None = None, features: FeatureNames = None, seed: int = 0
    ) -> None:
        super().__init__(seed=seed)
        self.cost = self.default_cost if cost is None else cost
        if not self.cost > 0:
            raise ValueError("cost must be greater than 0")
        self.templates = Templates(features)

    @abstractmethod
    def _gradients(self, scores: Array, targets: Array) -> Array:
        """Return the gradient of the loss by the scores. All have the shape (words, tags).

        ``targets`` has the weight of each tag of each word.
        """

    @abstractmethod
    def _set_transitions(self, weights: Array, evidence: Evidence) -> None:
        """Make the transitions from the weights of the previous tag, (tags + 1, tags)."""

    def _fit(self, evidence: Evidence, text: Corpus | None) -> None:
        features, extracted = FeatureExtractor.learn(evidence, templates=self.templates)
        examples = Examples.of(evidence, extracted, MAX_WEIGHTS // len(evidence.tags))
        weights = self._train(examples)
        weights *= self.score_scale
        n_features = len(examples.features)
        self._bias = weights[-1] + np.float32(self.score_scale * self.initial_bias)
        self._set_transitions(weights[n_features:-1], evidence)

        weights = weights[:n_features]
        weights[(weights < MIN_WEIGHT) & (weights > -MIN_WEIGHT)] = 0
        is_useful = np.count_nonzero(weights, axis=1) > 0
        # Row 0 means "no feature". Row 1 is kept too, so that the feature set is never empty.
        is_useful[:2] = True
        self._features = replace(features, keys=features.keys[examples.features[is_useful][1:] - 1])
        self._weights = weights[is_useful]

    def _train(self, examples: Examples) -> Array:
        """Return the weights, with a row for each of the examples' ids and a column per tag."""
        weights = np.zeros((examples.n_ids, len(self.labels)), np.float32)
        optimiser = SparseAdaGrad(weights)
        rng = np.random.default_rng(self.seed)
        starts = range(0, len(examples.ids), BATCH_WORDS)
        epochs = max(EPOCHS, MIN_STEPS // max(len(starts), 1))
        for epoch in range(epochs):
            rate = self.rate * (1 - epoch / epochs)
            order = rng.permutation(len(examples.ids))
            for start in starts:
                ids, targets = examples.batch(order[start : start + BATCH_WORDS])
                scores = add_rows(weights, ids) + np.float32(self.initial_bias)
                optimiser.step(ids, self._gradients(scores, targets), rate)
            optimiser.shrink(rate / self.cost)
        return weights

    def _scores(self, corpus: Corpus) -> Array:
        return word_scores(self._weights, self._features.extract(corpus)) + self._bias

    @property
    def _has_own_features(self) -> bool:
        return not self.templates.are_released

    def _state(self) -> State:
        cells = np.flatnonzero(self._weights).astype(np.int32)
        return {
            "features": self._features.state(),
            "cells": cells,
            "weights": self._weights.ravel()[cells],
            "bias": self._bias,
            "transitions": self._transitions.weights,
        }

    def _restore(self, state: State) -> None:
        n_tags, cells = len(self.labels), state["cells"]
        self._features = FeatureExtractor.from_state(state["features"])
        self.templates = self._features.templates
        self._weights = np.zeros((len(self._features), n_tags), np.float32)
        require(within(cells, self._weights.size), "weights")
        require(cells.shape == state["weights"].shape, "weights")
        require(state["bias"].shape == (n_tags,), "biases")
        require(state["transitions"].shape == (n_tags + 1, n_tags + 1), "transitions")
        self._weights.ravel()[cells] = state["weights"]
        self._bias = state["bias"]
        self._transitions = Transitions.first_order(state["transitions"])


class Svm(Classifiers):
    """Linear support vector machines, like SVMTool (Giménez and Màrquez 2004).

    Each tag is trained against the rest, with the squared hinge loss.
    """

    method = "svm"
    default_cost = 0.05
    rate = 0.12
    score_scale = 3.0
    initial_bias = -1.0  # Most tags are wrong for most words, and have no loss at this score.

    def _gradients(self, scores: Array, targets: Array) -> Array:
        negatives = targets.sum(axis=1, keepdims=True) - targets
        return 2 * (negatives * np.maximum(1 + scores, 0) - targets * np.maximum(1 - scores, 0))

    def _set_transitions(self, weights: Array, evidence: Evidence) -> None:
        # The classifiers were trained with the correct previous tag, so their scores for different
        # previous tags are not comparable. Each row is therefore normalised, so that its
        # exponential has the mean 1 under the prior distribution of the tags.
        prior = np.bincount(evidence.labels, evidence.weights, len(evidence.tags))
        weights = weights - np.log(np.exp(weights) @ (prior / prior.sum()))[:, None]
        self._transitions = _with_sentence_end(weights)


class MaxEnt(Classifiers):
    """A maximum entropy Markov model (MEMM), which is multinomial logistic regression.

    The probability of a tag, given the words and the previous tag, is a softmax over all tags.
    """

    method = "maxent"
    default_cost = 3.0
    rate = 0.4

    _is_multinomial = True
    """False for a model of the first release, which trained each tag against the rest."""

    def _gradients(self, scores: Array, targets: Array) -> Array:
        return softmax(scores) * targets.sum(axis=1, keepdims=True) - targets

    def _set_transitions(self, weights: Array, evidence: Evidence) -> None:
        self._transitions = _with_sentence_end(weights)
        self._is_multinomial = True

    def _scores(self, corpus: Corpus) -> Array:
        scores = super()._scores(corpus)
        if not self._is_multinomial:
            return scores
        # The softmax's denominator at a word depends on the previous tag, so its logarithm is
        # subtracted from that tag's score. At a sentence's first word it is the same for all paths.
        denominators = softmax(scores[1:]) @ np.exp(self._transitions.weights[:-1, :-1].T)
        denominators[np.diff(corpus.sentence_ids) != 0] = 1
        scores[:-1] -= np.log(denominators)
        return scores

    @property
    def _has_own_features(self) -> bool:
        # The first release would leave out the denominators, so it must refuse this model too.
        return self._is_multinomial or super()._has_own_features

    def _state(self) -> State:
        return {**super()._state(), "multinomial": self._is_multinomial}

    def _restore(self, state: State) -> None:
        super()._restore(state)
        self._is_multinomial = state.get("multinomial", False)


def _with_sentence_end(weights: Array) -> Transitions:
    """Make transitions from the weights of the previous tag. The sentence end scores zero."""
    return Transitions.first_order(np.pad(weights, ((0, 0), (0, 1))))
