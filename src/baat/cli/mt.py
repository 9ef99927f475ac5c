import json
from typing import Any

import click

from baat.cli import options
from baat.cli.group import Command

METHODS = ["phrase", "lstm", "bilstm", "lstm-attention", "bilstm-attention", "transformer"]

model = click.argument("model", type=options.INPUT, metavar="MODEL")
reverse = click.option(
    "--reverse", is_flag=True, help="Translate the second column into the first."
)


@click.group()
def mt() -> None:
    """Train a rough translation model on sentence pairs, and use it.

    \b
    baat mt train news.tsv bible.tsv -o fr-wo.baat
    baat mt translate fr-wo.baat article.txt
    """


@mt.command(cls=Command)
@click.argument("bitexts", type=options.INPUT, nargs=-1, required=True, metavar="BITEXT...")
@click.option(
    "-o", "--output", type=options.OUTPUT, required=True, metavar="MODEL", help="Where to save it."
)
@click.option(
    "--method",
    type=click.Choice(METHODS, case_sensitive=False),
    default=METHODS[0],
    show_default=True,
    help="All but the first need PyTorch.",
)
@click.option(
    "--dev",
    type=options.INPUT,
    metavar="BITEXT",
    help="Pairs to tune on, like those you will translate. Without it, some are held out.",
)
@click.option(
    "--text",
    type=options.INPUT,
    multiple=True,
    metavar="FILE",
    help="More text in the target language. Repeats.",
)
@reverse
@options.languages
@options.encoding
@options.seed
def train(bitexts: tuple[str, ...], output: str, **settings: Any) -> None:
    """Learn to translate the first column into the second.

    Give each kind of text a file of its own. `baat convert` pairs two Bibles.

    \b
    baat convert french.zip wolof.zip --to tsv -o bible.tsv
    baat mt train news.tsv bible.tsv -o fr-wo.baat
    baat mt train news.tsv bible.tsv --reverse -o wo-fr.baat
    """
    from baat import translation
    from baat.cli.terminal import command_line

    translator = translation.train(bitexts, **settings)
    translator.save(output)
    click.echo(f"Learned from {translator.provenance['pairs']:,} pairs. Saved {output}.", err=True)
    click.echo(f"Next: {command_line('mt', 'translate', output, 'FILE')}", err=True)


@mt.command(cls=Command)
@model
@click.argument("file", type=options.INPUT)
@options.output
@options.encoding
def translate(model: str, file: str, output: str | None, encoding: str | None) -> None:
    """Translate a text file: one line out for each line in.

    \b
    baat mt translate fr-wo.baat article.txt -o draft.txt
    """
    from baat import translation
    from baat.cli.terminal import emit_bytes
    from baat.storage import InputFile

    translator, text = translation.load(model), InputFile.at(file, encoding).read_text()
    lines = text.removesuffix("\n").split("\n") if text else []
    emit_bytes((f"{line}\n".encode() for line in translator.translate(lines)), output)


@mt.command(cls=Command)
@model
@click.argument("bitext", type=options.INPUT)
@reverse
@options.languages
@options.as_json
@options.encoding
def score(model: str, bitext: str, as_json: bool, **reading: Any) -> None:
    """Give BLEU and chrF on pairs that the model has not seen.

    \b
    baat mt score fr-wo.baat test.tsv
    """
    from baat import translation
    from baat.translation.methods import pairs_of

    result = translation.score(translation.load(model), pairs_of(bitext, **reading))
    click.echo(json.dumps(result.as_dict(), indent=2) if as_json else result.text())
