"""The training examples of the taggers that classify each word."""

from dataclasses import dataclass

import numpy as np

from baat.array_types import Array
from baat.tagging.evidence import Evidence
from baat.tagging.features.extractor import CorpusFeatures
from baat.tagging.linear import renumbered


@dataclass(frozen=True, eq=False)
class Examples:
    """One example for each tagged word.

    Its ids are rows of a model's weights. Those rows are: one for each of ``features``, one for
    each previous tag, one for the start of a sentence, and one for the bias.
    """

    features: Array
    """The extractor's ids of the features that are kept, sorted. The first is 0, "no feature"."""
    ids: Array  # int32 (examples, templates + 2)
    labels: Array  # int32 (examples, the most tags that a word has)
    weights: Array  # float32, in the shape of ``labels``, and 0 where a word has fewer tags
    n_tags: int

    @classmethod
    def of(cls, evidence: Evidence, extracted: CorpusFeatures, max_features: int) -> "Examples":
        """Make the examples, with only the ``max_features`` most frequent features."""
        order = np.lexsort((-evidence.weights, evidence.words))
        words, starts, rows = np.unique(
            evidence.words[order], return_index=True, return_inverse=True
        )
        columns = np.arange(len(order)) - starts[rows]
        labels = np.zeros((len(words), columns.max(initial=0) + 1), np.int32)
        weights = np.zeros(labels.shape, np.float32)
        labels[rows, columns] = evidence.labels[order]
        weights[rows, columns] = evidence.weights[order]

        ids = extracted.ids(words)
        counts = np.bincount(ids.ravel(), minlength=1)
        features = np.union1d(0, 1 + np.argsort(-counts[1:], kind="stable")[:max_features])
        new_ids = np.zeros(len(counts), np.int32)
        new_ids[features] = np.arange(len(features))

        # The previous tag is that word's weightiest one. An untagged word gives no feature.
        corpus, n_tags = evidence.corpus, len(evidence.tags)
        previous = np.zeros(corpus.size + 1, np.int32)
        previous[words + 1] = len(features) + labels[:, 0]
        previous[corpus.offsets] = len(features) + n_tags
        bias = np.full(len(words), len(features) + n_tags + 1, np.int32)
        ids = np.column_stack([renumbered(ids, new_ids), previous[words], bias])
        return cls(features, ids, labels, weights, n_tags)

    @property
    def n_ids(self) -> int:
        return len(self.features) + self.n_tags + 2

    def batch(self, rows: Array) -> tuple[Array, Array]:
        """Return the ids of these examples, and their weights with the shape (examples, tags)."""
        targets = np.zeros((len(rows), self.n_tags), np.float32)
        np.add.at(targets, (np.arange(len(rows))[:, None], self.labels[rows]), self.weights[rows])
        return self.ids[rows], targets
