from functools import partial
from typing import TYPE_CHECKING

import click

from baat.cli import options
from baat.cli.group import Command
from baat.cli.lexicon import emit_lexicon, language

if TYPE_CHECKING:
    from baat.corpus import Corpus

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
    from baat.formats.spreadsheets import Cell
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
    from baat.formats.lexicons import read_lexicon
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
    from baat.formats.lexicons import read_lexicon

    if not lexicons:
        raise click.UsageError("give the stems with --lexicon.")
    rules, stems = (
        read_morphology(affixes, tagset, encoding),
        read_lexicon(lexicons, tagset, encoding),
    )
    emit_lexicon(rules.generate(stems, read_refusals(lexicons, encoding)), output, language)


def _corpus(paths: tuple[str, ...], encoding: str | None) -> "Corpus":
    from baat.formats import read
    from baat.formats.given import corpus_of

    return corpus_of(paths, partial(read, encoding=encoding))
