"""What holds for every command: how it is found, and how it fails."""

import errno
import gc
import io
import os
import sys
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from importlib import import_module
from typing import Any

import click

from baat.cli.outputs import check_outputs

# Each command is the function of its name in the module of its name.
JOBS = {
    "Work in a browser": ["serve", "backup", "restore"],
    "Get a tagger": ["demo", "bootstrap", "batch", "train", "induce", "sources"],
    "Ask a speaker": ["ask", "teach", "interview"],
    "Use a tagger": ["tag", "evaluate", "info", "compare", "search"],
    "Build gold data": ["select", "agree", "audit", "preannotate"],
    "Build a lexicon": ["lexicon", "morphology"],
    "Explore raw text": ["vectors", "topics"],
    "Work with translations": ["align", "filter", "mt"],
    "Collect and clean text": ["fetch", "extract", "crawl", "check", "diacritics"],
    "Work with files": ["convert", "stats", "tagset"],
    "Set up": ["completion"],
}


class Commands(click.Group):
    def __init__(self, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        click.version_option(package_name="baat")(self)

    def list_commands(self, ctx: click.Context) -> list[str]:
        return [name for names in JOBS.values() for name in names]

    def get_command(self, ctx: click.Context, cmd_name: str) -> click.Command | None:
        if cmd_name not in self.list_commands(ctx):
            return None
        return getattr(import_module(f"baat.cli.{cmd_name}"), cmd_name)

    def format_commands(self, ctx: click.Context, formatter: click.HelpFormatter) -> None:
        for job, names in JOBS.items():
            commands = filter(None, (self.get_command(ctx, name) for name in names))
            with formatter.section(job):
                formatter.write_dl([(f"{c.name:<11}", c.get_short_help_str(64)) for c in commands])

    def invoke(self, ctx: click.Context) -> Any:
        from baat.cli.terminal import terminal
        from baat.errors import InputError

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
        except InputError as error:
            raise click.ClickException(str(error)) from None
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

    def invoke(self, ctx: click.Context) -> Any:
        check_outputs(ctx)
        return super().invoke(ctx)
