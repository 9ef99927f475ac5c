"""Checks of a command's output files, which run before the work starts.

An output is refused if it would replace an input, has the wrong extension or cannot be written.
"""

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

DASH = Path("-")  # Stands for standard input or standard output.


def check_outputs(ctx: click.Context) -> None:
    """Check every output file of the running command, and its redirected standard output."""
    used_paths = [path for _, path in _paths(ctx, INPUT)]
    for path in used_paths:
        if _is_redirected(path, sys.stdout):
            cause = "this command reads that file, so its results cannot be sent there too."
            raise click.ClickException(f"{path}: {cause}")
    for param, path in _paths(ctx, OUTPUT):
        if path != DASH:
            check_output(path, used_paths, is_model=param.metavar == "MODEL")
            _check_output_type(ctx, param, path)
            used_paths.append(path)


def _check_output_type(ctx: click.Context, param: click.Parameter, output: Path) -> None:
    """Refuse an output whose extension or present content does not suit what will be written."""
    from baat.cli.output_types import check_output_type, output_type_of

    # --to applies only to the parameter "output". For a report it sets the printed format.
    format_options = [option for option in ctx.command.params if "--to" in option.opts]
    chosen_format = None
    if format_options and param.name == "output":
        chosen_format = ctx.params[format_options[0].name or ""]
    inputs = [path for _, path in _paths(ctx, INPUT)]
    check_output_type(output, output_type_of(command_name(ctx), param), chosen_format, inputs)


def check_output(output: Path, used_paths: list[Path], *, is_model: bool = False) -> None:
    """Refuse an output that is one of ``used_paths``, or that cannot be written."""
    from baat.storage.outputs import check_writable

    if message := _error_message(output, used_paths, is_model=is_model):
        raise click.ClickException(f"{output}: {message}")
    check_writable(output)


def _error_message(output: Path, used_paths: list[Path], *, is_model: bool) -> str | None:
    """Return the reason why ``output`` must not be written, or None if there is no reason."""
    from baat.storage import extension

    exists = output.is_file()
    for path in used_paths:
        is_used = _is_redirected(output, sys.stdin) if path == DASH else _is_same_file(path, output)
        if is_used:
            return "this command also uses that file. Choose another name."
        if exists and extension(output) != ".baat" and _contains(path, output):
            return f"this command reads that file, as it is in {path}. Write outside that folder."
    if exists and is_model and extension(output) == ".txt" and output.stat().st_size:
        return "a model would replace this file. Choose a name that ends in .baat."
    return None if output.parent.is_dir() else f"there is no folder {output.parent}."


def _is_same_file(path: Path, other: Path) -> bool:
    """Return whether both paths name one file, for example through a link."""
    if os.path.realpath(path) == os.path.realpath(other):
        return True
    return path.is_file() and other.is_file() and path.samefile(other)


def _contains(folder: Path, file: Path) -> bool:
    """Return whether the file is inside the folder, directly or through a symbolic link."""
    if not folder.is_dir():
        return False
    links = (path for path in folder.rglob("*") if path.is_symlink())
    return folder.resolve() in file.resolve().parents or any(
        _is_same_file(link, file) for link in links
    )


def _is_redirected(path: Path, stream: Any) -> bool:
    """Return whether the shell has redirected a standard stream from or to this file."""
    with suppress(OSError, ValueError, AttributeError):
        return path.is_file() and os.path.samestat(path.stat(), os.fstat(stream.fileno()))
    return False


def _paths(ctx: click.Context, path_type: click.Path) -> Iterator[tuple[click.Parameter, Path]]:
    """Yield each path of this type (``INPUT`` or ``OUTPUT``) that was given, with its parameter."""
    for param in ctx.command.params:
        types = param.type.types if isinstance(param.type, click.Tuple) else [param.type]
        value = ctx.params.get(param.name or "")
        if path_type not in types or not value:
            continue
        # An option can be repeated, and each occurrence can take several arguments.
        occurrences = value if param.multiple or param.nargs == -1 else [value]
        for occurrence in occurrences:
            arguments = occurrence if param.nargs > 1 else [occurrence]
            for argument_type, argument in zip(cycle(types), arguments):
                if argument_type is path_type:
                    yield param, Path(argument)
