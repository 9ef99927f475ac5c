"""Where jobs run: local processes or a Dask cluster, behind one ``submit``."""

import logging
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import FIRST_COMPLETED, BrokenExecutor, CancelledError, Future, wait
from contextlib import ExitStack, closing, contextmanager, suppress
from typing import Any, Protocol, TypeVar
from unittest.mock import patch
from urllib.parse import urlsplit

from joblib import cpu_count
from joblib.externals.loky import ProcessPoolExecutor

from baat.errors import InputError, notes
from baat.extras import optional
from baat.threads import MAX_THREADS

T = TypeVar("T")

CONNECT_SECONDS = 10
IDLE_SECONDS = 60  # After this a local worker ends by itself, even if the batch was killed.
DIED = "its worker died twice, perhaps for lack of memory."


class Workers(Protocol):
    death: type[Exception]
    """What a job raises if its worker dies."""

    def capacity(self) -> int:
        """How many jobs can run at once, at present."""

    def submit(self, work: Callable[[Any], T], job: Any) -> Future[T]: ...


def run_all(
    workers: Workers, work: Callable[[Any], T], names: Iterable[str], prepare: Callable[[str], Any]
) -> Iterator[tuple[str, T | Exception | None]]:
    """Each name as it finishes, with its result or its error, or ``None`` if it had no job.

    A job is prepared only when a worker is free for it, so few are ever in memory.
    """

    def run(
        names: Iterable[str], capacity: Callable[[], int]
    ) -> Iterator[tuple[str, T | Exception | None]]:
        waiting, running = list(names)[::-1], dict[Future[T], str]()
        while waiting or running:
            if waiting and len(running) < capacity():
                name = waiting.pop()
                try:
                    job = prepare(name)
                except (InputError, OSError) as error:
                    yield name, error
                    continue
                if job is None:
                    yield name, None
                else:
                    running[workers.submit(work, job)] = name
                continue
            # The timeout lets new workers be noticed, and Ctrl-C on Windows.
            for future in wait(running, 1, FIRST_COMPLETED).done:
                yield running.pop(future), _outcome(future)

    suspects = []
    for name, outcome in run(names, workers.capacity):
        if isinstance(outcome, workers.death):
            suspects.append(name)
        else:
            yield name, outcome
    # Alone, a job has all the memory, and cannot be blamed for another's fault.
    for name, outcome in run(suspects, lambda: 1):
        yield name, InputError(DIED) if isinstance(outcome, workers.death) else outcome


def _outcome(future: Future[T]) -> T | Exception:
    try:
        return future.result()
    except CancelledError:
        raise _lost() from None
    except Exception as error:
        return error.with_traceback(None)  # Its frames would keep the job in memory.


def _lost() -> InputError:
    return InputError("the cluster was lost. Run this again to go on from the finished languages.")


@contextmanager
def open_workers(scheduler: str | None, count: int | None) -> Iterator[Workers]:
    if scheduler is None:
        with closing(Processes(count or min(cpu_count(), MAX_THREADS))) as processes:
            yield processes
    else:
        with _client(scheduler) as client:
            yield Cluster(client, count)


class Processes:
    """A pool for each process, since a death breaks the whole of a pool."""

    death: type[Exception] = BrokenExecutor

    def __init__(self, count: int) -> None:
        self.count = count
        self.pools: dict[Any, Future[Any]] = {}  # With the last job of each.

    def capacity(self) -> int:
        return self.count

    def submit(self, work: Callable[[Any], T], job: Any) -> Future[T]:
        for pool in [pool for pool, last in self.pools.items() if last.done()]:
            with suppress(BrokenExecutor):
                self.pools[pool] = pool.submit(work, job)
                return self.pools[pool]
            del self.pools[pool]
            pool.shutdown()
        pool = ProcessPoolExecutor(1, timeout=IDLE_SECONDS, env={"OPENBLAS_NUM_THREADS": "1"})
        self.pools[pool] = pool.submit(work, job)
        return self.pools[pool]

    def close(self) -> None:
        for pool, last in self.pools.items():
            pool.shutdown(kill_workers=not last.done())


class Cluster:
    def __init__(self, client: Any, most: int | None) -> None:
        self.client, self.most, self.empty = client, most, False
        self.executor = client.get_executor(pure=False)
        self.death: type[Exception] = optional("distributed", "cluster").KilledWorker

    def capacity(self) -> int:
        try:
            threads = sum(self.client.nthreads().values())
        except (OSError, RuntimeError):
            raise _lost() from None
        if not threads and not self.empty:
            notes.warning("The cluster has no worker. Waiting for one.")
        self.empty = not threads
        return max(1, min(threads, self.most or threads))

    def submit(self, work: Callable[[Any], T], job: Any) -> Future[T]:
        if self.client.status != "running":
            raise _lost()
        # Dask takes apart any argument that is a dataclass, to look for futures in it.
        return self.executor.submit(lambda: work(job))


@contextmanager
def _client(address: str) -> Iterator[Any]:
    address = _checked(address)
    distributed = optional("distributed", "cluster")
    with ExitStack() as stack:
        # Dask finds its own address by pointing a socket at a public one. A client needs none.
        refusal = RuntimeError("baat does not let Dask look up this computer's address")
        stack.enter_context(patch("distributed.utils._get_ip", side_effect=refusal, create=True))
        # A lost connection gets one line from us, not Dask's tracebacks.
        stack.enter_context(patch.object(logging.getLogger("distributed.client"), "disabled", True))
        try:
            client = distributed.Client(address, timeout=CONNECT_SECONDS, set_as_default=False)
        except (OSError, TypeError) as error:  # The second is for TLS without certificates.
            raise InputError(f"no Dask scheduler answers here ({error}).", address) from None
        stack.callback(client.close)
        yield client


def _checked(address: str) -> str:
    """With any other kind of address, Dask would start a cluster or look for a host itself."""
    full = address if "://" in address else f"tcp://{address}"
    with suppress(ValueError):
        parts = urlsplit(full)
        named = parts.hostname not in (None, "0.0.0.0", "::")
        if parts.scheme in ("tcp", "tls") and named and parts.port:
            return f"{parts.scheme}://{parts.netloc}"
    raise InputError(f"a scheduler's address is like tcp://192.168.1.5:8786, not {address!r}.")
