"""Analysing a training text: its styles of writing, and the parts that lack diacritics.

Styles are found by Ward's hierarchical clustering of chunks, on the frequencies of common words.
"""

import numpy as np

from baat.jit import Array

CHUNK_LENGTH = 1000  # Words.
MAX_STYLES, WORDS_PER_STYLE = 4, 30_000
COMMON_WORDS = 300


def chunks_of(texts: Array) -> Array:
    """Each word's chunk, given the number of its text. A text is cut into equal chunks."""
    sizes = np.bincount(texts)
    pieces = np.maximum(sizes // CHUNK_LENGTH, 1)
    positions = np.arange(len(texts)) - (np.cumsum(sizes) - sizes)[texts]
    numbers = (np.cumsum(pieces) - pieces)[texts] + positions * pieces[texts] // sizes[texts]
    return np.unique(numbers, return_inverse=True)[1]


def styles_of(types: Array, chunks: Array, texts: int) -> Array:
    """Each word's style (1, 2...), from its chunk's common words. All 0 if there is only one.

    A Bible and a newspaper often spell a word differently, and may come in one file.
    """
    count = chunks.max() + 1
    n_styles = min(max(texts, 1 + len(types) // WORDS_PER_STYLE), MAX_STYLES, count)
    if n_styles == 1:
        return np.zeros(len(types), np.int64)
    from scipy.cluster.hierarchy import fcluster, ward

    ranks = np.argsort(np.argsort(-np.bincount(types), kind="stable"))
    usage = np.zeros((count, COMMON_WORDS + 1))
    np.add.at(usage, (chunks, np.minimum(ranks[types], COMMON_WORDS)), 1)
    tree = ward(np.sqrt(usage / usage.sum(1, keepdims=True)))
    return fcluster(tree, n_styles, "maxclust").astype(np.int64)[chunks]


def lacks_marks(types: Array, marks: Array, parts: Array) -> Array:
    """For each word, whether its part has far fewer marks than the same words have elsewhere."""
    found = np.bincount(parts, marks)
    trusted = found[parts] > 0
    for _ in range(2):
        usual = np.bincount(types, marks * trusted) / np.maximum(np.bincount(types, trusted), 1)
        expected = np.bincount(parts, usual[types])
        trusted = ((expected < 2.5) | (found > expected / 3))[parts]
    return ~trusted
