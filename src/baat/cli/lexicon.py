from typing import TYPE_CHECKING

import click

from baat.cli import options
from baat.cli.group import Command

if TYPE_CHECKING:
    from baat.corpus import Lexicon

language = click.option(
    "--language", default="und", metavar="CODE", help="The words' language, for a .lift file."
)


@click.command(cls=Command)
@click.argument("files", type=options.INPUT, nargs=-1)
@click.option(
    "--gold", type=options.INPUT, multiple=True, metavar="FILE", help="Add a tagged text's words."
)
@options.output
@language
@options.tagset
@options.encoding
def lexicon(
    files: tuple[str, ...],
    gold: tuple[str, ...],
    output: str | None,
    language: str,
    tagset: str | None,
    encoding: str | None,
) -> None:
    """Merge word lists and dictionaries into one lexicon.

    \b
    baat lexicon dictionary.lift pronouns.txt names.txt -o words.xlsx
    baat lexicon --gold gold.conllu -o words.lift --language wo
    """
    from baat.corpus import Lexicon
    from baat.corpus.levels import reduced
    from baat.formats import read_gold
    from baat.formats.given import tagset_of
    from baat.formats.lexicons import read_lexicon

    if not files and not gold:
        raise click.UsageError("give some lexicons, or tagged text with --gold.")
    scheme = tagset_of(tagset)
    corpora = (read_gold(path, tagset=scheme, encoding=encoding) for path in gold)
    found = [
        Lexicon.from_corpus(reduced(it, scheme.layer_in(it)) if scheme else it) for it in corpora
    ]
    emit_lexicon(read_lexicon([*files, *found], scheme, encoding), output, language)


def emit_lexicon(words: "Lexicon", output: str | None, language: str) -> None:
    from baat.formats.lexicons import lexicon_rows, write_lexicon
    from baat.formats.spreadsheets import delimited

    if output and output != "-":
        write_lexicon(words, output, language)
    else:
        click.echo(delimited(lexicon_rows(words), "\t"), nl=False)
    complete = f"{len(words.complete):,} with all their tags"
    click.echo(f"{len(words):,} words ({complete}) and {len(words.tags)} tags.", err=True)
