"""Refusing, before the work starts, an output that is misnamed, harmful or cannot be written."""

import os
import sys
from collections.abc import Iterator
from contextlib import suppress
from itertools import cycle
from pathlib import Path
from typing import Any

import click

from baat.cli.functions import command_name
from baat.cli.options import INPUT, OUTPUT

DASH = Path("-")


def check_outputs(ctx: click.Context) -> None:
    taken = [path for _, path in _paths(ctx, INPUT)]
    for path in taken:
        if _is_stream(path, sys.stdout):
            cause = "this command reads that file, so its results cannot be sent there too."
            raise click.ClickException(f"{path}: {cause}")
    for param, path in _paths(ctx, OUTPUT):
        if path != DASH:
            check_output(path, taken, is_model=param.metavar == "MODEL")
            _check_product(ctx, param, path)
            taken.append(path)


def _check_product(ctx: click.Context, param: click.Parameter, output: Path) -> None:
    from baat.cli.products import check_product, product_of

    # For a report, --to says what is printed, and has no bearing on the files.
    options = [option for option in ctx.command.params if "--to" in option.opts]
    stated = ctx.params[options[0].name or ""] if options and param.name == "output" else None
    inputs = [path for _, path in _paths(ctx, INPUT)]
    check_product(output, product_of(command_name(ctx), param), stated, inputs)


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
    if exists and is_model and extension(output) == ".txt" and output.stat().st_size:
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
