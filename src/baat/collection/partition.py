"""Splitting a parallel corpus into train, dev and test sets that share no sentence."""

from collections.abc import Iterable
from itertools import chain

import numpy as np
from scipy.sparse import coo_array
from scipy.sparse.csgraph import connected_components

from baat.collection.duplicates import duplicate_key
from baat.corpus import Bitext

PARTS = ("train", "dev", "test")

_HASH_MULTIPLIER = np.uint64(0x9E3779B97F4A7C15)
"""The multiplier of Fibonacci hashing. It makes the smallest key of a group uniform again."""


def partition(sentences: Iterable[tuple[int, str]], percent: float) -> dict[int, str]:
    """Assign each pivot to one of ``PARTS``. A pivot is the id of a set of translations.

    ``sentences`` has each sentence's pivot and its ``duplicate_key``. Pivots that share a
    sentence, directly or through other pivots, form a group and stay together. Dev and test each
    get about ``percent`` of the groups. A group's part comes from a hash of its own text, so it
    does not depend on the order of the corpus or on unrelated sentences.
    """
    if not 0 <= percent <= 50:
        raise ValueError("dev and test can each have 0 to 50 percent")
    numbered = ((pivot, int(digest[:16], 16)) for pivot, digest in sentences)
    rows = np.fromiter(numbered, [("pivot", np.int64), ("key", np.uint64)])
    pivots, pivot_ids = np.unique(rows["pivot"], return_inverse=True)
    keys, key_ids = np.unique(rows["key"], return_inverse=True)

    # The groups are the connected components of a graph whose nodes are the pivots and the keys.
    nodes = len(pivots) + len(keys)
    edges = pivot_ids, len(pivots) + key_ids
    graph = coo_array((np.ones(len(rows), bool), edges), (nodes, nodes))
    _, groups = connected_components(graph, directed=False)
    pivot_groups, key_groups = groups[: len(pivots)], groups[len(pivots) :]

    # The keys are sorted, so the first key of each group is its smallest.
    _, first_keys = np.unique(key_groups, return_index=True)
    percentiles = 100 * (keys[first_keys] * _HASH_MULTIPLIER / 2.0**64)[pivot_groups]
    parts = np.searchsorted([100 - 2 * percent, 100 - percent], percentiles)
    return {pivot: PARTS[part] for pivot, part in zip(pivots.tolist(), parts.tolist(), strict=True)}


def hold_out(pairs: Bitext, percent: float = 10) -> tuple[Bitext, Bitext]:
    """Return the pairs to train on, and about ``percent`` of the pairs to test on."""
    sentences = chain(enumerate(pairs.source), enumerate(pairs.target))
    parts = partition(((row, duplicate_key(sentence)) for row, sentence in sentences), percent)
    return (
        pairs.select(row for row in range(len(pairs)) if parts[row] != "test"),
        pairs.select(row for row in range(len(pairs)) if parts[row] == "test"),
    )
