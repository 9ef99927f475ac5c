"""The stick is tried with stand-in wheels: gathering the real ones needs the network."""

import ensurepip
import os
import shutil
import subprocess
import sys
import zipfile
from pathlib import Path

import pytest

from tools import bundle, stick

PYTHON = "{}.{}".format(*sys.version_info)
MAIN = "import sys; print('started', *sys.argv[1:]); sys.exit('--fail' in sys.argv)"


@pytest.fixture
def wheels(tmp_path):
    folder = tmp_path / "gathered"
    folder.mkdir()
    with zipfile.ZipFile(folder / "baat-1-py3-none-any.whl", "w") as wheel:
        wheel.writestr("baat/__main__.py", MAIN)
        wheel.writestr("baat-1.dist-info/METADATA", "Metadata-Version: 2.1\nName: baat\nVersion: 1")
        wheel.writestr("baat-1.dist-info/WHEEL", "Wheel-Version: 1.0\nRoot-Is-Purelib: true")
        wheel.writestr("baat-1.dist-info/RECORD", "")
    return folder


def run(*command):
    path = os.pathsep.join([str(Path(sys.executable).parent), os.environ["PATH"]])
    environment = os.environ | {"PATH": path, "DISPLAY": "", "WAYLAND_DISPLAY": ""}
    return subprocess.run(
        command, input="\n", env=environment, capture_output=True, text=True, errors="replace"
    )


def test_install_start_and_a_failed_upgrade(wheels, tmp_path):
    debians = Path("/usr/share/python-wheels").glob("pip-*.whl")
    if not (pip := next(Path(ensurepip.__file__).parent.rglob("pip-*.whl"), next(debians, None))):
        pytest.skip("this Python comes with no wheel of pip")
    shutil.copy(pip, wheels)
    script = bundle.lay_out(tmp_path / "clé ŋ", wheels, stick.SYSTEM, PYTHON, [])
    home = tmp_path / "Aïssatou's baat"
    done = run(script, home)
    assert done.returncode == 0, done.stderr
    (starter,) = home.glob("start-baat.*")
    assert run(starter).stdout == "started serve\n"
    assert "Press" in run(starter, "--fail").stdout

    next(script.parent.glob("wheels/baat-*")).write_bytes(b"cut short")
    assert "Nothing was installed" in run(script, home).stderr
    assert run(starter).stdout == "started serve\n"


def test_the_wrong_computer_or_folder_is_refused(wheels, tmp_path):
    other = "linux" if stick.SYSTEM == "windows" else "windows"
    (tmp_path / "clone" / ".venv").mkdir(parents=True)
    for platform, python, cause in [
        (other, PYTHON, f"--platform {stick.SYSTEM}"),
        (stick.SYSTEM, "3.99", "Install that Python"),
        (stick.SYSTEM, PYTHON, "not from this installer"),
    ]:
        bundle.lay_out(tmp_path / "stick", wheels, platform, python, [])
        assert (
            cause in run(sys.executable, tmp_path / "stick/install.py", tmp_path / "clone").stderr
        )
    with pytest.raises(SystemExit, match="holds other files"):
        bundle.main([str(tmp_path), "--platform", "linux", "--python", "3.12"])


def test_batch_files_are_ascii_with_windows_line_ends(wheels, tmp_path):
    folder = tmp_path / "clé ŋ"
    installer = bundle.lay_out(folder, wheels, "windows", "3.12", [])
    for script in installer, stick.write_starter(folder, "windows"):
        text = script.read_bytes().decode("ascii")
        assert text.count("\n") == text.count("\r\n")
        assert "pause\r\n" in text
