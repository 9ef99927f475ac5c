"""One-vs-rest taggers: a linear classifier for each tag, trained by scikit-learn.

A classifier uses the word's features and the previous tag. The weights of the previous tag then
become transition scores, so that the decoder can find the best tags for the whole sentence.
"""

import threading
import warnings
from abc import abstractmethod
from dataclasses import replace
from typing import Any, ClassVar

import numpy as np

from baat.corpus import Corpus
from baat.jit import Array
from baat.storage.container import State
from baat.tagging.classic.base import Classic, require, within
from baat.tagging.classic.examples import binary_problems, design_matrix
from baat.tagging.decoder import Transitions
from baat.tagging.evidence import Evidence
from baat.tagging.features.extractor import FeatureExtractor
from baat.tagging.features.templates import FeatureNames, Templates
from baat.tagging.linear import word_scores

MAX_WEIGHTS = 40_000_000
"""The largest number of weights. With a large tagset, the weakest features are dropped."""
MIN_WEIGHT = 0.01
"""Weights with a smaller absolute value are set to zero."""
ONE_CLASS_SCORE = 20.0
"""The score of a tag with only positive examples. With only negative ones, it is minus this."""

_LIBLINEAR_LOCK = threading.Lock()
"""LIBLINEAR has one random generator, so training in several threads would not be repeatable."""


class Classifiers(Classic):
    """The base class of the one-vs-rest taggers.

    ``cost`` is the parameter C of the classifiers: a higher value means less regularisation.
    ``features`` names the feature templates.
    """

    default_cost: ClassVar[float]
    score_scale: ClassVar[float]
    """The classifiers' outputs are multiplied by this, to be used as log probabilities."""

    def __init__(
        self, *, cost: float | None = None, features: FeatureNames = None, seed: int = 0
    ) -> None:
        super().__init__(seed=seed)
        self.cost = self.default_cost if cost is None else cost
        self.templates = Templates(features)

    @abstractmethod
    def _new_classifier(self) -> Any:
        """Return an untrained binary classifier from scikit-learn."""

    def _fit(self, evidence: Evidence, text: Corpus | None) -> None:
        from scipy.sparse import csr_array, vstack

        features, extracted = FeatureExtractor.learn(evidence, templates=self.templates)
        matrix = design_matrix(evidence, extracted, len(features))
        n_tags = len(evidence.tags)
        self._bias = np.zeros(n_tags, np.float32)
        tag_weights = []
        rng = np.random.default_rng(self.seed)
        for tag, (rows, is_positive, example_weights) in enumerate(
            binary_problems(evidence, matrix, rng)
        ):
            row, self._bias[tag] = self._train_binary(matrix[rows], is_positive, example_weights)
            large = np.flatnonzero(abs(row) > MIN_WEIGHT)
            tag_weights.append(csr_array((row[large], large, [0, len(large)]), (1, len(row)), "f4"))
        weights = vstack(tag_weights).T.tocsr()  # (features + previous tags, tags)

        strength = weights[: len(features)].power(2).sum(axis=1)
        strongest = np.argsort(-strength, kind="stable")[: MAX_WEIGHTS // n_tags]
        # Row 0 means "no feature". Row 1 is kept too, so that the feature set is never empty.
        useful = np.union1d(strongest[strength[strongest] > 0], [0, 1][: len(features)])
        self._features = replace(features, keys=features.keys[useful[1:] - 1])
        self._weights = weights[useful].toarray()
        self._transitions = _normalised_transitions(weights[len(features) :].toarray(), evidence)

    def _train_binary(
        self, examples: Any, is_positive: Array, example_weights: Array
    ) -> tuple[Array, float]:
        """Train the classifier of one tag, and return its weights and its bias."""
        from sklearn import config_context
        from sklearn.exceptions import ConvergenceWarning

        if is_positive.all() or not is_positive.any():
            return np.zeros(
                examples.shape[1]
            ), ONE_CLASS_SCORE if is_positive.any() else -ONE_CLASS_SCORE
        with _LIBLINEAR_LOCK, config_context(assume_finite=True), warnings.catch_warnings():
            # Training stops early on purpose: the accuracy converges long before the weights.
            warnings.simplefilter("ignore", ConvergenceWarning)
            classifier = self._new_classifier().fit(examples, is_positive, example_weights)
        return self.score_scale * classifier.coef_[0], self.score_scale * classifier.intercept_[0]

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
    """Linear support vector machines, like SVMTool (Giménez and Màrquez 2004)."""

    method = "svm"
    default_cost = 0.05
    score_scale = 3.0

    def _new_classifier(self) -> Any:
        from sklearn.svm import LinearSVC

        return LinearSVC(C=self.cost, dual=True, tol=0.1, max_iter=15, random_state=self.seed)


class MaxEnt(Classifiers):
    """A maximum entropy tagger, which is logistic regression."""

    method = "maxent"
    default_cost = 1.0
    score_scale = 0.6

    def _new_classifier(self) -> Any:
        from sklearn.linear_model import LogisticRegression

        return LogisticRegression(
            C=self.cost, solver="liblinear", dual=True, tol=0.1, max_iter=8, random_state=self.seed
        )


def _normalised_transitions(weights: Array, evidence: Evidence) -> Transitions:
    """Convert the weights of the previous tag to transitions. The sentence end scores zero.

    The classifiers were trained with the correct previous tag, so their scores for different
    previous tags are not comparable. Each row is therefore normalised, so that its exponential has
    the mean 1 under the prior distribution of the tags.
    """
    prior = np.bincount(evidence.labels, evidence.weights, len(evidence.tags))
    weights = weights - np.log(np.exp(weights) @ (prior / prior.sum()))[:, None]
    return Transitions.first_order(np.pad(weights, ((0, 0), (0, 1))))
