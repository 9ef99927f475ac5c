import click

from baat.cli import options
from baat.cli.group import Command


@click.command(cls=Command)
@click.argument("text", type=options.INPUT, nargs=-1, required=True)
@click.option("--classes", type=int, default=50, metavar="K", help="How many classes: 50.")
@options.model_output
@click.option("--method", type=click.Choice(["spelling", "brown"]), default="spelling")
@options.pretokenized
@options.encoding
@options.seed
def induce(
    text: tuple[str, ...],
    classes: int,
    output: str,
    method: str,
    pretokenized: bool,
    encoding: str | None,
    seed: int,
) -> None:
    """Find word classes in raw text.

    \b
    baat induce news.txt stories.txt --classes 50 -o classes.baat
    """
    import baat

    tokeniser = baat.Tokeniser(pretokenized=pretokenized)
    baat.induce(
        text, classes, method=method, tokeniser=tokeniser, encoding=encoding, seed=seed
    ).save(output)
