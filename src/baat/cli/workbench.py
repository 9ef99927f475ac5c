"""The commands ``serve``, ``backup``, ``restore``."""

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


PORT = 8765

port_option = click.option(
    "--port",
    type=click.IntRange(0, 65535),
    default=PORT,
    metavar="N",
    help="Where to listen. 0 takes any port that is free.",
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
no_browser_option = click.option("--no-browser", is_flag=True, help="Only print the link.")


@click.command(cls=Command)
@click.argument("workspace", type=options.FOLDER, default="baat-workspace")
@click.option(
    "--host",
    default="127.0.0.1",
    metavar="ADDRESS",
    help="Where to listen. Any address but this computer's own needs accounts.",
)
@port_option
@database_option
@click.option(
    "--url",
    default="",
    show_default=False,
    metavar="URL",
    help="The address of a TLS proxy in front.",
)
@click.option("--accounts", is_flag=True, help="Ask for accounts even on this computer.")
@no_browser_option
def serve(workspace: str, no_browser: bool, **settings: Any) -> None:
    """Annotate in a browser, alone or as a team.

    All work is kept in the folder WORKSPACE, by default baat-workspace.

    \b
    baat serve
    baat serve wolof --url https://baat.example.org
    """
    baat.serve(workspace, browser=not no_browser, ready=partial(_show_link, workspace), **settings)


def run(
    workspace: "Workspace", port: int, no_browser: bool, prepare: Callable[[], str] = lambda: ""
) -> None:
    """Serve a workspace in which ``prepare`` first makes a project, as the demo does."""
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
@options.output_to("FILE", "A zip to write.", required=True)
@database_option
def backup(workspace: str, output: str, database: str) -> None:
    """Copy all of a workbench's work into one file.

    People can go on working meanwhile. The file has the accounts too, so only you can read it.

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
    """A person who works alone has none, and enters by a secret link."""
    import json
    from zipfile import ZipFile

    with ZipFile(backup) as archive, archive.open("tables/web_user.jsonl") as table:
        columns, *users = map(json.loads, table)
    # Django marks an account without a password with "!".
    return any(not user[columns.index("password")].startswith("!") for user in users)
