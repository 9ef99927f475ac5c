"""Dividing the aligner's work among threads."""

from collections.abc import Callable
from itertools import pairwise
from typing import TypeVar

import numpy as np

from baat.array_types import Array
from baat.threads import in_threads

R = TypeVar("R")

CHUNK_TOKENS = 25_000
"""The number of tokens in a chunk. It is fixed, so that sums do not depend on the threads."""


def map_chunks(work: Callable[[int, int], R], offsets: Array, threads: int | None) -> list[R]:
    """Call ``work(first, last)`` on each chunk, in threads, and return the results in order.

    ``offsets`` divides the tokens into groups, such as sentences. A chunk consists of the whole
    groups from ``first`` up to, but not including, ``last``.
    """
    first_groups = np.searchsorted(offsets, np.arange(0, offsets[-1], CHUNK_TOKENS))
    chunks = list(pairwise(sorted({*first_groups.tolist(), len(offsets) - 1})))
    if threads == 1 or len(chunks) == 1:
        return [work(*chunk) for chunk in chunks]
    return list(in_threads(lambda chunk: work(*chunk), chunks, threads))
