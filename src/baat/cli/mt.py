import json
from typing import Any

import click

from baat.cli import options
from baat.cli.group import Command

METHODS = ["phrase", "lstm", "bilstm", "lstm-attention", "bilstm-attention", "transformer"]
NEURAL_OPTIONS = ["minutes", "epochs", "preset", "vectors", "curves"]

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
    multiple=True,
    metavar="BITEXT",
    help="Pairs to tune on, like those you will translate. Without it, some are held out. "
    "Repeats, for a text and its translation in two files.",
)
@click.option(
    "--text",
    type=options.INPUT,
    multiple=True,
    metavar="FILE",
    help="More text in the target language. Repeats.",
)
@click.option(
    "--minutes",
    type=click.FloatRange(0, min_open=True),
    metavar="N",
    help="Neural: fit the training into this time.",
)
@click.option(
    "--epochs", type=click.IntRange(1), metavar="N", help="Neural: the most passes over the pairs."
)
@click.option(
    "--preset",
    type=click.Choice(["sencorpus"], case_sensitive=False),
    help="LSTMs: the settings of the SenCorpus paper.",
)
@click.option(
    "--vectors",
    type=options.INPUT,
    multiple=True,
    metavar="FILE",
    help="Neural: word vectors of either language to start from. Repeats.",
)
@click.option(
    "--curves", type=options.OUTPUT, metavar="FILE", help="Neural: draw the losses in an .svg file."
)
@reverse
@options.languages
@options.letters
@options.encoding
@options.seed
@options.language
def train(bitexts: tuple[str, ...], output: str, **settings: Any) -> None:
    """Learn to translate the first column into the second.

    Give each kind of text a file of its own. Two Bibles, or two files that match line by
    line, are one BITEXT.

    \b
    baat mt train news.tsv bible.tsv -o fr-wo.baat
    baat mt train news.tsv french-bible.zip wolof-bible.zip -o fr-wo.baat
    baat mt train news.tsv bible.tsv --reverse -o wo-fr.baat
    baat mt train news.tsv bible.tsv --method transformer --minutes 60 -o neural.baat
    """
    from baat import translation
    from baat.cli.terminal import command_line

    neural = {name: value for name in NEURAL_OPTIONS if (value := settings.pop(name))}
    if settings["method"] != "phrase":
        settings |= neural | {"checkpoint": f"{output}.checkpoint"}
    elif neural:
        raise click.UsageError(f"--{min(neural)} needs a neural --method, such as transformer.")
    translator = translation.train(bitexts, **settings)
    translator.save(output)
    click.echo(f"Learned from {translator.provenance['pairs']:,} pairs. Saved {output}.", err=True)
    click.echo(f"Next: {command_line('mt', 'translate', output, 'FILE')}", err=True)


@mt.command(cls=Command)
@model
@click.argument("file", type=options.INPUT)
@options.output
@options.encoding
@options.language
def translate(model: str, file: str, output: str | None, encoding: str | None) -> None:
    """Translate a text file: one line out for each line in.

    \b
    baat mt translate fr-wo.baat article.txt -o draft.txt
    """
    from baat import translation
    from baat.cli.terminal import emit_bytes
    from baat.formats.reading import read_lines

    translator, lines = translation.load(model), read_lines(file, encoding)
    translated = translator.translate(lines, name=file)
    emit_bytes((f"{line}\n".encode() for line in translated), output)


@mt.command(cls=Command)
@model
@click.argument("bitext", type=options.INPUT, nargs=-1, required=True, metavar="BITEXT")
@reverse
@options.languages
@options.as_json
@options.encoding
def score(model: str, bitext: tuple[str, ...], as_json: bool, **reading: Any) -> None:
    """Give BLEU and chrF on pairs that the model has not seen.

    \b
    baat mt score fr-wo.baat test.tsv
    baat mt score fr-wo.baat test.fr test.wo
    """
    from baat import translation

    result = translation.score(translation.load(model), translation.pairs_of(bitext, **reading))
    click.echo(json.dumps(result.as_dict(), indent=2) if as_json else result.text())


@mt.command(cls=Command)
@model
@options.sheet
def dictionary(model: str, output: str | None) -> None:
    """List the translations that a phrase model learned for each word.

    \b
    baat mt dictionary fr-wo.baat -o words.xlsx
    """
    from baat import translation
    from baat.errors import InputError
    from baat.formats.spreadsheets import delimited, write_table
    from baat.translation.phrase.model import Entry, PhraseTranslator

    translator = translation.load(model)
    if not isinstance(translator, PhraseTranslator):
        raise InputError("only the method phrase has a dictionary.", model)
    rows: list[Any] = [Entry._fields, *translator.dictionary()]
    if output and output != "-":
        write_table(output, rows)
    else:
        click.echo(delimited(rows, "\t"), nl=False)
