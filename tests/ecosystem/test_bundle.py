"""The parts of a bundle that need no network. test_bundle_run.py tries a real one."""

import os
import signal
import socket
import subprocess
import sys
import zipfile
from pathlib import Path

import pytest

from tools.bundle import building, scripts, start

on_unix = pytest.mark.skipif(os.name == "nt", reason="needs sh and signals")


@pytest.fixture
def folder(tmp_path):
    """A bundle for Linux, whose Python only prints its arguments."""
    made = tmp_path / "Aïssatou's clé ŋ"
    (made / "program/bin").mkdir(parents=True)
    (made / "program/bin/python").write_text('#!/bin/sh\necho "$@"; [ "$3" != --fail ]\n')
    (made / "program/bin/python").chmod(0o755)
    (made / "program/module.py").write_text("x = 1\n")
    building.finish(made, "linux", "1")
    return made


def run(*command):
    environment = os.environ | {"DISPLAY": "", "WAYLAND_DISPLAY": ""}
    return subprocess.run(command, input="\n", env=environment, capture_output=True, text=True)


@on_unix
def test_the_scripts_work_after_the_folder_is_moved(folder, tmp_path):
    moved = folder.rename(tmp_path / "$HOME & more")
    assert run(moved / "start-baat.sh").stdout == "-I program/start.py\n"
    assert "Press Enter" in run(moved / "start-baat.sh", "--fail").stdout
    (tmp_path / "link").symlink_to(moved / "bin/baat")
    assert run(tmp_path / "link", "search", "a|*").stdout == "-I -m baat search a|*\n"


@pytest.mark.parametrize(
    ("name", "content"),
    [("module.py", None), ("module.py", "x"), ("old.py", ""), (start.CONTENTS, "{")],
    ids=["missing", "cut short", "left from another version", "no list"],
)
def test_the_first_start_finds_a_wrong_file(folder, tmp_path, name, content):
    program = folder / "program"
    (program / "._module.py").touch()
    assert start.wrong_files(program) == []
    (program / name).unlink(missing_ok=True)
    if content is not None:
        (program / name).write_text(content)
    with pytest.raises(SystemExit, match=f"such as .*{name}"):
        start.check(program, tmp_path / "record")


def test_only_a_trial_that_succeeded_is_not_repeated(folder, tmp_path, monkeypatch):
    program, record = folder / "program", tmp_path / "record"
    failure = "import os, sys; print('no DLL', file=sys.stderr, flush=True); os._exit(7)"
    monkeypatch.setattr(start, "TRIAL", failure)
    with pytest.raises(SystemExit, match=r"(?s)no DLL.*status 7"):
        start.check(program, record)
    monkeypatch.setattr(start, "TRIAL", "pass")
    start.check(program, record)
    monkeypatch.setattr(start, "TRIAL", failure)
    start.check(program, record)
    with pytest.raises(SystemExit, match="status 7"):
        start.check(folder.rename(tmp_path / "elsewhere") / "program", record)


@on_unix
def test_a_link_to_a_library_is_copied_as_a_file(tmp_path):
    """Python on macOS loads such libraries as libz by the names of links."""
    runtime = pytest.importorskip("tools.bundle.runtime", reason="needs the group bundle")
    libraries = tmp_path / "package/lib"
    libraries.mkdir(parents=True)
    (libraries / "libz.1.3.dylib").write_text("code")
    (libraries / "libz.1.dylib").symlink_to("libz.1.3.dylib")
    (libraries / "broken").symlink_to("in another package")
    runtime.copy_package(tmp_path / "package", tmp_path / "program")
    copied = {path.name: path.is_symlink() for path in (tmp_path / "program/lib").iterdir()}
    assert copied == {"libz.1.3.dylib": False, "libz.1.dylib": False}


def test_a_port_in_use_is_not_chosen(monkeypatch):
    with socket.create_server(("127.0.0.1", 0)) as taken:
        port = taken.getsockname()[1]
        monkeypatch.setattr(start, "PORTS", [port])
        assert start.free_port() == 0
    assert start.free_port() == port


def test_only_an_earlier_bundle_is_replaced(folder, tmp_path):
    (folder / "notes.txt").touch()
    names = {path.name for path in building.earlier_files(folder)}
    assert names == {path.name for path in folder.iterdir()} - {"notes.txt"}
    with pytest.raises(SystemExit, match="holds other files"):
        building.main([str(tmp_path)])
    with zipfile.ZipFile(tmp_path / "backup.zip", "w") as archive:
        archive.writestr("baat.json", "{}")
    with pytest.raises(SystemExit, match="would be replaced"):
        building.main([str(tmp_path / "backup")])


def test_a_file_of_another_program_does_not_make_a_folder_a_bundle(tmp_path):
    for name in "bundle.json", "install.sh":
        (tmp_path / name).touch()
    with pytest.raises(SystemExit, match="holds other files"):
        building.earlier_files(tmp_path)
    (tmp_path / "wheels").mkdir()
    (tmp_path / "wheels/baat-0.1.0-py3-none-any.whl").touch()
    assert set(building.earlier_files(tmp_path)) == set(tmp_path.iterdir())
    (tmp_path / "bin").mkdir()
    with pytest.raises(SystemExit, match="holds other files"):
        building.earlier_files(tmp_path)


def test_batch_files_are_ascii_with_windows_line_ends(tmp_path):
    scripts.write_starters(tmp_path, "windows")
    (tmp_path / "clone").mkdir()
    scripts.write_shortcut(tmp_path / "clone", "windows")
    texts = [path.read_bytes().decode("ascii") for path in tmp_path.rglob("*.bat")]
    assert len(texts) == 3
    assert all(text.count("\n") == text.count("\r\n") and "pause\r\n" in text for text in texts)


SLOW_TO_SAVE = """
import time
try:
    print("ready", flush=True)
    time.sleep(60)
except KeyboardInterrupt:
    time.sleep(1)
    print("saved")
"""


@on_unix
def test_run_py_lets_baat_finish_after_ctrl_c():
    call = f"import run; run.run({sys.executable!r}, '-c', {SLOW_TO_SAVE!r})"
    with subprocess.Popen(
        [sys.executable, "-c", call],
        cwd=Path(__file__).parents[2],
        stdout=subprocess.PIPE,
        text=True,
        start_new_session=True,
        # A test that runs in the background would otherwise pass on that it ignores the signal.
        preexec_fn=lambda: signal.signal(signal.SIGINT, signal.default_int_handler),
    ) as process:
        assert process.stdout.readline() == "ready\n"
        os.killpg(process.pid, signal.SIGINT)
        assert (process.stdout.read(), process.wait()) == ("saved\n", 0)
