"""The classifier of the active learning loop, which is fast enough to retrain after every answer.

It is a logistic regression with the features of the CRF. It needs no tag transitions, because the
predictions of the starting tagger are among its features and already reflect the context.
"""

from collections.abc import Callable, Mapping, Sequence
from typing import NamedTuple

import numpy as np

from baat.annotation.interview.occurrences import Occurrences
from baat.corpus import Corpus, Layer, Tagset
from baat.jit import Array
from baat.progress import silence
from baat.tagging import Evidence, Tagger
from baat.tagging.crf.fine_tags import softmax
from baat.tagging.crf.linear_chain import LinearChainCrf, Schedule
from baat.tagging.crf.stacking import Stacking
from baat.tagging.features.extractor import FeatureExtractor

POOL_WORDS = 25_000  # The largest number of tokens from which questions are chosen.
POOL_CELLS = 500_000  # The limit on tokens times tags, which makes the pool smaller for many tags.
STEPS = 10_000  # The limit on tokens times epochs, which keeps retraining fast with many answers.
MIN_WEIGHT = 0.5  # Examples with less weight are subsampled, and those that remain get this weight.

Model = Callable[[Array], Array]
"""A function from the indices of tokens to their tag probabilities, of shape (tokens, tags)."""


class Labels(NamedTuple):
    """Weighted labels: token ``words[i]`` has the tag ``tags[i]`` with weight ``weights[i]``."""

    words: Array
    tags: list[str]
    weights: Array


class Learner:
    """Holds the answers, and trains a classifier on them.

    ``pool`` holds the tokens that can be asked about. It is a sample of the text, sorted by type.
    """

    def __init__(self, corpus: Corpus, start: Tagger | None, tagset: Tagset) -> None:
        self.corpus = corpus
        self.start = start
        self.tagset = tagset
        if start:
            start.language.note(corpus)
            probabilities = start.probabilities(corpus)
            self._stacking_features = Stacking.features_from_probabilities(probabilities)
        else:
            probabilities = np.ones((corpus.size, 1), np.float32)
            self._stacking_features = probabilities[:, :0]
        # There are no answers yet, so the features are learned from the starting tagger's tags.
        n_tags = probabilities.shape[1]
        best = Layer([str(tag) for tag in range(n_tags)], probabilities.argmax(axis=1))
        confidence = probabilities.max(axis=1)
        predicted = Evidence(
            corpus, best.values, ("",), np.arange(corpus.size), best.ids, confidence
        )
        self._features, self.feature_ids = FeatureExtractor.learn(predicted, corpus.select([]))
        if start and not start.induced:
            class_vectors = np.sqrt(probabilities, out=probabilities)
        else:
            # Induced classes are too fine to show which words are similar, so context vectors are
            # used in their place.
            class_vectors = self.feature_ids.vectors[self.feature_ids.window[:, 0]]
        self.occurrences = Occurrences(corpus, class_vectors)
        self.pool = self.occurrences.sample(min(POOL_WORDS, POOL_CELLS // n_tags))
        self.pool_types = self.occurrences.types.ids[self.pool]

        self.answers: dict[int, str] = {}
        self._answers_by_type: dict[int, dict[int, str]] = {}
        self._labels: dict[int, Labels] = {}
        self._changed_types: set[int] = set()
        self.similarity = np.zeros(len(self.pool), np.float32)
        """For each token of the pool, its similarity to the nearest answered token of its type."""
        self.answer_counts = np.zeros(len(self.occurrences.counts), np.float32)
        """For each type, the number of answers about it."""
        self.disagreement = np.zeros_like(self.answer_counts)
        """For each type, the proportion of its answers that differ from the most frequent one."""

    def set(self, word: int, tag: str | None) -> None:
        """Record the answer about a token, or remove it if ``tag`` is None."""
        word_type = int(self.occurrences.types.ids[word])
        for answers in self.answers, self._answers_by_type.setdefault(word_type, {}):
            answers.pop(word, None)
            if tag:
                answers[word] = tag
        self._changed_types.add(word_type)

    def tags(self) -> list[str]:
        """Return the tags to predict: those of the answers and of the starting tagger.

        The starting tagger's tags are first mapped to the tagset of the interview.
        """
        answered = sorted(set(self.answers.values()))
        inherited = (
            Stacking(self.start).equivalent_tags(self.tagset, answered) if self.start else []
        )
        return sorted({*answered, *inherited}) or list(self.tagset)

    def train(self, tags: Sequence[str]) -> Model:
        """Train the classifier on the answers and on the labels propagated to the pool."""
        for word_type in sorted(self._changed_types):
            self._update(word_type)
        self._changed_types.clear()
        labels = [self._labels[word_type] for word_type in sorted(self._labels)]
        words, targets = self._target_matrix(tags, labels)
        rng = np.random.default_rng(0)
        weights = targets.sum(axis=1)
        sample = np.flatnonzero(rng.random(len(words)) * MIN_WEIGHT < weights)
        sample = np.sort(rng.permutation(sample)[:STEPS])
        targets = targets[sample] * np.maximum(1, MIN_WEIGHT / weights[sample, None])
        words = words[sample]

        if self.start:
            stacking_weights = Stacking(self.start).weights(tags, self.tagset)
        else:
            stacking_weights = np.zeros((0, len(tags)))
        chain = LinearChainCrf.untrained(len(self._features), self.feature_ids, stacking_weights)
        if len(words):
            # A CRF on sentences of one word is a logistic regression.
            sentences = Corpus(self.corpus.forms.take(words), np.arange(len(words) + 1))
            schedule = Schedule(epochs=min(5, STEPS // len(words)), dropout=0.3)
            features = self.feature_ids.take(words)
            with silence():
                chain.train(
                    sentences, features, self._stacking_features[words], targets, schedule, rng
                )
        # The transitions from the start and to the end of a sentence act as the bias of each tag.
        bias = chain.transitions.weights[-1, :-1] + chain.transitions.weights[:-1, -1]

        def predict(words: Array) -> Array:
            scores = chain.scores(self.feature_ids.take(words), self._stacking_features[words])
            return softmax(scores + bias)

        return predict

    def propagated_labels(self, tags: Sequence[str]) -> tuple[Array, Array]:
        """Return all the tokens of the answered types, and a row of tag weights for each."""
        labels = [
            self._propagate(answers, self.occurrences.of(word_type))[1]
            for word_type, answers in sorted(self._answers_by_type.items())
            if answers
        ]
        return self._target_matrix(tags, labels)

    def _update(self, word_type: int) -> None:
        """Recompute the labels and the statistics of a type whose answers have changed."""
        answers = self._answers_by_type[word_type]
        span = slice(*np.searchsorted(self.pool_types, [word_type, word_type + 1]))
        self.answer_counts[word_type] = self.disagreement[word_type] = self.similarity[span] = 0
        self._labels.pop(word_type, None)
        if answers:
            self.similarity[span], self._labels[word_type] = self._propagate(
                answers, self.pool[span]
            )
            self.answer_counts[word_type] = len(answers)
            self.disagreement[word_type] = 1 - Layer.of(answers.values()).counts().max() / len(
                answers
            )

    def _propagate(self, answers: Mapping[int, str], words: Array) -> tuple[Array, Labels]:
        """Propagate the answers about one type to ``words``, which are tokens of that type.

        Returns each token's similarity to the nearest answer, and the labels to train on. An answer
        itself has weight 1.
        """
        unanswered = np.array([word not in answers for word in words.tolist()], np.bool_)
        others = words[unanswered]
        similarity = np.ones(len(words), np.float32)
        similarity[unanswered], tag_weights = self.occurrences.propagate(answers, others)
        labelled = [np.array(list(answers))]
        tags = list(answers.values())
        weights = [np.ones(len(answers))]
        for tag, weights_of_tag in tag_weights.items():
            labelled.append(others)
            tags += [tag] * len(others)
            weights.append(weights_of_tag)
        return similarity, Labels(np.concatenate(labelled), tags, np.concatenate(weights))

    @staticmethod
    def _target_matrix(tags: Sequence[str], labels: Sequence[Labels]) -> tuple[Array, Array]:
        """Return the distinct labelled tokens, and their weights with the shape (tokens, tags)."""
        # The empty arrays are for the case that there are no labels.
        labelled = np.concatenate([np.empty(0, np.int64), *(part.words for part in labels)])
        weights = np.concatenate([np.empty(0), *(part.weights for part in labels)])
        columns = Layer.of(tag for part in labels for tag in part.tags).index_in(tags)
        words, rows = np.unique(labelled, return_inverse=True)
        targets = np.zeros((len(words), len(tags)), np.float32)
        targets[rows, columns] = weights
        return words, targets
