"""Commands that help to build gold data: select, agree, audit and preannotate."""

from typing import Any

import click

import baat
from baat.cli import options
from baat.cli.group import Command
from baat.cli.terminal import emit, emit_report, write_reports

DEFAULT_LIST_LENGTH = 20  # How many entries of a long list are printed by default.


@click.command(cls=Command)
@click.argument("text", type=options.INPUT, nargs=-1)
@click.option(
    "-n",
    "--words",
    type=click.IntRange(1),
    default=1000,
    metavar="N",
    help="The maximum number of words to choose.",
)
@options.file(
    "--model", metavar="MODEL", help="A tagger, to guide the choice and pre-tag the batch."
)
@options.files("--gold", help="Text that is tagged already. It is not chosen again.")
@click.option(
    "--by",
    "--method",
    "method",
    type=click.Choice(["gain", "ratio", "random"]),
    default="gain",
    help="How to choose. gain prefers frequent words that the tagger is unsure of. "
    "ratio prefers a high type/token ratio. random chooses at random.",
)
@click.option(
    "--unit",
    type=click.Choice(["sentence", "text"]),
    help="Choose single sentences or whole texts.  "
    "[default: sentence, but text with --by ratio and several texts]",
)
@options.files(
    "--corrected", help="Score the model on this corrected batch, instead of choosing a new one."
)
@options.output
@options.corpus_format
@options.report
@options.as_json
@options.tokenising
@options.encoding
@options.seed
@options.side
def select(
    output: str | None, target: str | None, reports: tuple[str, ...], as_json: bool, **settings: Any
) -> None:
    """Choose the next batch to annotate, or report on one.

    This is active learning: baat chooses the sentences from which a tagger will learn most.

    \b
    baat select texts --model my.baat --gold gold.conllu -n 2000 -o batch.conllu
    baat select --model my.baat --corrected batch.conllu
    baat select texts --by ratio -n 5000 -o batch.csv
    """
    from baat.storage.outputs import check_no_overwrite

    if settings["corrected"]:
        if output:
            raise click.UsageError("--corrected makes no batch, so it takes no -o. Use --report.")
        emit_report(baat.select(**settings), reports, as_json=as_json)
        return
    check_no_overwrite(output, "corrections")
    batch = baat.select(**settings)
    write_reports(batch, reports)
    if output not in (None, "-"):
        emit([batch.corpus], output, target)
        emit_report(batch, as_json=as_json)
    elif as_json:
        emit_report(batch, as_json=True)
    else:
        emit([batch.corpus], None, target)
        click.echo(batch, err=True)


@click.command(cls=Command)
@click.argument("annotations", type=options.INPUT, nargs=-1, required=True, metavar="FILE FILE...")
@click.option("--all", "show_all", is_flag=True, help="Print whole lists, not the first 20.")
@options.sheet
@options.tagset
@options.level
@options.as_json
@options.encoding
def agree(show_all: bool, output: str | None, as_json: bool, **settings: Any) -> None:
    """Measure agreement between annotators.

    Give one file or folder for each annotator. Sentences are matched by their words, in any order.

    \b
    baat agree awa.conllu moussa.conllu
    baat agree awa.txt moussa.txt fatou.txt -o disagreements.xlsx
    """
    from baat.formats.tables.writing import write_table

    agreement = baat.agree(**settings)
    if output:
        write_table(output, agreement.rows())
    report = agreement.report(limit=None if show_all else DEFAULT_LIST_LENGTH, advice="see --all")
    click.echo(report.json() if as_json else report.text())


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
    """List possible errors in tagged text, the most likely first.

    \b
    baat audit gold.conllu
    baat audit gold.conllu --level xpos -n 200 -o to-check.xlsx
    """
    from baat.formats.tables.writing import write_table

    if not (top or output or as_json):
        top = DEFAULT_LIST_LENGTH
    result = baat.audit(top=top, **settings)
    if output:
        write_table(output, result.rows())
    if as_json:
        emit_report(result, as_json=True)
    elif output:
        click.echo(result.summary())
    else:
        click.echo(result.report(advice="-n or -o gives more").text())


@click.command(cls=Command)
@click.argument("corpus", type=options.INPUT, metavar="TEXT")
@options.file(
    "--model",
    "--tagger",
    "tagger",
    metavar="MODEL",
    help="A tagger, to propose tags and put them in order.",
)
@options.lexicon
@options.file("--morphology", help="A file of affixes, used to guess the tags of unknown words.")
@options.file("--rules", help="Context rules that remove tags, one on each line.")
@options.threshold("Offer a tag of the tagger if it has at least this probability.", default=0.02)
@options.tagset
@options.output
@options.source_format
@options.tokenising
@options.encoding
@options.side
def preannotate(lexicons: tuple[str, ...], output: str | None, **settings: Any) -> None:
    """List each word's possible tags, for a person to choose from.

    A word is written as la_<PRO|ICF|ARTD>. When you have deleted the wrong tags, train and
    evaluate read the file as gold.

    \b
    baat preannotate story.txt --model my.baat --lexicon words.tsv -o story.pre.txt
    """
    from baat.storage.outputs import check_no_overwrite

    check_no_overwrite(output, "corrections")
    emit([baat.preannotate(lexicon=lexicons, **settings)], output, "preannotated")
