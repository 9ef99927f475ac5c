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
    from baat.web.commands import serve_command
    from baat.web.workspace import Workspace

    restored = Workspace(workspace, database)
    backups.restore(file, restored)
    flags = ["--accounts"] if _has_passwords(file) else []
    command = serve_command(restored, *flags)
    click.echo(f"Restored in {workspace}. Open it with: {command}", err=True)


def _has_passwords(backup: str) -> bool:
    """A person who works alone has none, and enters by a secret link."""
    import json
    from zipfile import ZipFile

    from django.contrib.auth.hashers import is_password_usable

    with ZipFile(backup) as archive, archive.open("tables/web_user.jsonl") as table:
        columns, *users = map(json.loads, table)
    return any(is_password_usable(user[columns.index("password")]) for user in users)
