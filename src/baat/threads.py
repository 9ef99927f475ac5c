"""Running work on every core, with results that do not depend on the number of cores."""

import os
from collections import deque
from collections.abc import Callable, Iterable, Iterator, Sized
from concurrent.futures import Future, ThreadPoolExecutor
from typing import TypeVar

T = TypeVar("T")
R = TypeVar("R")

MAX_THREADS = 8  # Each thread holds its own tables, so more threads need too much memory.


def in_threads(
    work: Callable[[T], R], items: Iterable[T], threads: int | None = None
) -> Iterator[R]:
    """``map`` over threads, with the results in the order of the items.

    Only a few items are read in advance, so a stream of any length fits in memory.
    """
    if threads == 1 or (isinstance(items, Sized) and len(items) < 2):
        yield from map(work, items)
        return
    threads = threads or min(os.cpu_count() or 1, MAX_THREADS)
    pool, running = ThreadPoolExecutor(threads), deque[Future[R]]()
    try:
        for item in items:
            running.append(pool.submit(work, item))
            if len(running) > threads:
                yield running.popleft().result()
        while running:
            yield running.popleft().result()
    finally:
        pool.shutdown(cancel_futures=True)
