"""Proposing lemmas for words.

A *candidate* is a word with one change at its start, one inside it and one at its end. Any of them
may be empty. The three are chosen separately, so they need not have occurred together. A candidate
that is a known lemma needs less evidence for its changes than a new one.

All that is known from training is in one table of ``counts``. A key is the hash of a string with
one of the control characters below, which says what is counted.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

import numpy as np

from baat.array_types import Array
from baat.jit import kernel
from baat.tagging.analysis.lemmas.counts import EMPTY, count_of, encode, extend, step, table_of
from baat.tagging.analysis.lemmas.edits import MAX_INNER_LETTERS

START, INNER, END = 1, 2, 3
"""The places of a change. Its key is the removed letters, the place, and the added letters."""
EDGE = 3
"""Added to a place, for a key with only the ``EDGE_LETTERS`` removed letters next to the stem."""
EDGE_LETTERS = 2
LEMMA, HEADWORD, LEMMA_PREFIX, WORD = map(np.uint64, range(7, 11))
"""These follow a string. After ``LEMMA`` or ``HEADWORD``, a key may go on with a tag's number."""

MAX_CHANGES = 128
MAX_CANDIDATES = 96

COLUMNS = (
    "prefix_added", "start", "before", "inner_added", "after", "cut", "added",
    "prefix_count", "suffix_count", "stem_count", "lemma_count", "headword_count",
)  # fmt: skip
"""The columns of ``Candidates.scripts``. The first seven are the edit script: see ``lemmas``."""

_BEGIN, _STOP, _ADDED, _COUNT, _IS_LIKELY = range(5)  # The columns of an array of changes.


class Candidates(NamedTuple):
    """Word ``w`` has the rows from ``offsets[w]`` to ``offsets[w + 1]``, and at least one."""

    offsets: Array
    scripts: Array
    hashes: Array
    """The hash of each lemma. Two edit scripts may give the same lemma."""


@dataclass(frozen=True, eq=False)
class CandidateGenerator:
    """The changes that occurred in training, and the counts."""

    additions: Sequence[str]
    """The strings that a change may add. The first is empty."""
    rules: Array
    """Sorted rows: a ``rule_key``, an addition, and whether the change may give a new lemma."""
    entries: Array

    def __post_init__(self) -> None:
        _, additions, _ = self.rules.T
        if not set(additions.tolist()) | {0} <= set(range(len(self.additions))):
            raise ValueError("each rule needs an addition")
        if (self.entries[1:] < self.entries[:-1]).any():
            raise ValueError("the entries must be sorted")

    @cached_property
    def table(self) -> Array:
        return table_of(self.entries)

    @cached_property
    def encoded_additions(self) -> tuple[Array, Array]:
        return encode(self.additions)

    def propose(self, words: tuple[Array, Array]) -> Candidates:
        """Return the candidates of lower-case words, which are given as ``encode`` returns them."""
        offsets = np.zeros(len(words[1]), np.int64)
        scripts = np.empty((MAX_CANDIDATES * len(offsets), len(COLUMNS)), np.int32)
        hashes = np.empty(len(scripts), np.uint64)
        changes = np.empty((END + 1, MAX_CHANGES, 5), np.int64)
        model = self.rules, *self.encoded_additions, self.table
        _propose(*words, *model, changes, offsets, scripts, hashes)
        return Candidates(offsets, scripts[: offsets[-1]], hashes[: offsets[-1]])

    def lemmas(self, words: Sequence[str], scripts: Array) -> list[str]:
        """Apply an edit script to each word."""
        added = self.additions
        return [
            f"{added[prefix]}{word[start:before]}{added[inner]}{word[after:cut]}{added[suffix]}"
            for word, prefix, start, before, inner, after, cut, suffix in zip(
                words, *scripts.T[:7].tolist(), strict=True
            )
        ]


def rule_key(place: int, letter: str) -> int:
    """The key of the changes whose removed letter next to the stem is ``letter``, or is none."""
    return 4 * ord(letter or "\0") + place


@kernel
def _find_changes(
    place: int | np.int64,
    word: Array,
    rules: Array,
    added: Array,
    bounds: Array,
    table: Array,
    changes: Array,
) -> int:
    """Fill ``changes[place]`` with those that fit the word, from left to right, and count them.

    The empty change is the last one at the end of a word, and the first one at the other places.
    """
    size, found = len(word), int(place != END)
    changes[place, 0, :] = 0
    changes[place, 0, _IS_LIKELY] = 1
    for position in range(int(place != START), size + 1 if place == END else size - 1):
        letter = position - 1 if place == START else position
        key = 4 * (np.int64(word[letter]) if 0 <= letter < size else 0) + place
        rule, high = 0, len(rules)
        while rule < high:  # Binary search. np.searchsorted takes a second to compile.
            middle = (rule + high) // 2
            rule, high = (middle + 1, high) if rules[middle, 0] < key else (rule, middle)
        if rule == len(rules) or rules[rule, 0] != key:
            continue
        begin, shortest, longest = position, size, size
        near_begin, near_stop = position, min(position + EDGE_LETTERS, size)
        if place == START:
            begin, shortest, longest = 0, position, position
            near_begin, near_stop = max(position - EDGE_LETTERS, 0), position
        elif place == INNER:
            shortest, longest = position + 1, min(position + MAX_INNER_LETTERS, size - 1)
        near = step(extend(EMPTY, word, near_begin, near_stop), np.uint64(place + EDGE))
        for stop in range(shortest, longest + 1):
            removed = step(extend(EMPTY, word, begin, stop), np.uint64(place))
            for row in range(rule, len(rules)):
                if rules[row, 0] != key or found == MAX_CHANGES - 1:
                    break
                first, last = bounds[rules[row, 1]], bounds[rules[row, 1] + 1]
                is_near = place == INNER or count_of(extend(near, added, first, last), table) > 0
                count = count_of(extend(removed, added, first, last), table) if is_near else 0
                if count or place != INNER:
                    is_likely = rules[row, 2] * is_near
                    for column, value in enumerate((begin, stop, rules[row, 1], count, is_likely)):
                        changes[place, found, column] = value
                    found += 1
    if place == END:
        count = max(count_of(step(EMPTY, np.uint64(END)), table), 1)
        for column, value in enumerate((size, size, 0, count, 1)):
            changes[place, found, column] = value
        found += 1
    return found


@kernel
def _propose(
    points: Array,
    word_offsets: Array,
    rules: Array,
    added: Array,
    bounds: Array,
    table: Array,
    changes: Array,
    offsets: Array,
    scripts: Array,
    hashes: Array,
) -> None:
    """Fill the arrays of a ``Candidates``. ``added`` and ``bounds`` hold the additions."""
    starts, inners, ends = changes[START], changes[INNER], changes[END]
    row = 0
    for index in range(len(offsets) - 1):
        word = points[word_offsets[index] : word_offsets[index + 1]]
        n_starts = _find_changes(np.int64(START), word, rules, added, bounds, table, changes)
        n_inners = _find_changes(np.int64(INNER), word, rules, added, bounds, table, changes)
        n_ends = _find_changes(np.int64(END), word, rules, added, bounds, table, changes)
        for pair in range(n_starts * n_inners):
            i, j = divmod(pair, n_inners)
            prefix, start, inner = starts[i, _ADDED], starts[i, _STOP], inners[j, _ADDED]
            before, after = (inners[j, _BEGIN], inners[j, _STOP]) if j else (start, start)
            if j and before <= start:
                continue
            stem = extend(EMPTY, added, bounds[prefix], bounds[prefix + 1])
            stem = extend(
                extend(stem, word, start, before), added, bounds[inner], bounds[inner + 1]
            )
            # A new lemma may have one change that is inside the word or was never seen in full.
            n_unusual = (j > 0) + (i > 0 and not starts[i, _COUNT])
            may_be_new = starts[i, _IS_LIKELY] * inners[j, _IS_LIKELY] > 0 and n_unusual <= 1
            done, stem_count = after, 0
            for k in range(n_ends):
                cut, suffix, suffix_count = ends[k, _BEGIN], ends[k, _ADDED], ends[k, _COUNT]
                if cut <= after and len(word):
                    continue
                if cut > done:
                    stem, done = extend(stem, word, done, cut), cut
                    stem_count = count_of(step(stem, LEMMA_PREFIX), table)
                if not (stem_count or may_be_new) or row - offsets[index] == MAX_CANDIDATES:
                    break
                whole = extend(stem, added, bounds[suffix], bounds[suffix + 1])
                lemma_count = count_of(step(whole, LEMMA), table) if stem_count else 0
                headword_count = count_of(step(whole, HEADWORD), table) if stem_count else 0
                is_likely = may_be_new and ends[k, _IS_LIKELY] > 0 and suffix_count >= n_unusual
                if is_likely or lemma_count or headword_count:
                    script = prefix, start, before, inner, after, cut, suffix
                    found = starts[i, _COUNT], suffix_count, stem_count, lemma_count, headword_count
                    for column, value in enumerate(script + found):
                        scripts[row, column] = value
                    hashes[row] = whole
                    row += 1
        offsets[index + 1] = row
