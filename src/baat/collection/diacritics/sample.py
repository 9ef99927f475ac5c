"""What a training text is made of: styles of writing, and stretches that lack their marks."""

import numpy as np

from baat.jit import Array

STRETCH = 1000  # Words.
MAX_STYLES, WORDS_PER_STYLE = 4, 30_000
COMMON_WORDS = 300


def stretches_of(texts: Array) -> Array:
    """Each word's stretch, given its text. No stretch spans two texts, or is needlessly short."""
    sizes = np.bincount(texts)
    pieces = np.maximum(sizes // STRETCH, 1)
    places = np.arange(len(texts)) - (np.cumsum(sizes) - sizes)[texts]
    numbers = (np.cumsum(pieces) - pieces)[texts] + places * pieces[texts] // sizes[texts]
    return np.unique(numbers, return_inverse=True)[1]


def styles_of(types: Array, stretches: Array, texts: int) -> Array:
    """Each word's style, from 1, by its stretch's use of common words. All 0 if there is one.

    A Bible and a newspaper often spell a word differently, and may come in one file.
    """
    count = stretches.max() + 1
    wanted = min(max(texts, 1 + len(types) // WORDS_PER_STYLE), MAX_STYLES, count)
    if wanted == 1:
        return np.zeros(len(types), np.int64)
    from scipy.cluster.hierarchy import fcluster, ward

    ranks = np.argsort(np.argsort(-np.bincount(types), kind="stable"))
    usage = np.zeros((count, COMMON_WORDS + 1))
    np.add.at(usage, (stretches, np.minimum(ranks[types], COMMON_WORDS)), 1)
    tree = ward(np.sqrt(usage / usage.sum(1, keepdims=True)))
    return fcluster(tree, wanted, "maxclust").astype(np.int64)[stretches]


def neglected(types: Array, marks: Array, parts: Array) -> Array:
    """Whether each word lies in a part with far fewer marks than its words have elsewhere."""
    found = np.bincount(parts, marks)
    trusted = found[parts] > 0
    for _ in range(2):
        usual = np.bincount(types, marks * trusted) / np.maximum(np.bincount(types, trusted), 1)
        expected = np.bincount(parts, usual[types])
        trusted = ((expected < 2.5) | (found > expected / 3))[parts]
    return ~trusted
