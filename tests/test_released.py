"""Programs that follow the manual of the last release keep working.

released.json lists its commands with their options, and its Python names with their parameters.
Add to it at each release. Remove a line only with an upgrade step in the changelog.
"""

import inspect
import json
from pathlib import Path
from pkgutil import resolve_name

import pytest

from tools.commands import contexts

RELEASED = json.loads(Path(__file__).with_name("released.json").read_text(encoding="utf-8"))
COMMANDS = {context.command_path.removeprefix("baat "): context.command for context in contexts()}


@pytest.mark.parametrize(
    ("name", "options"), RELEASED["commands"].items(), ids=RELEASED["commands"]
)
def test_a_command_keeps_its_options(name, options):
    now = {flag for param in COMMANDS[name].params for flag in param.opts + param.secondary_opts}
    assert set(options.split()) - now == set()


@pytest.mark.parametrize(("name", "parameters"), RELEASED["python"].items(), ids=RELEASED["python"])
def test_a_python_name_keeps_its_path_and_parameters(name, parameters):
    if ".translation.neural" in name:
        pytest.importorskip("torch", reason="needs the extra 'neural'")
    found = resolve_name(name)
    assert found is not None
    if parameters:
        assert set(parameters.split()) - set(inspect.signature(found).parameters) == set()
