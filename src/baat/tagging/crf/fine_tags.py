"""The second stage of coarse-to-fine tagging, for large tagsets.

The CRF decodes at most a few dozen coarse classes, so it is fast with any number of labels. This
module then chooses a label within each word's class, such as the morphological features of a noun.

Each class has a softmax classifier (multinomial logistic regression). The score of a label is the
sum of the scores of its parts, such as ``Case=Gen`` and ``Number=Plur``. So a rare label shares its
weights with frequent labels.
"""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from baat.array_types import Array
from baat.corpus import Layer, distinct
from baat.jit import kernel
from baat.storage.container import State
from baat.tagging.constraints import Penalties
from baat.tagging.crf.linear_chain import Schedule
from baat.tagging.evidence import Evidence
from baat.tagging.features.extractor import CorpusFeatures
from baat.tagging.linear import (
    DenseAdaGrad,
    SparseAdaGrad,
    add_rows,
    dequantise,
    quantise,
    renumbered,
    worth_keeping,
)

MAX_CLASSES = 40
"""The largest number of coarse classes that the CRF decodes."""
RARE_CLASSES = 16
"""The number of those classes that are reserved for groups of rare tags."""
MIN_CLASS_PROPORTION = 0.02
"""In a large tagset, a tag gets its own class if it has this proportion of the tokens."""
MIN_UNAMBIGUOUS_COUNT = 3
"""A word needs this many occurrences with one label to count as unambiguous in its class."""
MIN_UNAMBIGUOUS_PROPORTION = 0.95
"""That label must also have this proportion of the word's occurrences in the class."""
BATCH_WORDS = 64
"""The number of words in a training mini-batch, and in a block of the kernel."""
CACHED_WORDS = 1024
"""The number of words that are classified at once. Their features fit in the processor's cache."""
SCHEDULE = Schedule(epochs=6, rate=0.4, dropout=0.3)
"""The training settings of the classifiers."""


def coarse_classes(counts: Array, categories: Sequence[str]) -> Array:
    """Assign each main tag to a coarse class, and return the class ids.

    ``counts`` has the frequency of each tag, and ``categories`` has its first part, such as its
    part of speech. In a small tagset every tag is a class. In a large one only the frequent tags
    are, and the others are grouped by category.
    """
    if len(counts) <= MAX_CLASSES:
        return np.arange(len(counts), dtype=np.int32)
    rank = np.argsort(np.argsort(-counts, kind="stable"))
    common = (counts >= MIN_CLASS_PROPORTION * counts.sum()) & (rank < MAX_CLASSES - RARE_CLASSES)
    category_ids = Layer.of(categories).ids
    order = np.argsort(-np.bincount(category_ids, counts * ~common), kind="stable")
    # If there are more categories than RARE_CLASSES, several of them share a class.
    classes = np.where(common, RARE_CLASSES + rank, np.argsort(order)[category_ids] % RARE_CLASSES)
    return np.unique(classes, return_inverse=True)[1].astype(np.int32)


@dataclass(frozen=True, eq=False)
class SoftmaxClassifier:
    """Chooses among the labels of one class. Row ``i`` of ``weights`` is for ``features[i]``."""

    labels: Array  # (labels,): indices into the tagger's labels
    features: Array  # int32 (rows,): the feature ids that it uses, starting with 0
    weights: Array  # float32 (rows, parts)
    parts: Array  # float32 (parts, labels): 1 where the label has the part
    bias: Array  # float32 (labels,)

    def __post_init__(self) -> None:
        if len(self.weights) != len(self.features) or self.features.min() < 0:
            raise ValueError("each feature needs a row of weights")
        if self.parts.shape != (self.weights.shape[1], len(self.bias)):
            raise ValueError("each part needs a column of weights")

    @cached_property
    def _rows(self) -> Array:
        """The row of ``weights`` for each feature id, or 0 for a feature that it does not use."""
        rows = np.zeros(self.features.max() + 2, np.int32)
        rows[self.features] = np.arange(len(self.features))
        return rows

    def rows(self, ids: Array) -> Array:
        """Convert the tagger's feature ids to rows of ``weights``."""
        return renumbered(ids, self._rows)

    def scores(self, rows: Array) -> Array:
        """Return the score of each label, for words whose features have these ``rows``."""
        return add_rows(self.weights, rows) @ self.parts + self.bias

    def best(self, rows: Array) -> Array:
        """Return ``scores(rows).argmax(axis=1)``, without holding all the scores in memory."""
        best = np.zeros(len(rows), np.int32)
        parts, starts = self._sparse_parts
        _best_labels(add_rows(self.weights, rows), parts, starts, self.bias, best)
        return best

    @cached_property
    def _sparse_parts(self) -> tuple[Array, Array]:
        """``parts`` in sparse form: the part ids of all labels, and where each label starts."""
        labels, parts = np.nonzero(self.parts.T)
        return parts.copy(), np.searchsorted(labels, np.arange(len(self.bias) + 1))

    def train(
        self,
        ids: Array,
        lexical: Array,
        targets: Array,
        example_weights: Array,
        rng: np.random.Generator,
    ) -> "SoftmaxClassifier":
        """Train by AdaGrad with dropout, and return a classifier without the weakest features.

        Each example has a row of feature ``ids``, a target (an index into ``labels``) and a weight.
        ``lexical`` marks the columns of ``ids`` that an unknown word lacks.
        """
        rows = self.rows(ids)
        sparse_optimiser = SparseAdaGrad(self.weights)
        bias_optimiser = DenseAdaGrad(self.bias)
        for epoch in range(SCHEDULE.epochs):
            order = rng.permutation(len(rows))
            rows_after_dropout = rows[order]
            SCHEDULE.apply_dropout(rows_after_dropout, lexical, rng)
            for start in range(0, len(rows), BATCH_WORDS):
                batch = order[start : start + BATCH_WORDS]
                batch_rows = rows_after_dropout[start : start + BATCH_WORDS]
                gradients = softmax(self.scores(batch_rows))
                gradients[np.arange(len(batch)), targets[batch]] -= 1
                gradients *= example_weights[batch, None]
                sparse_optimiser.step(
                    batch_rows, gradients @ self.parts.T, SCHEDULE.rate * SCHEDULE.decay(epoch)
                )
                bias_optimiser.step(gradients.sum(axis=0), SCHEDULE.dense_rate)
        useful = worth_keeping(self.weights)
        # Rounding now makes the tagger give the same results before and after it is saved.
        weights = dequantise(quantise(self.weights[useful] * (1 - SCHEDULE.dropout)))
        return replace(self, features=self.features[useful], weights=weights)


@dataclass(frozen=True, eq=False)
class FineTagModel:
    """Predicts the label of a word from its coarse class.

    A word that nearly always had the same label within that class gets it by look-up. Any other
    word goes to the classifier of the class.
    """

    classes: Array  # int32 (labels,): the class of each label
    classifiers: Sequence[SoftmaxClassifier]  # one for each class with several labels
    unambiguous: Array  # int32 (word types, classes): the only label, or -1

    @classmethod
    def learn(
        cls,
        evidence: Evidence,
        extracted: CorpusFeatures,
        classes: Array,
        parts: Sequence[Sequence[str]],
        n_types: int,
        rng: np.random.Generator,
    ) -> "FineTagModel":
        """Build the table of unambiguous words, and train a classifier for each class.

        ``classes`` and ``parts`` give the class and the parts of each label. ``n_types`` is the
        number of rows of the type statistics.
        """
        n_classes = int(classes.max()) + 1
        n_labels = len(classes)
        words = evidence.words
        # A cell is a (word type, class) position in the table. A pair is a cell with a label.
        cells = extracted.type_rows(words) * n_classes + classes[evidence.labels]
        pairs, first_occurrences, pair_ids = np.unique(
            cells * n_labels + evidence.labels, return_index=True, return_inverse=True
        )
        pair_cells, pair_labels = np.divmod(pairs, n_labels)
        counts = np.bincount(pair_ids, evidence.weights)
        totals = np.bincount(cells, evidence.weights)[pair_cells]
        is_frequent = counts >= MIN_UNAMBIGUOUS_COUNT
        is_unambiguous = is_frequent & (counts >= MIN_UNAMBIGUOUS_PROPORTION * totals)
        unambiguous = np.full((n_types, n_classes), -1, np.int32)
        unambiguous.flat[pair_cells[is_unambiguous]] = pair_labels[is_unambiguous]

        # The classifiers learn from the ambiguous words. One occurrence of each unambiguous word
        # is kept too, because its affixes help with unknown words.
        is_example = unambiguous.flat[cells] < 0
        is_example[first_occurrences] = True
        classifiers = []
        for class_id in range(n_classes):
            labels = np.flatnonzero(classes == class_id)
            if len(labels) == 1:
                unambiguous[:, class_id] = labels[0]
                continue
            examples = np.flatnonzero(is_example & (classes[evidence.labels] == class_id))
            ids = extracted.ids(words[examples])
            features = distinct(np.append(ids, 0)).astype(np.int32)
            matrix = _part_matrix([parts[label] for label in labels.tolist()])
            weights = np.zeros((len(features), len(matrix)), np.float32)
            untrained = SoftmaxClassifier(
                labels, features, weights, matrix, np.zeros(len(labels), np.float32)
            )
            targets = np.searchsorted(labels, evidence.labels[examples])
            example_weights = evidence.weights[examples]
            classifiers.append(
                untrained.train(ids, extracted.templates.lexical, targets, example_weights, rng)
            )
        return cls(classes, classifiers, unambiguous)

    def best(
        self, extracted: CorpusFeatures, path: Array, penalties: Penalties | None = None
    ) -> Array:
        """Return the best label of each word, given its class in the CRF's best ``path``."""
        labels = self.unambiguous[extracted.type_rows(slice(None)), path]
        if penalties:
            labels[penalties.table[penalties.rows, labels] > 0] = -1
        ambiguous = np.flatnonzero(labels < 0)
        classes = path[ambiguous]
        first_labels = np.unique(self.classes, return_index=True)[1]
        # This is the final answer only for a class that has a single label.
        labels[ambiguous] = first_labels[classes]
        for classifier, class_id in self._with_classes():
            members = ambiguous[classes == class_id]
            for start in range(0, len(members), CACHED_WORDS):
                words = members[start : start + CACHED_WORDS]
                rows = classifier.rows(extracted.ids(words))
                if penalties:
                    scores = classifier.scores(rows) - penalties.of(words, classifier.labels)
                    best = scores.argmax(axis=1)
                else:
                    best = classifier.best(rows)
                labels[words] = classifier.labels[best]
        return labels

    def probabilities(
        self, extracted: CorpusFeatures, marginals: Array, penalties: Penalties | None = None
    ) -> Array:
        """Return P(label) = P(class) * P(label | class) for each word.

        ``marginals`` (words, classes) holds the CRF's probability of each class.
        """
        result = marginals[:, self.classes]
        for classifier, class_id in self._with_classes():
            words = np.flatnonzero(marginals[:, class_id])
            within_class = softmax(classifier.scores(classifier.rows(extracted.ids(words))))
            unambiguous = self.unambiguous[extracted.type_rows(words), class_id, None]
            # For an unambiguous word, move most of the probability to its usual label.
            one_hot = unambiguous == classifier.labels
            proportion = np.where(unambiguous >= 0, MIN_UNAMBIGUOUS_PROPORTION, 0.0)
            within_class += proportion * (one_hot - within_class)
            if penalties:
                within_class = softmax(
                    np.log(within_class + 1e-30) - penalties.of(words, classifier.labels)
                )
            result[np.ix_(words, classifier.labels)] *= within_class
        return result

    def renumbered(self, useful: Array) -> "FineTagModel":
        """Return a copy with the feature ids that result from keeping only the ``useful`` ones."""
        ids = np.cumsum(useful, dtype=np.int32) - 1
        classifiers = [
            replace(classifier, features=ids[classifier.features])
            for classifier in self.classifiers
        ]
        return FineTagModel(self.classes, classifiers, self.unambiguous)

    def _with_classes(self) -> Iterator[tuple[SoftmaxClassifier, int]]:
        """Yield each classifier with the id of its class."""
        return ((classifier, self.classes[classifier.labels[0]]) for classifier in self.classifiers)

    def state(self) -> State:
        classifiers = [
            [
                classifier.labels,
                classifier.features,
                quantise(classifier.weights),
                classifier.parts,
                classifier.bias,
            ]
            for classifier in self.classifiers
        ]
        return {"classes": self.classes, "choosers": classifiers, "sure": self.unambiguous}

    @classmethod
    def from_state(cls, state: State) -> "FineTagModel":
        classifiers = [
            SoftmaxClassifier(labels, features, dequantise(weights), parts, bias)
            for labels, features, weights, parts, bias in state["choosers"]
        ]
        return cls(state["classes"], classifiers, state["sure"])


def softmax(scores: Array) -> Array:
    """Convert each row of scores to probabilities."""
    exponentials = np.exp(scores - scores.max(axis=1, keepdims=True))
    return exponentials / exponentials.sum(axis=1, keepdims=True)


@kernel
def _best_labels(scores: Array, parts: Array, starts: Array, bias: Array, best: Array) -> None:
    """Write the label with the highest score for each word to ``best`` (words,).

    ``scores`` has the shape (words, parts), and ``bias`` (labels,). The parts of a label are
    ``parts[starts[label]:starts[label + 1]]``. Each label has few parts, so this is faster than a
    dense matrix product.
    """
    # The scores are transposed block by block, so that the loops over words can use SIMD.
    block = np.zeros((scores.shape[1], BATCH_WORDS), np.float32)
    totals = np.empty(BATCH_WORDS, np.float32)
    best_scores = np.empty(BATCH_WORDS, np.float32)
    for first in range(0, len(scores), BATCH_WORDS):
        best_labels = best[first : first + BATCH_WORDS]
        for word in range(len(best_labels)):
            for part in range(len(block)):
                block[part, word] = scores[first + word, part]
        best_scores[:] = -np.inf
        for label in range(len(bias)):
            totals[:] = 0
            for index in range(starts[label], starts[label + 1]):
                row = np.uint32(parts[index])
                for word in range(len(best_labels)):
                    totals[word] += block[row, word]
            for word in range(len(best_labels)):
                score = totals[word] + bias[label]
                best_labels[word] = label if score > best_scores[word] else best_labels[word]
                best_scores[word] = score if score > best_scores[word] else best_scores[word]


def _part_matrix(labels: Sequence[Sequence[str]]) -> Array:
    """Return a (parts, labels) matrix with 1 where the label has the part."""
    parts = Layer.of(part for label in labels for part in label)
    matrix = np.zeros((len(parts.values), len(labels)), np.float32)
    matrix[parts.ids, np.repeat(np.arange(len(labels)), list(map(len, labels)))] = 1
    return matrix[matrix.min(axis=1) == 0]  # Drop the parts that every label has.
