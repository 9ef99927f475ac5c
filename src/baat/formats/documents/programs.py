"""Finding and running external programs: Tesseract, LibreOffice and antiword."""

import os
import shutil
import subprocess
from collections.abc import Sequence
from pathlib import Path

MAX_SECONDS = 120
"""A program is stopped if it runs for longer than this."""

# Their installers for Windows and macOS do not add them to the PATH.
_INSTALL_FOLDERS = [
    *(
        Path(os.environ[variable], folder)
        for variable in ("ProgramFiles", "ProgramFiles(x86)")
        if variable in os.environ
        for folder in ("Tesseract-OCR", "LibreOffice/program")
    ),
    Path("/Applications/LibreOffice.app/Contents/MacOS"),
]


def find(name: str) -> str | None:
    """Return the path of an installed program, or None if it is not installed."""
    return shutil.which(name) or shutil.which(
        name, path=os.pathsep.join(map(str, _INSTALL_FOLDERS))
    )


def run(command: Sequence[str | Path], data: bytes = b"") -> bytes | None:
    """Run a program with ``data`` as input. Return its output, or None if it fails or times out."""
    # Tesseract's threads make it slower on a laptop, not faster.
    environment = {"OMP_THREAD_LIMIT": "1", **os.environ}
    try:
        return subprocess.run(
            command,
            input=data,
            capture_output=True,
            check=True,
            timeout=MAX_SECONDS,
            env=environment,
        ).stdout
    except (subprocess.SubprocessError, OSError):
        return None
