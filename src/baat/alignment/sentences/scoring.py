"""Scoring candidate beads by their words (IBM Model 1) and by their lengths.

Each score is a log likelihood ratio. It compares the hypothesis that the sentences translate each
other with the hypothesis that they are unrelated.
"""

import numpy as np

from baat.alignment.sentences.band import Band
from baat.alignment.sentences.texts import TAIL, Text
from baat.alignment.sentences.translation_model import Expectations
from baat.array_types import Array
from baat.corpus.arrays import offsets_of
from baat.jit import kernel

WORD_WEIGHT = 0.26
"""The weight of the word score. It is low because words are not independent and count twice."""
LENGTH_WEIGHT = 1.4
"""The weight of the length score."""
COMMON_FREQUENCY = 0.01
"""A class is ignored for blocks if its relative frequency times the block size reaches this."""
FACTORS_PER_LOG = 32
"""This many ratios are multiplied before a logarithm is taken. More could overflow."""


def without_common_classes(
    expected: Expectations, offsets: Array, other: Text, block: int
) -> Expectations:
    """Drop the expected classes that are common in blocks of ``block`` sentences.

    Such classes occur in most blocks, so they do not help, and matching them takes quadratic time.
    Their probability is added to ``misses``. The result covers the tokens from ``offsets[0]`` to
    ``offsets[-1]``, renumbered from 0.
    """
    starts = expected.starts[offsets[0] : offsets[-1] + 1]
    classes = expected.classes[starts[0] : starts[-1]]
    lifts = expected.lifts[starts[0] : starts[-1]]
    relative_frequency = other.frequency[classes] / other.size
    rare = relative_frequency * block < COMMON_FREQUENCY
    starts = starts - starts[0]
    dropped = np.append(0, np.cumsum(lifts * relative_frequency * ~rare))[starts]
    misses = expected.misses[offsets[0] : offsets[-1]] + np.diff(dropped).astype(np.float32)
    return Expectations(offsets_of(rare)[starts], classes[rare], lifts[rare], misses)


def word_scores(
    expected: Expectations,
    offsets: Array,
    other_offsets: Array,
    other_text: Text,
    band: Band,
    longest: int,
) -> tuple[Array, Array]:
    """Score the words of each sentence of one language against runs of sentences of the other.

    ``offsets`` and ``other_offsets`` are the token offsets of the sentences, and ``other_text`` is
    the other language. This returns ``ratios`` and ``origin``. The log likelihood ratio of sentence
    ``i`` and the ``n`` sentences before ``j`` is ``ratios[origin[i] + j, n - 1]``.
    """
    band = band.extended(longest)
    ratios = np.zeros((band.size, longest), np.float32)
    entries = int(np.diff(expected.starts[offsets]).max())
    tokens = int(np.diff(offsets).max())
    list_heads = np.full(len(other_text.frequency), -1, np.int32)
    list_items = np.empty((entries, 2), np.int32)
    lift_sums = np.empty((longest + 1, tokens), np.float32)
    _word_scores(
        expected.starts,
        expected.classes,
        expected.lifts,
        expected.misses,
        offsets,
        other_offsets,
        other_text.classes,
        band.low,
        band.high,
        band.origin,
        list_heads,
        list_items,
        lift_sums,
        ratios,
    )
    return ratios, band.origin


@kernel
def _word_scores(
    starts: Array,
    expected_classes: Array,
    lifts: Array,
    misses: Array,
    offsets: Array,
    other_offsets: Array,
    classes: Array,
    low: Array,
    high: Array,
    origin: Array,
    list_heads: Array,
    list_items: Array,
    lift_sums: Array,
    ratios: Array,
) -> None:
    """Fill ``ratios`` (nodes, longest) for ``word_scores``.

    As in IBM Model 1, a word's ratio is a mean over the words of the other side: it is the word's
    miss probability plus the mean lift of those words.

    - The first four arrays are the fields of ``Expectations``.
    - ``classes`` (tokens, 4) is ``Text.classes`` of the other language.
    - ``low``, ``high`` and ``origin`` are the fields of the ``Band``.
    - ``list_heads`` (classes) and ``list_items`` (entries, 2) are working space for linked lists.
      An item holds the index of the next item, or -1, and a word's position in its sentence.
    - ``lift_sums`` (longest + 1, words) is working space. It is a ring buffer of each word's summed
      lifts in the latest sentences of the other side. Its last row is their running total.
    """
    longest = ratios.shape[1]
    total = lift_sums[longest]
    for i in range(len(offsets) - 1):
        first = offsets[i]
        size = offsets[i + 1] - offsets[i]
        base = starts[first]
        missed = misses[first : first + size]
        # For each class, a linked list of the words of this sentence that expect it.
        for word in range(size):
            for entry in range(starts[first + word], starts[first + word + 1]):
                list_items[entry - base, 0] = list_heads[expected_classes[entry]]
                list_items[entry - base, 1] = word
                list_heads[expected_classes[entry]] = entry - base
        for j in range(max(low[i] - longest, 0) + 1, high[i]):
            latest = lift_sums[j % longest]
            for word in range(size):
                latest[word] = total[word] = 0
            for token in range(other_offsets[j - 1], other_offsets[j]):
                for grouping in range(TAIL):  # A suffix is never predicted.
                    item = list_heads[classes[token, grouping]]
                    while item >= 0:
                        latest[list_items[item, 1]] += lifts[base + item]
                        item = list_items[item, 0]
            for back in range(min(longest, j) if j >= low[i] else 0):
                earlier = lift_sums[(j - back) % longest]
                run_tokens = other_offsets[j] - other_offsets[j - back - 1]
                inverse_length = np.float32(1 / max(run_tokens, 1))
                ratio = 0.0
                for start in range(0, size, FACTORS_PER_LOG):
                    product = 1.0
                    stop = min(start + FACTORS_PER_LOG, size)
                    for position in range(np.uint64(start), np.uint64(stop)):
                        total[position] += earlier[position]
                        product *= missed[position] + inverse_length * total[position]
                    ratio += np.log(product)
                ratios[origin[i] + j, back] = ratio
        for entry in range(base, starts[first + size]):
            list_heads[expected_classes[entry]] = -1


@kernel
def score_beads(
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
    """Fill ``scores`` (nodes, shapes) with the log odds of each bead that ends at each node.

    - ``low``, ``high`` and ``origin`` are the fields of the ``Band``.
    - ``shapes`` (shapes, 2) has the numbers of sentences, and ``priors`` each shape's log odds.
    - Each side's ``words`` and ``origin`` are the result of ``word_scores``.
    - Each side's ``runs`` is the result of ``BeadModel.run_statistics``.
    - Each side's ``endings`` (sentences) is from ``Text.endings``, and ``endings`` is
      ``BeadModel.endings``.
    """
    for i in range(1, len(low)):
        for j in range(max(low[i], 1), high[i]):
            ending = endings[source_endings[i - 1], target_endings[j - 1]]
            for shape in range(len(shapes)):
                source_count = shapes[shape, 0]
                target_count = shapes[shape, 1]
                if (
                    source_count > i
                    or target_count > j
                    or not low[i - source_count] <= j - target_count < high[i - source_count]
                ):
                    continue
                word_score = 0.0
                for row in range(i - source_count, i):
                    word_score += source_words[source_origin[row] + j, target_count - 1]
                for column in range(j - target_count, j):
                    word_score += target_words[target_origin[column] + i, source_count - 1]
                gap = source_runs[i, source_count - 1, 0] - target_runs[j, target_count - 1, 0]
                variance = source_runs[i, source_count - 1, 1] + target_runs[j, target_count - 1, 1]
                # Student's t with 4 degrees of freedom, as free translations have many outliers.
                spread = 1 + gap * gap / (4 * variance)
                length_score = -0.5 * np.log(variance * spread * spread * spread * spread * spread)
                run_odds = source_runs[i, source_count - 1, 2] + target_runs[j, target_count - 1, 2]
                scores[origin[i] + j, shape] = (
                    priors[shape]
                    + ending
                    + run_odds
                    + WORD_WEIGHT * word_score
                    + LENGTH_WEIGHT * length_score
                )
