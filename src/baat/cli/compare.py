from typing import Any

import click

from baat.cli import options
from baat.cli.group import Command


def _sizes(ctx: click.Context, param: click.Parameter, given: str | None) -> list[int]:
    return [click.IntRange(1)(size, param, ctx) for size in given.split(",")] if given else []


@click.command(cls=Command)
@click.argument("gold", type=options.INPUT, nargs=-1, required=True)
@click.option(
    "--method",
    "methods",
    multiple=True,
    metavar="NAME",
    help=f"One of: {options.METHODS}. Repeats.  [default: all but neural]",
)
@click.option(
    "--level",
    "levels",
    multiple=True,
    metavar="NAME",
    help="Which tags: upos, xpos, feats, universal, or a coarser level of the tagset. Repeats.",
)
@options.tagset
@click.option(
    "--folds", type=click.IntRange(2), default=10, metavar="K", help="Parts for cross-validation."
)
@click.option("--shuffle", is_flag=True, help="Fill folds at random, not with runs of sentences.")
@options.files("--test", help="Score on this in place of cross-validation.")
@click.option("--curve", is_flag=True, help="Add learning curves, doubling from 250 words.")
@click.option("--sizes", callback=_sizes, metavar="N,N", help="Add curves at these sizes in words.")
@click.option(
    "--samples",
    type=click.IntRange(1),
    metavar="N",
    help="Samples of each size.  [default: 1 a fold, or 5 with --test]",
)
@options.reports
@options.report_format
@options.as_json
@options.encoding
@options.seed
@options.threads
@click.pass_context
def compare(
    ctx: click.Context,
    /,
    outputs: tuple[str, ...],
    target: str,
    as_json: bool,
    threads: int | None,
    **design: Any,
) -> None:
    """Compare tagging methods on your tagged text.

    Gives accuracy with intervals, significance, ambiguity and confusions. If the text has clues
    from `baat align tags`, each method is tried with and without them.

    \b
    baat compare gold.conllu --level upos --level xpos -o report.html -o tables.tex
    baat compare train.txt --test test.txt --method tnt --method crf --curve
    """
    import baat
    from baat.evaluation.reports import format_of, report, write_report

    folded = ctx.get_parameter_source("folds") is not click.core.ParameterSource.DEFAULT
    if design["test"] and (folded or design["shuffle"]):
        raise click.UsageError("--test replaces cross-validation, so give no --folds or --shuffle.")
    for output in outputs:
        format_of(output)  # A bad name should fail before the work, not after it.
    found = baat.compare(workers=threads, **design)
    click.echo(report(found, "json" if as_json else target), nl=False)
    for output in outputs:
        write_report(found, output)
