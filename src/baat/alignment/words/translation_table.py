"""The translation score of each cell, from leave-one-out counts and from similar spelling.

The score of a source word e and a target word f is p(e, f) / (p(e) p(f)). This is symmetric, so it
serves both directions. No table of word pairs is stored. Instead, the rows of one source class are
visited together, and their links are summed in one dense vector over the target classes, which
stays in the processor's cache.
"""

import numpy as np
from numpy import float32, uint64
from numpy.typing import NDArray

from baat.alignment.words.chunks import map_chunks
from baat.alignment.words.grid import Grid
from baat.alignment.words.side import Grouping, Side
from baat.array_types import Array
from baat.corpus import offsets_of
from baat.jit import kernel, prefetch


def refine(
    scores: Array,
    links: Array,
    grid: Grid,
    source: Grouping,
    target: Grouping,
    weight: float,
    pseudo_count: float,
    threads: int | None,
) -> None:
    """Update ``scores`` in place with one level of back-off: a source and a target grouping.

    ``scores`` and ``links`` (the expected counts) have one item for each cell. Let c be the links
    between a cell's two classes in all *other* cells, m and n the numbers of other tokens in those
    classes, and k the pseudo-count. Then

    ``score += weight * (c * tokens - m * n * score) / ((m + k) * (n + k))``.

    The cell's own link is left out, because a rare word would otherwise always confirm the link
    that it got in the first round.
    """
    tokens = (len(source.members) * len(target.members)) ** 0.5
    other_tokens = np.maximum(target.sizes - 1, 0)
    factors = np.empty(
        (len(other_tokens), 2), float32
    )  # The parts that depend on the target class.
    factors[:, 0] = tokens / (other_tokens + pseudo_count)
    factors[:, 1] = other_tokens / (other_tokens + pseudo_count)
    offsets = offsets_of(source.sizes)

    def work(first: int, last: int) -> None:
        _refine(
            offsets[first : last + 1],
            source.members,
            grid.origins,
            grid.starts,
            grid.columns,
            target.classes,
            factors,
            float32(weight),
            float32(pseudo_count),
            links,
            np.zeros(len(factors), float32),
            scores,
        )

    map_chunks(work, offsets, threads)


def spelling_similarity(grid: Grid, source: Side, target: Side) -> NDArray[np.uint8]:
    """Return each cell's longest common subsequence ratio (LCSR), in percent.

    This is the number of letters that the two words have in the same order, divided by the length
    of the longer word.
    """
    percent = np.zeros(len(grid), np.uint8)
    words = source.groupings["word"]
    alphabet_size = int(max(source.letters.max(), target.letters.max())) + 1
    _common_subsequences(
        offsets_of(words.sizes),
        words.members,
        grid.origins,
        grid.starts,
        grid.columns,
        target.groupings["word"].classes,
        source.letters,
        target.letters,
        np.zeros(alphabet_size, np.int64),
        percent,
    )
    return percent


# Indices are unsigned in the inner loops, so that Numba need not test for negative ones.
@kernel
def _refine(
    offsets: Array,
    members: Array,
    origins: Array,
    starts: Array,
    columns: Array,
    classes: Array,
    factors: Array,
    weight: float32,
    pseudo_count: float32,
    links: Array,
    counts: Array,
    scores: Array,
) -> None:
    """Apply the formula of ``refine`` to a chunk of source classes.

    - ``members[offsets[c]:offsets[c + 1]]`` are the rows of source class ``c``.
    - ``origins``, ``starts`` and ``columns`` are the fields of the ``Grid``.
    - ``classes`` (target tokens) has the class of each target token.
    - ``factors`` (target classes, 2) has tokens / (n + k) and n / (n + k).
    - ``counts`` (target classes) is working space, and is zero before and after the call.
    """
    last = len(members) - 1
    for source_class in range(len(offsets) - 1):
        rows = members[offsets[source_class] : offsets[source_class + 1]]
        if len(rows) < 2:
            continue
        other_tokens = float32(len(rows) - 1)
        step = weight / (other_tokens + pseudo_count)
        # The first pass sums the links of the class, and the second updates its scores.
        for counting in (True, False):
            for member in range(offsets[source_class], offsets[source_class + 1]):
                # A class's rows lie all over the corpus. Unless they are fetched ahead, waiting
                # for memory takes most of the time, and a greater share the larger the corpus.
                far = members[min(member + 16, last)]
                near = members[min(member + 8, last)]
                prefetch(starts, far)
                prefetch(origins, far)
                for line in (0, 16):  # Two cache lines hold a typical row.
                    prefetch(classes, origins[near] + line)
                    prefetch(columns, starts[near] + line)
                    prefetch(links, starts[near] + line)
                    prefetch(scores, starts[near] + line)
                row = members[member]
                origin = origins[row]
                cells = range(uint64(starts[row]), uint64(starts[row + 1]))
                if counting:
                    for cell in cells:
                        counts[classes[origin + columns[cell]]] += links[cell]
                    continue
                for cell in cells:
                    target_class = classes[origin + columns[cell]]
                    observed = (counts[target_class] - links[cell]) * factors[target_class, 0]
                    scores[cell] += step * (
                        observed - other_tokens * factors[target_class, 1] * scores[cell]
                    )
        if len(rows) * 100 > len(counts):  # Then it is quicker to clear the whole vector.
            for target_class in range(len(counts)):
                counts[target_class] = 0
            continue
        for row in rows:
            origin = origins[row]
            for cell in range(uint64(starts[row]), uint64(starts[row + 1])):
                counts[classes[origin + columns[cell]]] = 0


@kernel
def _common_subsequences(
    offsets: Array,
    members: Array,
    origins: Array,
    starts: Array,
    columns: Array,
    target_types: Array,
    letters: Array,
    other_letters: Array,
    position_bits: Array,
    percent: Array,
) -> None:
    """Fill ``percent`` (cells) by the bit-parallel algorithm for the longest common subsequence.

    - ``members[offsets[w]:offsets[w + 1]]`` are the rows of source type ``w``.
    - ``origins``, ``starts`` and ``columns`` are the fields of the ``Grid``.
    - ``target_types`` (target tokens) has the type of each target token.
    - ``letters`` and ``other_letters`` are ``Side.letters`` of the source and of the target.
    - ``position_bits`` (code points) is working space. For each letter, it has a 1 bit at each
      position where the current source word has that letter.
    """
    for word in range(len(offsets) - 1):
        length = 0
        for letter in letters[word]:
            if letter:
                position_bits[letter] |= 1 << length
                length += 1
        for row in members[offsets[word] : offsets[word + 1]]:
            for cell in range(starts[row], starts[row + 1]):
                other_word = target_types[origins[row] + columns[cell]]
                unmatched = -1
                other_length = 0
                while other_length < letters.shape[1] and other_letters[other_word, other_length]:
                    matches = unmatched & position_bits[other_letters[other_word, other_length]]
                    unmatched = (unmatched + matches) | (unmatched - matches)
                    other_length += 1
                matched = ~unmatched
                common = 0
                # Each 1 bit is a letter of the common subsequence.
                while matched:
                    matched &= matched - 1
                    common += 1
                percent[cell] = 100 * common // max(length, other_length, 1)
        for letter in letters[word]:
            position_bits[letter] = 0
