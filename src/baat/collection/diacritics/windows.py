"""How each letter is spelt between its neighbours in a word, counting each word once.

The classifier learns from running text, where a few words drown the rest and a rule with few
examples stays weak. These counts show such a rule at once, and are added to its scores.
"""

from typing import Any

import numpy as np

from baat.collection.diacritics.classifier import MAX_CHOICES, Context, mix
from baat.jit import Array, kernel

REACH = 4  # Windows have fewer letters than this on each side.
MAX_WORDS = 40_000
SEEN_WEIGHT, UNSEEN_WEIGHT = 0.3, 0.5
FLOOR = 1e-4


@kernel
def _key(context: Context, place: int, left: int, right: int) -> Any:
    """A window's hash, to which a choice can be added."""
    _, start, stop, _ = context.words[context.word_ids[place]]
    key = np.int64(left)
    for other in range(place - left, place + right + 1):
        key = mix(key, context.symbols[other] + 1 if start <= other < stop else 1)
    return key & -MAX_CHOICES


@kernel
def _keys(context: Context, places: Array) -> Array:
    keys = np.zeros((len(places), REACH * REACH), np.int64)
    for row, place in enumerate(places):
        for window in range(REACH * REACH):
            keys[row, window] = _key(context, place, window // REACH, window % REACH)
    return keys


def count(context: Context, choices: Array, pasts: Array, places: Array) -> tuple[Array, Array]:
    """The windows with a choice that occur at ``places``, in order, and in how many words."""
    words = np.unique(context.word_ids[places])
    _, firsts = np.unique(pasts[context.words[words, 2], 0], return_index=True)
    places = places[np.isin(context.word_ids[places], words[firsts[:MAX_WORDS]])]
    keys, tallies = np.unique(_keys(context, places) + choices[places, None], return_counts=True)
    return keys, tallies.astype(np.int32)


@kernel
def _estimate(context: Context, place: int, keys: Array, tallies: Array, odds: Array) -> None:
    """Fill ``odds[left + 1, right + 1]``: each window's counts, smoothed by those within it."""
    size = context.sizes[place]
    for left in range(REACH):
        for right in range(REACH):
            own, total = odds[left + 1, right + 1], 0.0
            for choice in range(size):
                # What the letter on the left adds is taken to be independent of the right.
                own[choice] = odds[left, right + 1, choice] * odds[left + 1, right, choice]
                own[choice] /= odds[left, right, choice]
                total += own[choice]
            key = _key(context, place, left, right)
            first = last = np.searchsorted(keys, key)
            while last < len(keys) and keys[last] < key + size:
                last += 1
            unseen = max(last - first, 1)
            whole = unseen + tallies[first:last].sum()
            for choice in range(size):
                own[choice] = own[choice] / total * unseen / whole + 1e-30
            for found in range(first, last):
                own[keys[found] - key] += tallies[found] / whole


@kernel
def _scores(context: Context, keys: Array, tallies: Array, firsts: Array) -> Array:
    scores = np.zeros((len(context.sizes), context.sizes.max()), np.float32)
    odds = np.ones((REACH + 1, REACH + 1, MAX_CHOICES))
    for place, size in enumerate(context.sizes):
        if size > 1:
            word = context.word_ids[place]
            same = place - context.words[word, 1] + context.words[firsts[word], 1]
            if same == place:
                _estimate(context, place, keys, tallies, odds)
                weight = UNSEEN_WEIGHT if context.rare[word] else SEEN_WEIGHT
                scores[place, :size] = weight * np.log(odds[REACH, REACH, :size] + FLOOR)
            else:
                for choice in range(size):
                    scores[place, choice] = scores[same, choice]
    return scores


def scores(context: Context, keys: Array, tallies: Array) -> Array:
    """For each letter and choice. They are worked out where a word first occurs."""
    _, firsts, which = np.unique(context.words[:, 0], return_index=True, return_inverse=True)
    return _scores(context, keys, tallies, firsts[which])
