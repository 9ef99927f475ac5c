"""A fingerprint changes with what a kernel uses, and with nothing else."""

from types import ModuleType

import numpy as np
import pytest

from baat import jit
from baat.fingerprints import fingerprint

HELPER = """
WIDTH = 8
TABLE = np.array([1, 2])
UNUSED = 5

class Inner(NamedTuple):
    first: int
    second: int

class Outer(NamedTuple):
    inner: Inner

@kernel
def step(n, by=1):
    return step(n - by) if n in {3, 4} else n * WIDTH
"""
MAIN = """
Outer = helper.Outer

@kernel
def main(outer: Outer):
    return later(outer.inner.first) + sum([helper.TABLE[n] for n in range(2)])

@kernel
def later(n):
    return helper.step(n)
"""


def fingerprint_with(helper_source):
    helper, main = ModuleType("helper"), ModuleType("main")
    main.helper = helper
    for module, source in (helper, helper_source), (main, MAIN):
        vars(module).update(np=np, kernel=jit.kernel)
        exec(f"from typing import NamedTuple\n{source}", vars(module))
    return fingerprint(main.main)


@pytest.mark.parametrize(
    ("old", "new"),
    [
        ("WIDTH = 8", "WIDTH = 4"),
        ("WIDTH = 8", "WIDTH = 8.0"),
        ("[1, 2]", "[1, 3]"),
        ("n * WIDTH", "n + WIDTH"),
        ("by=1", "by=2"),
        ("{3, 4}", "{3, 5}"),
        ("first: int\n    second: int", "second: int\n    first: int"),
    ],
)
def test_it_follows_constants_functions_and_types(old, new):
    assert fingerprint_with(HELPER.replace(old, new)) != fingerprint_with(HELPER)


def test_it_ignores_what_is_not_used():
    edited = "# A comment.\n" + HELPER.replace("UNUSED = 5", "UNUSED = 6")
    assert fingerprint_with(edited) == fingerprint_with(HELPER)


def test_it_includes_the_llvm_version_of_a_function(monkeypatch):
    before = fingerprint(jit.sum_lanes)
    monkeypatch.setattr(jit.sum_lanes, "faster_version", jit.prefetch.faster_version)
    assert fingerprint(jit.sum_lanes) != before
