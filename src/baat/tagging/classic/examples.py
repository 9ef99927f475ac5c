"""Training examples for one binary classifier per tag."""

from collections.abc import Iterator
from typing import Any

import numpy as np

from baat.jit import Array
from baat.tagging.classic.trigrams import tag_slots, word_slots
from baat.tagging.evidence import Evidence
from baat.tagging.features.extractor import Observed

NEGATIVES = 600_000  # Shared among the tags, so that time hardly grows with the tagset.
SLIGHT = 1e-3


def design(evidence: Evidence, seen: Observed, features: int) -> Any:
    """A sparse row for each word with evidence: its features, then the tag before it."""
    from scipy.sparse import csr_array, hstack

    words = np.unique(evidence.words)
    ids = seen.ids(words)
    starts = np.append(0, np.count_nonzero(ids, axis=1).cumsum())
    present = csr_array((np.ones(starts[-1]), ids[ids > 0], starts), shape=(len(words), features))
    before = tag_slots(evidence)[0][word_slots(evidence.corpus)[words] - 1]
    matrix = hstack([present, before[:, :-1]], format="csr")
    matrix.sum_duplicates()
    # LIBLINEAR takes only 32-bit indices.
    matrix.indices, matrix.indptr = matrix.indices.astype("i4"), matrix.indptr.astype("i4")
    return matrix


def problems(
    evidence: Evidence, matrix: Any, rng: np.random.Generator
) -> Iterator[tuple[Array, Array, Array]]:
    """For each tag: rows of ``matrix``, whether each is an example of the tag, and its weight.

    A word with a soft label is an example both for and against.
    """
    rows = np.unique(evidence.words, return_inverse=True)[1]
    trust = np.bincount(rows, evidence.weights)
    frequencies = np.bincount(matrix.indices, minlength=matrix.shape[1])
    rarity = np.log((1 + len(trust)) / (1 + frequencies))
    for tag in range(len(evidence.tags)):
        own = evidence.labels == tag
        support = np.bincount(rows[own], evidence.weights[own], len(trust))
        against = trust - support
        positive, negative = np.flatnonzero(support > SLIGHT), np.flatnonzero(against > SLIGHT)
        quota = NEGATIVES // len(evidence.tags) + 2 * len(positive)
        if len(negative) > quota:
            # The words most like the tag's own decide the boundary. A sample stands for the rest.
            likeness = matrix @ (rarity * (support[positive] @ matrix[positive]))
            near = quota // 2
            ranked = negative[np.argpartition(-likeness[negative], near)]
            sample = rng.choice(np.sort(ranked[near:]), quota - near, replace=False)
            against[sample] *= (len(negative) - near) / len(sample)
            negative = np.sort(np.concatenate([ranked[:near], sample]))
        chosen = np.concatenate([positive, negative])
        weights = np.concatenate([support[positive], against[negative]])
        yield chosen, np.arange(len(chosen)) < len(positive), weights
