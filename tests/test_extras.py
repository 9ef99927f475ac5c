import pytest

from baat.errors import InputError
from baat.extras import optional


def test_a_missing_library_says_what_to_install():
    with pytest.raises(InputError, match=r"extra 'demo', or run: pip install no-such$"):
        optional("baat_lacks_this.part", "demo", "no-such")
    with pytest.raises(InputError, match=r"Run: pip install baat_lacks_this$"):
        optional("baat_lacks_this.part")


def test_a_library_that_does_not_load_is_not_called_missing(tmp_path, monkeypatch):
    (tmp_path / "baat_broken.py").write_text("raise OSError('DLL load failed\\nmore')", "utf-8")
    monkeypatch.syspath_prepend(tmp_path)
    with pytest.raises(InputError, match=r"installed but does not load: DLL load failed$"):
        optional("baat_broken", "neural")
