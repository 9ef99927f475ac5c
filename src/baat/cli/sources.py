import click

from baat.cli import options
from baat.cli.group import Command

NOTICE = """\
baat's source pack is under {licence}: https://creativecommons.org/licenses/by-sa/4.0/
It is adapted from the works below. Taggers were trained on the treebanks and run on the Bibles.
The pack keeps tag probabilities, word numbers and some verses' unordered words, but no text.
Each line gives a file, where it came from, its licence, and its title or authors.
"""


@click.group()
def sources() -> None:
    """List or build the sources that a bootstrap learns from."""


@sources.command("list", cls=Command)
@options.pack
@click.option("--credits", is_flag=True, help="Show the origin and licence of each source.")
@options.as_json
def list_sources(pack: str | None, credits: bool, as_json: bool) -> None:
    """Show the languages that vote in a bootstrap.

    \b
    baat sources list --credits
    """
    import json

    from baat.cards.card import credit_line
    from baat.evaluation.tables import Table
    from baat.projection.pack import LICENCE, SHIPPED, SourcePack

    loaded = SourcePack.load(pack or SHIPPED)
    rows = [
        {"source": s.name, "verses": len(s.verses), "words": len(s.readings), "weight": s.weight}
        for s in loaded.sources
    ]
    if as_json:
        click.echo(json.dumps({"licence": LICENCE, "sources": rows, "credits": loaded.credits}))
    elif credits:
        click.echo(NOTICE.format(licence=LICENCE))
        for credit in loaded.credits:
            click.echo(credit_line(credit))
    else:
        cells = [[str(value) for value in row.values()] for row in rows]
        click.echo(Table(f"Source pack, {LICENCE}", list(rows[0]), cells).text())


@sources.command(cls=Command)
@click.argument("language", type=click.Choice(["eng", "fra"], case_sensitive=False))
@options.model_output
def tagger(language: str, output: str) -> None:
    """Save the English or French tagger that comes with baat.

    \b
    baat sources tagger fra -o fra.baat
    """
    from baat.projection import SourcePack

    SourcePack.load().tagger(language).save(output)


@sources.command(cls=Command)
@click.argument("folder", type=options.INPUT)
@options.output_to("PACK", "Where to save the pack.", default="sources.baat")
@options.file(
    "--credits",
    metavar="TABLE",
    help="Each file's repository, licence and credit.  [default: SOURCES.tsv beside FOLDER]",
)
def build(folder: str, output: str, credits: str | None) -> None:
    """Build a source pack from FOLDER/bibles and FOLDER/treebanks.

    Each language needs a Bible and a treebank whose names agree up to the first dot.

    \b
    baat sources build data/sources -o sources.baat
    """
    from pathlib import Path

    from baat.projection.building import build_pack

    beside = Path(folder).resolve().parent / "SOURCES.tsv"
    pack = build_pack(folder, credits or (beside if beside.exists() else None))
    pack.save(output)
    click.echo(f"Saved {len(pack.sources)} sources in {output}.", err=True)
