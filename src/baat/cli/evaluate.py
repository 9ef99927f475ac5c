import click

from baat.cli import options
from baat.cli.group import Command


@click.command(cls=Command)
@click.argument("model", type=options.INPUT)
@click.argument("gold", type=options.INPUT)
@options.as_json
@options.encoding
def evaluate(model: str, gold: str, as_json: bool, encoding: str | None) -> None:
    """Score a tagger against tagged text.

    \b
    baat evaluate my.baat test.conllu
    """
    import baat
    from baat.evaluation.tables import score_text
    from baat.formats import read_gold

    score = baat.evaluate(baat.load(model), read_gold(gold, encoding=encoding))
    click.echo(score.to_json() if as_json else score_text(score))
