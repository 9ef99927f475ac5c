import click

from baat.cli import options
from baat.cli.group import Command
from baat.cli.serve import database_option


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
    from baat.web.backups import back_up
    from baat.web.workspace import Workspace

    back_up(Workspace(workspace, database), output)
    click.echo(f"Backed up to {output}", err=True)
