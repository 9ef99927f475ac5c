"""Whatever a command does, a function of ``baat`` does, with the same names for its options."""

import inspect

import click
import pytest

import baat
from baat.cli.functions import FUNCTIONS
from tools.commands import contexts

COMMANDS = {context.command_path.removeprefix("baat "): context.command for context in contexts()}
ABOUT_OUTPUT = {"--output", "--report", "--json", "--to"}
"""In Python, a result is written with ``baat.write`` or ``save``."""
ALSO_ABOUT_OUTPUT = {
    "demo": "--serve --port --no-browser",
    "agree": "--all",
    "lexicon": "--language",
    "morphology generate": "--language",
    "topics": "--documents",
    "align sentences": "--confidence",
    "align words": "--confidence --tokens",
    "filter": "--rejected",
    "speller": "--left-out",
}
"""Options that name a further file to write, or say how a result is shown."""


def names_of(option):
    """The parameters that may stand for an option."""
    flags = [flag.removeprefix("--").removeprefix("no-") for flag in option.opts]
    names = {flag.replace("-", "_") for flag in flags}
    if names & {"from", "with", "for", "-n", "_n"}:  # Python cannot have these names.
        names.add(option.name)
    return names | ({f"{name}s" for name in names} if option.multiple else set())


def test_every_command_but_completion_has_a_function():
    assert COMMANDS.keys() - FUNCTIONS.keys() == {"completion"}


@pytest.mark.parametrize("name", FUNCTIONS)
def test_each_option_is_a_parameter(name):
    parameters = inspect.signature(getattr(baat, FUNCTIONS[name])).parameters
    exempt = ABOUT_OUTPUT | set(ALSO_ABOUT_OUTPUT.get(name, "").split())
    missing = [
        option.opts[-1]
        for option in COMMANDS[name].params
        if isinstance(option, click.Option)
        and not exempt & set(option.opts)
        and not names_of(option) & parameters.keys()
    ]
    assert missing == []
