"""Dividing the aligner's work among threads."""

from collections.abc import Callable
from itertools import pairwise
from typing import TypeVar

import numpy as np

from baat.jit import Array
from baat.threads import in_threads

R = TypeVar("R")

SHARE = 25_000  # Tokens. Fixed, so that sums do not depend on the number of threads.


def in_shares(work: Callable[[int, int], R], offsets: Array, threads: int | None) -> list[R]:
    """Call ``work(first, last)`` on runs of the groups of tokens that ``offsets`` delimits."""
    firsts = np.searchsorted(offsets, np.arange(0, offsets[-1], SHARE))
    runs = list(pairwise(sorted({*firsts.tolist(), len(offsets) - 1})))
    if threads == 1 or len(runs) == 1:
        return [work(*run) for run in runs]
    return list(in_threads(lambda run: work(*run), runs, threads))
