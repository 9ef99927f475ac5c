"""The files that people double-click, and the command ``baat``.

Each finds its folder when it runs, so that the folder can be moved. A .bat file is read in the
console's code page, so it has only ASCII.
"""

import io
import zipfile
from contextlib import suppress
from importlib import resources

SUFFIXES = {"windows": ".bat", "macos": ".command", "linux": ".sh"}
BATCH = """\
@echo off
pushd "%~dp0"
{command}
if %errorlevel% neq 0 pause
popd
"""
SHELL = """\
#!/bin/sh
# Some file managers run a script with no window, in which nothing could be read or stopped.
if [ ! -t 0 ] && [ -n "$DISPLAY$WAYLAND_DISPLAY" ] && [ $# = 0 ] && [ -z "$BAAT_WINDOW" ]; then
  command -v x-terminal-emulator >/dev/null && BAAT_WINDOW=1 exec x-terminal-emulator -e sh "$0"
fi
cd "$(dirname "$0")" || exit
{command}
status=$?
if [ $status != 0 ]; then
  printf 'Press Enter to close. / Appuyez sur Entrée pour fermer. '
  read -r _
fi
exit $status
"""
# A double click inside a zip unpacks only the file that was clicked.
IF_STILL_ZIPPED = r"""if not exist program\python.exe (
  echo Unzip the whole folder first: right-click the zip file, and choose Extract All.
  echo Il faut d'abord extraire tout le dossier : clic droit sur le fichier zip, Extraire tout.
  pause
  exit /b 1
)
"""
# The user has allowed the starter. Otherwise macOS would ask again for each library in the folder.
ALLOW_LIBRARIES = "xattr -dr com.apple.quarantine bin program 2>/dev/null\n"
# With -I, Python ignores the settings and libraries of any other Python on the computer.
SHELL_COMMAND = """\
#!/bin/sh
exec "$(dirname "$(readlink -f "$0")")/../program/bin/python" -I -m baat "$@"
"""


def write_script(path, system, command):
    """Write a file that runs a command on a double click. Its window stays open if that fails."""
    if system == "windows":
        text = BATCH.format(command=command).replace("\n", "\r\n")
    else:
        text = SHELL.format(command=command)
    return _write_program(path.with_name(path.name + SUFFIXES[system]), text.encode())


def write_shortcut(clone, system):
    """Write the starter for a clone of the repository, which has baat in its .venv."""
    if system == "windows":
        command = r'".venv\Scripts\python.exe" -P -m baat serve %*'
    else:
        command = '.venv/bin/python -P -m baat serve "$@"'
    return write_script(clone / "start-baat", system, command)


def write_starters(folder, system):
    """Write the starters of a bundle, and return the one for the workbench."""
    if system == "windows":
        start = IF_STILL_ZIPPED + r'"program\python.exe" -I "program\start.py" %*'
        terminal = IF_STILL_ZIPPED + 'set "PATH=%~dp0bin;%PATH%"\ncd /d "%USERPROFILE%"\ncmd /k'
    else:
        first = ALLOW_LIBRARIES if system == "macos" else ""
        start = first + 'program/bin/python -I program/start.py "$@"'
        terminal = first + 'export PATH="$PWD/bin:$PATH"\ncd && exec "${SHELL:-sh}"'
    write_script(folder / "baat-terminal", system, terminal)
    return write_script(folder / "start-baat", system, start)


def write_command(folder, system):
    """On Windows it is a program. A .bat file would take | and % in its arguments for commands."""
    (folder / "bin").mkdir()
    if system != "windows":
        return _write_program(folder / "bin/baat", SHELL_COMMAND.encode())
    # The launcher runs the zip at its own end, with the Python that the line before it names.
    launcher = resources.files("distlib").joinpath("t64.exe").read_bytes()
    line = b"#!<launcher_dir>\\..\\program\\python.exe -I\r\n"
    script = io.BytesIO()
    with zipfile.ZipFile(script, "w") as archive:
        main = (
            'from baat.cli import main\n\nif __name__ == "__main__":\n    main(prog_name="baat")\n'
        )
        archive.writestr("__main__.py", main)
    return _write_program(folder / "bin/baat.exe", launcher + line + script.getvalue())


def _write_program(path, content):
    path.write_bytes(content)
    with suppress(OSError):  # A stick's file system may have no permissions.
        path.chmod(0o755)
    return path
