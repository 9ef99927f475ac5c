"""Running jobs in local processes or on a Dask cluster, through one interface."""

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

CONNECT_SECONDS = 10  # How long to wait for the Dask scheduler to answer.
IDLE_SECONDS = 60  # An idle local worker stops after this time, even if the batch was killed.
DIED = "its worker died twice, perhaps for lack of memory."


class Workers(Protocol):
    """The interface of ``Processes`` and ``Cluster``."""

    crash_error: type[Exception]
    """The exception that a job raises if its worker crashes."""

    def capacity(self) -> int:
        """How many jobs can run at once, at present."""

    def submit(self, work: Callable[[Any], T], job: Any) -> Future[T]: ...


def run_all(
    workers: Workers, work: Callable[[Any], T], names: Iterable[str], prepare: Callable[[str], Any]
) -> Iterator[tuple[str, T | Exception | None]]:
    """Run ``work(prepare(name))`` for each name, and yield each name with its result or error.

    If ``prepare`` returns None, there is no job and the result is None. A job is prepared only when
    a worker is free, so few jobs are in memory. A job whose worker crashes is tried once more.
    """

    def run(
        names: Iterable[str], capacity: Callable[[], int]
    ) -> Iterator[tuple[str, T | Exception | None]]:
        waiting = list(names)[::-1]
        running: dict[Future[T], str] = {}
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
            # With a timeout, the loop notices new workers, and also Ctrl-C on Windows.
            for future in wait(running, 1, FIRST_COMPLETED).done:
                yield running.pop(future), _outcome(future)

    crashed = []
    for name, outcome in run(names, workers.capacity):
        if isinstance(outcome, workers.crash_error):
            crashed.append(name)
        else:
            yield name, outcome
    # These jobs run one at a time. Each then has all the memory, and no other job can crash it.
    for name, outcome in run(crashed, lambda: 1):
        yield name, InputError(DIED) if isinstance(outcome, workers.crash_error) else outcome


def _outcome(future: Future[T]) -> T | Exception:
    """Return the result of a finished job, or the exception that it raised."""
    try:
        return future.result()
    except CancelledError:
        raise _cluster_lost_error() from None
    except Exception as error:
        return error.with_traceback(None)  # Its frames would keep the job in memory.


def _cluster_lost_error() -> InputError:
    return InputError("the cluster was lost. Run this again to go on from the finished languages.")


@contextmanager
def open_workers(scheduler: str | None, count: int | None) -> Iterator[Workers]:
    """Use the Dask cluster at the address ``scheduler``, or local processes if that is None."""
    if scheduler is None:
        with closing(Processes(count or min(cpu_count(), MAX_THREADS))) as processes:
            yield processes
    else:
        with _client(scheduler) as client:
            yield Cluster(client, count)


class Processes:
    """Local workers. Each process has its own pool, because a crash breaks a whole pool."""

    crash_error: type[Exception] = BrokenExecutor

    def __init__(self, count: int) -> None:
        self.count = count
        self.pools: dict[Any, Future[Any]] = {}  # Each pool, with its latest job.

    def capacity(self) -> int:
        return self.count

    def submit(self, work: Callable[[Any], T], job: Any) -> Future[T]:
        """Give the job to an idle pool that still works, or else to a new pool."""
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
    """The workers of a Dask cluster, of which at most ``max_jobs`` are used at the same time."""

    def __init__(self, client: Any, max_jobs: int | None) -> None:
        self.client = client
        self.max_jobs = max_jobs
        self.was_empty = False  # So that the warning is not repeated.
        self.executor = client.get_executor(pure=False)
        self.crash_error: type[Exception] = optional("distributed", "cluster").KilledWorker

    def capacity(self) -> int:
        try:
            threads = sum(self.client.nthreads().values())
        except (OSError, RuntimeError):
            raise _cluster_lost_error() from None
        if not threads and not self.was_empty:
            notes.warning("The cluster has no worker. Waiting for one.")
        self.was_empty = not threads
        return max(1, min(threads, self.max_jobs or threads))

    def submit(self, work: Callable[[Any], T], job: Any) -> Future[T]:
        if self.client.status != "running":
            raise _cluster_lost_error()
        # The lambda hides the job, because Dask takes a dataclass apart to look for futures in it.
        return self.executor.submit(lambda: work(job))


@contextmanager
def _client(address: str) -> Iterator[Any]:
    """Connect to the Dask scheduler at this address, and to nothing else."""
    address = _checked_address(address)
    distributed = optional("distributed", "cluster")
    with ExitStack() as stack:
        # Dask finds this computer's address by opening a socket to a public address. A client does
        # not need its own address, so that is prevented.
        lookup_error = RuntimeError("baat does not let Dask look up this computer's address")
        stack.enter_context(
            patch("distributed.utils._get_ip", side_effect=lookup_error, create=True)
        )
        # baat reports a lost connection in one line, so Dask's tracebacks are turned off.
        stack.enter_context(patch.object(logging.getLogger("distributed.client"), "disabled", True))
        try:
            client = distributed.Client(address, timeout=CONNECT_SECONDS, set_as_default=False)
        except (OSError, TypeError) as error:  # The second is for TLS without certificates.
            raise InputError(f"no Dask scheduler answers here ({error}).", address) from None
        stack.callback(client.close)
        yield client


def _checked_address(address: str) -> str:
    """Return the address as ``tcp://host:port`` or ``tls://host:port``, or raise an error.

    With any other kind of address, Dask would start its own cluster or search for a host.
    """
    full = address if "://" in address else f"tcp://{address}"
    with suppress(ValueError):
        parts = urlsplit(full)
        has_host = parts.hostname not in (None, "0.0.0.0", "::")
        if parts.scheme in ("tcp", "tls") and has_host and parts.port:
            return f"{parts.scheme}://{parts.netloc}"
    raise InputError(f"a scheduler's address is like tcp://192.168.1.5:8786, not {address!r}.")
