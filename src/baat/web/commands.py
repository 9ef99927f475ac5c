"""The command that serves a workspace, written so that it can be pasted into a shell."""

import os
import re

from baat.shell import command_line
from baat.web.workspace import Workspace


def serve_command(workspace: Workspace, *options: str) -> str:
    """The ``baat serve`` command for this workspace. It can be run from any folder."""
    words = ["serve", str(workspace.path), *options]
    if workspace.database and workspace.database != os.environ.get("BAAT_DATABASE"):
        words += ["--database", _without_password(workspace.database)]
    return command_line(*words, anywhere=True)


def _without_password(url: str) -> str:
    """Replace the password in a URL by the word PASSWORD, since others may see the screen."""
    return re.sub(r"(//[^:/@]*:)[^/]*(?=@)|(password=)[^&]*", r"\1\2PASSWORD", url)
