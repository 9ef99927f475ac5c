"""Commands that baat suggests to the user, written so that they can be pasted into a shell."""

import os
import re
import shlex
import shutil
import sys
from collections.abc import Sequence
from pathlib import Path


def command_line(*arguments: str, anywhere: bool = False) -> str:
    """Return the command that runs baat with these arguments, quoted for this system's shell.

    With ``anywhere``, it also works in another terminal and from another folder.
    """
    return quoted([*_program(anywhere), *arguments], windows=os.name == "nt")


def _program(anywhere: bool) -> list[str]:
    """The words that start this installation of baat, which may not be on the PATH."""
    # run.py sets this variable, because it does not put the program baat on the PATH.
    if script := os.environ.get("BAAT_RUN_SCRIPT"):
        python = next(filter(shutil.which, ["python", "python3", "py"]), sys.executable)
        return [python, str(Path(script).resolve()) if anywhere else script]
    on_path = shutil.which("baat")
    is_this_baat = on_path and Path(on_path).resolve().parent == Path(sys.executable).parent
    return ["baat"] if is_this_baat or not anywhere else [sys.executable, "-P", "-m", "baat"]


def quoted(words: Sequence[str], *, windows: bool) -> str:
    """Join words into a command line. The Windows form suits Command Prompt and PowerShell."""
    if not windows:
        return shlex.join(words)
    line = " ".join(map(_quoted_for_windows, words))
    # PowerShell takes a quoted program for a string, and does not run it.
    return f"cmd /c call {line}" if line.startswith('"') else line


def _quoted_for_windows(word: str) -> str:
    if re.fullmatch(r"[\w.:\\/-]+", word):
        return word
    # A quotation mark is doubled, and so are the backslashes before one.
    return '"' + re.sub(r'(\\+)(?="|$)', r"\1\1", word).replace('"', '""') + '"'
