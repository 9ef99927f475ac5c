"""The command that serves a workspace, written so that it can be pasted into a shell."""

import os
import re
import shlex
import shutil
import sys
from collections.abc import Sequence
from pathlib import Path

from baat.web.workspace import Workspace


def serve_command(workspace: Workspace, *options: str) -> str:
    """The ``baat serve`` command for this workspace. It can be run from any folder."""
    words = [*_program(), "serve", str(workspace.path), *options]
    if workspace.database and workspace.database != os.environ.get("BAAT_DATABASE"):
        words += ["--database", _without_password(workspace.database)]
    return quoted(words, windows=os.name == "nt")


def _without_password(url: str) -> str:
    """Replace the password in a URL by the word PASSWORD, since others may see the screen."""
    return re.sub(r"(//[^:/@]*:)[^/]*(?=@)|(password=)[^&]*", r"\1\2PASSWORD", url)


def _program() -> list[str]:
    """The words that start this installation of baat, which may not be on the PATH."""
    if script := os.environ.get("BAAT_RUN_SCRIPT"):
        python = next(filter(shutil.which, ["python", "python3", "py"]), sys.executable)
        return [python, str(Path(script).resolve())]
    on_path = shutil.which("baat")
    if on_path and Path(on_path).resolve().parent == Path(sys.executable).parent:
        return ["baat"]
    return [sys.executable, "-P", "-m", "baat"]


def quoted(words: Sequence[str], *, windows: bool) -> str:
    """Join words into a command line. The Windows form suits Command Prompt and PowerShell."""
    if not windows:
        return shlex.join(words)
    line = " ".join(word if re.fullmatch(r"[\w.:\\/-]+", word) else f'"{word}"' for word in words)
    # PowerShell takes a quoted program for a string, and does not run it.
    return f"cmd /c call {line}" if line.startswith('"') else line
