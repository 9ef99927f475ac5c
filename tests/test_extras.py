import platform
import sys

import pytest

from baat.errors import InputError
from baat.extras import optional


def test_a_missing_library_says_what_to_install():
    with pytest.raises(InputError, match=r"extra 'demo', or run: pip install no-such$"):
        optional("baat_lacks_this.part", "demo", "no-such")
    with pytest.raises(InputError, match=r"Run: pip install baat_lacks_this$"):
        optional("baat_lacks_this.part")


@pytest.mark.parametrize(
    ("package", "machine", "python", "advice"),
    [
        ("gensim", "arm64", (3, 14), "Install baat with Python 3.13"),
        ("gensim", "arm64", (3, 13), "pip install gensim"),
        ("numba", "x86_64", (3, 14), "Install baat with Python 3.13"),
        ("numba", "arm64", (3, 14), "pip install numba"),
    ],
)
def test_pip_is_not_advised_where_it_needs_a_compiler(package, machine, python, advice):
    with pytest.MonkeyPatch.context() as patch:
        patch.setitem(sys.modules, package, None)
        patch.setattr(platform, "machine", lambda: machine)
        patch.setattr(sys, "platform", "darwin")
        patch.setattr(sys, "version_info", python)
        with pytest.raises(InputError, match=advice):
            optional(package)


def test_a_library_that_does_not_load_is_not_called_missing(tmp_path, monkeypatch):
    (tmp_path / "baat_broken.py").write_text("raise OSError('DLL load failed\\nmore')", "utf-8")
    monkeypatch.syspath_prepend(tmp_path)
    with pytest.raises(InputError, match=r"installed but does not load: DLL load failed$"):
        optional("baat_broken", "neural")
