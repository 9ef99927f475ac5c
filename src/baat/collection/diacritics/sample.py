"""Analysing a training text: its styles, the parts that lack diacritics, and what to subsample.

Styles are found by Ward's hierarchical clustering of chunks, on the frequencies of common words.
"""

import numpy as np

from baat.array_types import Array
from baat.collection.diacritics.classifier import Context

CHUNK_LENGTH = 1000  # Words.
MAX_STYLES, WORDS_PER_STYLE = 4, 30_000
COMMON_WORDS = 300
MIN_EXAMPLES, EXAMPLES_PER_EXCEPTION = 10, 10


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


def letter_groups(context: Context, types: Array, places: Array) -> Array:
    """A number for each of ``places``, which is equal for the same letter of the same word type."""
    _, starts, stops, _ = context.words[2:-2].T
    lengths, words = np.zeros(types.max() + 1, np.int64), context.word_ids[places] - 2
    np.maximum.at(lengths, types, stops - starts)
    return (np.cumsum(lengths) - lengths)[types[words]] + places - starts[words]


def sampling_rates(groups: Array, choices: Array, limit: int) -> Array:
    """The probability that an epoch uses each letter. At most ``limit`` letters are expected.

    A few examples are enough for a frequent group that nearly always has the same choice.
    """
    width = choices.max(initial=0) + 1
    pairs, counts = np.unique(groups * width + choices, return_counts=True)
    totals = np.bincount(groups)
    usual = np.zeros_like(totals)
    np.maximum.at(usual, pairs // width, counts)
    needed = np.minimum(MIN_EXAMPLES + EXAMPLES_PER_EXCEPTION * (totals - usual), totals)
    return needed[groups] / totals[groups] * (limit / max(needed.sum(), limit))
