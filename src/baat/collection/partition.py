"""Dividing a parallel corpus into train, dev and test so that no sentence is on two sides."""

from collections.abc import Iterable

import numpy as np
from scipy.sparse import coo_array
from scipy.sparse.csgraph import connected_components

from baat.collection.duplicates import key
from baat.corpus import Bitext

PARTS = ("train", "dev", "test")

_MIXER = np.uint64(0x9E3779B97F4A7C15)  # The least of several keys is not uniform until mixed.


def partition(sentences: Iterable[tuple[int, str]], percent: float) -> dict[int, str]:
    """The part of each pivot, given each sentence's pivot and its ``duplicates.key``.

    Pivots that have a sentence in common, directly or through others, go together. Dev and test
    each get about ``percent`` of these groups. The draw is by a group's own words, so it depends
    neither on the order of the corpus nor on what else is added to it.
    """
    if not 0 <= percent <= 50:
        raise ValueError("dev and test can each have 0 to 50 percent")
    rows = np.fromiter(((pivot, int(it[:16], 16)) for pivot, it in sentences), "i8,u8")
    pivots, of_pivot = np.unique(rows["f0"], return_inverse=True)
    keys, of_key = np.unique(rows["f1"], return_inverse=True)
    nodes = len(pivots) + len(keys)
    ties = coo_array((np.ones(len(rows), bool), (of_pivot, len(pivots) + of_key)), (nodes, nodes))
    groups = connected_components(ties, directed=False)[1]
    least = keys[np.unique(groups[len(pivots) :], return_index=True)[1]]
    draws = 100 * (least * _MIXER / 2.0**64)[groups[: len(pivots)]]
    places = np.searchsorted([100 - 2 * percent, 100 - percent], draws)
    return {pivot: PARTS[at] for pivot, at in zip(pivots.tolist(), places.tolist(), strict=True)}


def hold_out(pairs: Bitext, percent: float = 10) -> tuple[Bitext, Bitext]:
    """The pairs to learn from, and those to test on."""
    sides = pairs.source, pairs.target
    parts = partition(((at, key(it)) for side in sides for at, it in enumerate(side)), percent)
    return (
        pairs.select(at for at in range(len(pairs)) if parts[at] != "test"),
        pairs.select(at for at in range(len(pairs)) if parts[at] == "test"),
    )
