"""The commands ``select``, ``agree``, ``audit``, ``preannotate``."""

from typing import TYPE_CHECKING, Any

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
    from baat.formats.tables.writing import write_table

    found = agree(files, **settings)
    if output:
        write_table(output, found.rows())
    click.echo(found.to_json() if as_json else agreement_text(found, None if everything else SHOWN))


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
    from baat.formats.tables.writing import write_table

    found = audit(top=top or (None if output or as_json else SHOWN), **settings)
    if output:
        write_table(output, found.rows())
    click.echo(found.to_json() if as_json else audit_text(found, 0 if output else None))


@click.command(cls=Command)
@click.argument("text", type=options.INPUT)
@options.file("--model", metavar="MODEL", help="A tagger, to propose and rank.")
@options.lexicon
@options.file("--morphology", help="Affixes, to guess at unknown words.")
@options.file("--rules", help="Context rules, one a line.")
@options.threshold("Offer the tagger's tags from this probability up.  [default: 0.02]")
@options.tagset
@options.output
@options.source_format
@options.tokeniser
@options.encoding
@options.language
def preannotate(
    text: str,
    model: str | None,
    lexicons: tuple[str, ...],
    morphology: str | None,
    rules: str | None,
    threshold: float | None,
    tagset: str | None,
    output: str | None,
    source: str | None,
    tokeniser: "Tokeniser",
    encoding: str | None,
) -> None:
    """List each word's possible tags, for a person to choose from.

    Delete the wrong tags in la_<PRO|ICF|ARTD>, and the file is gold for train and evaluate.

    \b
    baat preannotate story.txt --model my.baat --lexicon words.tsv -o story.pre.txt
    """

    import baat
    from baat.annotation import preannotation
    from baat.annotation.morphology import read_morphology
    from baat.annotation.rules import read_rules
    from baat.cli.terminal import emit
    from baat.errors import notes
    from baat.formats.arguments import tagset_of
    from baat.formats.lexicons.reading import read_lexicon
    from baat.storage.outputs import check_unused

    if not (model or lexicons or morphology):
        raise click.UsageError("give a --model, a --lexicon or a --morphology.")
    check_unused(output, "corrections")
    tagger = baat.load(model) if model else None
    scheme = tagset_of(tagset) or (tagger.tagset if tagger else None)
    tokeniser = options.tokeniser_for(tagger, tokeniser)
    corpus = preannotation.preannotate(
        baat.read(text, format=source, encoding=encoding, tokeniser=tokeniser),
        tagger,
        read_lexicon(lexicons, scheme),
        read_morphology(morphology, scheme) if morphology else None,
        read_rules(rules) if rules else (),
        tagset=scheme,
        threshold=preannotation.THRESHOLD if threshold is None else threshold,
    )
    emit([corpus], output, "preannotated")
    sizes = list(map(len, preannotation.readings(corpus)))
    one, none = sizes.count(1), sizes.count(0)
    several = len(sizes) - one - none
    notes.info("%s", f"Words with one reading: {one:,}; several: {several:,}; none: {none:,}.")
