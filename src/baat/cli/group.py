"""What holds for every command: how it is found, how it fails, and what it may overwrite."""

import errno
import gc
import io
import os
import sys
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from importlib import import_module
from itertools import cycle
from pathlib import Path
from typing import Any

import click

from baat.cli.options import INPUT, OUTPUT, READ_EARLY

DASH = Path("-")
DOCUMENTS = {".xlsx", ".xls", ".ods", ".csv", ".tsv", ".txt", ".conllu", ".usfm", ".sfm", ".xml"}

# Each command is the function of its name in the module of its name.
JOBS = {
    "Work in a browser": ["serve", "backup", "restore"],
    "Get a tagger": ["demo", "bootstrap", "batch", "train", "induce"],
    "Ask a speaker": ["ask", "teach", "interview"],
    "Use it": ["tag", "evaluate", "info", "compare", "search"],
    "Build gold data": ["select", "agree", "audit", "preannotate"],
    "Build a lexicon": ["lexicon", "morphology"],
    "Explore raw text": ["vectors", "topics"],
    "Translate": ["mt"],
    "Collect text": ["fetch", "extract", "crawl"],
    "Clean text": ["check", "diacritics", "filter"],
    "Work with files": ["convert", "stats", "tagset", "align", "sources"],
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
        taken = [path for _, path in _paths(ctx, INPUT)] + ctx.meta.get(READ_EARLY, [])
        for path in taken:
            if _is_stream(path, sys.stdout):
                cause = "this command reads that file, so its results cannot be sent there too."
                raise click.ClickException(f"{path}: {cause}")
        for param, path in _paths(ctx, OUTPUT):
            if path != DASH:
                check_output(path, taken, is_model=param.metavar == "MODEL")
                taken.append(path)
        return super().invoke(ctx)


def check_output(output: Path, taken: list[Path], *, is_model: bool = False) -> None:
    from baat.storage.outputs import check_writable

    if objection := _objection(output, taken, is_model=is_model):
        raise click.ClickException(f"{output}: {objection}")
    check_writable(output)


def _objection(output: Path, taken: list[Path], *, is_model: bool) -> str | None:
    from baat.storage import extension

    exists = output.is_file()
    for path in taken:
        if _is_stream(output, sys.stdin) if path == DASH else _is_same(path, output):
            return "this command also uses that file. Choose another name."
        if exists and extension(output) != ".baat" and _holds(path, output):
            return f"this command reads that file, as it is in {path}. Write outside that folder."
    if exists and is_model and extension(output) in DOCUMENTS and output.stat().st_size:
        return "a model would replace this file. Choose a name that ends in .baat."
    return None if output.parent.is_dir() else f"there is no folder {output.parent}."


def _is_same(path: Path, other: Path) -> bool:
    """Links, and some file systems, give one file several names."""
    if os.path.realpath(path) == os.path.realpath(other):
        return True
    return path.is_file() and other.is_file() and path.samefile(other)


def _holds(folder: Path, file: Path) -> bool:
    if not folder.is_dir():
        return False
    links = (path for path in folder.rglob("*") if path.is_symlink())
    return folder.resolve() in file.resolve().parents or any(_is_same(it, file) for it in links)


def _is_stream(path: Path, stream: Any) -> bool:
    """Whether the shell has redirected a standard stream from or to this file."""
    with suppress(OSError, ValueError, AttributeError):
        return path.is_file() and os.path.samestat(path.stat(), os.fstat(stream.fileno()))
    return False


def _paths(ctx: click.Context, kind: click.Path) -> Iterator[tuple[click.Parameter, Path]]:
    for param in ctx.command.params:
        types = param.type.types if isinstance(param.type, click.Tuple) else [param.type]
        if kind in types and (given := ctx.params.get(param.name or "")):
            for value in given if param.multiple or param.nargs == -1 else [given]:
                for its_kind, path in zip(cycle(types), value if param.nargs > 1 else [value]):
                    if its_kind is kind:
                        yield param, Path(path)
