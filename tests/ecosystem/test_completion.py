import os
import subprocess
import sys

import click
import pytest
from click.shell_completion import BashComplete

from baat.cli import main


def offered(line):
    *words, last = line.split(" ")
    items = BashComplete(main, {}, "baat", "_BAAT_COMPLETE").get_completions(words, last)
    return [it.value if it.type == "plain" else it.type for it in items]


def parameters(command):
    yield from ((command.name, it) for it in command.params)
    if isinstance(command, click.Group):
        for name in command.list_commands(None):
            yield from parameters(command.get_command(None, name))


@pytest.mark.parametrize("shell", ["bash", "zsh", "fish", "PowerShell"])
def test_each_shell_has_a_script(baat_command, shell):
    assert "_BAAT_COMPLETE" in baat_command("completion", shell).stdout


def test_commands_options_and_files():
    assert offered("boot") == ["bootstrap"]
    assert offered("diacritics r") == ["restore"]
    assert offered("tag m --conf") == ["--confidence"]
    assert offered("info m --to m") == ["markdown"]
    assert offered("tag --abbreviations missing.txt m") == ["file"]


def test_whatever_names_a_file_completes_as_one():
    kinds = {"FILE", "MODEL", "SHEET", "FOLDER", "PACK", "TABLE"}
    plain = [
        (command, it.name)
        for command, it in parameters(main)
        if kinds & set((it.metavar or "").split("|")) and not isinstance(it.type, click.Path)
    ]
    assert plain == []


def test_completing_loads_no_heavy_library():
    script = "from baat.cli import main; main(prog_name='baat')"
    asked = {"_BAAT_COMPLETE": "bash_complete", "COMP_WORDS": "baat ", "COMP_CWORD": "1"}
    command = [sys.executable, "-X", "importtime", "-c", script]
    found = subprocess.run(command, env=os.environ | asked, capture_output=True, text=True)
    assert "plain,tag" in found.stdout
    assert not {"numpy", "django", "rich"} & set(found.stderr.split())
