from typing import Literal

import click

from baat.cli import options
from baat.cli.group import Command


def _count(
    ctx: click.Context, param: click.Parameter, value: str | None
) -> int | Literal["all"] | None:
    if value is not None and value.lower() != "all" and not value.isdecimal():
        raise click.BadParameter("give a number, or all.")
    return None if value is None else int(value) if value.isdecimal() else "all"


@click.command(cls=Command)
@click.argument("folder", type=options.INPUT)
@click.option(
    "-o",
    "--output",
    required=True,
    type=options.FOLDER,
    metavar="FOLDER",
    help="Where to save everything.",
)
@click.option(
    "--text",
    type=options.FOLDER,
    metavar="FOLDER",
    help="Raw text, in files named after the Bibles.",
)
@click.option(
    "--gold", type=options.FOLDER, metavar="FOLDER", help="Tagged text to score on, named likewise."
)
@click.option(
    "--reference",
    type=options.FOLDER,
    metavar="FOLDER",
    help="Dictionaries to compare with, likewise.",
)
@click.option(
    "--neighbours",
    metavar="N|all",
    callback=_count,
    help="How many similar languages vote in the second stage.  [default: 1]",
)
@click.option("--scheduler", metavar="ADDRESS", help="Run on this Dask cluster, which you trust.")
@options.pack
@options.encoding
@options.seed
@options.threads
@options.as_json
def batch(
    folder: str,
    output: str,
    text: str | None,
    gold: str | None,
    reference: str | None,
    neighbours: int | Literal["all"] | None,
    scheduler: str | None,
    pack: str | None,
    encoding: str | None,
    seed: int,
    threads: int | None,
    as_json: bool,
) -> None:
    """Make a tagger for every Bible in a folder.

    Each file, zip or subfolder of FOLDER is one language. Run it again to resume.

    \b
    baat batch bibles -o made --gold gold
    baat batch bibles -o made --scheduler tcp://192.168.1.5:8786
    """
    import json
    from dataclasses import asdict
    from pathlib import Path

    from baat.projection.batch import report, run_batch
    from baat.projection.batch.neighbours import NEIGHBOURS

    results = run_batch(
        folder,
        output,
        text=text,
        gold=gold,
        reference=reference,
        neighbours=NEIGHBOURS if neighbours is None else neighbours,
        pack=pack,
        encoding=encoding,
        seed=seed,
        workers=threads,
        scheduler=scheduler,
    )
    page = Path(output, report.PAGE)
    if as_json:
        click.echo(json.dumps(list(map(asdict, results)), ensure_ascii=False, indent=2))
    else:
        click.echo(report.overview(results).text())
        for result in results:
            for note in result.notes:
                click.echo(f"{result.language}: {note}", err=True)
        if resumed := sum(it.resumed for it in results):
            click.echo(f"Kept from an earlier run: {resumed:,} of {len(results):,}.")
        click.echo(f"The taggers are in {Path(output, 'taggers')}, and the report is {page}.")
    if failed := sum(bool(it.error) for it in results):
        raise click.ClickException(f"{failed:,} of {len(results):,} failed. {page} says why.")
