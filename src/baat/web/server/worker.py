"""The worker process, which runs jobs.

It is separate from the server, so that training cannot slow a page or crash the server.
"""

import ctypes
import os
import signal
import sys
import threading
import time
from collections.abc import Iterator
from contextlib import contextmanager

from filelock import FileLock

from baat.web import processes
from baat.web.workspace import Workspace

POLL_INTERVAL = 0.3
"""Seconds between checks for a new job."""
BELOW_NORMAL = 0x4000
"""The value of BELOW_NORMAL_PRIORITY_CLASS in Windows."""


@contextmanager
def supervised() -> Iterator[None]:
    """Keep a worker running, and start another whenever it dies."""
    stop = threading.Event()

    def supervise() -> None:
        while not stop.is_set():
            process = processes.start(work)
            while not stop.wait(1) and process.is_alive():
                pass
            process.kill()
            process.join()

    thread = threading.Thread(target=supervise, daemon=True)
    thread.start()
    try:
        yield
    finally:
        stop.set()
        thread.join()


def work() -> None:
    """Run jobs at a low priority until the process is killed."""
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    if sys.platform != "win32":
        os.nice(10)
    else:
        kernel = ctypes.windll.kernel32
        kernel.SetPriorityClass(ctypes.c_void_p(kernel.GetCurrentProcess()), BELOW_NORMAL)
    workspace = Workspace.current()
    workspace.open()
    from baat.web.core.background import jobs

    # The worker of a server that was killed may not have ended yet.
    with FileLock(workspace.path / "worker.lock"):
        jobs.recover()
        while True:
            if not jobs.run_next():
                time.sleep(POLL_INTERVAL)
