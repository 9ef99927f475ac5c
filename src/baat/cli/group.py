"""What holds for every command: how it is found, and how it fails."""

import errno
import gc
import io
import os
import sys
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from importlib import import_module
from typing import Any, NamedTuple

import click

from baat.cli.functions import FUNCTIONS, command_name
from baat.cli.outputs import check_outputs
from baat.cli.wording import for_terminal
from baat.errors import InputError


class Job(NamedTuple):
    """A group of ``baat --help``. Each command is the function of its name in ``module``."""

    title: str
    module: str
    commands: list[str]


JOBS = [
    Job("Work in a browser", "workbench", ["serve", "backup", "restore"]),
    Job("Get a tagger", "training", ["demo", "bootstrap", "batch", "train", "induce", "sources"]),
    Job("Ask a speaker", "interview", ["ask", "teach", "interview"]),
    Job("Use a tagger", "tagging", ["tag", "evaluate", "info", "compare", "search"]),
    Job("Build gold data", "gold", ["select", "agree", "audit", "preannotate"]),
    Job("Build a lexicon", "lexicons", ["lexicon", "morphology"]),
    Job("Explore raw text", "exploring", ["vectors", "topics"]),
    Job("Work with translations", "translations", ["align", "filter", "mt"]),
    Job(
        "Collect and clean text", "collecting", ["fetch", "extract", "crawl", "check", "diacritics"]
    ),
    Job("Work with files", "files", ["convert", "stats", "tagset"]),
    Job("Set up", "completion", ["completion"]),
]


class Commands(click.Group):
    def __init__(self, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        click.version_option(package_name="baat")(self)

    def list_commands(self, ctx: click.Context) -> list[str]:
        return [name for job in JOBS for name in job.commands]

    def get_command(self, ctx: click.Context, cmd_name: str) -> click.Command | None:
        for job in JOBS:
            if cmd_name in job.commands:
                return getattr(import_module(f"baat.cli.{job.module}"), cmd_name)
        return None

    def format_commands(self, ctx: click.Context, formatter: click.HelpFormatter) -> None:
        for job in JOBS:
            commands = filter(None, (self.get_command(ctx, name) for name in job.commands))
            rows = [(f"{command.name:<11}", command.get_short_help_str(64)) for command in commands]
            with formatter.section(job.title):
                formatter.write_dl(rows)

    def invoke(self, ctx: click.Context) -> Any:
        from baat.cli.terminal import terminal

        # baat runs its own threads; BLAS's would only spin beside them.
        os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
        # Importing Numba makes many objects and no garbage; collecting less saves a tenth of it.
        gc.set_threshold(50_000)
        # A thread back from a kernel needs the GIL only briefly, and should not wait long for it.
        sys.setswitchinterval(0.0003)
        # Windows would otherwise write a code page, and CR LF, into redirected output.
        for stream in sys.stdout, sys.stderr:
            if isinstance(stream, io.TextIOWrapper):
                stream.reconfigure(encoding="utf-8", errors="backslashreplace", newline="\n")
        try:
            with _delivered(), terminal():
                return super().invoke(ctx)
        except BrokenPipeError:
            raise  # Click ends quietly when the reader of a pipe has had enough.
        except OSError as error:
            if os.name == "nt" and error.errno == errno.EINVAL and not error.filename:
                raise click.exceptions.Exit(1) from None  # How Windows reports a closed pipe.
            place = error.filename or "reading or writing failed"
            raise click.ClickException(f"{place}: {error.strerror or error}.") from None
        except MemoryError:
            raise click.ClickException("out of memory. Try a smaller input.") from None


@contextmanager
def _delivered() -> Iterator[None]:
    """Send the last of standard output while a failure can still be reported on one line."""
    try:
        yield
    finally:
        try:
            if sys.stdout:
                sys.stdout.flush()
        except OSError:
            with suppress(OSError):
                sys.stdout.close()  # Or Python would try again as it exits, and complain.
            raise


class Command(click.Command):
    """Checks its outputs before the work starts: ``@click.command(cls=Command)``."""

    def parse_args(self, ctx: click.Context, args: list[str]) -> list[str]:
        with _errors_in_words_of(ctx):
            return super().parse_args(ctx, args)

    def invoke(self, ctx: click.Context) -> Any:
        with _errors_in_words_of(ctx):
            check_outputs(ctx)
            return super().invoke(ctx)

    def format_epilog(self, ctx: click.Context, formatter: click.HelpFormatter) -> None:
        if function := FUNCTIONS.get(command_name(ctx)):
            formatter.write_paragraph()
            formatter.write_text(f"In Python: baat.{function}")


@contextmanager
def _errors_in_words_of(ctx: click.Context) -> Iterator[None]:
    try:
        yield
    except InputError as error:
        raise click.ClickException(for_terminal(error.located, ctx)) from None
