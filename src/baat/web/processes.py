"""Child processes, for work that needs a Django of its own.

Django can be set up only once in a process, and so for only one workspace.
"""

import logging
import multiprocessing
import os
import sys
import threading
from collections.abc import Callable
from contextlib import suppress
from multiprocessing.connection import Connection
from multiprocessing.process import BaseProcess
from types import ModuleType
from typing import Any

from baat.errors import InputError, notes
from baat.messages import Message

_starting = threading.Lock()


def start(function: Callable[..., None], *arguments: Any) -> BaseProcess:
    """Call a function in a new process, which ends at the latest when this one does."""
    process = multiprocessing.get_context("spawn").Process(target=_run, args=(function, *arguments))
    # The child would first run the main module again. That may be a user's script, which has no
    # reason to check `__name__`, so it is hidden while the child starts.
    with _starting:
        main, sys.modules["__main__"] = sys.modules["__main__"], ModuleType("__main__")
        try:
            process.start()
        finally:
            sys.modules["__main__"] = main
    return process


def call(function: Callable[..., None], *arguments: Any) -> None:
    """Call a function in a new process and wait. Its notes and its errors appear in this one."""
    receiver, sender = multiprocessing.Pipe(duplex=False)
    with sender:
        process = start(_run_and_report, sender, function, *arguments)
    try:
        while isinstance(received := receiver.recv(), tuple):
            notes.log(*received)
    except EOFError:
        raise InputError("the work stopped before it was finished.") from None
    finally:
        process.join()  # After Ctrl+C too, so that the child can remove its unfinished files.
        receiver.close()
    if received:
        raise received


def _run(function: Callable[..., None], *arguments: Any) -> None:
    threading.Thread(target=_end_with_parent, daemon=True).start()
    with suppress(KeyboardInterrupt):  # Ctrl+C reaches the parent too, which reports it.
        function(*arguments)


def _end_with_parent() -> None:
    """Wait for the parent process to end, and then end this process."""
    if parent := multiprocessing.parent_process():
        parent.join()
        os._exit(0)


def _run_and_report(sender: Connection, function: Callable[..., None], *arguments: Any) -> None:
    """Call the function. Send each note as (level, message), and finally an error or ``None``."""
    notes.addHandler(_NoteSender(sender))
    notes.setLevel(logging.INFO)
    try:
        function(*arguments)
    except (InputError, OSError, MemoryError) as error:
        sender.send(error)
    else:
        sender.send(None)


class _NoteSender(logging.Handler):
    """A logging handler that sends notes to the parent process."""

    def __init__(self, sender: Connection) -> None:
        super().__init__()
        self.sender = sender

    def emit(self, record: logging.LogRecord) -> None:
        message = record.msg if isinstance(record.msg, Message) else record.getMessage()
        self.sender.send((record.levelno, message))
