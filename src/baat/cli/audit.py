from typing import Any

import click

from baat.cli import options
from baat.cli.group import Command


@click.command(cls=Command)
@click.argument("gold", type=options.INPUT, nargs=-1, required=True)
@click.option(
    "-n",
    "--top",
    type=click.IntRange(1),
    metavar="N",
    help="How many to list.  [default: 20 on the screen, all in a sheet or JSON]",
)
@options.sheet
@options.tagset
@options.level
@options.as_json
@options.encoding
@options.seed
@options.threads
def audit(top: int | None, output: str | None, as_json: bool, **settings: Any) -> None:
    """List the likely errors in tagged text, worst first.

    \b
    baat audit gold.conllu
    baat audit gold.conllu --level xpos -n 200 -o to-check.xlsx
    """
    from baat.annotation.audit import audit
    from baat.annotation.summaries import SHOWN, audit_text
    from baat.formats.spreadsheets import write_table

    found = audit(top=top or (None if output or as_json else SHOWN), **settings)
    if output:
        write_table(output, found.rows())
    click.echo(found.to_json() if as_json else audit_text(found, 0 if output else None))
