"""The commands read as one program, and the manual says what they do. None is run here."""

import re
import shlex
from collections import defaultdict

import click
import pytest

from tools import commands

CONTEXTS = {it.command_path: it for it in commands.contexts()}
OPTIONS = [
    (path, param)
    for path, context in CONTEXTS.items()
    for param in context.command.params
    if isinstance(param, click.Option)
]
SHARED = "abbreviations encoding exemplars lexicon pack pretokenized seed tagset threads"


def test_the_command_reference_is_fresh():
    is_fresh = commands.PAGE.read_text("utf-8") == commands.page()
    assert is_fresh, "The reference of commands is stale. Run: uv run python -m tools.commands"


def test_no_summary_is_cut_short(baat_command):
    assert not re.findall(r".*\w\.\.\.$", baat_command("--help").stdout, re.MULTILINE)


def test_every_option_is_explained_in_the_same_way():
    def faults(path, option):
        names, said = option.get_help_record(CONTEXTS[path])
        return {
            "needs a sentence": not re.match(r"\w.*[.?](  \[.*\])?$", option.help or ""),
            "needs a metavar": bool(re.search("RANGE|INTEGER|FLOAT", names)),
            "gives its default twice": said.count("default:") > 1,
            "should say that it repeats": option.multiple and "Can be repeated" not in said,
        }

    assert not [
        f"{path} {option.opts[-1]} {fault}"
        for path, option in OPTIONS
        for fault, found in faults(path, option).items()
        if found
    ]


def test_a_shared_option_has_one_meaning():
    meanings = defaultdict(set)
    for path, option in OPTIONS:
        meanings[option.opts[-1]].add(option.get_help_record(CONTEXTS[path]))
    assert [name for name in SHARED.split() if len(meanings[f"--{name}"]) != 1] == []


@pytest.mark.parametrize("path", CONTEXTS)
def test_every_command_has_examples_that_parse(path):
    command = CONTEXTS[path].command
    examples = re.findall(rf"^ *{path}\b([^|>\n]*)", command.help, re.MULTILINE)
    assert examples
    for example in examples:
        command.make_context(path, shlex.split(example))
