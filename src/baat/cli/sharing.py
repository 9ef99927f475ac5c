"""Commands that make something to give to others: dictionary, speller and publish."""

from typing import Any

import click

import baat
from baat.cli import options
from baat.cli.group import Command
from baat.cli.terminal import emit_report, emit_table


@click.command(cls=Command)
@click.argument("tagger", type=options.INPUT, metavar="MODEL")
@click.argument("texts", type=options.INPUT, nargs=-1, metavar="TEXT...")
@click.option(
    "-o",
    "--output",
    "outputs",
    type=options.OUTPUT,
    multiple=True,
    required=True,
    metavar="FILE",
    help="A sheet to correct (.xlsx, .csv, .tsv), a web page (.html), a .docx for Word, "
    "or a .lift for FLEx. Can be repeated.",
)
@click.option(
    "--gloss", metavar="LANGUAGE", help="Guess glosses only in this one, such as eng or fra."
)
@options.lexicon
@options.files("--gold", help="Text that people have tagged or glossed. It replaces guesses.")
@click.option(
    "--min-count",
    type=click.IntRange(1),
    default=1,
    metavar="N",
    help="Leave out rarer words, unless people have confirmed them.",
)
@click.option(
    "--alphabet", default="", metavar="LETTERS", help='The letters in order, such as "a b ɓ c".'
)
@click.option("--title", default="", metavar="TEXT", help="The title of the page or Word file.")
@click.option("--language", metavar="NAME", help="The language of the words, such as wo.")
@options.languages
@options.encoding
@options.threads
def dictionary(outputs: tuple[str, ...], lexicons: tuple[str, ...], **settings: Any) -> None:
    """Draft a bilingual dictionary, with English and French glosses.

    Each TEXT is a Bible, a file of sentence pairs, or any other text. MODEL guesses the parts of
    speech. Every guess is marked. Correct the sheet, and give it back with --lexicon.

    \b
    baat dictionary my.baat bible.usfm news.txt -o draft.xlsx
    baat dictionary my.baat bible.usfm --lexicon draft.xlsx -o words.html -o words.docx
    """
    words = baat.dictionary(lexicon=lexicons, **settings)
    for output in outputs:
        words.save(output)
    click.echo(str(words), err=True)


@click.command(cls=Command)
@options.raw_texts
@options.output_to(
    "FILE",
    "A .dic for Hunspell (its .aff is written too), a .oxt for LibreOffice, "
    "a .kpj for Keyman, or a .zip of them all.",
    required=True,
)
@click.option(
    "--language",
    metavar="CODE",
    help="The language's code, such as wo. LibreOffice and Keyman need it. "
    "It also chooses the side of a file of sentence pairs.",
)
@options.languages
@options.lexicon
@options.file("--affixes", help="Declared affixes, as for `baat morphology`.")
@options.file("--accept", help="A list of words always to accept.")
@options.file("--reject", help="A list of words never to accept.")
@click.option(
    "--left-out",
    type=options.OUTPUT,
    metavar="SHEET",
    help="List the likely typos and foreign words that were left out.",
)
@options.letters
@options.encoding
def speller(output: str, left_out: str | None, lexicons: tuple[str, ...], **settings: Any) -> None:
    """Make a spelling checker, or word prediction for a phone.

    \b
    baat speller bible.usfm wolof.txt -o wo.dic --left-out left-out.xlsx
    baat speller bible.usfm --affixes wolof --language wo -o wolof.oxt
    baat speller bible.usfm --language wo -o wolof.kpj
    baat speller pairs.tsv --languages fr wo --language wo -o wolof.zip
    """
    from baat.sharing.speller.outliers import Outlier
    from baat.sharing.speller.saving import language_for

    language_for(output, settings["language"])  # A wrong name is refused before the slow work.
    checker = baat.speller(lexicon=lexicons, **settings)
    checker.save(output)
    if left_out:
        emit_table([Outlier._fields, *checker.left_out], left_out)
    click.echo(checker.summary(), err=True)


@click.command(cls=Command)
@click.argument("files", type=options.INPUT, nargs=-1, required=True, metavar="FILE...")
@click.option(
    "-o", "--output", type=options.FOLDER, required=True, metavar="FOLDER", help="A new folder."
)
@click.option(
    "--licence",
    "--license",
    "licence",
    metavar="NAME",
    help="The licence, such as CC-BY-4.0. It also says that you have the right to share any text "
    "whose licence is unknown.  [default: the strictest licence of the texts]",
)
@click.option(
    "--credit", "credits", multiple=True, metavar="TEXT", help="Who made it. Can be repeated."
)
@click.option("--name", metavar="TEXT", help="Its title.  [default: the name of FOLDER]")
@click.option("--language", metavar="NAME", help="The language of tagged text, such as wo.")
@options.tagset
@options.languages
@click.option(
    "--split",
    type=click.FloatRange(0, 50),
    default=10,
    metavar="PERCENT",
    help="The size of the validation set, and of the test set.",
)
@options.file("--previous", metavar="FOLDER", help="An earlier release, whose splits are kept.")
@click.option(
    "--reviewed",
    is_flag=True,
    help="People have checked all of it, even what a tagger or an aligner first made.",
)
@click.option(
    "--permission",
    is_flag=True,
    help="The owners of the texts allow --licence, although their own licences do not.",
)
@options.as_json
@options.encoding
def publish(as_json: bool, **settings: Any) -> None:
    """Write a corpus as a data set that is ready to share.

    Each FILE is tagged text, or each holds sentence pairs. FOLDER gets splits, a licence,
    statistics and a data card, and Hugging Face datasets loads it. Guesses are left out.
    With --tagset, the data set also explains its tags.

    \b
    baat publish gold.conllu --language wo --licence CC-BY-4.0 --reviewed -o wolof-pos
    baat publish pairs.tsv --languages fr wo --licence CC-BY-4.0 -o french-wolof
    """
    emit_report(baat.publish(**settings), as_json=as_json)
