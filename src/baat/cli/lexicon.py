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
@options.files("--gold", help="Add a tagged text's words.")
@options.file("--reference", help="Report how far the words agree with this dictionary.")
@options.as_json
@options.output
@language
@options.tagset
@options.encoding
def lexicon(
    files: tuple[str, ...],
    gold: tuple[str, ...],
    reference: str | None,
    as_json: bool,
    output: str | None,
    language: str,
    tagset: str | None,
    encoding: str | None,
) -> None:
    """Merge word lists and dictionaries into one lexicon.

    \b
    baat lexicon dictionary.lift pronouns.txt names.txt -o words.xlsx
    baat lexicon --gold gold.conllu -o words.lift --language wo
    baat lexicon voted.tsv --reference wiktionary.jsonl
    """
    from baat.corpus import Lexicon
    from baat.corpus.levels import reduced
    from baat.formats import read_gold
    from baat.formats.given import tagset_of
    from baat.formats.lexicons import read_lexicon

    if not files and not gold:
        raise click.UsageError("give some lexicons, or tagged text with --gold.")
    if as_json and not reference:
        raise click.UsageError("--json prints the figures of --reference.")
    scheme = tagset_of(tagset)
    corpora = [read_gold(path, tagset=scheme, encoding=encoding) for path in gold]
    corpora = [reduced(it, scheme.layer_in(it)) if scheme else it for it in corpora]
    words = read_lexicon([*files, *map(Lexicon.from_corpus, corpora)], scheme, encoding)
    if output or not reference:
        emit_lexicon(words, output, language)
    if reference:
        import json
        from dataclasses import asdict

        from baat.projection import dictionary

        wanted = dictionary.read_reference(reference, scheme, encoding)
        text = (row for corpus in corpora for row in dictionary.occurrences(corpus))
        levels = dictionary.agreement(words, wanted, text)
        if as_json:
            click.echo(json.dumps({name: asdict(it) for name, it in levels.items()}, indent=2))
        else:
            click.echo(dictionary.agreement_table(levels, f"Against {reference}", "tags").text())


def emit_lexicon(words: "Lexicon", output: str | None, language: str) -> None:
    from baat.cli.terminal import emit_table
    from baat.formats.lexicons import lexicon_rows, write_lexicon

    if output and output != "-":
        write_lexicon(words, output, language)
    else:
        emit_table(lexicon_rows(words), None)
    complete = f"{len(words.complete):,} with all their tags"
    click.echo(f"{len(words):,} words ({complete}) and {len(words.tags)} tags.", err=True)
