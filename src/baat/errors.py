"""The one error that users are meant to see, and the channel for notes that are not errors."""

import logging
import threading
from collections.abc import Iterator
from contextlib import contextmanager

notes = logging.getLogger("baat")
"""Things a user should know that do not stop the work. The command line prints them to stderr."""


class InputError(Exception):
    """A problem the user can fix; shown on one line, without a traceback."""

    def __init__(self, message: str, file: str = "", line: int | None = None) -> None:
        place = f"{file}, line {line}" if file and line else file
        super().__init__(f"{place}: {message}" if place else message)


@contextmanager
def warnings_noted() -> Iterator[list[str]]:
    """Holds back this thread's notes, and gives the warnings among them."""
    found: list[str] = []
    thread = threading.get_ident()

    def passes(record: logging.LogRecord) -> bool:
        if record.thread == thread and record.levelno >= logging.WARNING:
            found.append(record.getMessage())
        return record.thread != thread

    notes.addFilter(passes)
    try:
        yield found
    finally:
        notes.removeFilter(passes)
