"""Caches for what is slow to compute. A background thread fills and refreshes them."""

import threading
from collections.abc import Callable, Hashable
from concurrent.futures import Future, wait
from typing import Generic, TypeVar

from django.db import connection

T = TypeVar("T")
MAX_ENTRIES = 8
"""How many keys each cache holds."""


def in_background(work: Callable[[], T]) -> Future[T]:
    """Call ``work`` in a new thread, and close that thread's database connection afterwards."""
    future: Future[T] = Future()

    def run() -> None:
        try:
            try:
                result = work()
            finally:
                connection.close()
            future.set_result(result)
        except Exception as error:
            future.set_exception(error)

    threading.Thread(target=run, daemon=True).start()
    return future


class BackgroundCache(Generic[T]):
    """A least-recently-used cache whose values are computed in background threads.

    The caller gives a key, the ``version`` of the value that it wants, and a function ``make`` that
    computes the value. The value is computed again when the version differs.
    """

    def __init__(self) -> None:
        self._lock = threading.Lock()
        self._entries: dict[Hashable, tuple[Hashable, Future[T], T | None]] = {}

    def get(
        self, key: Hashable, version: Hashable, make: Callable[[], T], patience: float | None
    ) -> T | None:
        """The newest value that is ready, which may be of an older version.

        If no value is ready, wait for ``patience`` seconds, or without a limit if that is ``None``.
        Return ``None`` if the time runs out. In HTTP caching, this is called
        stale-while-revalidate.
        """
        _started, future, ready_value = self._entry(key, version, make)
        if ready_value is None and wait([future], patience).done:
            return future.result()
        return ready_value

    def latest(self, key: Hashable, version: Hashable, make: Callable[[], T]) -> T:
        """The value of exactly this version. Wait until it has been computed."""
        while True:
            started, future, _ready_value = self._entry(key, version, make)
            result = future.result()
            if started == version:
                return result

    def _entry(
        self, key: Hashable, version: Hashable, make: Callable[[], T]
    ) -> tuple[Hashable, Future[T], T | None]:
        """Look up a key, and start computing its value if that is needed.

        Return the version that was last started, its future, and the last value that is ready.
        """
        with self._lock:
            started, future, ready_value = self._entries.pop(key, (None, None, None))
            if future and future.done():
                ready_value = future.result()  # After a failure, the next call starts again.
            if not future or (future.done() and started != version):
                started = version
                future = in_background(make)
            self._entries[key] = started, future, ready_value
            for oldest_key in list(self._entries)[:-MAX_ENTRIES]:
                del self._entries[oldest_key]
            return started, future, ready_value
