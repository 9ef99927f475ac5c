"""Taggers made of one linear classifier per tag, over a word's features and the tag before."""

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
from baat.tagging.classic.examples import design, problems
from baat.tagging.decoder import Transitions
from baat.tagging.evidence import Evidence
from baat.tagging.features.extractor import Features
from baat.tagging.features.templates import FeatureNames, Templates
from baat.tagging.linear import word_scores

MAX_WEIGHTS = 40_000_000  # With a large tagset, the weakest features go to keep within this.
NEGLIGIBLE = 0.01
CERTAIN = 20.0  # The score of a tag that had no examples against it, or minus that if none for it.

_LIBLINEAR = threading.Lock()  # It has one random generator for all threads.


class Classifiers(Classic):
    """``cost`` is the price of a training error: the higher, the closer the fit.

    ``features`` names the feature templates.
    """

    default_cost: ClassVar[float]
    sharpness: ClassVar[float]
    """Turns the classifiers' outputs into log probabilities."""

    def __init__(
        self, *, cost: float | None = None, features: FeatureNames = None, seed: int = 0
    ) -> None:
        super().__init__(seed=seed)
        self.cost = self.default_cost if cost is None else cost
        self.templates = Templates(features)

    @abstractmethod
    def _learner(self) -> Any: ...

    def _fit(self, evidence: Evidence, text: Corpus | None) -> None:
        from scipy.sparse import csr_array, vstack

        features, seen = Features.learn(evidence, templates=self.templates)
        matrix, size = design(evidence, seen, len(features)), len(evidence.tags)
        self._bias, learned = np.zeros(size, np.float32), []
        rng = np.random.default_rng(self.seed)
        for tag, (rows, truths, trust) in enumerate(problems(evidence, matrix, rng)):
            row, self._bias[tag] = self._separate(matrix[rows], truths, trust)
            kept = np.flatnonzero(abs(row) > NEGLIGIBLE)
            learned.append(csr_array((row[kept], kept, [0, len(kept)]), (1, len(row)), "f4"))
        weights = vstack(learned).T.tocsr()

        strength = weights[: len(features)].power(2).sum(axis=1)
        strongest = np.argsort(-strength, kind="stable")[: MAX_WEIGHTS // size]
        # Row 0 is no feature. Looking features up needs at least one, however weak.
        useful = np.union1d(strongest[strength[strongest] > 0], [0, 1][: len(features)])
        self._features = replace(features, keys=features.keys[useful[1:] - 1])
        self._weights = weights[useful].toarray()
        self._transitions = _normalised(weights[len(features) :].toarray(), evidence)

    def _separate(self, examples: Any, truths: Array, trust: Array) -> tuple[Array, float]:
        """The weights and the bias that tell one tag from the others."""
        from sklearn import config_context
        from sklearn.exceptions import ConvergenceWarning

        if truths.all() or not truths.any():
            return np.zeros(examples.shape[1]), CERTAIN if truths.any() else -CERTAIN
        with _LIBLINEAR, config_context(assume_finite=True), warnings.catch_warnings():
            # Passes are few on purpose: accuracy settles long before the weights do.
            warnings.simplefilter("ignore", ConvergenceWarning)
            learner = self._learner().fit(examples, truths, trust)
        return self.sharpness * learner.coef_[0], self.sharpness * learner.intercept_[0]

    def _scores(self, corpus: Corpus) -> Array:
        return word_scores(self._weights, self._features.observe(corpus)) + self._bias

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
        size, cells = len(self.labels), state["cells"]
        self._features = Features.from_state(state["features"])
        self.templates = self._features.templates
        self._weights = np.zeros((len(self._features), size), np.float32)
        require(within(cells, self._weights.size), "weights")
        require(cells.shape == state["weights"].shape, "weights")
        require(state["bias"].shape == (size,), "biases")
        require(state["transitions"].shape == (size + 1, size + 1), "transitions")
        self._weights.ravel()[cells] = state["weights"]
        self._bias = state["bias"]
        self._transitions = Transitions.first_order(state["transitions"])


class Svm(Classifiers):
    """Linear support vector machines, after SVMTool (Giménez and Màrquez 2004)."""

    method = "svm"
    default_cost = 0.05
    sharpness = 3.0

    def _learner(self) -> Any:
        from sklearn.svm import LinearSVC

        return LinearSVC(C=self.cost, dual=True, tol=0.1, max_iter=15, random_state=self.seed)


class MaxEnt(Classifiers):
    """Maximum entropy, or logistic regression."""

    method = "maxent"
    default_cost = 1.0
    sharpness = 0.6

    def _learner(self) -> Any:
        from sklearn.linear_model import LogisticRegression

        return LogisticRegression(
            C=self.cost, solver="liblinear", dual=True, tol=0.1, max_iter=8, random_state=self.seed
        )


def _normalised(weights: Array, evidence: Evidence) -> Transitions:
    """The weights of the tag before as transitions. Ending a sentence scores nothing.

    The classifiers were told the true tag before, so they never compared two histories. Each row
    is shifted so that it favours no history for a word about which nothing else is known.
    """
    prior = np.bincount(evidence.labels, evidence.weights, len(evidence.tags))
    weights = weights - np.log(np.exp(weights) @ (prior / prior.sum()))[:, None]
    return Transitions.first_order(np.pad(weights, ((0, 0), (0, 1))))
