import click

from baat.cli import options
from baat.cli.group import Command


@click.command(cls=Command)
@click.argument("model", type=options.INPUT)
@click.argument("gold", type=options.INPUT)
@click.option("--raw", is_flag=True, help="Start from running text, as the CoNLL 2018 scorer does.")
@options.tagset
@options.level
@options.as_json
@options.encoding
def evaluate(
    model: str,
    gold: str,
    raw: bool,
    tagset: str | None,
    level: str | None,
    as_json: bool,
    encoding: str | None,
) -> None:
    """Score a tagger against tagged text.

    \b
    baat evaluate my.baat test.conllu
    """
    import baat
    from baat.evaluation.raw import evaluate_raw, raw_score_text
    from baat.evaluation.tables import score_text
    from baat.formats import read_gold
    from baat.formats.given import tagset_of

    if raw and level:
        raise click.UsageError("--raw scores the tagger's own tags, so it takes no --level.")
    tagger, scheme = baat.load(model), tagset_of(tagset)
    corpus = read_gold(gold, encoding=encoding, tagset=scheme)
    if raw:
        found = evaluate_raw(tagger, corpus, tagset=scheme)
        click.echo(found.to_json() if as_json else raw_score_text(found))
    else:
        score = baat.evaluate(tagger, corpus, tagset=scheme, level=level)
        click.echo(score.to_json() if as_json else score_text(score))
