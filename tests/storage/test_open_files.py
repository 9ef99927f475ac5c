"""Windows cannot move or replace a file while another program has it open."""

import os
import time

import pytest

from baat.errors import InputError
from baat.storage import atomic_write

pytestmark = pytest.mark.skipif(os.name != "nt", reason="other systems can move an open file")


@pytest.fixture
def path(tmp_path):
    (tmp_path / "out").write_bytes(b"old")
    return tmp_path / "out"


def files(folder):
    return {file.name: file.read_bytes() for file in folder.iterdir()}


@pytest.mark.parametrize("pattern", ["out", "*.tmp"])
def test_writing_waits_for_a_virus_scanner(path, pattern, monkeypatch):
    with atomic_write(path) as stream:
        stream.write(b"new")
        scanned = next(path.parent.glob(pattern)).open("rb")
        monkeypatch.setattr(time, "sleep", lambda seconds: scanned.close())
    assert scanned.closed
    assert files(path.parent) == {"out": b"new"}


def test_a_file_that_stays_open_is_left_as_it_was(path, monkeypatch):
    monkeypatch.setattr(time, "sleep", lambda seconds: None)
    refusal = pytest.raises(InputError, match="open in another program")
    with path.open("rb"), refusal, atomic_write(path) as stream:
        stream.write(b"new")
    assert files(path.parent) == {"out": b"old"}
