import click

from baat.cli import options
from baat.cli.group import Command


@click.command(cls=Command)
@click.argument("file", type=options.INPUT)
@click.option(
    "--to",
    "target",
    metavar="FORMAT",
    required=True,
    help="conllu, columns, csv, vertical, slash, underscore, tokens, text; tsv or usfm (verses).",
)
@click.option("--from", "source", metavar="FORMAT", help="If it is not found by itself.")
@click.option("-o", "--output", type=options.OUTPUT, help="Write this file, not standard output.")
@options.tagset
@options.level
@options.encoding
@options.pretokenized
@options.abbreviations
def convert(
    file: str,
    target: str,
    source: str | None,
    output: str | None,
    tagset: str | None,
    level: str | None,
    encoding: str | None,
    pretokenized: bool,
    abbreviations: tuple[str, ...],
) -> None:
    """Convert text, tagged text or a Bible to another format.

    \b
    baat convert gold.txt --to conllu -o gold.conllu
    baat convert my-bible.zip --to tsv
    baat convert gold.txt --tagset mongolian --level upos --to conllu
    """
    from baat.cli.terminal import emit
    from baat.corpus.levels import reduced
    from baat.formats import stream
    from baat.formats.reading import by_file
    from baat.formats.tagsets import read_tagset
    from baat.text import Tokeniser

    tokeniser = Tokeniser(pretokenized, abbreviations)
    batches = stream(file, format=source, encoding=encoding, tokeniser=tokeniser)
    if tagset or level:
        allowed = read_tagset(tagset) if tagset else None
        # Every tag is checked before anything is written.
        batches = iter([reduced(part, level, allowed) for part in by_file(batches)])
    emit(batches, output, target)
