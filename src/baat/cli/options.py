"""Arguments and options that several commands share, so that each has one name and one meaning."""

from collections.abc import Callable
from typing import Any

import click

Option = Callable[[Any], Any]

INPUT = click.Path(allow_dash=True)
"""Opened by the library, whose messages name the cause on one line."""

OUTPUT = click.Path(dir_okay=False)
"""The command group refuses an output that is also one of the command's inputs."""

FOLDER = click.Path(file_okay=False)


def file(*names: str, metavar: str = "FILE", **settings: Any) -> Option:
    """An option that names a file to read."""
    return click.option(*names, type=INPUT, metavar=metavar, **settings)


def files(*names: str, help: str, **settings: Any) -> Option:
    return file(*names, multiple=True, help=f"{help} Repeats.", **settings)


def output_to(metavar: str, help: str, **settings: Any) -> Option:
    return click.option("-o", "--output", type=OUTPUT, metavar=metavar, help=help, **settings)


# These take the same kind of value in every command, and each says what it does with it.


def bitext(help: str) -> Option:
    return files("--bitext", "bitexts", help=help)


def threshold(help: str, **settings: Any) -> Option:
    kind = click.FloatRange(0, 1)
    return click.option("--threshold", type=kind, metavar="P", help=help, **settings)


as_json = click.option("--json", "as_json", is_flag=True, help="Print the figures as JSON.")
encoding = click.option(
    "--encoding", metavar="NAME", help="The input's encoding, if it is not found by itself."
)
seed = click.option(
    "--seed",
    type=click.IntRange(0, 2**32 - 1),
    default=0,
    metavar="N",
    help="Seed for random choices.",
)
threads = click.option(
    "--threads", type=click.IntRange(1), metavar="N", help="Cores to use. The result is the same."
)


_pretokenized = click.option(
    "--pretokenized", is_flag=True, help="One sentence a line, with words separated by spaces."
)
letters = click.option(
    "--letters",
    metavar="MARKS",
    multiple=True,
    help='Marks that are letters or tone: "= :". With a letter, only on that side: "a:". Repeats.',
)
model_output = output_to("MODEL", "Where to save the tagger.", required=True)
text = files("--text", "texts", help="Raw text of the kind you will tag.")
tagset = file(
    "--tagset",
    metavar="NAME|FILE",
    help="Allow only these tags: a file, or a name from `baat tagset show`.",
)
level = click.option(
    "--level",
    metavar="NAME",
    help="Which tags: upos, xpos, feats, universal, or a coarser level of the tagset.",
)
pack = file("--pack", help="A source pack to use in place of baat's own.")
output = output_to("FILE", "Write this file, not standard output.")
source_format = click.option(
    "--from", "format", metavar="FORMAT", help="The input's format, if it is not found by itself."
)
lexicon = files(
    "--lexicon", "lexicons", help="Words with their tags: a table, a word list, LIFT or Toolbox."
)
sheet = output_to("SHEET", "Write the list as .xlsx, .csv or .tsv.")
languages = click.option(
    "--languages",
    nargs=2,
    metavar="SOURCE TARGET",
    help="Choose two of a file's languages, or name them if it does not: fr wo.",
)
reports = click.option(
    "-o",
    "--output",
    "outputs",
    type=OUTPUT,
    multiple=True,
    metavar="FILE",
    help="Also write a .html, .tex, .csv, .xlsx, .json or .md report. Repeats.",
)
report_format = click.option(
    "--to",
    "target",
    type=click.Choice(["text", "json", "csv", "latex", "markdown", "html"]),
    default="text",
    help="What to print.",
)
exemplars = files("--exemplars", help="Tags with example words, or any lexicon.")
corpus_format = click.option(
    "--to",
    "target",
    metavar="FORMAT",
    help="As for convert.  [default: by the output's name, or conllu]",
)
raw_texts = click.argument("texts", type=INPUT, nargs=-1, required=True, metavar="TEXT...")


abbreviations = file(
    "--abbreviations", help="Abbreviations and other words to keep whole, one a line."
)
side = click.option(
    "--language",
    metavar="NAME",
    help="The side to read, where a text is a file of sentence pairs: wo, or target.",
)


def letters_and_abbreviations(command: Callable[..., None]) -> Callable[..., None]:
    return letters(abbreviations(command))


def tokenising(command: Callable[..., None]) -> Callable[..., None]:
    """Add --pretokenized, --letters and --abbreviations."""
    return _pretokenized(letters_and_abbreviations(command))
