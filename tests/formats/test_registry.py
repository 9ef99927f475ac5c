"""The registry feeds detection, the help, the manual and the writers."""

import importlib
import re
import subprocess
import sys
from pathlib import Path

import pytest
from manual import recipe

import baat
from baat.formats import definitions, registry
from baat.formats.detection import detect
from baat.formats.registry import ContentType
from baat.storage import InputFile
from tools import commands

(BARS,) = recipe("Add a format")


def test_the_manual_lists_the_registry():
    is_fresh = commands.FORMATS_PAGE.read_text("utf-8") == commands.formats_page()
    assert is_fresh, "The table of formats is stale. Run: uv run python -m tools.commands"


@pytest.fixture
def add_module(monkeypatch, tmp_path):
    """Puts a module among the definitions, as a contributor would."""

    def add(name, code):
        (tmp_path / "new").mkdir(exist_ok=True)
        (tmp_path / "new" / f"{name}.py").write_text(code, "utf-8")
        importlib.invalidate_caches()
        registry._all_formats.cache_clear()

    monkeypatch.setattr(definitions, "__path__", [*definitions.__path__, str(tmp_path / "new")])
    yield add
    registry._all_formats.cache_clear()


def test_a_new_format_is_one_new_module(add_module, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    add_module("bars", BARS)
    Path("gold.txt").write_text("Xale/NOUN bi/DET\nÑëw/VERB\n", "utf-8")
    baat.convert("gold.txt", output="gold.bars")
    assert Path("gold.bars").read_text("utf-8") == "#bars\nXale|NOUN bi|DET\nÑëw|VERB\n"
    assert detect(InputFile.at("gold.bars")).name == "bars"
    baat.write(baat.read("gold.bars"), "copy.bars")
    assert baat.convert("copy.bars", to="slash") == Path("gold.txt").read_text("utf-8")


def test_the_commands_know_a_new_format(add_module, tmp_path):
    add_module("bars", BARS)
    (tmp_path / "gold.txt").write_text("Xale/NOUN bi/DET\n", "utf-8")
    code = (
        "import sys; from baat.formats import definitions; definitions.__path__.append('new');"
        "from baat.cli import main; main(['convert', '--help'], standalone_mode=False);"
        "assert 'numpy' not in sys.modules; main(['convert', 'gold.txt', '-o', 'gold.bars'])"
    )
    command = [sys.executable, "-c", code]
    assert b"bars" in subprocess.run(command, cwd=tmp_path, capture_output=True, check=True).stdout
    assert (tmp_path / "gold.bars").read_text("utf-8") == "#bars\nXale|NOUN bi|DET\n"


def test_two_formats_cannot_have_one_name(add_module):
    add_module("again", BARS.replace('"bars"', '"conllu"'))
    with pytest.raises(ValueError, match="two formats 'conllu'"):
        registry.formats()


def test_the_help_names_every_writer_without_loading_any():
    code = (
        "import sys; from baat.cli import main; main(['convert', '--help'], standalone_mode=False);"
        "assert 'numpy' not in sys.modules"
    )
    shown = subprocess.run([sys.executable, "-c", code], capture_output=True, check=True).stdout
    written = registry.names(registry.writers(*registry.CORPORA, ContentType.PAIRS))
    assert set(written) <= set(re.findall(r"\w+", shown.decode()))


@pytest.mark.parametrize(
    ("name", "text"),
    [("verses", "MAT 1:1\tDem na."), ("tsv", "MAT 1:1\tDem na."), ("table", "word,tag\nDem,VERB")],
)
def test_a_format_may_have_two_names(name, text):
    assert baat.read(InputFile.of("a", text.encode()), format=name).forms[0] == "Dem"
