"""Kernels work, and are kept if they can be, whatever state their folders are in."""

import importlib.util
import os
import sys
import tempfile

import numba
import pytest
from numba.core import caching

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


@pytest.mark.parametrize("pattern", ["*.nbi", "*.nbc"])
def test_a_file_cut_short_is_made_again(is_compiled_anew, tmp_path, pattern):
    is_compiled_anew()
    (file,) = tmp_path.rglob(pattern)
    file.write_bytes(file.read_bytes()[:40])
    assert [is_compiled_anew(), is_compiled_anew()] == [True, False]


@pytest.mark.skipif(os.name == "nt", reason="each user has a temporary folder of their own")
def test_a_folder_that_others_can_write_is_not_used(is_compiled_anew, tmp_path):
    is_compiled_anew()
    next(tmp_path.glob("baat-compiled-*")).chmod(0o777)
    assert [is_compiled_anew(), is_compiled_anew()] == [True, True]
