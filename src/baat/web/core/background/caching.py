"""Caches for what is slow to compute. A background thread fills and refreshes them."""

import threading
from collections.abc import Callable, Hashable
from concurrent.futures import Future, wait
from typing import Generic, TypeVar

from django.db import connection

T = TypeVar("T")
MAX_ENTRIES = 8


def in_background(work: Callable[[], T]) -> Future[T]:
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
    """Keeps the values of the most recently used keys. An ``edition`` is a version of a value."""

    def __init__(self) -> None:
        self._lock = threading.Lock()
        self._entries: dict[Hashable, tuple[Hashable, Future[T], T | None]] = {}

    def get(
        self, key: Hashable, edition: Hashable, make: Callable[[], T], patience: float | None
    ) -> T | None:
        """An older edition serves while a newer is made. None if there is none in time."""
        _made, future, older = self._entry(key, edition, make)
        if older is None and wait([future], patience).done:
            return future.result()
        return older

    def latest(self, key: Hashable, edition: Hashable, make: Callable[[], T]) -> T:
        """Wait for this very edition."""
        while True:
            made, future, _older = self._entry(key, edition, make)
            result = future.result()
            if made == edition:
                return result

    def _entry(
        self, key: Hashable, edition: Hashable, make: Callable[[], T]
    ) -> tuple[Hashable, Future[T], T | None]:
        """The edition that is made or being made, its result, and the last one that is ready."""
        with self._lock:
            made, future, older = self._entries.pop(key, (None, None, None))
            if future and future.done():
                older = future.result()  # A failure is raised once, and then tried again.
            if not future or (future.done() and made != edition):
                made, future = edition, in_background(make)
            self._entries[key] = made, future, older
            for stale in list(self._entries)[:-MAX_ENTRIES]:
                del self._entries[stale]
            return made, future, older
