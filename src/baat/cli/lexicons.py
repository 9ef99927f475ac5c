"""Commands that build a lexicon: lexicon and morphology."""

from typing import TYPE_CHECKING, Any

import click

import baat
from baat.cli import options
from baat.cli.group import Command
from baat.cli.terminal import emit_bytes, emit_report, emit_table

if TYPE_CHECKING:
    from baat.corpus import Lexicon


lift_language = click.option(
    "--language", default="und", metavar="CODE", help="The words' language, for a .lift file."
)
affixes = click.argument("affixes", type=options.INPUT)


def emit_lexicon(words: "Lexicon", output: str | None, language: str) -> None:
    """Write a lexicon to a file or to standard output, and report its size on stderr."""
    from baat.corpus.lexicon import lexicon_rows
    from baat.formats.lexicons.reading import write_lexicon

    if output and output != "-":
        write_lexicon(words, output, language)
    else:
        emit_table(lexicon_rows(words), None)
    complete = f"{len(words.complete):,} with all their tags"
    click.echo(f"{len(words):,} words ({complete}) and {len(words.tags)} tags.", err=True)


@click.command(cls=Command)
@click.argument("lexicons", type=options.INPUT, nargs=-1, metavar="[FILES]...")
@options.files("--gold", help="Add the words of this tagged text.")
@options.file("--reference", help="Report how well the words agree with this dictionary.")
@options.as_json
@options.output
@lift_language
@options.tagset
@options.encoding
def lexicon(
    reference: str | None, as_json: bool, output: str | None, language: str, **settings: Any
) -> None:
    """Merge word lists and dictionaries into one lexicon.

    \b
    baat lexicon dictionary.lift pronouns.txt names.txt -o words.xlsx
    baat lexicon --gold gold.conllu -o words.lift --language wo
    baat lexicon voted.tsv --reference wiktionary.jsonl
    """
    if reference:
        comparison = baat.merge_lexicons(reference=reference, **settings)
        if output:
            emit_lexicon(comparison.lexicon, output, language)
        emit_report(comparison, as_json=as_json)
    elif as_json:
        raise click.UsageError("--json prints the figures of --reference.")
    else:
        emit_lexicon(baat.merge_lexicons(**settings), output, language)


@click.group()
def morphology() -> None:
    """Build a lexicon from the affixes that you declare.

    \b
    baat morphology suggest bible.usfm -o affixes.xlsx
    baat morphology propose affixes.xlsx bible.usfm -o round1.xlsx
    baat morphology generate affixes.xlsx --lexicon round1.xlsx -o words.tsv
    """


@morphology.command(cls=Command)
@options.output
def example(output: str | None) -> None:
    """Print a file of Wolof affixes to copy and change.

    \b
    baat morphology example -o affixes.toml
    """
    from baat.storage.outputs import check_no_overwrite

    check_no_overwrite(output, "your affixes")
    emit_bytes([baat.example_affixes().encode()], output)


@morphology.command(cls=Command)
@options.raw_texts
@options.file("--affixes", help="Do not suggest the affixes that this file declares.")
@click.option(
    "-n", "--top", type=click.IntRange(1), default=40, metavar="N", help="How many to list."
)
@options.output
@options.encoding
@options.side
def suggest(output: str | None, **settings: Any) -> None:
    """List likely affixes in a table, where you can add their tags.

    \b
    baat morphology suggest bible.usfm -o affixes.xlsx
    """
    from baat.storage.outputs import check_no_overwrite

    check_no_overwrite(output, "answers")
    emit_table(baat.suggest_affixes(**settings).rows(), output)


@morphology.command(cls=Command)
@affixes
@options.raw_texts
@options.lexicon
@click.option(
    "--support",
    type=click.IntRange(1),
    default=3,
    metavar="N",
    help="The minimum number of word forms in which a new stem must occur.",
)
@options.output
@options.tagset
@options.encoding
@options.side
def propose(lexicons: tuple[str, ...], output: str | None, **settings: Any) -> None:
    """Find stems and forms in a text, as a sheet to review.

    Write yes or no in the column "accept". In the next round, give the sheet with --lexicon.

    \b
    baat morphology propose wolof bible.usfm --lexicon round1.xlsx -o round2.xlsx
    """
    from baat.storage.outputs import check_no_overwrite

    check_no_overwrite(output, "answers")
    proposals = baat.propose_stems(lexicon=lexicons, **settings)
    if output and output != "-":
        proposals.save(output)
    else:
        emit_table(proposals.rows(), None)
    click.echo(proposals.summary(), err=True)


@morphology.command(cls=Command)
@affixes
@options.lexicon
@options.output
@lift_language
@options.tagset
@options.encoding
def generate(lexicons: tuple[str, ...], output: str | None, language: str, **settings: Any) -> None:
    """Add affixes to the words of a lexicon, and write all the forms.

    \b
    baat morphology generate wolof --lexicon round1.xlsx -o words.tsv
    """
    emit_lexicon(baat.generate_forms(lexicon=lexicons, **settings), output, language)
