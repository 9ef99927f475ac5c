"""Printing: results go to stdout or a file, and notes and progress bars go to stderr."""

import logging
import sys
import time
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager, nullcontext
from typing import TYPE_CHECKING, Any

import click

from baat.cli.wording import for_terminal
from baat.errors import notes
from baat.messages import Message
from baat.progress import reporter

if TYPE_CHECKING:
    from baat.corpus import Corpus
    from baat.formats.tables.writing import Cell
    from baat.reporting import Result

# Seconds before a progress bar appears. Short tasks then show no bar, and do not import rich.
PROGRESS_DELAY = 0.5


class _NoteHandler(logging.Handler):
    """Prints the library's notes on stderr, with options in place of parameter names."""

    def emit(self, record: logging.LogRecord) -> None:
        if isinstance(record.msg, Message):
            text = for_terminal(record.msg, click.get_current_context(silent=True))
        else:
            text = record.getMessage()
        click.echo(text, file=sys.stderr)


class _ProgressBars:
    """A progress reporter that shows one bar for each label."""

    def __init__(self) -> None:
        self.started: dict[str, float] = {}
        self.tasks: dict[str, Any] = {}
        self.display: Any = None

    def __call__(self, label: str, done: int, total: int | None) -> None:
        started = self.started.setdefault(label, time.monotonic())
        if done == total:
            self.finish(label)
        elif time.monotonic() - started > PROGRESS_DELAY:
            if self.display is None:
                from rich.console import Console
                from rich.progress import Progress

                console = Console(stderr=True)
                self.display = Progress(console=console, transient=True, redirect_stdout=False)
            if label not in self.tasks:
                self.display.start()
                self.tasks[label] = self.display.add_task(label, total=total)
            self.display.update(self.tasks[label], completed=done)

    def finish(self, label: str) -> None:
        del self.started[label]
        if label in self.tasks:
            self.display.remove_task(self.tasks.pop(label))
            if not self.tasks:
                self.display.stop()


@contextmanager
def terminal() -> Iterator[None]:
    """Show the library's notes and progress on stderr while the ``with`` block runs."""
    handler = _NoteHandler()
    bars = _ProgressBars()
    notes.addHandler(handler)
    notes.setLevel(logging.INFO)
    token = reporter.set(bars if sys.stderr.isatty() else reporter.get())
    try:
        yield
    finally:
        for label in list(bars.started):
            bars.finish(label)
        reporter.reset(token)
        notes.removeHandler(handler)


def emit(batches: Iterable["Corpus"], output: str | None, format: str | None) -> None:
    """Write corpora to the file ``output``, or to standard output if it is None or ``-``."""
    from baat.formats import render, write

    if output and output != "-":
        write(batches, output, format)
    else:
        sys.stdout.writelines(render(batches, format or "conllu"))


def emit_bytes(chunks: Iterable[bytes], output: str | None) -> None:
    """Write bytes to a file, or to standard output."""
    from baat.storage import atomic_write

    to_file = output and output != "-"
    with atomic_write(output or "") if to_file else nullcontext(sys.stdout.buffer) as stream:
        for chunk in chunks:
            stream.write(chunk)


def emit_report(
    result: "Result", outputs: Iterable[str] = (), format: str = "text", *, as_json: bool = False
) -> None:
    """Print a result, and write it to each file in the format that its extension names."""
    from baat.formats.reports import render_report, write_report

    report = result.report()
    click.echo(render_report(report, "json" if as_json else format), nl=False)
    for output in outputs:
        write_report(report, output)


def write_reports(result: "Result", outputs: Iterable[str]) -> None:
    """Write a result to each file without printing it."""
    from baat.formats.reports import write_report

    for output in outputs:
        write_report(result.report(), output)


def emit_table(rows: Sequence[Sequence["Cell"]], output: str | None) -> None:
    """Write a table to a file, or print it as TSV."""
    from baat.formats.tables.writing import delimited, write_table

    if output and output != "-":
        write_table(output, rows)
    else:
        click.echo(delimited(rows, "\t"), nl=False)
