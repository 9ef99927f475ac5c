"""Install baat from the wheels beside this file, with no network: python install.py [FOLDER]

`python run.py bundle` copies this file to a USB stick as install.py. It may meet an old Python, so
it uses the standard library only, and no recent syntax.
"""

import json
import os
import shutil
import subprocess
import sys
import venv
from contextlib import suppress
from pathlib import Path

SYSTEM = {"win32": "windows", "darwin": "macos"}.get(sys.platform, "linux")
SUFFIXES = {"windows": ".bat", "macos": ".command", "linux": ".sh"}
CONTENTS, UNFINISHED = "bundle.json", "unfinished"

# A script finds its folder at run time. A path written into a .bat file would be read in the
# console's code page, which garbles letters outside ASCII.
BATCH = """\
@echo off
pushd "%~dp0"
{command}
{wait}pause
popd
"""
SHELL = """\
#!/bin/sh
# Some file managers run a script with no window, in which nothing could be read or stopped.
if [ ! -t 0 ] && [ -n "$DISPLAY$WAYLAND_DISPLAY" ] && [ $# = 0 ] && [ -z "$BAAT_WINDOW" ]; then
  command -v x-terminal-emulator >/dev/null && BAAT_WINDOW=1 exec x-terminal-emulator -e sh "$0"
fi
cd "$(dirname "$0")" && {command}
status=$?
{wait}{{ printf 'Press Enter to close. / Appuyez sur Entrée pour fermer. '; read -r _; }}
exit $status
"""


def write_script(folder, name, system, batch, shell, *, always_wait=False):
    """A file that runs a command on a double click. Its window stays open if that fails."""
    if system == "windows":
        text = BATCH.format(command=batch, wait="" if always_wait else "if %errorlevel% neq 0 ")
        text = text.replace("\n", "\r\n")
    else:
        text = SHELL.format(command=shell, wait="" if always_wait else "[ $status = 0 ] || ")
    path = folder / (name + SUFFIXES[system])
    path.write_bytes(text.encode())
    with suppress(OSError):  # A stick's file system may have no permissions.
        path.chmod(0o755)
    return path


def write_starter(folder, system=SYSTEM):
    """For a folder that has baat in its .venv. The work is kept beside it, in baat-workspace."""
    batch = r'".venv\Scripts\python.exe" -P -m baat serve %*'
    shell = '.venv/bin/python -P -m baat serve "$@"'
    return write_script(folder, "start-baat", system, batch, shell)


def works(command):
    try:
        return not subprocess.call(command, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL)
    except OSError:
        return False


def other_python(version):
    commands = [["py", "-" + version], ["python" + version]]
    check = "import sys; sys.exit('%d.%d' % sys.version_info[:2] != sys.argv[1])"
    return next((it for it in commands if works([*it, "-c", check, version])), None)


def fill(environment, stick, requirement):
    environment.mkdir(parents=True)
    shutil.copyfile(stick / CONTENTS, environment / UNFINISHED)
    # Debian's Python has no pip of its own, so the stick's runs from its wheel.
    venv.create(environment, symlinks=os.name != "nt")
    python = environment / ("Scripts" if os.name == "nt" else "bin") / "python"
    pip = next((stick / "wheels").glob("pip-*.whl"), "")
    options = ["--isolated", "--no-index", "--find-links=wheels", "--ignore-installed", "--quiet"]
    quiet = ["--disable-pip-version-check", "--no-warn-script-location"]
    subprocess.run(
        [python, "-m", "pip", "install", *options, *quiet, "pip", requirement],
        cwd=stick,
        env=dict(os.environ, PIP_CONFIG_FILE=os.devnull, PYTHONPATH=str(pip)),
        check=True,
    )
    (environment / UNFINISHED).rename(environment / CONTENTS)


def install(stick, folder, requirement):
    """An earlier install is replaced only by one that succeeds. The workspace is not touched."""
    environment, earlier = folder / ".venv", folder / ".venv-earlier"
    if (environment / CONTENTS).exists():
        shutil.rmtree(earlier, ignore_errors=True)
        environment.rename(earlier)
    elif (environment / UNFINISHED).exists():
        shutil.rmtree(environment)
    elif environment.exists():
        sys.exit(f"{environment} is not from this installer. Remove it, or name another folder.")
    try:
        fill(environment, stick, requirement)
    except BaseException:
        shutil.rmtree(environment, ignore_errors=True)
        if earlier.exists():
            earlier.rename(environment)
        raise
    shutil.rmtree(earlier, ignore_errors=True)
    return write_starter(folder)


def main(folder="~/baat-workbench"):
    stick, folder = Path(__file__).resolve().parent, Path(folder).expanduser().resolve()
    contents = json.loads((stick / CONTENTS).read_text("utf-8"))
    made_for = f"{contents['platform']} with 64-bit Python {contents['python']}"
    if not contents["platform"].startswith(SYSTEM):
        sys.exit(f"This stick is for {made_for}. Make another with --platform {SYSTEM}.")
    if "{}.{}".format(*sys.version_info) != contents["python"]:
        python = other_python(contents["python"])
        if not python:
            sys.exit(f"This stick is for {made_for}. Install that Python, and try again.")
        sys.exit(subprocess.call([*python, __file__, folder]))
    print(f"Installing into {folder}. This takes a few minutes.", flush=True)
    try:
        starter = install(stick, folder, contents["requirement"])
    except subprocess.CalledProcessError:
        sys.exit(f"Nothing was installed. This stick is for {made_for}; see the cause above.")
    except OSError as error:
        sys.exit(f"Nothing was installed: {error}. If the workbench is running, close it first.")
    print(f"Done. To start, double-click / Terminé. Pour démarrer, double-cliquez :\n{starter}")


if __name__ == "__main__":
    sys.stdout.reconfigure(errors="replace")
    main(*sys.argv[1:2])
