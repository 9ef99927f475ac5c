"""Commands that use a tagger or tagged text: tag, evaluate, info, compare and search."""

from typing import Any

import click

import baat
from baat.cli import options
from baat.cli.group import Command
from baat.cli.terminal import emit_bytes, emit_report
from baat.errors import notes
from baat.tagging.registry import method_names


@click.command(cls=Command)
@click.argument("model", type=options.INPUT)
@click.argument("file", type=options.INPUT, default="-")
@options.output
@options.corpus_format
@options.source_format
@click.option("--confidence", is_flag=True, help="Add each tag's probability to the last column.")
@click.option("--overwrite", is_flag=True, help="Replace the lemmas and glosses that the text has.")
@options.lexicon
@click.option(
    "--strict",
    is_flag=True,
    help="If the lexicon lists all the tags of a word, never give it another tag.",
)
@options.tagset
@options.tokenising
@options.encoding
@options.threads
@options.side
def tag(
    model: str,
    file: str,
    output: str | None,
    target: str | None,
    lexicons: tuple[str, ...],
    encoding: str | None,
    **settings: Any,
) -> None:
    """Tag a text, or standard input.

    \b
    baat tag my.baat story.txt -o story.conllu
    baat tag my.baat story.txt --lexicon words.tsv
    baat tag my.baat story.eaf -o tagged.eaf
    baat tag my.baat story.txt --to interlinear
    """
    from baat.storage import InputFile
    from baat.tagging.applying import output_format

    if settings["confidence"] and (target := output_format(output, target)) != "conllu":
        raise click.UsageError(f"only CoNLL-U has room for --confidence; {target} has not.")
    text = InputFile.at(file, encoding)  # The library would read a string as the text itself.
    baat.tag(model, text, output or "-", to=target, lexicon=lexicons, **settings)


@click.command(cls=Command)
@click.argument("model", type=options.INPUT)
@click.argument("gold", type=options.INPUT)
@click.option(
    "--raw", is_flag=True, help="Start from untokenised text, as the CoNLL 2018 scorer does."
)
@click.option(
    "--mode",
    type=click.Choice(["utility", "perplexity", "comparative"]),
    multiple=True,
    help="A way to score tags whose names differ from the gold tags. Can be repeated. "
    "For word classes, utility is the default.",
)
@options.file(
    "--with", "other", metavar="MODEL", help="Compare with this other model, in all modes."
)
@options.exemplars
@options.text
@options.reports
@options.tagset
@options.level
@options.as_json
@options.encoding
@options.side
def evaluate(
    model: str, texts: tuple[str, ...], outputs: tuple[str, ...], as_json: bool, **settings: Any
) -> None:
    """Score a tagger against tagged text.

    \b
    baat evaluate my.baat test.conllu -o score.html
    baat evaluate classes.baat news.txt --mode perplexity
    baat evaluate classes.baat test.conllu --with bible.baat -o report.html
    """
    emit_report(baat.evaluate(model, text=texts, **settings), outputs, as_json=as_json)


@click.command(cls=Command)
@click.argument("model", type=options.INPUT)
@options.files(
    "--gold",
    help="Score the model on this file: tagged text, sentence pairs, correct text or word pairs.",
)
@click.option(
    "--to",
    "target",
    type=click.Choice(["text", "markdown", "json"]),
    help="The output format.  [default: by file extension, or text]",
)
@options.output
@options.as_json
@options.tagset
@options.encoding
def info(
    model: str, target: str | None, output: str | None, as_json: bool, **settings: Any
) -> None:
    """Show the sources, licence and scores of a model.

    \b
    baat info my.baat
    baat info my.baat --gold test.conllu -o card.md
    """
    from baat.formats.reports import render_report, report_format

    report = baat.describe(model, **settings).report()
    format = "json" if as_json else target or report_format(output or "")
    text = render_report(report, format)
    emit_bytes([text.encode(errors="replace")], output)


def _parse_sizes(ctx: click.Context, param: click.Parameter, value: str | None) -> list[int]:
    """Read the value of --sizes, a list of positive numbers separated by commas."""
    return [click.IntRange(1)(size, param, ctx) for size in value.split(",")] if value else []


@click.command(cls=Command)
@click.argument("gold", type=options.INPUT, nargs=-1, required=True)
@click.option(
    "--method",
    "methods",
    multiple=True,
    metavar="NAME",
    help=f"One of: {', '.join(method_names(needs_gold=True))}. Can be repeated.  "
    "[default: all except neural]",
)
@click.option(
    "--level",
    "levels",
    multiple=True,
    metavar="NAME",
    help="Which tags to use: upos, xpos, feats, universal, a level of the tagset, or ner. "
    "Can be repeated.",
)
@options.tagset
@click.option(
    "--folds",
    type=click.IntRange(2),
    default=10,
    metavar="K",
    help="How many folds to use in cross-validation.",
)
@click.option(
    "--shuffle",
    is_flag=True,
    help="Put sentences into folds at random. By default a fold has consecutive sentences.",
)
@options.files("--test", help="Score on this file instead of using cross-validation.")
@click.option(
    "--curve",
    is_flag=True,
    help="Add learning curves, at 250 words, 500 words, 1,000 words and so on.",
)
@click.option(
    "--sizes",
    callback=_parse_sizes,
    metavar="N,N",
    help="Add learning curves at these numbers of words.",
)
@click.option(
    "--samples",
    type=click.IntRange(1),
    metavar="N",
    help="How many samples of each size to train on.  [default: 1 per fold, or 5 with --test]",
)
@options.reports
@options.report_format
@options.as_json
@options.encoding
@options.seed
@options.workers
@click.pass_context
def compare(
    ctx: click.Context,
    /,
    outputs: tuple[str, ...],
    target: str,
    as_json: bool,
    **settings: Any,
) -> None:
    """Compare tagging methods on your tagged text.

    The report gives accuracy with confidence intervals, significance tests, ambiguity and the
    tags that are confused. If the text has aligned tags from `baat align tags`, each method is
    tried with and without them.

    \b
    baat compare gold.conllu --level upos --level xpos -o report.html -o tables.tex
    baat compare train.txt --test test.txt --method tnt --method crf --curve
    """
    has_folds_option = ctx.get_parameter_source("folds") is not click.core.ParameterSource.DEFAULT
    if settings["test"] and (has_folds_option or settings["shuffle"]):
        raise click.UsageError("--test replaces cross-validation, so give no --folds or --shuffle.")
    emit_report(baat.compare(**settings), outputs, target, as_json=as_json)


@click.command(cls=Command)
@click.argument("pattern")
@click.argument("files", type=options.INPUT, nargs=-1, required=True, metavar="FILE...")
@click.option("--frequency", is_flag=True, help="Count the matches, or the word marked with @.")
@click.option(
    "--by",
    metavar="NAME",
    help="What to count: word, tag, subtag, counterpart, a layer, feature or level.",
)
@click.option(
    "--per",
    type=click.Choice(["document", "domain"]),
    help="Count in each document or domain, also per million words.",
)
@click.option("--collocations", is_flag=True, help="List the words that occur near the matches.")
@options.file(
    "--translation", metavar="FILE", help="A translation of FILE, line by line or verse by verse."
)
@click.option("--monolingual", is_flag=True, help="Show no translations.")
@click.option(
    "--context",
    type=click.IntRange(0, 1000),
    default=5,
    metavar="N",
    help="How many words to show on each side.",
)
@click.option(
    "-n", "--limit", type=click.IntRange(0), metavar="N", help="Show only the first N lines."
)
@options.tagset
@options.level
@options.as_json
@options.output_to("FILE", "Write the list as .xlsx, .csv or .tsv, or as a .html page.")
@options.source_format
@click.option(
    "--tag",
    metavar="TAG",
    help="Fill in this new tag for every match, in a sheet for `baat convert --corrections`.",
)
@options.tokenising
@options.encoding
@options.side
def search(files: tuple[str, ...], as_json: bool, output: str | None, **settings: Any) -> None:
    """Find words, tags and features, and show them in context.

    \b
    baat search xale story.txt
    baat search "PW ICF" gold.txt --tagset wolof
    baat search "DET []{0,2} @VERB" gold.conllu --frequency
    baat search "[tag='NOUN' & Number='Plur']" gold.conllu -o plurals.xlsx
    baat search xale pairs.tmx --language wo -o xale.html
    baat search xale story.txt news.txt --collocations --per document
    """
    from baat.formats.reports import write_report

    if settings["tag"] and not output:
        raise click.UsageError("--tag fills in a sheet. Name it with -o.")
    matches = baat.search(files, **settings)
    report = matches.report()
    to_file = output not in (None, "-")
    if output and to_file:
        write_report(report, output)
    if as_json:
        click.echo(report.json())
    elif not to_file and (lines := report.text()):
        click.echo(lines)
    for note in [*matches.hints, matches.summary()]:
        notes.info("%s", note)
