"""Commands that make something to give to others."""

from typing import Any

import click

import baat
from baat.cli import options
from baat.cli.group import Command
from baat.cli.terminal import emit_report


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

    \b
    baat publish gold.conllu --language wo --licence CC-BY-4.0 --reviewed -o wolof-pos
    baat publish pairs.tsv --languages fr wo --licence CC-BY-4.0 -o french-wolof
    """
    emit_report(baat.publish(**settings), as_json=as_json)
