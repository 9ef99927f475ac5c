"""Splitting sentences for cross-validation and for learning curves."""

from typing import NamedTuple

import numpy as np

from baat.array_types import Array
from baat.errors import InputError
from baat.messages import Message

SMALLEST_SAMPLE = 250
"""The number of training words at the first point of a learning curve."""


class Split(NamedTuple):
    """The indices of the training sentences and of the test sentences."""

    train: Array
    test: Array


def cross_validation(sentences: int, folds: int, seed: int | None = None) -> list[Split]:
    """Folds of consecutive sentences, or of shuffled ones if there is a ``seed``.

    Nearby sentences share names and topics, so shuffling gives higher scores than new text would.
    """
    if not 2 <= folds <= sentences:
        message = Message(
            "cannot make {folds} folds of {sentences:,} tagged sentences.",
            folds=folds,
            sentences=sentences,
        )
        raise InputError(message + Message("It takes two folds or more, and a sentence for each."))
    indices = np.arange(sentences)
    order = indices if seed is None else np.random.default_rng(seed).permutation(indices)
    return [
        Split(np.setdiff1d(indices, fold), np.sort(fold)) for fold in np.array_split(order, folds)
    ]


def samples(splits: list[Split], lengths: Array, words: int, times: int, seed: int) -> list[Split]:
    """Subsample the training part of each split to about ``words`` words, ``times`` times over.

    ``lengths`` has the length of each sentence. With the same seed, a smaller sample is part of
    each larger one.
    """
    rng = np.random.default_rng(seed)
    sampled_splits = []
    for train, test in splits * times:
        order = rng.permutation(train)
        last = np.abs(lengths[order].cumsum() - words).argmin()
        sampled_splits.append(Split(np.sort(order[: last + 1]), test))
    return sampled_splits


def doubling_sizes(words: int) -> list[int]:
    """Training sizes for a learning curve: 250, 500, 1,000 and so on, and last ``words``."""
    sizes = []
    size = SMALLEST_SAMPLE
    while 1.3 * size < words:  # A size that is very near the last one would add nothing.
        sizes.append(size)
        size *= 2
    return [*sizes, words]
