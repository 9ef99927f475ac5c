"""Progress of long work. The library reports; each interface decides how to show it."""

from collections.abc import Callable, Iterable, Iterator, Sized
from contextlib import contextmanager
from contextvars import ContextVar
from typing import TypeVar

T = TypeVar("T")

Reporter = Callable[[str, int, int | None], None]
"""Takes a label, the steps done, and the steps in all if known. Done equals all at the end."""

reporter: ContextVar[Reporter] = ContextVar("reporter", default=lambda label, done, total: None)


@contextmanager
def silence() -> Iterator[None]:
    """For steps too quick to be worth showing."""
    token = reporter.set(lambda label, done, total: None)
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
