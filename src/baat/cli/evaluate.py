import click

from baat.cli import options
from baat.cli.group import Command


@click.command(cls=Command)
@click.argument("model", type=options.INPUT)
@click.argument("gold", type=options.INPUT)
@click.option("--raw", is_flag=True, help="Start from running text, as the CoNLL 2018 scorer does.")
@click.option(
    "--mode",
    "modes",
    type=click.Choice(["utility", "perplexity", "comparative"]),
    multiple=True,
    help="Judge tags whatever their names. Repeats. Word classes get utility by default.",
)
@options.file("--with", "other", metavar="MODEL", help="Compare in all modes with this.")
@options.exemplars
@options.text
@options.reports
@options.tagset
@options.level
@options.as_json
@options.encoding
@options.language
def evaluate(
    model: str,
    gold: str,
    raw: bool,
    modes: tuple[str, ...],
    other: str | None,
    exemplars: tuple[str, ...],
    texts: tuple[str, ...],
    outputs: tuple[str, ...],
    tagset: str | None,
    level: str | None,
    as_json: bool,
    encoding: str | None,
) -> None:
    """Score a tagger against tagged text.

    \b
    baat evaluate my.baat test.conllu
    baat evaluate classes.baat news.txt --mode perplexity
    baat evaluate classes.baat test.conllu --with bible.baat -o report.html
    """
    from pathlib import Path

    import baat
    from baat.evaluation.raw import evaluate_raw, raw_score_text
    from baat.evaluation.tables import score_text
    from baat.formats import read_gold
    from baat.formats.given import tagset_of

    if raw and level:
        raise click.UsageError("--raw scores the tagger's own tags, so it takes no --level.")
    tagger, scheme = baat.load(model), tagset_of(tagset)
    if modes or other or exemplars or tagger.induced:
        from baat.evaluation.assessment import COMBINATION, MODES, assess
        from baat.evaluation.assessment_report import records, report
        from baat.evaluation.reports import format_of, save_report

        if raw:
            raise click.UsageError("--raw scores named tags only, so it goes with no other mode.")
        for output in outputs:
            format_of(output)  # A bad name should fail before the work, not after it.
        taggers = {Path(model).name: tagger}
        if other:
            name = Path(other).name
            taggers[f"{name} (2)" if name in (*taggers, COMBINATION) else name] = baat.load(other)
        usual = ("comparative",) if exemplars else MODES if other else ("utility",)
        judged = assess(
            taggers,
            gold,
            modes or usual,
            text=texts,
            exemplars=exemplars,
            tagset=scheme,
            level=level,
            encoding=encoding,
        )
        click.echo(report(judged, "json" if as_json else "text"), nl=False)
        for output in outputs:
            save_report(output, lambda format: report(judged, format), lambda: records(judged))
        return
    if texts or outputs:
        raise click.UsageError("--text and --output go with --mode or --with.")
    corpus = read_gold(gold, encoding=encoding, tagset=scheme, layer=tagger.layers[0])
    if raw:
        found = evaluate_raw(tagger, corpus, tagset=scheme)
        click.echo(found.to_json() if as_json else raw_score_text(found))
    else:
        score = baat.evaluate(tagger, corpus, tagset=scheme, level=level)
        click.echo(score.to_json() if as_json else score_text(score))
