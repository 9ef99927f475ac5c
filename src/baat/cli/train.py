import click

from baat.cli import options
from baat.cli.group import Command


@click.command(cls=Command)
@click.argument("gold", type=options.INPUT, nargs=-1, required=True)
@options.model_output
@options.text
@options.encoding
@options.seed
def train(
    gold: tuple[str, ...], output: str, texts: tuple[str, ...], encoding: str | None, seed: int
) -> None:
    """Train a tagger on tagged text.

    \b
    baat train gold.conllu -o my.baat
    """
    import baat
    from baat.formats import read_gold

    tagger = baat.train(
        [read_gold(path, encoding=encoding) for path in gold],
        text=[baat.read(path, encoding=encoding) for path in texts],
        seed=seed,
    )
    tagger.save(output)
    words = tagger.provenance["words"]
    click.echo(f"Learned {len(tagger.tags)} tags from {words:,} words. Saved {output}.", err=True)
