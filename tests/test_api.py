"""The public names are those that the manual lists."""

import ast
import re
from pathlib import Path
from pkgutil import resolve_name

import pytest

import baat

DOCS = Path(__file__).parents[1] / "docs"


def test_the_manual_lists_the_public_names():
    table = re.findall(r"^\| `baat\..*?\|", (DOCS / "python.md").read_text("utf-8"), re.MULTILINE)
    names = re.findall(r"`baat\.(\w+)`", " ".join(table))
    assert sorted(names) == baat.__all__ == dir(baat)


def test_type_checkers_see_the_names_that_are_imported_late():
    tree = ast.parse(Path(baat.__file__).read_text("utf-8"))
    block = next(it for it in tree.body if isinstance(it, ast.If))
    typed = {it.name: f"{line.module}:{it.name}" for line in block.body for it in line.names}
    assert {name: resolve_name(it) for name, it in typed.items()} == {
        name: getattr(baat, name) for name in baat.__all__
    }


def test_whatever_the_manual_imports_or_names_exists():
    pytest.importorskip("torch", reason="needs the extra 'neural'")
    text = "\n".join(page.read_text("utf-8") for page in DOCS.rglob("*.md"))
    paths = set(re.findall(r"`(baat(?:\.\w+){2,})", text))
    for module, names in re.findall(r"^ *from (baat\S*) import ([\w, ]+)", text, re.MULTILINE):
        paths |= {f"{module}.{name.split()[0]}" for name in names.split(",")}
    assert len(paths) > 20
    assert all(resolve_name(path) is not None for path in sorted(paths))
