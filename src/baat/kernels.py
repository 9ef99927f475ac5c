"""What all Numba kernels share: one way to compile them, and one way to run them on every core."""

import os
import tempfile
from collections import deque
from collections.abc import Callable, Iterable, Iterator, Sized
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import suppress
from pathlib import Path
from pickle import UnpicklingError
from typing import Any, TypeVar, cast

import numba
from numba.core import event
from numba.core.caching import CompileResultCacheImpl, FunctionCache, UserWideCacheLocator
from numba.core.runtime.nrt import rtsys
from numpy.typing import NDArray

from baat.errors import notes
from baat.messages import Message

Array = NDArray[Any]
F = TypeVar("F", bound=Callable[..., Any])
T = TypeVar("T")
R = TypeVar("R")

MAX_THREADS = 8  # Each thread holds its own tables, so memory sets the limit before cores do.


class _Announcer(event.Listener):
    """Says once why this run is slow. Numba sends no event for what it finds in its cache."""

    announced = False

    def on_start(self, compiling: Any) -> None:
        if not self.announced and compiling.data["dispatcher"].__module__.startswith("baat."):
            self.announced = True
            kept = isinstance(compiling.data["dispatcher"]._cache, _QuickCache)
            when = (
                Message("the first time only")
                if kept
                else Message("each time, as no folder can keep the result")
            )
            notes.info(
                Message("Compiling for this computer. This takes some seconds, {when}.", when=when)
            )

    def on_end(self, compiling: Any) -> None:
        """Nothing needs saying."""


event.register("numba:compile", _Announcer())


class _TemporaryLocator(UserWideCacheLocator):
    """Keeps compiled code among the temporary files, if the install and the home are read-only."""

    def get_cache_path(self) -> str:
        user = os.getuid() if hasattr(os, "getuid") else None  # Windows gives each user a folder.
        folder = Path(tempfile.gettempdir(), f"baat-compiled-{user or 0}")
        folder.mkdir(mode=0o700, exist_ok=True)
        found = folder.lstat()
        # What is found here gets run, so nobody else may have been able to put it there.
        if user is not None and (found.st_uid != user or found.st_mode & 0o077):
            raise PermissionError(f"{folder} is not private")
        return str(folder / Path(self._cache_path).name)


class _Anywhere(CompileResultCacheImpl):
    _locator_classes = (*CompileResultCacheImpl._locator_classes, _TemporaryLocator)  # type: ignore[assignment]


class _QuickCache(FunctionCache):
    """Loads compiled code without first importing all of the compiler, which Numba's cache does.

    That import, SciPy's linear algebra included, would be half the time of a short command.
    """

    _impl_class = _Anywhere

    def load_overload(self, sig: Any, target_context: Any) -> Any:
        rtsys.initialize(target_context)
        with suppress(OSError):  # As in Numba: an unreadable cache only means compiling again.
            try:
                return self._load_overload(sig, target_context)
            except (EOFError, UnpicklingError):  # A power cut can leave a file cut short.
                self.flush()

    def save_overload(self, sig: Any, data: Any) -> None:
        with suppress(OSError):  # A full disk costs only the next run's time.
            self._save_overload(sig, data)


def kernel(function: F) -> F:
    """Compile on first use, cache on disk and release the GIL.

    Sums may be reordered, so that loops vectorise, but infinities keep their meaning.
    """
    fastmath = {"reassoc", "contract", "arcp", "nsz"}
    compiled: Any = numba.njit(nogil=True, fastmath=fastmath, error_model="numpy")(function)
    with suppress(RuntimeError):  # Numba's error when no folder can be written.
        compiled._cache = _QuickCache(function)
    return cast(F, compiled)


def in_threads(
    work: Callable[[T], R], items: Iterable[T], threads: int | None = None
) -> Iterator[R]:
    """``map`` over threads, in order, so that results do not depend on how many there are.

    It reads only a little ahead, so a stream of any length fits in memory.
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
