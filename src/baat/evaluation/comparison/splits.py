"""Dividing sentences between training and testing."""

from typing import NamedTuple

import numpy as np

from baat.errors import InputError
from baat.jit import Array
from baat.messages import Message

SMALLEST_SAMPLE = 250


class Split(NamedTuple):
    train: Array
    test: Array


def cross_validation(sentences: int, folds: int, seed: int | None = None) -> list[Split]:
    """Folds of consecutive sentences, or of shuffled ones if there is a ``seed``.

    Neighbours share names and topics, so shuffling gives higher figures than new text would.
    """
    if not 2 <= folds <= sentences:
        message = Message(
            "cannot make {folds} folds of {sentences:,} tagged sentences.",
            folds=folds,
            sentences=sentences,
        )
        raise InputError(message + Message("It takes two folds or more, and a sentence for each."))
    every = np.arange(sentences)
    order = every if seed is None else np.random.default_rng(seed).permutation(every)
    return [Split(np.setdiff1d(every, it), np.sort(it)) for it in np.array_split(order, folds)]


def samples(splits: list[Split], lengths: Array, words: int, times: int, seed: int) -> list[Split]:
    """Each split ``times`` over, with random training sentences that have about so many words.

    With one seed, a smaller sample is part of each larger one.
    """
    rng, drawn = np.random.default_rng(seed), []
    for train, test in splits * times:
        order = rng.permutation(train)
        last = np.abs(lengths[order].cumsum() - words).argmin()
        drawn.append(Split(np.sort(order[: last + 1]), test))
    return drawn


def doublings(words: int) -> list[int]:
    """Sizes for a learning curve that ends at ``words``."""
    sizes = (SMALLEST_SAMPLE << step for step in range(words.bit_length()))
    return [*(size for size in sizes if 1.3 * size < words), words]
