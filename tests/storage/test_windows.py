"""Windows forbids some file names, and cannot move a file that another program has open."""

import os
import time

import pytest

from baat.errors import InputError
from baat.storage import atomic_write, save_bytes

pytestmark = pytest.mark.skipif(os.name != "nt", reason="these are rules of Windows")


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


@pytest.mark.parametrize("name", ["aux.tsv", "CON.txt", "nul.conllu", "prn.baat", "com1.txt"])
def test_data_is_not_lost_in_a_device(tmp_path, name):
    """Windows 11 allows these names, and Windows 10 does not."""
    try:
        save_bytes(tmp_path / name, b"new")
    except InputError as error:
        assert "for a device" in str(error)  # noqa: PT017
    else:
        assert files(tmp_path) == {name: b"new"}


@pytest.mark.parametrize("name", ["GEN 1:1.txt", "why?.txt"])
def test_a_forbidden_name_is_refused_before_the_input_is_read(baat_command, name):
    assert "in a file name" in baat_command("convert", "absent.txt", "-o", name, status=1).stderr


def test_output_can_still_be_thrown_away(baat_command, tmp_path):
    baat_command("convert", "-", "--to", "tokens", "-o", "NUL", input="Dem na.")
    assert files(tmp_path) == {}
