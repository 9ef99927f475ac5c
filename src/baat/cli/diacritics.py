import click

from baat.cli import options
from baat.cli.group import Command


@click.group()
def diacritics() -> None:
    """Put back diacritics and special letters.

    \b
    baat diacritics train bible.usfm news.txt -o marks.baat
    baat diacritics restore marks.baat typed.txt -o restored.txt
    """


@diacritics.command(cls=Command)
@options.raw_texts
@options.output_to("MODEL", "Where to save the model.", required=True)
@options.seed
@options.encoding
@options.language
def train(texts: tuple[str, ...], output: str, seed: int, encoding: str | None) -> None:
    """Learn from correctly written text.

    \b
    baat diacritics train bible.usfm news.txt -o marks.baat
    """
    from baat.cli.terminal import command_line
    from baat.collection.diacritics import Restorer
    from baat.collection.texts import prose_of

    model = Restorer.train([prose_of(text, encoding) for text in texts], seed=seed)
    model.save(output)
    letters = " ".join(it for _, choices in sorted(model.spellings.items()) for it in choices[1:])
    click.echo(f"Learned from {model.counts.sum():,} words to restore: {letters}")
    click.echo(f"Next: {command_line('diacritics', 'restore', output, 'FILE')}")


@diacritics.command(cls=Command)
@click.argument("model", type=options.INPUT)
@click.argument("file", type=options.INPUT, default="-")
@options.output
@options.encoding
@options.language
def restore(model: str, file: str, output: str | None, encoding: str | None) -> None:
    """Add the marks that a text lacks, and mend stand-ins for them.

    \b
    baat diacritics restore marks.baat typed.txt -o restored.txt
    """
    from baat.cli.terminal import command_line, emit_bytes
    from baat.collection.diacritics import Restorer
    from baat.collection.texts import check_copy, text_of
    from baat.formats.detection import is_annotated
    from baat.storage import InputFile

    check_copy(output)
    restorer, text = Restorer.load(model), text_of(InputFile.at(file, encoding))
    if is_annotated(text):
        advice = f"Restore its text before tagging: {command_line('convert', file, '--to', 'text')}"
        raise text.error(f"this is annotated, and its tags would get marks too. {advice}")
    emit_bytes(map(str.encode, restorer.stream(text.blocks(verbatim=True), text.name)), output)
