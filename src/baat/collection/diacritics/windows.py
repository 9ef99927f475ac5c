"""A smoothed n-gram model of each letter's spelling, given the letters on both sides of it.

Counts are over word types, with Witten-Bell smoothing. The classifier learns from tokens, so
frequent words dominate it and it learns rare patterns weakly. These scores are added to its own.
"""

from typing import Any

import numpy as np

from baat.array_types import Array
from baat.collection.diacritics.classifier import MAX_CHOICES, Context, mix
from baat.jit import kernel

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


def count(context: Context, choices: Array, histories: Array, places: Array) -> tuple[Array, Array]:
    """The sorted keys (window and choice) at ``places``, and how many word types have each."""
    words = np.flatnonzero(np.bincount(context.word_ids[places]))
    _, firsts = np.unique(histories[context.words[words, 2], 0], return_index=True)
    places = places[np.isin(context.word_ids[places], words[firsts[:MAX_WORDS]])]
    keys, counts = np.unique(_keys(context, places) + choices[places, None], return_counts=True)
    return keys, counts.astype(np.int32)


@kernel
def _estimate(context: Context, place: int, keys: Array, counts: Array, odds: Array) -> None:
    """Fill ``odds[left + 1, right + 1]``: each window's estimate, smoothed by smaller windows."""
    size = context.sizes[place]
    for left in range(REACH):
        for right in range(REACH):
            own, total = odds[left + 1, right + 1], 0.0
            for choice in range(size):
                # The left and the right context are assumed to be independent.
                own[choice] = odds[left, right + 1, choice] * odds[left + 1, right, choice]
                own[choice] /= odds[left, right, choice]
                total += own[choice]
            key = _key(context, place, left, right)
            first = last = np.searchsorted(keys, key)
            while last < len(keys) and keys[last] < key + size:
                last += 1
            unseen = max(last - first, 1)
            whole = unseen + counts[first:last].sum()
            for choice in range(size):
                own[choice] = own[choice] / total * unseen / whole + 1e-30
            for found in range(first, last):
                own[keys[found] - key] += counts[found] / whole


@kernel
def _scores(context: Context, keys: Array, counts: Array, firsts: Array) -> Array:
    scores = np.zeros((len(context.sizes), context.sizes.max()), np.float32)
    odds = np.ones((REACH + 1, REACH + 1, MAX_CHOICES))
    for place, size in enumerate(context.sizes):
        if size > 1:
            word = context.word_ids[place]
            same = place - context.words[word, 1] + context.words[firsts[word], 1]
            if same == place:
                _estimate(context, place, keys, counts, odds)
                weight = UNSEEN_WEIGHT if context.rare[word] else SEEN_WEIGHT
                scores[place, :size] = weight * np.log(odds[REACH, REACH, :size] + FLOOR)
            else:
                for choice in range(size):
                    scores[place, choice] = scores[same, choice]
    return scores


def scores(context: Context, keys: Array, counts: Array) -> Array:
    """A score for each letter and choice. Each word type is computed only once."""
    _, firsts, inverse = np.unique(context.words[:, 0], return_index=True, return_inverse=True)
    return _scores(context, keys, counts, firsts[inverse])
