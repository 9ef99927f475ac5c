"""Kernels work and are never stale, whatever state their folders and Numba's internals are in."""

import ast
import importlib.util
import json
import os
import subprocess
import sys
import tempfile
from pathlib import Path

import numba
import pytest
from numba.core import caching

import baat

SOURCE = "from baat.jit import kernel\n\n@kernel\ndef twice(n):\n    return 2 * n\n"


@pytest.fixture
def is_compiled_anew(tmp_path, monkeypatch):
    """Runs a kernel as a new process would, where only temporary files can be written."""
    (source := tmp_path / "doubling.py").write_text(SOURCE, "utf-8")
    monkeypatch.setattr(tempfile, "tempdir", str(tmp_path))
    monkeypatch.setattr(numba.config, "CACHE_DIR", "")
    # A folder inside a file is closed even to an administrator.
    (tmp_path / "__pycache__").touch()
    monkeypatch.setattr(caching.AppDirs, "user_cache_dir", str(source))

    def run():
        spec = importlib.util.spec_from_file_location("doubling", source)
        spec.loader.exec_module(module := importlib.util.module_from_spec(spec))
        monkeypatch.setitem(sys.modules, "doubling", module)
        assert module.twice(21) == 42
        return not module.twice.stats.cache_hits

    return run


def test_a_read_only_install_and_home_still_keep_it(is_compiled_anew):
    assert [is_compiled_anew(), is_compiled_anew()] == [True, False]


# Each makes damaged content from the first and the second half of a file.
DAMAGES = {
    "empty": lambda start, end: b"",
    "cut short": lambda start, end: start,
    "all zeros": lambda start, end: bytes(len(start + end)),
    "a sector of zeros": lambda start, end: start[:512] + bytes(512) + start[1024:] + end,
    "a flipped bit": lambda start, end: start + bytes([end[0] ^ 1]) + end[1:],
}


@pytest.mark.parametrize("damage", DAMAGES)
def test_a_damaged_file_is_made_again(is_compiled_anew, tmp_path, damage):
    is_compiled_anew()
    (file,) = tmp_path.rglob("*.nbc")
    content = file.read_bytes()
    middle = len(content) // 2
    file.write_bytes(DAMAGES[damage](content[:middle], content[middle:]))
    assert [is_compiled_anew(), is_compiled_anew()] == [True, False]


@pytest.mark.skipif(os.name == "nt", reason="each user has a temporary folder of their own")
def test_a_folder_that_others_can_write_is_not_used(is_compiled_anew, tmp_path):
    is_compiled_anew()
    next(tmp_path.glob("baat-compiled-*")).chmod(0o777)
    assert [is_compiled_anew(), is_compiled_anew()] == [True, True]


def test_only_one_module_imports_numba_or_llvmlite():
    importers = set()
    for path in Path(baat.__file__).parent.rglob("*.py"):
        text = path.read_text("utf-8")
        for node in ast.walk(ast.parse(text)) if "numba" in text or "llvmlite" in text else ():
            if isinstance(node, ast.Import | ast.ImportFrom):
                names = [getattr(node, "module", None) or alias.name for alias in node.names]
                if {name.partition(".")[0] for name in names} & {"numba", "llvmlite"}:
                    importers.add(path.name)
    assert importers == {"jit.py"}


HELPER = """
from baat.jit import kernel
STEP = 1

@kernel
def step(n):
    return n + STEP
"""
KERNELS = """
from baat.jit import kernel, prefetch, sum_lanes
from helper import step

@kernel
def advance(n):
    return step(n)

@kernel
def add_rows(weights, ids, totals):
    prefetch(ids, 10**9)
    sum_lanes(weights, ids, 1, totals)
"""
ADVANCE = """
import json, kernels
print(json.dumps([kernels.advance(0), bool(kernels.advance.stats.cache_hits)]))
"""
ADD_ROWS = """
import json, kernels, numpy as np
weights = np.random.default_rng(0).normal(size=(50, 10)).astype(np.float32)
ids, totals = np.arange(0, 50, 3, dtype=np.int32), np.ones(10, np.float32)
kernels.add_rows(weights, ids, totals)
np.testing.assert_allclose(totals, [1, *weights[ids, 1:9].sum(axis=0), 1], atol=1e-5)
code = kernels.add_rows.inspect_llvm(kernels.add_rows.signatures[0])
print(json.dumps(["llvm.prefetch" in code, "fadd" in code and "load <8 x float>" in code]))
"""
# Numba needs its own internals, so these are broken only for the code in baat.jit.
BREAKING = """
import builtins, sys, numba

def hide(*modules):
    original = builtins.__import__
    def guarded(name, globals=None, *args, **kwargs):
        if (globals or {}).get("__name__") == "baat.jit" and name.startswith(modules):
            raise ImportError(name)
        return original(name, globals, *args, **kwargs)
    builtins.__import__ = guarded

def change(owner, name):
    original = getattr(owner, name)
    def changed(*args, **kwargs):
        if sys._getframe(1).f_globals["__name__"] == "baat.jit":
            raise TypeError(f"{name} has other parameters now")
        return original(*args, **kwargs)
    setattr(owner, name, changed)
"""
NO_INTERNALS = "hide('numba.core', 'llvmlite')"


@pytest.fixture
def run(tmp_path):
    """Runs a script in a new process, beside two modules of kernels."""
    (tmp_path / "helper.py").write_text(HELPER, "utf-8")
    (tmp_path / "kernels.py").write_text(KERNELS, "utf-8")
    # Python's own cache would miss a quick edit that keeps the size of a file.
    environment = os.environ | {"PYTHONDONTWRITEBYTECODE": "1"}
    environment.pop("NUMBA_CACHE_DIR", None)

    def run(script, breakage=""):
        command = [sys.executable, "-c", f"{BREAKING}\n{breakage}\n{script}"]
        done = subprocess.run(
            command, cwd=tmp_path, env=environment, capture_output=True, text=True
        )
        assert (done.returncode, done.stderr) == (0, "")
        return json.loads(done.stdout)

    return run


def replace_in(path, old, new):
    path.write_text(path.read_text("utf-8").replace(old, new), "utf-8")


def cached_kernels(folder):
    return sorted(path.name.partition("-")[0] for path in folder.rglob("*.nbc"))


@pytest.mark.parametrize("breakage", ["", NO_INTERNALS], ids=["quick cache", "ordinary cache"])
def test_only_an_edit_of_what_a_kernel_uses_compiles_it_again(run, tmp_path, breakage):
    assert run(ADVANCE, breakage) == [1, False]
    replace_in(tmp_path / "helper.py", "STEP = 1", "UNUSED = 0\nSTEP = 1")
    assert run(ADVANCE, breakage) == [1, True]
    replace_in(tmp_path / "helper.py", "STEP = 1", "STEP = 2")
    assert run(ADVANCE, breakage) == [2, False]
    assert cached_kernels(tmp_path) == ["helper.step", "kernels.advance"]


def test_the_code_for_other_types_is_never_run(run, tmp_path):
    script = "import helper; print([helper.step(0.5), helper.step(1)])"
    assert run(script) == [1.5, 2]
    # Two processes that compile at once could mix up Numba's own files in this way.
    first, second = tmp_path.rglob("*.nbc")
    content = first.read_bytes()
    first.write_bytes(second.read_bytes())
    second.write_bytes(content)
    assert run(script) == [1.5, 2]


def test_the_files_of_removed_kernels_are_deleted(run, tmp_path):
    (folder := tmp_path / "__pycache__").mkdir()
    for name in "kernels.advance", "kernels.renamed", "removed.step", "kernels.add_rows":
        (folder / f"{name}-12.py311.1.nbc").touch()
    run(ADVANCE)
    assert cached_kernels(tmp_path) == ["helper.step", "kernels.add_rows", "kernels.advance"]


@pytest.mark.parametrize(
    "breakage",
    [
        "change(numba.core.caching.Cache, '__init__'); change(numba.core.event, 'register')",
        "change(numba.core.caching.Cache, '_load_overload')",
    ],
)
def test_the_ordinary_cache_is_used_if_the_quick_one_does_not_fit(run, breakage):
    assert run(ADVANCE, breakage) == [1, False]
    assert run(ADVANCE, breakage) == [1, True]


def test_a_kernel_works_with_no_cache_at_all(run, tmp_path):
    breakage = "change(numba.core.dispatcher.Dispatcher, 'enable_caching')"
    assert run(ADVANCE, f"{NO_INTERNALS}; {breakage}") == [1, False]
    assert cached_kernels(tmp_path) == []


def test_the_instructions_in_llvm_are_used(run):
    assert run(ADD_ROWS) == [True, True]


@pytest.mark.parametrize(
    "breakage", [NO_INTERNALS, "import llvmlite.ir; change(llvmlite.ir.IRBuilder, 'gep')"]
)
def test_python_versions_replace_instructions_that_do_not_compile(run, breakage):
    has_prefetch, _ = run(ADD_ROWS, breakage)
    assert not has_prefetch
