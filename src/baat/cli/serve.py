from collections.abc import Callable
from typing import TYPE_CHECKING

import click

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
def serve(
    workspace: str, host: str, port: int, database: str, url: str, accounts: bool, no_browser: bool
) -> None:
    """Annotate in a browser, alone or as a team.

    All work is kept in the folder WORKSPACE, by default baat-workspace.

    \b
    baat serve
    baat serve wolof --url https://baat.example.org
    """
    from baat.web.workspace import Workspace

    run(Workspace(workspace, database, host, url, accounts), port, no_browser)


def run(
    workspace: "Workspace", port: int, no_browser: bool, prepare: Callable[[], str] = lambda: ""
) -> None:
    import threading
    import webbrowser

    from baat.web import server

    def ready(link: str) -> None:
        click.echo(f"Your work is kept in {workspace.path}", err=True)
        secret = ", and keep it to yourself" * ("key=" in link)
        click.echo(f"Open this link{secret}. Ctrl+C stops the workbench.", err=True)
        click.echo(link)
        if workspace.alone and not no_browser:
            threading.Thread(target=webbrowser.open, args=[link], daemon=True).start()

    server.serve(workspace, port, ready, prepare)
