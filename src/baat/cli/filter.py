import click

from baat.cli import options
from baat.cli.group import Command

REASONS = "empty", "copied", "duplicate", "language", "length", "numbers", "alignment"


@click.command(cls=Command)
@click.argument("bitext", type=options.INPUT)
@click.argument("other", type=options.INPUT, required=False)
@options.output_to("FILE", "Where to save the pairs that are kept.", required=True)
@click.option(
    "--rejected",
    type=options.OUTPUT,
    metavar="SHEET",
    help="List the dropped pairs and why, as .xlsx, .csv or .tsv.",
)
@click.option(
    "--held-out",
    type=options.OUTPUT,
    metavar="FILE",
    help="Put a tenth of the pairs kept here, and not in -o, to score a model on.",
)
@click.option(
    "--keep", type=click.Choice(REASONS), multiple=True, help="Do not drop for this. Repeats."
)
@options.languages
@options.encoding
@options.as_json
def filter(
    bitext: str,
    other: str | None,
    output: str,
    rejected: str | None,
    held_out: str | None,
    keep: tuple[str, ...],
    languages: tuple[str, str] | None,
    encoding: str | None,
    as_json: bool,
) -> None:
    """Drop faulty sentence pairs, and say why.

    Pairs whose two languages have changed places are turned round.

    \b
    baat filter pairs.tsv -o clean.tsv --rejected dropped.xlsx
    baat filter news.fr news.wo -o clean.tmx --languages fr wo
    """
    import json

    from baat.alignment.direction import straightened
    from baat.collection import filtering
    from baat.collection.partition import hold_out
    from baat.formats.bitexts import read_bitext, write_bitext
    from baat.formats.spreadsheets import Cell, write_table

    given = read_bitext(bitext, other, languages=languages, encoding=encoding)
    pairs = straightened(given)
    reasons = filtering.faults(pairs, keep)
    kept = pairs.select(place for place, reason in enumerate(reasons) if not reason)
    rest, test = hold_out(kept) if held_out else (kept, kept.select([]))
    if held_out and not len(test):
        raise click.ClickException(f"{len(kept):,} pairs are too few to hold any out.")
    if rejected:
        rows: list[list[Cell]] = [["line", "reason", "source", "target"]]
        lines = pairs.lines or range(1, len(pairs) + 1)
        every = zip(lines, reasons, pairs.source, pairs.target, strict=True)
        write_table(rejected, rows + [list(row) for row in every if row[1]])
    write_bitext(rest, output)
    if held_out:
        write_bitext(test, held_out)
        click.echo(f"Held out {len(test):,} pairs in {held_out}.", err=True)
    counts = {reason: reasons.count(reason) for reason in filtering.REASONS}
    if as_json:
        turned = sum(old != new for old, new in zip(given.source, pairs.source, strict=True))
        totals = {"pairs": len(pairs), "kept": len(kept), "turned": turned}
        click.echo(json.dumps(totals | {"dropped": counts}))
        return
    click.echo(f"Kept {len(kept):,} of {len(pairs):,} pairs.")
    for reason, count in counts.items():
        if count:
            click.echo(f"{count:>8,}  {reason}: {filtering.REASONS[reason]}")
