"""Each public function explains its parameters, and every example in a docstring runs."""

import doctest
import inspect
import re
from importlib import import_module
from pathlib import Path

import pytest
from docs.example_files import copy_to_here

import baat

FUNCTIONS = [name for name in baat.__all__ if name.islower()]
PACKAGE = Path(baat.__file__).parent
MODULES_WITH_EXAMPLES = [
    ".".join(path.relative_to(PACKAGE.parent).with_suffix("").parts).removesuffix(".__init__")
    for path in sorted(PACKAGE.rglob("*.py"))
    if ">>>" in path.read_text("utf-8")
]


@pytest.mark.parametrize("name", FUNCTIONS)
def test_every_parameter_is_explained(name):
    function = getattr(baat, name)
    headings = re.findall(r"(?m)^    ([\w*, ]+):", inspect.getdoc(function))
    explained = set(re.findall(r"\w+", " ".join(headings)))
    assert set(inspect.signature(function).parameters) - explained == set()


@pytest.fixture
def run_example(tmp_path, monkeypatch, example_store):
    """Run a doctest in a folder that has the files which it names."""
    monkeypatch.chdir(tmp_path)

    def run(test):
        for example in test.examples:
            for file in re.findall(r'"([^"]+)"', example.source):
                copy_to_here(file, example_store)
        flags = doctest.ELLIPSIS | doctest.NORMALIZE_WHITESPACE
        report = []
        # Unless it is told otherwise, doctest reports every example when pytest is given -v.
        doctest.DocTestRunner(verbose=False, optionflags=flags).run(test, out=report.append)
        assert not report, "".join(report)

    return run


@pytest.mark.parametrize("name", FUNCTIONS)
def test_the_example_runs(name, run_example):
    text = inspect.getdoc(getattr(baat, name))
    test = doctest.DocTestParser().get_doctest(text, {"baat": baat}, name, None, 0)
    assert test.examples
    run_example(test)


@pytest.mark.parametrize("name", MODULES_WITH_EXAMPLES)
def test_the_other_examples_run(name, run_example):
    already_run = {getattr(baat, function).__doc__ for function in FUNCTIONS}
    for test in doctest.DocTestFinder().find(import_module(name), extraglobs={"baat": baat}):
        if test.docstring not in already_run:
            run_example(test)
