"""Commands for the web workbench: serve, backup and restore."""

from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

import baat
from baat.cli import options
from baat.cli.group import Command

if TYPE_CHECKING:
    from baat.web.workspace import Workspace


DEFAULT_PORT = 8765

port_option = click.option(
    "--port",
    type=click.IntRange(0, 65535),
    default=DEFAULT_PORT,
    metavar="N",
    help="The port of the server. With 0, baat chooses a free port.",
)
database_option = click.option(
    "--database",
    metavar="URL",
    default="",
    show_default=False,
    envvar="BAAT_DATABASE",
    show_envvar=True,
    help="Use PostgreSQL: postgresql://USER:PASSWORD@HOST/NAME.",
)
no_browser_option = click.option(
    "--no-browser", is_flag=True, help="Print the link, but do not open a browser."
)


@click.command(cls=Command)
@click.argument("workspace", type=options.FOLDER, default="baat-workspace")
@click.option(
    "--host",
    default="127.0.0.1",
    metavar="ADDRESS",
    help="The address of the server. If other computers can reach it, users need accounts.",
)
@port_option
@database_option
@click.option(
    "--url",
    default="",
    show_default=False,
    metavar="URL",
    help="The public address, if the server is behind an HTTPS proxy.",
)
@click.option(
    "--accounts",
    is_flag=True,
    help="Require accounts, even if the server is only for this computer.",
)
@no_browser_option
def serve(workspace: str, no_browser: bool, **settings: Any) -> None:
    """Annotate in a browser, alone or as a team.

    All work is kept in the folder WORKSPACE, by default baat-workspace.

    \b
    baat serve
    baat serve wolof --url https://baat.example.org
    """
    baat.serve(workspace, browser=not no_browser, ready=partial(_show_link, workspace), **settings)


def serve_workspace(
    workspace: "Workspace", port: int, no_browser: bool, prepare: Callable[[], str] = lambda: ""
) -> None:
    """Serve a workspace after calling ``prepare``, which the demo uses to create its project."""
    from baat.web.server import serving

    ready = partial(_show_link, workspace.folder)
    serving.serve(workspace, port, ready, prepare, browser=not no_browser)


def _show_link(workspace: str, link: str) -> None:
    click.echo(f"Your work is kept in {Path(workspace).resolve()}", err=True)
    advice = ", and keep it to yourself" if "key=" in link else ""
    click.echo(f"Open this link{advice}. Ctrl+C stops the workbench.", err=True)
    click.echo(link)


@click.command(cls=Command)
@click.argument("workspace", type=options.FOLDER)
@options.output_to("FILE", "The zip file to write.", required=True)
@database_option
def backup(workspace: str, output: str, database: str) -> None:
    """Copy all of a workbench's work into one file.

    People can continue to work during the backup. The file contains the accounts too, so baat
    makes it readable only by you.

    \b
    baat backup baat-workspace -o monday.zip
    """
    baat.backup(workspace, output, database=database)
    click.echo(f"Backed up to {output}", err=True)


@click.command(cls=Command)
@click.argument("file", type=options.INPUT)
@click.argument("workspace", type=options.FOLDER)
@database_option
def restore(file: str, workspace: str, database: str) -> None:
    """Make a new workspace from a backup.

    The folder WORKSPACE, and the database if one is given, must be new or empty.

    \b
    baat restore monday.zip restored
    baat serve restored
    """
    from baat.web.commands import serve_command
    from baat.web.workspace import Workspace

    baat.restore(file, workspace, database=database)
    flags = ["--accounts"] if _has_passwords(file) else []
    command = serve_command(Workspace(workspace, database), *flags)
    click.echo(f"Restored in {workspace}. Open it with: {command}", err=True)


def _has_passwords(backup: str) -> bool:
    """Return whether any account in the backup has a password.

    A person who works alone has no password, and signs in with a secret link.
    """
    import json
    from zipfile import ZipFile

    with ZipFile(backup) as archive, archive.open("tables/web_user.jsonl") as table:
        columns, *users = map(json.loads, table)
    # Django marks an account without a password with "!".
    return any(not user[columns.index("password")].startswith("!") for user in users)
