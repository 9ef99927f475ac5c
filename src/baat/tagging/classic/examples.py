"""The training examples of the one-vs-rest taggers, with sampling of negative examples."""

from collections.abc import Iterator
from typing import Any

import numpy as np

from baat.jit import Array
from baat.tagging.classic.trigrams import tag_slots, word_slots
from baat.tagging.evidence import Evidence
from baat.tagging.features.extractor import CorpusFeatures

MAX_NEGATIVES = 600_000
"""The total number of negative examples for all tags. It limits the time for a large tagset."""
MIN_WEIGHT = 1e-3
"""An example with a smaller weight is left out."""


def design_matrix(evidence: Evidence, extracted: CorpusFeatures, n_features: int) -> Any:
    """Return a sparse row for each tagged word: its features, then the previous tag."""
    from scipy.sparse import csr_array, hstack

    words = np.unique(evidence.words)
    ids = extracted.ids(words)
    starts = np.append(0, np.count_nonzero(ids, axis=1).cumsum())
    feature_matrix = csr_array(
        (np.ones(starts[-1]), ids[ids > 0], starts), shape=(len(words), n_features)
    )
    previous_tags = tag_slots(evidence)[0][word_slots(evidence.corpus)[words] - 1]
    matrix = hstack([feature_matrix, previous_tags[:, :-1]], format="csr")
    matrix.sum_duplicates()
    # LIBLINEAR takes only 32-bit indices.
    matrix.indices, matrix.indptr = matrix.indices.astype("i4"), matrix.indptr.astype("i4")
    return matrix


def binary_problems(
    evidence: Evidence, matrix: Any, rng: np.random.Generator
) -> Iterator[tuple[Array, Array, Array]]:
    """Yield the examples for each tag: their rows in ``matrix``, which are positive, and weights.

    A word with a soft label is both a positive and a negative example of the same tag.
    """
    rows = np.unique(evidence.words, return_inverse=True)[1]
    word_weights = np.bincount(rows, evidence.weights)
    frequencies = np.bincount(matrix.indices, minlength=matrix.shape[1])
    idf = np.log((1 + len(word_weights)) / (1 + frequencies))
    for tag in range(len(evidence.tags)):
        has_tag = evidence.labels == tag
        positive_weights = np.bincount(rows[has_tag], evidence.weights[has_tag], len(word_weights))
        negative_weights = word_weights - positive_weights
        positive = np.flatnonzero(positive_weights > MIN_WEIGHT)
        negative = np.flatnonzero(negative_weights > MIN_WEIGHT)
        quota = MAX_NEGATIVES // len(evidence.tags) + 2 * len(positive)
        if len(negative) > quota:
            # Half of the quota goes to hard negatives: the words that are most similar to the
            # positive examples. The other half is a random sample, weighted to represent the rest.
            similarity = matrix @ (idf * (positive_weights[positive] @ matrix[positive]))
            n_hard = quota // 2
            ranked = negative[np.argpartition(-similarity[negative], n_hard)]
            sample = rng.choice(np.sort(ranked[n_hard:]), quota - n_hard, replace=False)
            negative_weights[sample] *= (len(negative) - n_hard) / len(sample)
            negative = np.sort(np.concatenate([ranked[:n_hard], sample]))
        example_rows = np.concatenate([positive, negative])
        weights = np.concatenate([positive_weights[positive], negative_weights[negative]])
        yield example_rows, np.arange(len(example_rows)) < len(positive), weights
