"""Rewrites the library's messages for the command line.

The library names parameters and functions, such as `seed=1` and `baat.train`. The command line
shows the matching options and commands instead: --seed 1 and `baat train`.
"""

import re
from collections.abc import Mapping

import click

from baat.cli.functions import FUNCTIONS
from baat.messages import Message

_PARAMETER = re.compile(r"`(\w+)=([^`]*)`")
_FUNCTION = re.compile(r"`baat\.(\w+)`")
_COMMANDS = {function: command for command, function in FUNCTIONS.items()}


def for_terminal(message: Message, ctx: click.Context | None) -> str:
    """Return the message as it is printed while the command of ``ctx`` runs."""
    parameters = ctx.command.params if ctx else []
    flags = {parameter.name: max(parameter.opts, key=len) for parameter in parameters}

    def reword(template: str) -> str:
        # A message that suggests another command refers to the options of that other command.
        known_flags = {} if _FUNCTION.search(template) else flags
        template = _PARAMETER.sub(lambda match: _option(match[1], match[2], known_flags), template)
        return _FUNCTION.sub(_command, template)

    return message.text(reword)


def _option(parameter: str, value: str, flags: Mapping[str, str]) -> str:
    """Return the option that gives this value to this parameter."""
    prefix = "--no-" if value == "False" else "--"
    flag = flags.get(parameter, prefix + parameter.replace("_", "-"))
    if not flag.startswith("-"):
        return flag.upper()  # An argument, as the usage line shows it.
    if value in ("True", "False"):
        return flag
    # A tuple such as ('fr', 'wo') is typed as two words.
    return " ".join([flag, *re.findall(r"[^\s'\"(),]+", value)])


def _command(match: re.Match[str]) -> str:
    """Return the command that calls the matched function, or the same text if none does."""
    function = match[1]
    return f"`baat {_COMMANDS[function]}`" if function in _COMMANDS else match[0]
