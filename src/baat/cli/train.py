import click

from baat.cli import options
from baat.cli.group import Command


@click.command(cls=Command)
@click.argument("gold", type=options.INPUT, nargs=-1, required=True)
@options.model_output
@click.option("--method", default="crf", metavar="NAME", help=f"One of: {options.METHODS}.")
@click.option("--from", "start", type=options.INPUT, metavar="MODEL", help="A tagger to build on.")
@options.text
@options.tagset
@options.level
@options.abbreviations
@options.encoding
@options.seed
def train(
    gold: tuple[str, ...],
    output: str,
    method: str,
    start: str | None,
    texts: tuple[str, ...],
    tagset: str | None,
    level: str | None,
    abbreviations: tuple[str, ...],
    encoding: str | None,
    seed: int,
) -> None:
    """Train a tagger on tagged text.

    \b
    baat train gold.conllu -o my.baat
    baat train gold.txt --from bible.baat --text news.txt -o my.baat
    """
    import baat

    tagger = baat.train(
        gold,
        method=method,
        start=baat.load(start) if start else None,
        text=texts,
        tagset=tagset,
        level=level,
        abbreviations=abbreviations,
        encoding=encoding,
        seed=seed,
    )
    tagger.save(output)
    layers, words = ", ".join(tagger.layers).upper(), tagger.provenance["words"]
    click.echo(f"Learned {layers} from {words:,} words. Saved {output}.", err=True)
