"""Installing baat and its libraries for another computer, at the versions in uv.lock."""

import os
import shutil
import subprocess
import sys
from pathlib import Path

from tools.bundle.platforms import MACOS

ROOT = Path(__file__).resolve().parents[2]
# Windows unpacks a zip slowly if it has many files. NumPy imports some of its own tests.
UNUSED_FOLDERS = [
    "bin",
    *(f"{library}/**/tests" for library in ("numba", "llvmlite", "scipy", "sklearn")),
    "gensim/test/test_data",
    "django/contrib/admin",
    "django/contrib/admindocs",
    "django/contrib/gis",
]


def add_libraries(folder, platform, version, extras, scratch):
    locked = scratch / "requirements.txt"
    chosen = [f"--extra={extra}" for extra in extras]
    _uv("export", "--frozen", "--no-dev", "--no-emit-project", *chosen, "-o", locked)
    _uv("build", "--wheel", "-o", scratch / "wheel")
    install = ["pip", "install", f"--python={sys.executable}", f"--target={folder}", "--no-deps"]
    install += [f"--python-platform={platform.for_uv}", f"--python-version={version}"]
    install += ["--only-binary=:all:", "--no-compile-bytecode", "--link-mode=copy"]
    _uv(*install, "-r", locked)
    # Django needs time zones, and a Python that was moved does not find those of the system.
    _uv(*install, "tzdata", *(scratch / "wheel").glob("*.whl"))
    _remove_unused(folder)


def _uv(*arguments):
    environment = os.environ | {"MACOSX_DEPLOYMENT_TARGET": f"{MACOS}.0"}
    command = [sys.executable, "-m", "uv", *arguments, "--quiet"]
    if subprocess.call(command, cwd=ROOT, env=environment, stdout=subprocess.DEVNULL):
        sys.exit("No bundle was made. The cause is above.")


def _remove_unused(folder):
    languages = {"en", *(path.name for path in folder.glob("baat/web/locale/*"))}
    unused = [path for pattern in UNUSED_FOLDERS for path in folder.glob(pattern)]
    unused += [path for path in folder.glob("django/**/locale/*/") if path.name not in languages]
    for path in unused:
        if path.is_dir():
            shutil.rmtree(path)
    for record in folder.glob("*.dist-info/direct_url.json"):
        record.unlink()  # It has a path of the computer that made the bundle.
