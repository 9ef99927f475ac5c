"""Gather baat and all that it needs in a folder, to install from a USB stick with no network."""

import argparse
import json
import os
import re
import runpy
import shutil
import subprocess
import sys
import tempfile
import tomllib
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent
INSTALLER = ROOT / "tools" / "stick.py"
MACOS = "13"
_GLIBCS = ["manylinux2014", *(f"manylinux_2_{minor}" for minor in range(17, 29))]

# uv's name for each platform, and pip's tags for the wheels that run on it.
PLATFORMS = {
    "windows": ("x86_64-pc-windows-msvc", ["win_amd64"]),
    "macos": ("aarch64-apple-darwin", [f"macosx_{MACOS}_0_arm64"]),
    "macos-intel": ("x86_64-apple-darwin", [f"macosx_{MACOS}_0_x86_64"]),
    "linux": ("x86_64-manylinux_2_28", [f"{glibc}_x86_64" for glibc in _GLIBCS]),
    "linux-arm": ("aarch64-manylinux_2_28", [f"{glibc}_aarch64" for glibc in _GLIBCS]),
}

READ_ME = """\
baat, {platform}, Python {python}

1. Install 64-bit Python {python}, if this computer lacks it.
2. Double-click {script}. On Linux, you can also run: sh {script}
3. Open baat-workbench in your home folder, and double-click start-baat.
   The stick is no longer needed. Your work is kept in baat-workbench/baat-workspace.

1. Installez Python {python} (64 bits), s'il manque sur cet ordinateur.
2. Double-cliquez sur {script}. Sous Linux, vous pouvez aussi lancer : sh {script}
3. Ouvrez baat-workbench dans votre dossier personnel et double-cliquez sur start-baat.
   La clé n'est plus nécessaire. Votre travail est dans baat-workbench/baat-workspace.
"""


def call(module, *arguments):
    environment = os.environ | {"MACOSX_DEPLOYMENT_TARGET": f"{MACOS}.0"}
    command = [sys.executable, "-m", module, *arguments, "--quiet"]
    if subprocess.call(command, cwd=ROOT, env=environment, stdout=subprocess.DEVNULL):
        sys.exit("No bundle was made; see the cause above.")


def gather(scratch, platform, python, extras):
    """Put the wheels in scratch/wheels."""
    name, tags = PLATFORMS[platform]
    pins, wheels = scratch / "pins.txt", scratch / "wheels"
    chosen = [f"--extra={extra}" for extra in extras]
    # uv resolves for the target. pip would judge markers by this computer, and so leave out what
    # only Windows needs. Versions already in the output file, the lock's, are kept where they can.
    locked = ["--frozen", "--no-dev", "--no-emit-project", "--no-hashes"]
    call("uv", "export", *locked, *chosen, "-o", pins)
    target = [f"--python-version={python}", "--only-binary=:all:"]
    resolving = ["pyproject.toml", f"--python={sys.executable}", f"--python-platform={name}"]
    call("uv", "pip", "compile", *resolving, *target, *chosen, "-o", pins)
    target += [f"--platform={tag}" for tag in tags]
    call("pip", "download", "--no-deps", *target, "-r", pins, "pip", "-d", wheels)
    call("uv", "build", "--wheel", "-o", wheels)
    return wheels


def lay_out(folder, wheels, platform, python, extras):
    installer = runpy.run_path(str(INSTALLER))
    shutil.rmtree(folder / "wheels", ignore_errors=True)
    (folder / "wheels").mkdir(parents=True)
    requirement = f"baat[{','.join(extras)}]" if extras else "baat"
    contents = {"platform": platform, "python": python, "requirement": requirement}
    (folder / "bundle.json").write_text(json.dumps(contents), "utf-8")
    for wheel in wheels.glob("*.whl"):
        shutil.copyfile(wheel, folder / "wheels" / wheel.name)
    shutil.copyfile(INSTALLER, folder / "install.py")
    for suffix in installer["SUFFIXES"].values():
        (folder / f"install{suffix}").unlink(missing_ok=True)
    batch = "where /q py\nif errorlevel 1 (python install.py %*) else (py -3 install.py %*)"
    commands = batch, 'python3 install.py "$@"'
    system = platform.partition("-")[0]
    script = installer["write_script"](folder, "install", system, *commands, always_wait=True)
    text = READ_ME.format(platform=platform, python=python, script=script.name)
    (folder / "README.txt").write_text(text, "utf-8-sig", newline="\r\n")
    return script


def python_version(text):
    if not re.fullmatch(r"3\.(1[1-9]|[2-9]\d)", text):
        raise argparse.ArgumentTypeError("give 3.11 or a later version, such as 3.12")
    return text


def main(arguments=None):
    project = tomllib.loads((ROOT / "pyproject.toml").read_text("utf-8"))["project"]
    parser = argparse.ArgumentParser("python run.py bundle", description=__doc__)
    parser.add_argument("folder", type=Path, help="a new or empty folder, or an earlier bundle")
    parser.add_argument("--platform", choices=PLATFORMS, required=True, help="of the target")
    parser.add_argument(
        "--python", type=python_version, required=True, metavar="3.X", help="of the target"
    )
    parser.add_argument(
        "--extra", choices=project["optional-dependencies"], action="append", help="repeats"
    )
    given = parser.parse_args(arguments)
    folder, settings = given.folder.resolve(), (given.platform, given.python, given.extra or [])
    try:
        if folder.exists() and any(folder.iterdir()) and not (folder / "bundle.json").exists():
            sys.exit(f"{folder} holds other files. Name a new folder, such as {folder / 'baat'}.")
        with tempfile.TemporaryDirectory() as scratch:
            print("Gathering the wheels. This needs the network.", flush=True)
            script = lay_out(folder, gather(Path(scratch), *settings), *settings)
    except OSError as error:
        sys.exit(f"No bundle was made: {error}")
    size = sum(wheel.stat().st_size for wheel in (folder / "wheels").iterdir())
    print(f"{folder} holds {size / 1e6:.0f} MB. On the other computer, run {script.name}.")


if __name__ == "__main__":
    main()
