"""Each public function explains its parameters, and has an example that runs."""

import doctest
import inspect
import re

import pytest
from docs.example_files import copy_to_here

import baat

FUNCTIONS = [name for name in baat.__all__ if name.islower()]


@pytest.mark.parametrize("name", FUNCTIONS)
def test_every_parameter_is_explained(name):
    function = getattr(baat, name)
    headings = re.findall(r"(?m)^    ([\w*, ]+):", inspect.getdoc(function))
    explained = set(re.findall(r"\w+", " ".join(headings)))
    assert set(inspect.signature(function).parameters) - explained == set()


@pytest.mark.parametrize("name", FUNCTIONS)
def test_the_example_runs(name, tmp_path, monkeypatch, example_store):
    monkeypatch.chdir(tmp_path)
    text = inspect.getdoc(getattr(baat, name))
    test = doctest.DocTestParser().get_doctest(text, {"baat": baat}, name, None, 0)
    assert test.examples
    for example in test.examples:
        for file in re.findall(r'"([^"]+)"', example.source):
            copy_to_here(file, example_store)
    flags = doctest.ELLIPSIS | doctest.NORMALIZE_WHITESPACE
    report = []
    doctest.DocTestRunner(optionflags=flags).run(test, out=report.append)
    assert not report, "".join(report)
