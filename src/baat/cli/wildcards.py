"""Expanding wildcards and ``~`` in paths on Windows, whose shells leave that to each program.

Click can do it too, but it expands every argument, including search patterns and outputs.
"""

import glob
import os
import re
from pathlib import Path
from typing import Any

import click

from baat.cli.options import INPUT

IS_NEEDED = os.name == "nt"

# A name such as ~draft.txt is an ordinary file.
_HOME = re.compile(r"~(?=[/\\]|$)")


def expand_paths(ctx: click.Context) -> None:
    """Expand ``~`` in all the paths of a parsed command, and wildcards in those that it reads."""
    for param in ctx.command.params:
        types = param.type.types if isinstance(param.type, click.Tuple) else [param.type]
        name = param.name or ""
        if ctx.params.get(name) and all(isinstance(type, click.Path) for type in types):
            ctx.params[name] = _expanded(ctx.params[name], param, is_input=INPUT in types)


def _expanded(value: Any, param: click.Parameter, *, is_input: bool) -> Any:
    """The value in the same shape. Only a list of any length can get more paths."""

    def paths(argument: str) -> list[str]:
        path = str(Path.home()) + argument[1:] if _HOME.match(argument) else argument
        return _matches(path) if is_input else [path]

    def single(argument: str | tuple[str, ...]) -> Any:
        if isinstance(argument, tuple):
            return tuple(map(single, argument))
        if len(found := paths(argument)) > 1:
            cause = f"{argument} matches {len(found):,} files, but only one can be given here."
            raise click.BadParameter(cause, param=param)
        return found[0]

    if param.nargs == -1 or (param.multiple and param.nargs == 1):
        return tuple(path for argument in value for path in paths(argument))
    return single(value)


def _matches(pattern: str) -> list[str]:
    """The files that ``*`` and ``?`` match. Brackets are not special, as names may contain them."""
    from baat.storage.archives import is_ignored_file

    if not {"*", "?"} & set(pattern):
        return [pattern]
    found = glob.glob(pattern.replace("[", "[[]"), recursive=True)  # noqa: PTH207 - may be absolute
    # Otherwise *.docx would match the lock file of a document that is open in Word.
    wanted = [path for path in found if not is_ignored_file(Path(path).name)]
    if not (wanted or found):
        raise click.ClickException(f"{pattern}: no file matches this pattern.")
    return sorted(wanted or found)
