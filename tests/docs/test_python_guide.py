"""The Python guide runs from its first example to its last."""

import re
from pathlib import Path

import pytest
from docs.example_files import copy_to_here
from manual import ROOT, code_blocks


def test_the_examples_run(tmp_path, monkeypatch, example_store, capsys):
    pytest.importorskip("pandas")
    monkeypatch.chdir(tmp_path)
    code = "\n".join(code_blocks((ROOT / "docs/guides/python.md").read_text("utf-8")))
    for name in re.findall(r'"([^"]+)"', code):
        copy_to_here(name, example_store)
    exec(code, {})
    assert Path("story.conllu").read_bytes() == Path("large.conllu").read_bytes()
    assert capsys.readouterr().out.splitlines()[-1].startswith("missing.txt cannot be read")
