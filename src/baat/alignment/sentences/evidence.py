"""How much likelier sentences are as translations of each other than as strangers."""

import numpy as np

from baat.alignment.sentences.band import Band
from baat.alignment.sentences.lexicon import Expectations
from baat.alignment.sentences.texts import TAIL, Text
from baat.corpus.corpus import offsets_of
from baat.jit import Array, kernel

WORDS, LENGTHS = 0.26, 1.4
"""The weights of the evidence. Words are far from independent, and count in both directions."""
COMMON = 0.01  # A class with this share of the tokens is in every few sentences.
FACTORS = 32  # So many ratios can be multiplied without overflow, and share one logarithm.


def telling(expected: Expectations, own: Array, other: Text, block: int) -> Expectations:
    """Only the classes that are rare in a block: the others take quadratic time and tell nothing.

    The result is for the tokens between the offsets ``own``, counted anew from 0.
    """
    starts = expected.starts[own[0] : own[-1] + 1]
    classes, lifts = (each[starts[0] : starts[-1]] for each in (expected.classes, expected.lifts))
    shares = other.frequency[classes] / other.size
    rare = shares * block < COMMON
    starts = starts - starts[0]
    dropped = np.append(0, np.cumsum(lifts * shares * ~rare))[starts]
    misses = expected.misses[own[0] : own[-1]] + np.diff(dropped).astype(np.float32)
    return Expectations(offsets_of(rare)[starts], classes[rare], lifts[rare], misses)


def explain(
    expected: Expectations, own: Array, other: Array, text: Text, band: Band, longest: int
) -> tuple[Array, Array]:
    """Log likelihood ratios of each sentence's words, given a run of the other ``text``.

    ``own`` and ``other`` are the token offsets of the sentences. Returns ``ratios`` and
    ``origin``, where ``ratios[origin[i] + j, n - 1]`` is for sentence ``i`` and the ``n``
    sentences before ``j``.
    """
    band = band.reaching(longest)
    ratios = np.zeros((band.size, longest), np.float32)
    entries = int(np.diff(expected.starts[own]).max())
    tokens = int(np.diff(own).max())
    lists = np.full(len(text.frequency), -1, np.int32), np.empty((entries, 2), np.int32)
    found = np.empty((longest + 1, tokens), np.float32)
    _explain(*expected, own, other, text.classes, *band, *lists, found, ratios)
    return ratios, band.origin


@kernel
def _explain(
    starts: Array,
    wanted: Array,
    lifts: Array,
    misses: Array,
    own: Array,
    other: Array,
    classes: Array,
    low: Array,
    high: Array,
    origin: Array,
    heads: Array,
    chain: Array,
    found: Array,
    ratios: Array,
) -> None:
    """A word's ratio is its miss plus the mean lift of the words opposite, as in IBM Model 1."""
    longest = ratios.shape[1]
    total = found[longest]
    for i in range(len(own) - 1):
        first, size = own[i], own[i + 1] - own[i]
        base, missed = starts[first], misses[first : first + size]
        # For each class, a linked list of the words of this sentence that look for it.
        for word in range(size):
            for entry in range(starts[first + word], starts[first + word + 1]):
                chain[entry - base, 0], chain[entry - base, 1] = heads[wanted[entry]], word
                heads[wanted[entry]] = entry - base
        for j in range(max(low[i] - longest, 0) + 1, high[i]):
            latest = found[j % longest]
            for word in range(size):
                latest[word] = total[word] = 0
            for token in range(other[j - 1], other[j]):
                for view in range(TAIL):
                    link = heads[classes[token, view]]
                    while link >= 0:
                        latest[chain[link, 1]] += lifts[base + link]
                        link = chain[link, 0]
            for back in range(min(longest, j) if j >= low[i] else 0):
                earlier = found[(j - back) % longest]
                share = np.float32(1 / max(other[j] - other[j - back - 1], 1))
                ratio = 0.0
                for start in range(0, size, FACTORS):
                    product = 1.0
                    for each in range(np.uint64(start), np.uint64(min(start + FACTORS, size))):
                        total[each] += earlier[each]
                        product *= missed[each] + share * total[each]
                    ratio += np.log(product)
                ratios[origin[i] + j, back] = ratio
        for entry in range(base, starts[first + size]):
            heads[wanted[entry]] = -1


@kernel
def weigh(
    low: Array,
    high: Array,
    origin: Array,
    shapes: Array,
    priors: Array,
    source_words: Array,
    source_origin: Array,
    target_words: Array,
    target_origin: Array,
    source_runs: Array,
    target_runs: Array,
    source_endings: Array,
    target_endings: Array,
    endings: Array,
    scores: Array,
) -> None:
    """The log odds of the bead of each shape that ends at each node.

    ``runs[i, n - 1]`` describes the ``n`` sentences before ``i``: their log length, their part in
    the variance of a pair's difference in log length, and their own log odds.
    """
    for i in range(1, len(low)):
        for j in range(max(low[i], 1), high[i]):
            ending = endings[source_endings[i - 1], target_endings[j - 1]]
            for shape in range(len(shapes)):
                a, b = shapes[shape, 0], shapes[shape, 1]
                if a > i or b > j or not low[i - a] <= j - b < high[i - a]:
                    continue
                ratio = 0.0
                for row in range(i - a, i):
                    ratio += source_words[source_origin[row] + j, b - 1]
                for column in range(j - b, j):
                    ratio += target_words[target_origin[column] + i, a - 1]
                gap = source_runs[i, a - 1, 0] - target_runs[j, b - 1, 0]
                variance = source_runs[i, a - 1, 1] + target_runs[j, b - 1, 1]
                # Student's t with 4 degrees of freedom, as a free translations stray far.
                spread = 1 + gap * gap / (4 * variance)
                fit = -0.5 * np.log(variance * spread * spread * spread * spread * spread)
                alone = source_runs[i, a - 1, 2] + target_runs[j, b - 1, 2]
                scores[origin[i] + j, shape] = (
                    priors[shape] + ending + alone + WORDS * ratio + LENGTHS * fit
                )
