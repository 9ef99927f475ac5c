"""A Dask scheduler and workers as real processes, on 127.0.0.1 alone.

Dask finds its own address by pointing a UDP socket at another, in ``utils._get_ip``. It does so for
a wildcard host, a nanny with no host, ``inproc://``, and any worker whose protocol is spelled
``tcp``. None of those is used here, and in every process the lookup is replaced by a failure.
"""

import asyncio
import os
import subprocess
import sys
from contextlib import contextmanager
from pathlib import Path
from unittest.mock import patch

HOST = "127.0.0.1"
LOOKED_UP = "looked-up"


def no_lookup(folder):
    """It leaves a file too, in case Dask swallows the error."""

    def refuse(*arguments, **options):
        Path(folder, LOOKED_UP).touch()
        raise AssertionError("Dask tried to look up its own address")

    return patch("distributed.utils._get_ip", refuse)


class Cluster:
    def __init__(self, folder):
        self.folder, self.processes = folder, []

    def start(self, *scheduler):
        """A worker of that scheduler, or else a scheduler. Returns its process and address."""
        home = self.folder / str(len(self.processes))
        home.mkdir()
        process = subprocess.Popen(
            [sys.executable, __file__, self.folder, *scheduler],
            cwd=home,
            env=os.environ | {"OPENBLAS_NUM_THREADS": "1"},
            stdout=subprocess.PIPE,
            text=True,
        )
        self.processes.append(process)
        address = process.stdout.readline().strip()
        assert address.startswith(f"tcp://{HOST}:")
        return process, address


@contextmanager
def running(folder):
    cluster = Cluster(folder)
    try:
        with no_lookup(folder):
            yield cluster
    finally:
        for process in cluster.processes:
            process.kill()
            process.communicate()
    assert not (folder / LOOKED_UP).exists()


async def serve(scheduler=None):
    import dask
    from distributed import Scheduler, Worker

    # With no retries by Dask, a job that kills its worker costs one worker each time.
    dask.config.set({"temporary-directory": ".", "distributed.scheduler.allowed-failures": 0})
    # Each has an HTTP server even without a dashboard, by default on every interface.
    place = {"host": HOST, "port": 0, "dashboard": False, "dashboard_address": f"{HOST}:0"}
    if scheduler:
        node = Worker(scheduler, protocol="tcp://", nthreads=1, memory_limit=0, **place)
    else:
        node = Scheduler(**place)
    async with node:
        print(node.address, flush=True)
        await node.finished()


if __name__ == "__main__":
    with no_lookup(sys.argv[1]):
        asyncio.run(serve(*sys.argv[2:]))
