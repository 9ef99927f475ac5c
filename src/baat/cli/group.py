"""The Click classes behind every command. They load commands lazily and report errors."""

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

from baat.cli import wildcards
from baat.cli.functions import FUNCTIONS, command_name
from baat.cli.outputs import check_outputs
from baat.cli.wording import for_terminal
from baat.errors import InputError


class HelpSection(NamedTuple):
    """A section of ``baat --help``. Each command is a function of that name in ``module``."""

    title: str
    module: str
    commands: list[str]


HELP_SECTIONS = [
    HelpSection("Work in a browser", "workbench", ["serve", "backup", "restore"]),
    HelpSection(
        "Get a tagger", "training", ["demo", "bootstrap", "batch", "train", "induce", "sources"]
    ),
    HelpSection("Ask a speaker", "interview", ["ask", "teach", "interview"]),
    HelpSection("Use a tagger", "tagging", ["tag", "evaluate", "info", "compare", "search"]),
    HelpSection("Build gold data", "gold", ["select", "agree", "audit", "preannotate"]),
    HelpSection("Build a lexicon", "lexicons", ["lexicon", "morphology"]),
    HelpSection("Explore raw text", "exploring", ["vectors", "topics"]),
    HelpSection("Work with translations", "translations", ["align", "filter", "mt"]),
    HelpSection(
        "Collect and clean text", "collecting", ["fetch", "extract", "crawl", "check", "diacritics"]
    ),
    HelpSection("Share", "sharing", ["dictionary", "speller", "publish"]),
    HelpSection("Work with files", "files", ["convert", "stats", "tagset"]),
    HelpSection("Set up", "completion", ["completion"]),
]


class MainGroup(click.Group):
    """The top-level ``baat`` command. It imports a command's module only when it is needed."""

    def __init__(self, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        click.version_option(package_name="baat")(self)

    def main(self, *args: Any, **kwargs: Any) -> Any:
        # Each command expands its own paths. Click would expand search patterns too.
        kwargs["windows_expand_args"] = False
        return super().main(*args, **kwargs)

    def list_commands(self, ctx: click.Context) -> list[str]:
        return [name for section in HELP_SECTIONS for name in section.commands]

    def get_command(self, ctx: click.Context, cmd_name: str) -> click.Command | None:
        for section in HELP_SECTIONS:
            if cmd_name in section.commands:
                return getattr(import_module(f"baat.cli.{section.module}"), cmd_name)
        return None

    def format_commands(self, ctx: click.Context, formatter: click.HelpFormatter) -> None:
        for section in HELP_SECTIONS:
            commands = filter(None, (self.get_command(ctx, name) for name in section.commands))
            rows = [(f"{command.name:<11}", command.get_short_help_str(64)) for command in commands]
            with formatter.section(section.title):
                formatter.write_dl(rows)

    def invoke(self, ctx: click.Context) -> Any:
        """Prepare the process, run the command, and report system errors without a traceback."""
        from baat.cli.terminal import terminal

        # baat runs its own threads; extra BLAS threads would only waste processor time.
        os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
        # Importing Numba creates many objects and no garbage. Running the garbage collector
        # less often makes that import about 10% faster.
        gc.set_threshold(50_000)
        # A thread that returns from a Numba kernel needs the GIL only briefly. A short switch
        # interval reduces the time that it waits.
        sys.setswitchinterval(0.0003)
        # Windows would otherwise use a legacy encoding and CR LF in redirected output.
        for stream in sys.stdout, sys.stderr:
            if isinstance(stream, io.TextIOWrapper):
                stream.reconfigure(encoding="utf-8", errors="backslashreplace", newline="\n")
        try:
            with _flushing_stdout(), terminal():
                return super().invoke(ctx)
        except BrokenPipeError:
            raise  # Click exits without a message when the reader has closed the pipe.
        except OSError as error:
            if os.name == "nt" and error.errno == errno.EINVAL and not error.filename:
                raise click.exceptions.Exit(1) from None  # How Windows reports a closed pipe.
            location = error.filename or "reading or writing failed"
            raise click.ClickException(f"{location}: {error.strerror or error}.") from None
        except MemoryError:
            raise click.ClickException("out of memory. Try a smaller input.") from None


@contextmanager
def _flushing_stdout() -> Iterator[None]:
    """Flush standard output on exit, so that a write error is reported like any other error."""
    try:
        yield
    finally:
        try:
            if sys.stdout:
                sys.stdout.flush()
        except OSError:
            with suppress(OSError):
                sys.stdout.close()  # Otherwise Python tries again at exit and prints an error.
            raise


class Command(click.Command):
    """A command that checks its output files first, and prints an ``InputError`` as a message.

    Use it as ``@click.command(cls=Command)``.
    """

    def parse_args(self, ctx: click.Context, args: list[str]) -> list[str]:
        with _as_click_errors(ctx):
            return super().parse_args(ctx, args)

    def invoke(self, ctx: click.Context) -> Any:
        with _as_click_errors(ctx):
            if wildcards.IS_NEEDED:
                wildcards.expand_paths(ctx)
            check_outputs(ctx)
            return super().invoke(ctx)

    def format_epilog(self, ctx: click.Context, formatter: click.HelpFormatter) -> None:
        if function := FUNCTIONS.get(command_name(ctx)):
            formatter.write_paragraph()
            formatter.write_text(f"In Python: baat.{function}")


@contextmanager
def _as_click_errors(ctx: click.Context) -> Iterator[None]:
    """Turn an ``InputError`` into a Click error that names the options of the running command."""
    try:
        yield
    except InputError as error:
        raise click.ClickException(for_terminal(error.located, ctx)) from None
