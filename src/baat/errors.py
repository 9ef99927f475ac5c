"""The one error that users are meant to see, and the channel for notes that are not errors."""

import logging
import threading
from collections.abc import Iterator
from contextlib import contextmanager

from baat.messages import Message

notes = logging.getLogger("baat")
"""Things a user should know that do not stop the work. The command line prints them to stderr.

A note with values in it is a ``Message``: ``notes.info(Message("Tags: {count}.", count=3))``.
"""


class InputError(Exception):
    """A problem the user can fix; shown on one line, without a traceback.

    ``message`` says what is wrong, and ``file`` and ``line`` say where, if that is known.
    """

    def __init__(self, message: str | Message, file: str = "", line: int | None = None) -> None:
        self.message = message if isinstance(message, Message) else Message(message)
        self.file, self.line = file, line
        super().__init__(str(self.located))

    @property
    def located(self) -> Message:
        """The message with its file and line before it."""
        parts = {"file": self.file, "message": self.message}
        if self.file and self.line:
            return Message("{file}, line {line}: {message}", line=self.line, **parts)
        return Message("{file}: {message}", **parts) if self.file else self.message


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
