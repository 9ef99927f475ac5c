"""On Windows, where the shell expands nothing, baat expands only the paths."""

import json
import os
import re
import runpy
import sys
from importlib.metadata import entry_points
from pathlib import Path
from types import SimpleNamespace

import click
import pytest

from baat.cli import wildcards


@pytest.fixture(autouse=True)
def windows(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr(wildcards, "IS_NEEDED", True)
    monkeypatch.setattr(click.core, "os", SimpleNamespace(**vars(os) | {"name": "nt"}))
    (tmp_path / "home").mkdir()
    for variable in "HOME", "USERPROFILE":
        monkeypatch.setenv(variable, str(tmp_path / "home"))
    files = {"a1.txt": "one", "a2.txt": "two", "a[1].txt": "bracket", "~$a1.txt": "lock"}
    files |= {"~draft.md": "draft", "home/h.txt": "home", ".gitignore": ""}
    for name, word in files.items():
        Path(name).write_text(f"{word}\n", "utf-8")


@pytest.mark.parametrize(
    "start",
    [
        lambda: runpy.run_module("baat", run_name="__main__"),
        lambda: entry_points(group="console_scripts")["baat"].load()(),
    ],
    ids=["python -m baat", "baat"],
)
def test_a_search_pattern_is_not_a_file_name(start, monkeypatch, capsys):
    monkeypatch.setattr(sys, "argv", ["baat", "search", ".*e", "a?.txt"])
    with pytest.raises(SystemExit, match="0"):
        start()
    assert "one" in capsys.readouterr().out


@pytest.mark.parametrize(
    ("argument", "words"),
    [
        ("*.txt", ["one", "two", "bracket"]),
        ("a?.txt", ["one", "two"]),
        ("a[1].txt", ["bracket"]),
        ("a[1]*", ["bracket"]),
        ("~/*.txt", ["home"]),
        ("**/h.txt", ["home"]),
        ("~draft.md", ["draft"]),
    ],
)
def test_inputs_are_expanded(baat_command, argument, words):
    assert re.findall(r"\[([a-z]+)\]", baat_command("search", "[]", argument).stdout) == words


def test_an_option_that_can_be_repeated_takes_all_the_matches(baat_command):
    Path("g1.tsv").write_text("xale\tNOUN\n", "utf-8")
    Path("g2.tsv").write_text("dem\tVERB\n", "utf-8")
    assert {"xale", "dem"} <= set(baat_command("lexicon", "--gold", "g*.tsv").stdout.split())


def test_a_single_input_needs_a_single_match(baat_command):
    assert baat_command("convert", "a2*", "--to", "tokens").stdout == "two\n"
    assert "matches 2 files" in baat_command("convert", "a?.txt", "--to", "text", status=2).stderr
    assert "no file matches" in baat_command("convert", "z*.txt", "--to", "text", status=1).stderr
    refused = baat_command("bootstrap", "a1.txt", "--source", "a?.txt", "x", "-o", "m", status=2)
    assert "matches 2 files" in refused.stderr


def test_an_output_never_matches_another_file(baat_command):
    Path("r1.json").write_text("kept", "utf-8")
    baat_command("stats", "a1.txt", "-o", "r[1].json", "-o", "~/r.json")
    assert Path("r1.json").read_text("utf-8") == "kept"
    assert json.loads(Path("r[1].json").read_bytes()) == json.loads(
        Path("home/r.json").read_bytes()
    )


def test_an_output_cannot_replace_a_matched_input(baat_command):
    assert "also uses" in baat_command("stats", "a?.txt", "-o", "a2.txt", status=1).stderr
