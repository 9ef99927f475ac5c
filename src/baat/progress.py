"""Progress reporting. The library calls ``track``, and each interface shows it in its own way."""

from collections.abc import Callable, Iterable, Iterator, Sized
from contextlib import contextmanager
from contextvars import ContextVar
from typing import TypeVar

T = TypeVar("T")

Reporter = Callable[[str, int, int | None], None]
"""A callback that takes a label, the number of steps done, and the total if it is known.

In the last call for a label, the number done equals the total.
"""


def _ignore(label: str, done: int, total: int | None) -> None:
    """The reporter that shows nothing."""


reporter: ContextVar[Reporter] = ContextVar("reporter", default=_ignore)
"""The current reporter. The command line sets a progress bar, and the workbench updates a job."""


@contextmanager
def silence() -> Iterator[None]:
    """Hide all progress inside this context. Use it for steps that are too quick to show."""
    token = reporter.set(_ignore)
    try:
        yield
    finally:
        reporter.reset(token)


def track(steps: Iterable[T], label: str, total: int | None = None) -> Iterator[T]:
    """Yield ``steps``, reporting each one as it is finished."""
    report = reporter.get()
    if total is None and isinstance(steps, Sized):
        total = len(steps)
    done = 0
    report(label, done, total)
    try:
        for step in steps:
            yield step
            done += 1
            report(label, done, total)
    finally:
        report(label, done, done)
