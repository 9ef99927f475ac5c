"""What commands print: results on stdout, and notes and progress bars on stderr."""

import logging
import os
import shlex
import subprocess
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
    from baat.formats.bitexts.writing import Pairs
    from baat.formats.tables.writing import Cell
    from baat.reporting import Result

PATIENCE = 0.5  # Seconds before a bar appears, so that quick work neither flickers nor loads rich.


class _Notes(logging.Handler):
    def emit(self, record: logging.LogRecord) -> None:
        if isinstance(record.msg, Message):
            text = for_terminal(record.msg, click.get_current_context(silent=True))
        else:
            text = record.getMessage()
        click.echo(text, file=sys.stderr)


class _Bars:
    def __init__(self) -> None:
        self.started: dict[str, float] = {}
        self.tasks: dict[str, Any] = {}
        self.display: Any = None

    def __call__(self, label: str, done: int, total: int | None) -> None:
        started = self.started.setdefault(label, time.monotonic())
        if done == total:
            self.finish(label)
        elif time.monotonic() - started > PATIENCE:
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
    handler, bars = _Notes(), _Bars()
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
    """Write to a file, or else to standard output."""
    from baat.formats import render, write

    if output and output != "-":
        write(batches, output, format)
    else:
        sys.stdout.writelines(render(batches, format or "conllu"))


def emit_bytes(pieces: Iterable[bytes], output: str | None) -> None:
    from baat.storage import atomic_write

    to_file = output and output != "-"
    with atomic_write(output or "") if to_file else nullcontext(sys.stdout.buffer) as stream:
        for piece in pieces:
            stream.write(piece)


def emit_pairs(pairs: "Pairs", output: str | None, format: str) -> None:
    from baat.formats.bitexts.writing import render_bitext, write_bitext
    from baat.formats.registry import Holds, find

    if output and output != "-":
        write_bitext(pairs, output, format)
    elif (found := find(format, Holds.PAIRS)) and found.binary and sys.stdout.isatty():
        raise click.UsageError(f"name the file to write: -o pairs.{format}")
    else:
        emit_bytes(render_bitext(pairs, format), None)


def emit_report(
    result: "Result", outputs: Iterable[str] = (), format: str = "text", *, as_json: bool = False
) -> None:
    """Print a result, and write it to each file in the format of that file's name."""
    from baat.formats.reports import render_report, write_report

    report = result.report()
    click.echo(render_report(report, "json" if as_json else format), nl=False)
    for output in outputs:
        write_report(report, output)


def emit_table(rows: Sequence[Sequence["Cell"]], output: str | None) -> None:
    from baat.formats.tables.writing import delimited, write_table

    if output and output != "-":
        write_table(output, rows)
    else:
        click.echo(delimited(rows, "\t"), nl=False)


def command_line(*arguments: str) -> str:
    """A command to suggest, quoted so that it can be pasted into this system's shell."""
    join = subprocess.list2cmdline if os.name == "nt" else shlex.join
    script = os.environ.get("BAAT_RUN_SCRIPT")  # Set by run.py, whose baat is not on the PATH.
    return join([*(["python", script] if script else ["baat"]), *arguments])
