from typing import TYPE_CHECKING, Any

import click

from baat.cli import options
from baat.cli.group import Command

if TYPE_CHECKING:
    from baat.text import Tokeniser


@click.command(cls=Command)
@click.argument("text", type=options.INPUT, nargs=-1, required=True)
@click.option("--classes", type=int, metavar="K", help="How many classes.  [default: 50]")
@options.model_output
@click.option(
    "--method",
    type=click.Choice(["spelling", "brown"]),
    help="How to find them.  [default: spelling]",
)
@click.option(
    "--sheet",
    type=options.OUTPUT,
    metavar="SHEET",
    help="Write the classes as .xlsx, .csv or .tsv.",
)
@options.file("--from", "start", metavar="MODEL", help="Classes found before.")
@options.file("--names", metavar="SHEET", help="Their sheet, filled in.")
@options.exemplars
@options.tagset
@options.tokeniser
@options.encoding
@options.seed
@options.language
def induce(
    text: tuple[str, ...],
    output: str,
    sheet: str | None,
    start: str | None,
    names: str | None,
    exemplars: tuple[str, ...],
    tagset: str | None,
    tokeniser: "Tokeniser",
    encoding: str | None,
    seed: int,
    **design: Any,
) -> None:
    """Find word classes in raw text, and give them names.

    \b
    baat induce news.txt --classes 50 -o classes.baat --sheet classes.xlsx
    baat induce news.txt --from classes.baat --names classes.xlsx -o my.baat
    baat induce news.txt --exemplars examples.tsv -o my.baat
    """

    import baat
    from baat import induction
    from baat.formats.given import tagset_of
    from baat.formats.lexicons import read_lexicon
    from baat.induction.classes import raw_text
    from baat.storage.outputs import check_unused

    design = {name: value for name, value in design.items() if value is not None}
    if start and design:
        raise click.UsageError("--from gives the classes, so give no --classes or --method.")
    if names and not start:
        raise click.UsageError("--names needs --from, with the model that the sheet is for.")
    if sheet and (names or exemplars) and not start:
        raise click.UsageError("Save the classes first, then make their sheet with --from.")
    check_unused(sheet, "names")
    scheme, tagger = tagset_of(tagset), baat.load(start) if start else None
    listed = read_lexicon(exemplars, scheme) if exemplars else None
    by_hand = induction.read_names(names, tagger, scheme) if names and tagger else {}
    tokeniser = options.tokeniser_for(tagger, tokeniser)
    corpus = raw_text(text, tokeniser, encoding)

    tagger = result = tagger or baat.induce(corpus, tokeniser=tokeniser, seed=seed, **design)
    classes = induction.word_classes(tagger)
    named = (induction.names_from(listed, tagger, corpus) if listed is not None else {}) | by_hand
    if named:
        result = induction.name_classes(
            tagger, corpus, named, exemplars=listed, tagset=scheme, seed=seed
        )
    result.save(output)
    if sheet:
        induction.write_classes(sheet, tagger, named, scheme)
    for it in classes:
        click.echo(f"{it.name}\t{it.count}\t{named.get(it.name, '_')}\t{' '.join(it.words[:10])}")
    click.echo(f"{len(classes)} classes in {corpus.size:,} words. Saved {output}.", err=True)
