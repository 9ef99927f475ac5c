import click

from baat.cli import options
from baat.cli.group import Command
from baat.cli.serve import database_option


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
    from baat.web import backups
    from baat.web.workspace import Workspace

    backups.restore(file, Workspace(workspace, database))
    click.echo(f"Restored in {workspace}. Open it with `baat serve`.", err=True)
