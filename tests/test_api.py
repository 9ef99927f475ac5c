"""The public names are those that the manual lists."""

import re
from pathlib import Path
from pkgutil import resolve_name

import pytest

from tools import commands

DOCS = Path(__file__).parents[1] / "docs"


def test_the_manual_lists_the_public_names():
    is_fresh = commands.PYTHON_PAGE.read_text("utf-8") == commands.python_page()
    assert is_fresh, "The list of Python names is stale. Run: uv run python -m tools.commands"


def test_whatever_the_manual_imports_or_names_exists():
    pytest.importorskip("torch", reason="needs the extra 'neural'")
    text = "\n".join(page.read_text("utf-8") for page in DOCS.rglob("*.md"))
    paths = set(re.findall(r"`(baat(?:\.\w+){2,})", text))
    for module, names in re.findall(r"^ *from (baat\S*) import ([\w, ]+)", text, re.MULTILINE):
        paths |= {f"{module}.{name.split()[0]}" for name in names.split(",")}
    for module, names in re.findall(r"^\| `(baat\.[\w.]+)` \| ((?:`\w+`,? )+)", text, re.MULTILINE):
        paths |= {f"{module}.{name}" for name in re.findall(r"\w+", names)}
    assert len(paths) > 20
    assert all(resolve_name(path) is not None for path in sorted(paths))
