"""Set up baat in .venv and run it, on a computer that has only Python and pip.

python run.py demo       any baat command works here
python run.py test       the tests; further arguments go to pytest
python run.py check      with no text: ruff, mypy and import-linter; installs every optional part
python run.py shortcut   a file that starts the workbench on a double click
python run.py bundle     a folder that runs baat on a computer with no Python; see its --help
"""

import os
import signal
import subprocess
import sys
import venv
from pathlib import Path

ROOT = Path(__file__).resolve().parent
PROGRAMS = ROOT / ".venv" / ("Scripts" if os.name == "nt" else "bin")
CHECKS = [["ruff", "check"], ["ruff", "format", "--check"], ["mypy"], ["lint-imports"]]


def run(program, *arguments, folder=None):
    environment = os.environ | {"UV_PROJECT_ENVIRONMENT": str(PROGRAMS.parent)}
    # Ctrl+C reaches the program too, which may need time to save. So this script only waits.
    signal.signal(signal.SIGINT, lambda *_: None)
    status = subprocess.call([PROGRAMS / program, *arguments], cwd=folder, env=environment)
    if status:
        sys.exit(status)


def install_uv():
    if not any(PROGRAMS.glob("uv*")):
        print("Installing into .venv. This needs the network, the first time only.", flush=True)
        venv.create(PROGRAMS.parent, with_pip=True, symlinks=os.name != "nt")
        run("python", "-m", "pip", "install", "--quiet", "uv")


def install(*options):
    install_uv()
    run("uv", "sync", "--quiet", "--frozen", "--inexact", *options, folder=ROOT)


def main(command="--help", *arguments):
    if sys.version_info < (3, 11):  # noqa: UP036 - this script may meet any Python.
        sys.exit("baat needs Python 3.11 or newer.")
    if command == "test":
        install("--extra=demo")
        run("python", "-m", "pytest", *arguments, folder=ROOT)
    elif command == "check" and not arguments:  # With a text, it is baat's command.
        install("--all-extras", "--no-extra=neural", "--group=bundle")
        # pip can be pointed at a CPU build of PyTorch; the lock has only the large CUDA one.
        run("python", "-m", "pip", "install", "--quiet", "sentencepiece", "torch==2.13.0")
        for check in CHECKS:
            run(*check, folder=ROOT)
    elif command == "bundle":
        install("--only-group=bundle")
        os.environ["PYTHONPATH"] = str(ROOT)
        run("python", "-P", "-m", "tools.bundle", *arguments)
    elif command == "shortcut":
        from tools.bundle.platforms import THIS_SYSTEM
        from tools.bundle.scripts import write_shortcut

        install("--extra=demo", "--no-dev")
        print(f"To start the workbench, double-click {write_shortcut(ROOT, THIS_SYSTEM)}")
    else:
        install("--extra=demo", "--no-dev")
        os.environ["BAAT_RUN_SCRIPT"] = sys.argv[0]
        run("baat", command, *arguments)


if __name__ == "__main__":
    main(*sys.argv[1:])
