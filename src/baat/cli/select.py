from typing import TYPE_CHECKING

import click

from baat.cli import options
from baat.cli.group import Command

if TYPE_CHECKING:
    from baat.text import Tokeniser


@click.command(cls=Command)
@click.argument("text", type=options.INPUT, nargs=-1)
@click.option(
    "-n",
    "--words",
    type=click.IntRange(1),
    default=1000,
    metavar="N",
    help="The most words to choose.",
)
@options.file(
    "--model", metavar="MODEL", help="A tagger, to guide the choice and pre-tag the batch."
)
@options.files("--gold", help="What is tagged already, to leave out.")
@click.option(
    "--by",
    "method",
    type=click.Choice(["gain", "ratio", "random"]),
    default="gain",
    help="Expected gain, type/token ratio or chance.",
)
@click.option(
    "--unit",
    type=click.Choice(["sentence", "text"]),
    help="What to rank.  [default: sentences, but texts by ratio if there are several]",
)
@options.files("--corrected", help="In place of choosing, report how the model did on this batch.")
@options.output
@options.corpus_format
@options.as_json
@options.tokeniser
@options.encoding
@options.seed
@options.language
def select(
    text: tuple[str, ...],
    words: int,
    model: str | None,
    gold: tuple[str, ...],
    method: str,
    unit: str | None,
    corrected: tuple[str, ...],
    output: str | None,
    target: str | None,
    as_json: bool,
    tokeniser: "Tokeniser",
    encoding: str | None,
    seed: int,
) -> None:
    """Choose the next batch to annotate, or report on one.

    \b
    baat select texts --model my.baat --gold gold.conllu -n 2000 -o batch.conllu
    baat select --model my.baat --corrected batch.conllu
    baat select texts --by ratio -n 5000 -o batch.csv
    """

    import baat
    from baat.annotation.selection import report_round, select
    from baat.annotation.summaries import batch_text, round_text
    from baat.cli.terminal import emit
    from baat.storage.outputs import check_unused

    tagger = baat.load(model) if model else None
    if corrected:
        if not tagger or text or output:
            raise click.UsageError("--corrected takes --model, and no text to choose from or -o.")
        found = report_round(tagger, corrected, encoding=encoding)
        click.echo(found.to_json() if as_json else round_text(found))
        return
    if not text:
        raise click.UsageError("give text to choose from, or a --corrected batch to report on.")
    check_unused(output, "corrections")
    batch = select(
        text,
        words,
        model=tagger,
        gold=gold,
        method=method,
        unit=unit,
        tokeniser=options.tokeniser_for(tagger, tokeniser),
        encoding=encoding,
        seed=seed,
    )
    to_file = output not in (None, "-")
    if to_file or not as_json:
        emit([batch.corpus], output, target)
    click.echo(batch.to_json() if as_json else batch_text(batch), err=not (to_file or as_json))
