"""Serving, backing up and restoring a workspace. Importing this module does not import Django."""

import os
from collections.abc import Callable
from functools import partial
from pathlib import Path

from baat.storage import PathLike
from baat.web import processes
from baat.web.workspace import Workspace

_print_at_once = partial(print, flush=True)


def serve(
    workspace: PathLike = "baat-workspace",
    *,
    host: str = "127.0.0.1",
    port: int = 8765,
    database: str = "",
    url: str = "",
    accounts: bool = False,
    browser: bool = True,
    ready: Callable[[str], object] = _print_at_once,
) -> None:
    """Serve the workbench, in which people annotate in a browser, until Ctrl+C is pressed.

    One Python process can serve only one workspace, with one set of options. To serve another,
    start Python again.

    Args:
        workspace: The folder that keeps all the work. It is made if it does not exist.
        host: The address to listen on. Any address but this computer's own needs accounts.
        port: The port to listen on. 0 takes any port that is free.
        database: To use PostgreSQL, a URL such as ``postgresql://USER:PASSWORD@HOST/NAME``.
        url: The address of a TLS proxy in front of the workbench.
        accounts: Whether to ask for accounts even on this computer.
        browser: Whether to open the workbench in a browser, for a person who works alone.
        ready: Is called with the link to the workbench, once that works. The default prints it.

    Returns:
        Nothing, after the workbench has stopped.

    Example:
        >>> baat.serve("baat-workspace", port=8000)  # doctest: +SKIP
        http://127.0.0.1:8000/enter/?key=...
    """
    from baat.web.server import serving

    configuration = Workspace(os.fspath(workspace), database, host, url, accounts)
    serving.serve(configuration, port, ready, browser=browser)


def backup(workspace: PathLike, output: PathLike, *, database: str = "") -> Path:
    """Copy all the work in a workspace into one zip file. People can go on working meanwhile.

    The file has the accounts too, so only its owner can read it.

    Args:
        workspace: The workspace's folder.
        output: The zip file to write. It may replace an earlier backup, but no other file.
        database: The workspace's PostgreSQL URL, if it has one.

    Returns:
        The path of the zip file.

    Example:
        >>> baat.backup("baat-workspace", "tuesday.zip").name
        'tuesday.zip'
    """
    processes.call(_back_up, Workspace(os.fspath(workspace), database), output)
    return Path(output)


def restore(file: PathLike, workspace: PathLike, *, database: str = "") -> Path:
    """Make a new workspace from a backup. If that fails, nothing is left behind.

    Args:
        file: A zip file that ``baat.backup`` wrote.
        workspace: The folder to make. It must be new or empty.
        database: To use PostgreSQL, the URL of an empty database.

    Returns:
        The path of the folder, which ``baat.serve`` opens. If its people sign in with
        passwords, serve it with ``accounts=True``.

    Example:
        >>> baat.restore("monday.zip", "restored").name
        'restored'
    """
    processes.call(_restore, file, Workspace(os.fspath(workspace), database))
    return Path(workspace)


# These two run in a child process, so the caller's process never sets Django up.


def _back_up(workspace: Workspace, output: PathLike) -> None:
    from baat.web import backups

    backups.back_up(workspace, output)


def _restore(file: PathLike, workspace: Workspace) -> None:
    from baat.web import backups

    backups.restore(file, workspace)
