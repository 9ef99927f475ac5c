"""Features from related words: the tagged words that share the most letters with a word.

A new word form often has the stem of a known one, and then usually has its tag. The stem is found
without a list of affixes: it is the longest beginning that the word shares with a tagged word. For
languages with prefixes, the same is done with the longest ending.

A word is never its own relative, so the words of the training data get the same kind of features
as new words. Saved models depend on these values: never change what one means.
"""

from collections.abc import Sequence

import numpy as np

from baat.array_types import Array
from baat.corpus import offsets_of
from baat.jit import kernel
from baat.tagging.features.spelling import code_points

_DETAILS = ("length", "rest", "tags", "affix", "other_affix")
PROPERTIES = tuple(f"{side}_{detail}" for side in ("head", "tail") for detail in _DETAILS)
"""The names of these features in templates.

``head`` is about the relative with the same beginning, and ``tail`` about the one with the same
ending. Each feature is the most frequent tag of that relative, together with:

- ``length``: how many letters the two words share.
- ``rest``: how many other letters each of them has.
- ``tags``: the tag of a second relative, on the other side of the word in alphabetical order.
- ``affix``: the word's two letters next to the shared ones.
- ``other_affix``: the relative's two letters next to the shared ones.
"""

MIN_STEM_LETTERS = 3
"""A word that shares fewer letters is not a relative."""
# Larger numbers of letters count as these.
MAX_STEM_LETTERS = 7
MAX_REST_LETTERS = 4
MAX_OTHER_REST_LETTERS = 2


class Relatives:
    """Finds relatives by binary search among the sorted words, read forwards and backwards."""

    def __init__(self, words: Sequence[str], tags: Array) -> None:
        """``words`` are distinct and folded. ``tags`` has a positive number for the tag of each."""
        self._indexes = [_index(words, tags), _index([word[::-1] for word in words], tags)]

    def properties(self, words: Sequence[str]) -> Array:
        """Return a row for each folded word, and a column for each of ``PROPERTIES``."""
        forwards = code_points(words)
        # Reversing all the letters reverses each word, and also the order of the words.
        backwards = np.append(forwards[-2::-1], forwards[-1:])
        heads, tails = np.zeros((2, len(words), len(_DETAILS)), np.uint64)
        _describe_relatives(forwards.copy(), *self._indexes[0], heads)
        _describe_relatives(backwards, *self._indexes[1], tails)
        return np.hstack([heads, tails[::-1]])


def _index(words: Sequence[str], tags: Array) -> tuple[Array, Array, Array]:
    """Sort the words. Return their code points, where each word starts, and their tags.

    An empty word at each end gives every word a neighbour on both sides.
    """
    order = sorted(range(len(words)), key=words.__getitem__)
    padded = ["", *(words[number] for number in order), ""]
    starts = offsets_of([len(word) + 1 for word in padded])
    return code_points(padded).copy(), starts, np.pad(tags[order].astype(np.int64), 1)


@kernel
def _describe_relatives(
    points: Array, known: Array, starts: Array, tags: Array, values: Array
) -> None:
    """Fill ``values`` (words, _DETAILS) for the words in ``points``, which each end with a 0.

    ``known``, ``starts`` and ``tags`` are the result of ``_index``.
    """

    def shared_letters(start: int, entry: int, shared: int) -> int:
        """Count the first letters that are the same, of which ``shared`` are already compared."""
        while points[start + shared] and points[start + shared] == known[starts[entry] + shared]:
            shared += 1
        return shared

    def two_letters(letters: Array, start: int) -> int:
        return (letters[start] << 21 | letters[start + 1]) if letters[start] else 0

    end = -1
    for word in range(len(values)):
        start = end = end + 1
        while points[end]:
            end += 1
        # The longest shared beginning is with one of the two words around this one.
        before, after = 0, len(tags) - 1
        shared_before = shared_after = 0
        while after - before > 1:
            middle = (before + after) // 2
            shared = shared_letters(start, middle, min(shared_before, shared_after))
            if known[starts[middle] + shared] < points[start + shared]:
                before, shared_before = middle, shared
            else:
                after, shared_after = middle, shared
        if 0 < shared_after == end - start == starts[after + 1] - starts[after] - 1:
            after += 1  # That was the word itself.
            shared_after = shared_letters(start, after, 0)

        relative, second = (after, before) if shared_after > shared_before else (before, after)
        shared = max(shared_before, shared_after)
        if shared < MIN_STEM_LETTERS:
            values[word] = 1
            continue
        has_second = min(shared_before, shared_after) >= MIN_STEM_LETTERS
        rest = min(end - start - shared, MAX_REST_LETTERS)
        other_rest = starts[relative + 1] - starts[relative] - 1 - shared
        tag = tags[relative] << 42  # Two code points need 42 bits.
        values[word, 0] = tag + min(shared, MAX_STEM_LETTERS)
        values[word, 1] = tag + (rest << 8) + min(other_rest, MAX_OTHER_REST_LETTERS)
        values[word, 2] = tag + (tags[second] if has_second else 0)
        values[word, 3] = tag + two_letters(points, start + shared)
        values[word, 4] = tag + two_letters(known, starts[relative] + shared)
