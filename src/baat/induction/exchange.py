"""The exchange algorithm for word clustering (Kneser and Ney 1993).

Each word type in turn is moved to the class that raises the objective most. The objective is the
log-likelihood of a class bigram model, as in Brown clustering. The log-likelihood of each type's
spelling features given its class may be added to it.
"""

import numpy as np
from scipy import sparse

from baat.array_types import Array
from baat.jit import kernel
from baat.progress import track

MAX_PASSES = 16
CONVERGED = 0.002  # The algorithm stops when at most this proportion of the types moved in a pass.


def exchange(
    start: Array, n_classes: int, bigrams: sparse.csr_array, features: Array, weights: Array
) -> Array:
    """Improve the classes ``start``, and return the class of each type. No class is emptied.

    Args:
        start: (types,) The first class of each type.
        n_classes: The number of classes.
        bigrams: (types + 1, types + 1) Bigram counts. The last index is the sentence boundary.
        features: (types, columns) The ids of each type's spelling features.
        weights: (columns,) The weight of each column in the objective.
    """
    n_types = len(start)
    if bigrams.shape != (n_types + 1, n_types + 1) or features.shape != (n_types, len(weights)):
        raise ValueError("the counts do not fit the types")
    if not 0 <= start.min() <= start.max() < n_classes or features.min(initial=0) < 0:
        raise ValueError("ids are out of range")
    # The sentence boundary has a class of its own, after the others.
    classes = np.append(start, n_classes).astype(np.int64)
    features = features.astype(np.int64)
    cells = bigrams.tocoo()
    class_bigrams = np.zeros((n_classes + 1, n_classes + 1), np.int64)
    np.add.at(class_bigrams, (classes[cells.row], classes[cells.col]), cells.data.astype(np.int64))
    feature_counts = np.zeros((features.max(initial=0) + 1, n_classes), np.int32)
    np.add.at(feature_counts, (features, start[:, None]), 1)
    successors = _csr_arrays(bigrams)
    predecessors = _csr_arrays(bigrams.T.tocsr())
    # The objective is a sum of terms x log x over counts, so those are computed once.
    counts = np.arange(class_bigrams.sum() + n_types + 2.0)
    xlogx = counts * np.log(counts.clip(1))
    for _ in track(range(MAX_PASSES), "Finding classes"):
        moved = _sweep(
            classes,
            class_bigrams,
            successors,
            predecessors,
            feature_counts,
            features,
            weights,
            xlogx,
        )
        if moved <= CONVERGED * n_types:
            break
    return classes[:-1]


def _csr_arrays(matrix: sparse.csr_array) -> tuple[Array, ...]:
    """Return the row offsets, columns and values of a sparse matrix, for use in a kernel."""
    return tuple(array.astype(np.int64) for array in (matrix.indptr, matrix.indices, matrix.data))


@kernel
def _count_neighbours(word: int, bigrams: tuple[Array, ...], classes: Array, counts: Array) -> int:
    """Fill ``counts`` (classes + 1,) with the number of the word's neighbours in each class.

    The times that the word is its own neighbour are not included. That number is returned.
    """
    offsets, neighbours, frequencies = bigrams
    counts[:] = 0
    repeats = 0
    for cell in range(offsets[word], offsets[word + 1]):
        if neighbours[cell] == word:
            repeats += frequencies[cell]
        else:
            counts[classes[neighbours[cell]]] += frequencies[cell]
    return repeats


@kernel
def _sweep(
    classes: Array,
    class_bigrams: Array,
    successors: tuple[Array, ...],
    predecessors: tuple[Array, ...],
    feature_counts: Array,
    features: Array,
    weights: Array,
    xlogx: Array,
) -> int:
    """Move each type to its best class, updating the counts in place. Return how many moved.

    Args:
        classes: (types + 1,) The class of each type, and of the sentence boundary.
        class_bigrams: (classes + 1, classes + 1) How often each class is followed by each other.
        successors, predecessors: The type bigram counts and their transpose, from ``_csr_arrays``.
        feature_counts: (feature ids, classes) How many types of each class have each feature.
        features, weights: As for ``exchange``.
        xlogx: ``xlogx[x]`` is x log x.
    """
    n_classes = len(class_bigrams) - 1
    moved = 0
    class_sizes = np.bincount(classes)
    firsts = class_bigrams.sum(axis=1)  # How often each class is the first of a bigram.
    seconds = class_bigrams.sum(axis=0)  # How often it is the second.
    right = np.zeros(n_classes + 1, np.int64)  # The word's right neighbours, by class.
    left = np.zeros(n_classes + 1, np.int64)
    gains = np.zeros(n_classes)  # The change of the objective if the word joins each class.
    for word in range(len(features)):
        old = new = classes[word]
        if class_sizes[old] == 1:
            continue
        repeats = _count_neighbours(word, successors, classes, right)
        _count_neighbours(word, predecessors, classes, left)
        as_first, as_second = right.sum() + repeats, left.sum() + repeats
        for sign in (-1, 1):  # Take the word out of its class, then put it in the best one.
            for other in range(n_classes + 1):
                class_bigrams[new, other] += sign * right[other]
                class_bigrams[other, new] += sign * left[other]
            class_bigrams[new, new] += sign * repeats
            firsts[new] += sign * as_first
            seconds[new] += sign * as_second
            class_sizes[new] += sign
            for feature in features[word]:
                feature_counts[feature, new] += sign
            if sign > 0:
                break
            gains[:] = 0
            for other in range(n_classes + 1):
                if right[other]:
                    for k in range(n_classes):
                        if k != other:
                            count = class_bigrams[k, other]
                            gains[k] += xlogx[count + right[other]] - xlogx[count]
                if left[other]:
                    for k in range(n_classes):
                        if k != other:
                            count = class_bigrams[other, k]
                            gains[k] += xlogx[count + left[other]] - xlogx[count]
            for k in range(n_classes):
                count = class_bigrams[k, k]
                gains[k] += xlogx[count + right[k] + left[k] + repeats] - xlogx[count]
                gains[k] -= xlogx[firsts[k] + as_first] - xlogx[firsts[k]]
                gains[k] -= xlogx[seconds[k] + as_second] - xlogx[seconds[k]]
            for column, feature in enumerate(features[word]):
                for k in range(n_classes):
                    matching, size = feature_counts[feature, k], class_sizes[k]
                    gain = xlogx[matching + 1] - xlogx[matching] - xlogx[size + 1] + xlogx[size]
                    gains[k] += weights[column] * gain
            new = gains.argmax()
        classes[word] = new
        moved += new != old
    return moved
