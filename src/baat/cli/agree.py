from typing import Any

import click

from baat.cli import options
from baat.cli.group import Command


@click.command(cls=Command)
@click.argument("files", type=options.INPUT, nargs=-1, required=True, metavar="FILE FILE...")
@click.option("--all", "everything", is_flag=True, help="Print whole lists, not the first 20.")
@options.sheet
@options.tagset
@options.level
@options.as_json
@options.encoding
def agree(
    files: tuple[str, ...], everything: bool, output: str | None, as_json: bool, **settings: Any
) -> None:
    """Measure agreement between annotators.

    Give one file or folder for each. Sentences are matched by their words, in any order.

    \b
    baat agree awa.conllu moussa.conllu
    baat agree awa.txt moussa.txt fatou.txt -o disagreements.xlsx
    """
    from baat.annotation.agreement import agree
    from baat.annotation.summaries import SHOWN, agreement_text
    from baat.formats.spreadsheets import write_table

    found = agree(files, **settings)
    if output:
        write_table(output, found.rows())
    click.echo(found.to_json() if as_json else agreement_text(found, None if everything else SHOWN))
