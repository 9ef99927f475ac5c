"""How strongly the two words of each cell attract each other.

A score is the ratio p(e, f) / p(e) p(f), so it serves both directions. No table of word pairs is
ever built: the rows of one source class are visited together, and their links are summed in one
dense vector over target classes that stays in the processor's cache.
"""

import numpy as np
from numpy import float32, uint64
from numpy.typing import NDArray

from baat.alignment.words.chunks import in_shares
from baat.alignment.words.grid import Grid
from baat.alignment.words.side import Side, View
from baat.corpus import offsets_of
from baat.jit import Array, kernel, prefetch


def refine(
    scores: Array,
    links: Array,
    grid: Grid,
    source: View,
    target: View,
    trust: float,
    doubt: float,
    threads: int | None,
) -> None:
    """Move ``scores`` toward the ratio that the expected ``links`` give for a pair of views.

    With c the links between two classes in all *other* cells, and m and n their other tokens:
    ``score += trust * (c * tokens - m * n * score) / ((m + doubt) * (n + doubt))``.
    Leaving a cell's own link out keeps rare words from confirming their first guess for ever.
    """
    tokens = (len(source.members) * len(target.members)) ** 0.5
    others = np.maximum(target.sizes - 1, 0)
    factors = np.empty((len(others), 2), float32)  # The parts that depend on the target class.
    factors[:, 0], factors[:, 1] = tokens / (others + doubt), others / (others + doubt)
    offsets = offsets_of(source.sizes)

    def work(first: int, last: int) -> None:
        _refine(
            *(offsets[first : last + 1], source.members, grid.origins, grid.starts, grid.columns),
            *(target.classes, factors, float32(trust), float32(doubt), links),
            *(np.zeros(len(factors), float32), scores),
        )

    in_shares(work, offsets, threads)


def likeness(grid: Grid, source: Side, target: Side) -> NDArray[np.uint8]:
    """For each cell, the percentage of the longer word that the two spell in the same order."""
    percent, words = np.zeros(len(grid), np.uint8), source.views["word"]
    alphabet = int(max(source.letters.max(), target.letters.max())) + 1
    _compare(
        *(offsets_of(words.sizes), words.members, grid.origins, grid.starts, grid.columns),
        *(target.views["word"].classes, source.letters, target.letters),
        *(np.zeros(alphabet, np.int64), percent),
    )
    return percent


# Indices are unsigned in the inner loops, which spares Numba's test for negative ones.
@kernel
def _refine(
    offsets: Array,
    members: Array,
    origins: Array,
    starts: Array,
    columns: Array,
    classes: Array,
    factors: Array,
    trust: float32,
    doubt: float32,
    links: Array,
    counts: Array,
    scores: Array,
) -> None:
    last = len(members) - 1
    for group in range(len(offsets) - 1):
        rows = members[offsets[group] : offsets[group + 1]]
        if len(rows) < 2:
            continue
        others = float32(len(rows) - 1)
        step = trust / (others + doubt)
        for counting in (True, False):
            for member in range(offsets[group], offsets[group + 1]):
                # A class's rows lie all over the corpus. Unless they are fetched ahead, waiting
                # for memory takes most of the time, and a greater share the larger the corpus.
                far, near = members[min(member + 16, last)], members[min(member + 8, last)]
                prefetch(starts, far)
                prefetch(origins, far)
                for line in (0, 16):  # Two cache lines hold a typical row.
                    prefetch(classes, origins[near] + line)
                    prefetch(columns, starts[near] + line)
                    prefetch(links, starts[near] + line)
                    prefetch(scores, starts[near] + line)
                row = members[member]
                origin, cells = origins[row], range(uint64(starts[row]), uint64(starts[row + 1]))
                if counting:
                    for cell in cells:
                        counts[classes[origin + columns[cell]]] += links[cell]
                    continue
                for cell in cells:
                    other = classes[origin + columns[cell]]
                    seen = (counts[other] - links[cell]) * factors[other, 0]
                    scores[cell] += step * (seen - others * factors[other, 1] * scores[cell])
        if len(rows) * 100 > len(counts):  # Then wiping it all is quicker than retracing.
            for other in range(len(counts)):
                counts[other] = 0
            continue
        for row in rows:
            origin = origins[row]
            for cell in range(uint64(starts[row]), uint64(starts[row + 1])):
                counts[classes[origin + columns[cell]]] = 0


@kernel
def _compare(
    offsets: Array,
    members: Array,
    origins: Array,
    starts: Array,
    columns: Array,
    words: Array,
    letters: Array,
    other_letters: Array,
    places: Array,
    percent: Array,
) -> None:
    """The longest common subsequence, a bit for each letter."""
    for word in range(len(offsets) - 1):
        length = 0
        for letter in letters[word]:
            if letter:
                places[letter] |= 1 << length
                length += 1
        for row in members[offsets[word] : offsets[word + 1]]:
            for cell in range(starts[row], starts[row + 1]):
                other = words[origins[row] + columns[cell]]
                unmatched, other_length = -1, 0
                while other_length < letters.shape[1] and other_letters[other, other_length]:
                    matches = unmatched & places[other_letters[other, other_length]]
                    unmatched = (unmatched + matches) | (unmatched - matches)
                    other_length += 1
                matched, common = ~unmatched, 0
                while matched:
                    matched &= matched - 1
                    common += 1
                percent[cell] = 100 * common // max(length, other_length, 1)
        for letter in letters[word]:
            places[letter] = 0
