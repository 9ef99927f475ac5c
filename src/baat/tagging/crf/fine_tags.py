"""Choosing among the labels of one class, such as the feature bundles of nouns.

The CRF decodes only a few dozen classes, which keeps it fast with any number of labels. Within a
class a label scores the sum of its parts, so that rare labels learn from common ones.
"""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from baat.corpus import Layer, distinct
from baat.jit import Array, kernel
from baat.storage.container import State
from baat.tagging.constraints import Penalties
from baat.tagging.crf.linear_chain import Schedule
from baat.tagging.evidence import Evidence
from baat.tagging.features.extractor import Observed
from baat.tagging.linear import (
    DenseAdaGrad,
    SparseAdaGrad,
    add_rows,
    packed,
    renumbered,
    unpacked,
    worth_keeping,
)

MAX_CLASSES, RARE_CLASSES = 40, 16
COMMON_SHARE = 0.02
SURE_COUNT, SURE_SHARE = 3, 0.95
"""A word seen this often in a class, with one label this share of the time, gets that label."""
BATCH_WORDS = 64
CACHED_WORDS = 1024  # The features of this many stay in the processor's cache.
SCHEDULE = Schedule(epochs=6, rate=0.4, dropout=0.3)


def classes_of(counts: Array, stems: Sequence[str]) -> Array:
    """The class of each main tag, given how often it occurs and its main part.

    In a large tagset only the common tags are classes. The others are grouped by main part.
    """
    if len(counts) <= MAX_CLASSES:
        return np.arange(len(counts), dtype=np.int32)
    rank = np.argsort(np.argsort(-counts, kind="stable"))
    common = (counts >= COMMON_SHARE * counts.sum()) & (rank < MAX_CLASSES - RARE_CLASSES)
    groups = Layer.of(stems).ids
    order = np.argsort(-np.bincount(groups, counts * ~common), kind="stable")
    classes = np.where(common, RARE_CLASSES + rank, np.argsort(order)[groups] % RARE_CLASSES)
    return np.unique(classes, return_inverse=True)[1].astype(np.int32)


@dataclass(frozen=True, eq=False)
class Chooser:
    """A softmax over some labels. Feature ``features[i]`` has row ``i`` of ``weights``."""

    labels: Array  # (labels,)
    features: Array  # int32 (rows,), starting with 0
    weights: Array  # float32 (rows, parts)
    parts: Array  # float32 (parts, labels): which label has which
    bias: Array  # float32 (labels,)

    def __post_init__(self) -> None:
        if len(self.weights) != len(self.features) or self.features.min() < 0:
            raise ValueError("each feature needs a row of weights")
        if self.parts.shape != (self.weights.shape[1], len(self.bias)):
            raise ValueError("each part needs a column of weights")

    @cached_property
    def _rows(self) -> Array:
        rows = np.zeros(self.features.max() + 2, np.int32)
        rows[self.features] = np.arange(len(self.features))
        return rows

    def rows(self, ids: Array) -> Array:
        return renumbered(ids, self._rows)

    def scores(self, rows: Array) -> Array:
        return add_rows(self.weights, rows) @ self.parts + self.bias

    def best(self, rows: Array) -> Array:
        """``scores(rows).argmax(axis=1)``, without a score for every word and label in memory."""
        best = np.zeros(len(rows), np.int32)
        _choose(add_rows(self.weights, rows), *self._members, self.bias, best)
        return best

    @cached_property
    def _members(self) -> tuple[Array, Array]:
        """The parts of each label in turn, and where each label's begin."""
        labels, parts = np.nonzero(self.parts.T)
        return parts.copy(), np.searchsorted(labels, np.arange(len(self.bias) + 1))

    def train(
        self, ids: Array, lexical: Array, answers: Array, trust: Array, rng: np.random.Generator
    ) -> "Chooser":
        rows, features, bias = self.rows(ids), SparseAdaGrad(self.weights), DenseAdaGrad(self.bias)
        for epoch in range(SCHEDULE.epochs):
            order = rng.permutation(len(rows))
            thinned = rows[order]
            SCHEDULE.thin(thinned, lexical, rng)
            for start in range(0, len(rows), BATCH_WORDS):
                batch, seen = order[start:][:BATCH_WORDS], thinned[start:][:BATCH_WORDS]
                errors = softmax(self.scores(seen))
                errors[np.arange(len(batch)), answers[batch]] -= 1
                errors *= trust[batch, None]
                features.step(seen, errors @ self.parts.T, SCHEDULE.rate * SCHEDULE.decay(epoch))
                bias.step(errors.sum(axis=0), SCHEDULE.dense_rate)
        kept = worth_keeping(self.weights)
        weights = unpacked(packed(self.weights[kept] * (1 - SCHEDULE.dropout)))
        return replace(self, features=self.features[kept], weights=weights)


@dataclass(frozen=True, eq=False)
class Details:
    classes: Array  # int32 (labels,): the class of each
    choosers: Sequence[Chooser]  # one for each class with several labels
    sure: Array  # int32 (profiles, classes): the label of that word in that class, or -1

    @classmethod
    def learn(
        cls,
        evidence: Evidence,
        seen: Observed,
        classes: Array,
        parts: Sequence[Sequence[str]],
        profiles: int,
        rng: np.random.Generator,
    ) -> "Details":
        size, words = int(classes.max()) + 1, evidence.words
        cells = seen.profiles(words) * size + classes[evidence.labels]
        pairs, first, pair_ids = np.unique(cells * len(classes) + evidence.labels, True, True)
        counts, totals = (
            np.bincount(pair_ids, evidence.weights),
            np.bincount(cells, evidence.weights),
        )
        settled = (counts >= SURE_COUNT) & (counts >= SURE_SHARE * totals[pairs // len(classes)])
        sure = np.full((profiles, size), -1, np.int32)
        sure.flat[pairs[settled] // len(classes)] = pairs[settled] % len(classes)
        needed = sure.flat[cells] < 0
        needed[first] = True  # One occurrence of a sure word still teaches what its affixes mean.
        choosers = []
        for group in range(size):
            labels = np.flatnonzero(classes == group)
            if len(labels) == 1:
                sure[:, group] = labels[0]
                continue
            examples = np.flatnonzero(needed & (classes[evidence.labels] == group))
            ids = seen.ids(words[examples])
            features = distinct(np.append(ids, 0)).astype(np.int32)
            matrix = _part_matrix([parts[label] for label in labels.tolist()])
            weights = np.zeros((len(features), len(matrix)), np.float32)
            blank = Chooser(labels, features, weights, matrix, np.zeros(len(labels), np.float32))
            answers = np.searchsorted(labels, evidence.labels[examples])
            trust = evidence.weights[examples]
            choosers.append(blank.train(ids, seen.templates.lexical, answers, trust, rng))
        return cls(classes, choosers, sure)

    def best(self, seen: Observed, path: Array, penalties: Penalties | None = None) -> Array:
        """The best label for each word, given its class."""
        labels = self.sure[seen.profiles(slice(None)), path]
        if penalties:
            labels[penalties.table[penalties.rows, labels] > 0] = -1
        unsure = np.flatnonzero(labels < 0)
        classes = path[unsure]
        firsts = np.unique(self.classes, return_index=True)[1]
        labels[unsure] = firsts[classes]  # Right for a class that has but one.
        for chooser, group in self._with_classes():
            members = unsure[classes == group]
            for start in range(0, len(members), CACHED_WORDS):
                words = members[start : start + CACHED_WORDS]
                rows = chooser.rows(seen.ids(words))
                if penalties:
                    best = (chooser.scores(rows) - penalties.of(words, chooser.labels)).argmax(1)
                else:
                    best = chooser.best(rows)
                labels[words] = chooser.labels[best]
        return labels

    def probabilities(
        self, seen: Observed, marginals: Array, penalties: Penalties | None = None
    ) -> Array:
        """The probability of each label, from that of each class."""
        result = marginals[:, self.classes]
        for chooser, group in self._with_classes():
            words = np.flatnonzero(marginals[:, group])
            shares = softmax(chooser.scores(chooser.rows(seen.ids(words))))
            sure = self.sure[seen.profiles(words), group, None]
            shares += (sure >= 0) * SURE_SHARE * ((sure == chooser.labels) - shares)
            if penalties:
                shares = softmax(np.log(shares + 1e-30) - penalties.of(words, chooser.labels))
            result[np.ix_(words, chooser.labels)] *= shares
        return result

    def renumbered(self, useful: Array) -> "Details":
        """For a feature set that keeps only the ``useful`` ones."""
        ids = np.cumsum(useful, dtype=np.int32) - 1
        choosers = [replace(it, features=ids[it.features]) for it in self.choosers]
        return Details(self.classes, choosers, self.sure)

    def _with_classes(self) -> Iterator[tuple[Chooser, int]]:
        return ((chooser, self.classes[chooser.labels[0]]) for chooser in self.choosers)

    def state(self) -> State:
        choosers = [
            [it.labels, it.features, packed(it.weights), it.parts, it.bias] for it in self.choosers
        ]
        return {"classes": self.classes, "choosers": choosers, "sure": self.sure}

    @classmethod
    def from_state(cls, state: State) -> "Details":
        choosers = [
            Chooser(labels, features, unpacked(weights), parts, bias)
            for labels, features, weights, parts, bias in state["choosers"]
        ]
        return cls(state["classes"], choosers, state["sure"])


def softmax(scores: Array) -> Array:
    odds = np.exp(scores - scores.max(axis=1, keepdims=True))
    return odds / odds.sum(axis=1, keepdims=True)


@kernel
def _choose(scores: Array, parts: Array, starts: Array, bias: Array, best: Array) -> None:
    """A label has few of the parts, so a matrix product would mostly multiply by zero."""
    block = np.zeros((scores.shape[1], BATCH_WORDS), np.float32)  # Words side by side vectorise.
    totals, top = np.empty(BATCH_WORDS, np.float32), np.empty(BATCH_WORDS, np.float32)
    for first in range(0, len(scores), BATCH_WORDS):
        chosen = best[first : first + BATCH_WORDS]
        for word in range(len(chosen)):
            for part in range(len(block)):
                block[part, word] = scores[first + word, part]
        top[:] = -np.inf
        for label in range(len(bias)):
            totals[:] = 0
            for place in range(starts[label], starts[label + 1]):
                row = np.uint32(parts[place])
                for word in range(len(chosen)):
                    totals[word] += block[row, word]
            for word in range(len(chosen)):
                score = totals[word] + bias[label]
                chosen[word] = label if score > top[word] else chosen[word]
                top[word] = score if score > top[word] else top[word]


def _part_matrix(labels: Sequence[Sequence[str]]) -> Array:
    parts = Layer.of(part for label in labels for part in label)
    matrix = np.zeros((len(parts.values), len(labels)), np.float32)
    matrix[parts.ids, np.repeat(np.arange(len(labels)), list(map(len, labels)))] = 1
    return matrix[matrix.min(axis=1) == 0]  # A part that all have decides nothing.
