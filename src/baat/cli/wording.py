"""The library's messages name parameters and functions. A terminal shows options and commands."""

import re

import click

from baat.cli.functions import FUNCTIONS
from baat.messages import Message

_PARAMETER = re.compile(r"`(\w+)=([^`]*)`")
_FUNCTION = re.compile(r"`baat\.(\w+)`")
_COMMANDS = {function: command for command, function in FUNCTIONS.items()}


def for_terminal(message: Message, ctx: click.Context | None) -> str:
    """The message as it is printed while the command of ``ctx`` runs.

    >>> from baat.messages import Technical
    >>> for_terminal(Technical("Give `encoding='cp1252'` to `baat.infer_tagset`."), None)
    'Give --encoding cp1252 to `baat tagset infer`.'
    """
    parameters = ctx.command.params if ctx else []
    flags = {parameter.name: max(parameter.opts, key=len) for parameter in parameters}

    def option(found: re.Match[str]) -> str:
        name, value = found[1], found[2].strip("'\"")
        flag = flags.get(name, "--" + name.replace("_", "-"))
        if not flag.startswith("-"):
            return flag.upper()  # An argument, as the usage line shows it.
        return flag if value in ("", "True", "False") else f"{flag} {value}"

    def command(found: re.Match[str]) -> str:
        return f"`baat {_COMMANDS[found[1]]}`" if found[1] in _COMMANDS else found[0]

    return message.text(lambda template: _FUNCTION.sub(command, _PARAMETER.sub(option, template)))
