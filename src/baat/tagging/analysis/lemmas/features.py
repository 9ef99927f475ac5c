"""The features of a candidate lemma. A *template* joins up to four properties with ``+``.

Features are hashed into a fixed number of weights. A model saves the names of its templates, so
properties may be added, but the meaning of an existing one must not change.
"""

from collections.abc import Sequence

import numpy as np

from baat.array_types import Array
from baat.jit import kernel
from baat.tagging.analysis.lemmas.candidates import (
    HEADWORD,
    LEMMA,
    WORD,
    CandidateGenerator,
    Candidates,
)
from baat.tagging.analysis.lemmas.counts import EMPTY, MULTIPLIER, count_of, extend, hashes_of, step

BITS = 18
"""The number of weights is 2 to this power."""
MAX_PARTS = 4

_WORD, _START, _BEFORE, _AFTER, _CUT, _WORD_END, _LEMMA, _LEMMA_END = range(8)
_PADDING = 4
SUBSTRINGS = {
    # The letters that are removed at the start of the word, and those beside that cut.
    "prefix": (_WORD, 0, _START, 0),
    "prefix_last2": (_START, -2, _START, 0),
    **{f"stem_first{size}": (_START, 0, _START, size) for size in (1, 2)},
    "inner": (_BEFORE, 0, _AFTER, 0),
    # The letters that are removed at the end of the word, and those beside that cut.
    "suffix": (_CUT, 0, _WORD_END, 0),
    **{f"next{size}": (_CUT, 0, _CUT, size) for size in (1, 2, 3, 4)},
    **{f"last{size}": (_CUT, -size, _CUT, 0) for size in (1, 2, 3)},
    # The edges of the lemma.
    "first2": (_LEMMA, 0, _LEMMA, 2),
    **{f"final{size}": (_LEMMA_END, -size, _LEMMA_END, 0) for size in (1, 2, 3)},
}
"""Each runs from a position plus an offset to another. An offset is at most ``_PADDING``."""
NUMBERS = (
    "none", "tag", "label", "shape", "prefix_added", "inner_added", "added", "suffix_length",
    "length", "is_same", "is_known", "is_headword",
    "prefix_count", "suffix_count", "stem_count", "lemma_count", "tag_count", "word_count",
)  # fmt: skip
"""The other properties, in the order of the kernel.

The counts are of words: those with the same change, with a lemma that begins with the stem, with
this lemma, with this lemma and tag, and spelled like the lemma.
"""

TEMPLATES = (
    # The change at the end of the word.
    "suffix+added", "suffix+added+tag", "suffix+added+label", "suffix+added+last1",
    "suffix+added+last2", "suffix_count+suffix_length", "added+tag+is_same",
    "added+label+suffix_length", "next1+added+tag", "next2+added+tag", "next3+added+tag",
    "next4+added", "next1+added+last1", "next2+added+last1+tag", "next1+added+last2+tag",
    "next1+added+last3", "next2+added+last2", "next1+added+shape",
    # The changes at its start and inside it.
    "prefix+prefix_added", "prefix+prefix_added+tag", "prefix+prefix_added+label",
    "prefix+prefix_added+stem_first1", "prefix+prefix_added+stem_first2",
    "prefix_last2+prefix_added+tag", "prefix+prefix_added+suffix+added",
    "inner+inner_added+tag", "inner+inner_added+suffix+added",
    # The spelling of the lemma.
    "length+tag", "final1+tag", "final2+tag", "final3+tag", "first2+tag",
    # Whether the gold has the lemma.
    "lemma_count+tag_count", "is_known+length", "is_known+tag+suffix_length",
    "is_known+next2+added", "is_known+suffix_count+prefix_count+inner",
    "is_known+is_same+shape+tag",
    "lemma_count+suffix_count+suffix_length", "tag_count+suffix_count+is_same",
    "stem_count+length+is_known",
    # What the raw text and the lexicon say.
    "word_count+is_same+is_known", "word_count+is_same+tag",
    "is_headword+is_known+is_same", "is_headword+length", "is_headword+suffix_count",
)  # fmt: skip

_SUBSTRINGS = np.array(list(SUBSTRINGS.values()))
_N_FIRST_COUNT = NUMBERS.index("prefix_count")


def template_table(templates: Sequence[str]) -> Array:
    """Return a row for each template: its hash, and the numbers of its properties."""
    properties = [*NUMBERS, *SUBSTRINGS]
    rows = []
    for template, salt in zip(templates, hashes_of(templates).tolist(), strict=True):
        names = [*template.split("+"), *["none"] * MAX_PARTS][:MAX_PARTS]
        rows.append([salt, *map(properties.index, names)])
    return np.array(rows, np.uint64).reshape(-1, 1 + MAX_PARTS)


def feature_ids(
    words: tuple[Array, Array],
    labels: Array,
    candidates: Candidates,
    generator: CandidateGenerator,
    templates: Array,
) -> Array:
    """Return the id of each feature, with the shape (candidates, templates).

    ``labels`` has a row for each word: its ``tag``, its ``label`` and its ``shape``.
    """
    if labels.shape != (len(words[1]) - 1, 3):
        raise ValueError("each word needs a tag, a label and a shape")
    added = generator.encoded_additions
    longest = np.diff(words[1]).max(initial=0) + 3 * np.diff(added[1]).max()
    letters = np.zeros(2 * longest + 3 * _PADDING, np.uint32)
    values = np.empty(len(NUMBERS) + len(SUBSTRINGS), np.uint64)
    ids = np.empty((len(candidates.hashes), len(templates)), np.int32)
    _hash_features(
        *words, labels, *candidates, *added, generator.table, templates, letters, values, ids
    )
    return ids


@kernel
def _copy(source: Array, start: int, stop: int, target: Array, position: int | np.int64) -> int:
    """Copy ``source[start:stop]`` to this position of ``target``, and return where it ends."""
    for index in range(stop - start):
        target[np.uint64(position + index)] = source[np.uint64(start + index)]
    return int(position) + stop - start


@kernel
def _hash_features(
    points: Array,
    word_offsets: Array,
    labels: Array,
    offsets: Array,
    scripts: Array,
    hashes: Array,
    added: Array,
    bounds: Array,
    table: Array,
    templates: Array,
    letters: Array,
    values: Array,
    ids: Array,
) -> None:
    """Fill ``ids``. ``letters`` holds the word and then the lemma, with zeros around each."""
    origin = np.int64(_PADDING)
    for word in range(len(labels)):
        first, size = word_offsets[word], word_offsets[word + 1] - word_offsets[word]
        tag = labels[word, 0]
        lemma = _copy(points, first, first + size, letters, origin) + _PADDING
        for index in range(lemma - _PADDING, lemma):
            letters[index] = 0
        for row in range(offsets[word], offsets[word + 1]):
            prefix, start, before = scripts[row, 0], scripts[row, 1], scripts[row, 2]
            inner, after, cut, suffix = (
                scripts[row, 3],
                scripts[row, 4],
                scripts[row, 5],
                scripts[row, 6],
            )
            end = _copy(added, bounds[prefix], bounds[prefix + 1], letters, lemma)
            end = _copy(points, first + start, first + before, letters, end)
            end = _copy(added, bounds[inner], bounds[inner + 1], letters, end)
            end = _copy(points, first + after, first + cut, letters, end)
            end = _copy(added, bounds[suffix], bounds[suffix + 1], letters, end)
            letters[end] = 0  # A lemma of one letter is read past its end.

            whole, lemma_count, headword_count = hashes[row], scripts[row, 10], scripts[row, 11]
            is_same = prefix + inner + suffix + after == 0 and cut == size
            tag_count = count_of(step(step(whole, LEMMA), tag), table) if lemma_count else 0
            has_tag = headword_count > 0 and count_of(step(step(whole, HEADWORD), tag), table) > 0
            numbers = (
                0,
                np.int64(tag),
                np.int64(labels[word, 1]),
                np.int64(labels[word, 2]),
                np.int64(prefix),
                np.int64(inner),
                np.int64(suffix),
                min(size - cut, 8),
                min(end - lemma, 8),
                np.int64(is_same),
                (lemma_count > 0) + (tag_count > 0),
                (headword_count > 0) + has_tag,
                np.int64(scripts[row, 7]),
                np.int64(scripts[row, 8]),
                np.int64(scripts[row, 9]),
                np.int64(lemma_count),
                tag_count,
                0 if is_same else count_of(step(whole, WORD), table),
            )
            for column, number in enumerate(numbers):
                if column >= _N_FIRST_COUNT:
                    number = (number > 0) + (number > 1) + (number > 3) + (number > 9)
                values[column] = number
            positions = (
                origin, origin + start, origin + before, origin + after, origin + cut,
                origin + size, lemma, end,
            )  # fmt: skip
            for column in range(len(_SUBSTRINGS)):
                begin = positions[_SUBSTRINGS[column, 0]] + _SUBSTRINGS[column, 1]
                stop = positions[_SUBSTRINGS[column, 2]] + _SUBSTRINGS[column, 3]
                values[len(NUMBERS) + column] = extend(EMPTY, letters, begin, stop)
            for template in range(len(templates)):
                key = templates[template, 0]
                for part in range(1, 1 + MAX_PARTS):
                    key = (key ^ values[templates[template, part]]) * MULTIPLIER
                ids[row, template] = key >> np.uint64(64 - BITS)
