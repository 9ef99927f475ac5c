"""``InputError``, for problems that a user can fix, and the logger for notes and warnings."""

import errno
import logging
import threading
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

from baat.messages import Message, Technical, at_line

notes = logging.getLogger("baat")
"""The logger for messages that do not stop the work. The command line prints them to stderr.

A note with values in it is a ``Message``: ``notes.info(Message("Tags: {count}.", count=3))``.
"""

_SYSTEM_CAUSES: dict[int | None, Message] = {
    errno.ENOENT: Message("there is no such file or folder"),
    errno.EACCES: Message("baat does not have permission"),
    errno.ENOSPC: Message("the disk is full"),
    errno.ENAMETOOLONG: Message("the name is too long"),
}


class InputError(Exception):
    """A problem that the user can fix. It is shown on one line, without a traceback.

    ``message`` says what is wrong, and ``file`` and ``line`` say where, if that is known.
    """

    def __init__(self, message: str | Message, file: str = "", line: int | None = None) -> None:
        self.message = message if isinstance(message, Message) else Message(message)
        self.file, self.line = file, line
        super().__init__(str(self.located))

    @property
    def located(self) -> Message:
        """The message with its file and line before it."""
        if not self.file:
            return self.message
        place = at_line(self.file, self.line) if self.line else self.file
        return Message("{place}: {message}", place=place, message=self.message)

    def __reduce__(self) -> tuple[Any, ...]:
        """Support pickling, by which a worker process returns its error.

        The constructor is not called on unpickling, because subclasses take other arguments.
        """
        return Exception.__new__, (type(self), *self.args), vars(self)


def system_cause(error: OSError) -> Message:
    """Why a file could not be read or written.

    The command line shows the operating system's own text. That text cannot be translated, so the
    workbench shows one of our messages instead.
    """
    fallback = Message("system error {code}", code=error.errno or type(error).__name__)
    cause = _SYSTEM_CAUSES.get(error.errno, fallback)
    return Technical("{text}", elsewhere=cause, text=error.strerror or error)


@contextmanager
def capture_warnings() -> Iterator[list[str]]:
    """Suppress the notes of this thread, and collect its warnings in the list that is yielded."""
    warnings: list[str] = []
    thread = threading.get_ident()

    def should_log(record: logging.LogRecord) -> bool:
        if record.thread == thread and record.levelno >= logging.WARNING:
            warnings.append(record.getMessage())
        return record.thread != thread

    notes.addFilter(should_log)
    try:
        yield warnings
    finally:
        notes.removeFilter(should_log)


@contextmanager
def without_notes() -> Iterator[None]:
    """Hide the notes about reading a file, if the user did not ask to read it."""
    was_disabled, notes.disabled = notes.disabled, True
    try:
        yield
    finally:
        notes.disabled = was_disabled
