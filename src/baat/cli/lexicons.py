"""The commands ``lexicon``, ``morphology``."""

from functools import partial
from typing import TYPE_CHECKING

import click

from baat.cli import options
from baat.cli.group import Command

if TYPE_CHECKING:
    from baat.corpus import Corpus, Lexicon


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
    from baat.corpus.tagsets.levels import reduced
    from baat.formats import read_gold
    from baat.formats.arguments import tagset_of
    from baat.formats.lexicons.reading import read_lexicon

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
    from baat.formats.lexicons.reading import lexicon_rows, write_lexicon

    if output and output != "-":
        write_lexicon(words, output, language)
    else:
        emit_table(lexicon_rows(words), None)
    complete = f"{len(words.complete):,} with all their tags"
    click.echo(f"{len(words):,} words ({complete}) and {len(words.tags)} tags.", err=True)


affixes = click.argument("affixes", type=options.INPUT)


@click.group()
def morphology() -> None:
    """Build a lexicon from the affixes that you declare.

    \b
    baat morphology suggest bible.usfm -o affixes.xlsx
    baat morphology propose affixes.xlsx bible.usfm -o round1.xlsx
    baat morphology generate affixes.xlsx --lexicon round1.xlsx -o words.tsv
    """


@morphology.command(cls=Command)
def example() -> None:
    """Print a file of Wolof affixes to copy and change.

    \b
    baat morphology example > affixes.toml
    """
    from baat.annotation import morphology as library

    click.echo(library.example(), nl=False)


@morphology.command(cls=Command)
@options.raw_texts
@options.file("--affixes", help="Leave out those in this file.")
@click.option(
    "-n", "--top", type=click.IntRange(1), default=40, metavar="N", help="How many to list."
)
@options.output
@options.encoding
@options.language
def suggest(
    texts: tuple[str, ...],
    affixes: str | None,
    top: int,
    output: str | None,
    encoding: str | None,
) -> None:
    """List likely affixes, as a table in which to fill in their tags.

    \b
    baat morphology suggest bible.usfm -o affixes.xlsx
    """
    from baat.annotation.morphology import read_morphology, suggest_affixes
    from baat.cli.terminal import emit_table
    from baat.formats.tables.writing import Cell
    from baat.storage.outputs import check_unused

    check_unused(output, "answers")
    declared = read_morphology(affixes, encoding=encoding) if affixes else None
    found = suggest_affixes(_corpus(texts, encoding), declared, top)
    rows: list[tuple[Cell, ...]] = [("affix", "tag", "stem", "harmony", "words", "examples")]
    rows += [(it.affix, "", "", "", it.stems, it.examples) for it in found]
    emit_table(rows, output)


@morphology.command(cls=Command)
@affixes
@options.raw_texts
@options.lexicon
@click.option(
    "--support",
    type=click.IntRange(1),
    default=3,
    metavar="N",
    help="In how many forms a new stem must occur.",
)
@options.output
@options.tagset
@options.encoding
@options.language
def propose(
    affixes: str,
    texts: tuple[str, ...],
    lexicons: tuple[str, ...],
    support: int,
    output: str | None,
    tagset: str | None,
    encoding: str | None,
) -> None:
    """Find stems and forms in a text, as a sheet to review.

    Write yes or no under "accept", and give the sheet as a lexicon in the next round.

    \b
    baat morphology propose wolof bible.usfm --lexicon round1.xlsx -o round2.xlsx
    """
    from baat.annotation import morphology as library
    from baat.annotation.morphology.proposals import proposal_rows
    from baat.cli.terminal import emit_table
    from baat.formats.lexicons.reading import read_lexicon
    from baat.storage.outputs import check_unused

    check_unused(output, "answers")
    found = library.propose(
        library.read_morphology(affixes, tagset, encoding),
        _corpus(texts, encoding),
        read_lexicon(lexicons, tagset, encoding),
        library.read_refusals(lexicons, encoding),
        support,
    )
    if output and output != "-":
        library.write_proposals(found, output)
    else:
        emit_table(proposal_rows(found), None)
    stems = sum(it.role == "stem" for it in found)
    click.echo(f"To review: {stems:,} stems and {len(found) - stems:,} forms.", err=True)


@morphology.command(cls=Command)
@affixes
@options.lexicon
@options.output
@language
@options.tagset
@options.encoding
def generate(
    affixes: str,
    lexicons: tuple[str, ...],
    output: str | None,
    language: str,
    tagset: str | None,
    encoding: str | None,
) -> None:
    """Write a lexicon with every form that an affix makes from its words.

    \b
    baat morphology generate wolof --lexicon round1.xlsx -o words.tsv
    """
    from baat.annotation.morphology import read_morphology, read_refusals
    from baat.formats.lexicons.reading import read_lexicon

    if not lexicons:
        raise click.UsageError("give the stems with --lexicon.")
    rules, stems = (
        read_morphology(affixes, tagset, encoding),
        read_lexicon(lexicons, tagset, encoding),
    )
    emit_lexicon(rules.generate(stems, read_refusals(lexicons, encoding)), output, language)


def _corpus(paths: tuple[str, ...], encoding: str | None) -> "Corpus":
    from baat.formats import read
    from baat.formats.arguments import corpus_of

    return corpus_of(paths, partial(read, encoding=encoding))
