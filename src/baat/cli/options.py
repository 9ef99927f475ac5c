"""Arguments and options that several commands share, so that each has one name and meaning."""

from collections.abc import Callable
from typing import Any

import click

Option = Callable[[Any], Any]

INPUT = click.Path(allow_dash=True)
"""A file to read. Click does not check it, because the library gives better error messages."""

OUTPUT = click.Path(dir_okay=False)
"""A file to write. ``outputs.check_outputs`` checks it before the command starts."""

FOLDER = click.Path(file_okay=False)


def file(*names: str, metavar: str = "FILE", **settings: Any) -> Option:
    """Return an option that names a file to read."""
    return click.option(*names, type=INPUT, metavar=metavar, **settings)


def files(*names: str, help: str, **settings: Any) -> Option:
    """Return an option that names a file to read, and that can be given several times."""
    return file(*names, multiple=True, help=f"{help} Can be repeated.", **settings)


def output_to(metavar: str, help: str, **settings: Any) -> Option:
    """Return the option ``-o``, which names a file to write."""
    return click.option("-o", "--output", type=OUTPUT, metavar=metavar, help=help, **settings)


# The next two options have the same type in every command, but each command gives its own help.


def bitext(help: str) -> Option:
    return files("--bitext", "bitexts", help=help)


def threshold(help: str, **settings: Any) -> Option:
    probability = click.FloatRange(0, 1)
    return click.option("--threshold", type=probability, metavar="P", help=help, **settings)


as_json = click.option("--json", "as_json", is_flag=True, help="Print the result as JSON.")
encoding = click.option(
    "--encoding", metavar="NAME", help="The encoding of the input, if baat does not detect it."
)
seed = click.option(
    "--seed",
    type=click.IntRange(0, 2**32 - 1),
    default=0,
    metavar="N",
    help="Seed for random choices.",
)
_THREADS: dict[str, Any] = {
    "type": click.IntRange(1),
    "metavar": "N",
    "help": "How many processor cores to use. It does not change the result.",
}
threads = click.option("--threads", **_THREADS)
workers = click.option("--threads", "--workers", "workers", **_THREADS)


_pretokenized = click.option(
    "--pretokenized",
    is_flag=True,
    help="The input has one sentence per line, with spaces between words.",
)
letters = click.option(
    "--letters",
    metavar="MARKS",
    multiple=True,
    help='Punctuation marks that are letters or tone marks in your language, such as "= :". '
    'Write "a:" to accept the mark only after a letter, or "!a" only before one. Can be repeated.',
)
model_output = output_to("MODEL", "Where to save the tagger.", required=True)
text = files("--text", "texts", help="Raw text of the kind you will tag.")
tagset = file(
    "--tagset",
    metavar="NAME|FILE",
    help="Use only the tags of this tagset: a file, or a name from `baat tagset show`.",
)
level = click.option(
    "--level",
    metavar="NAME",
    help="Which tags to use: upos, xpos, feats, universal, or a coarser level of the tagset.",
)
pack = file("--pack", help="A source pack to use instead of the built-in one.")
output = output_to("FILE", "Write to this file instead of standard output.")
source_format = click.option(
    "--from",
    "format",
    metavar="FORMAT",
    help="The format of the input, if baat does not detect it.",
)
lexicon = files(
    "--lexicon", "lexicons", help="Words with their tags: a table, a word list, LIFT or Toolbox."
)
sheet = output_to("SHEET", "Write the list as .xlsx, .csv or .tsv.")
languages = click.option(
    "--languages",
    nargs=2,
    metavar="SOURCE TARGET",
    help="The two languages, such as fr wo. Use it if the file has more than two, "
    "or does not name them.",
)
reports = click.option(
    "-o",
    "--output",
    "outputs",
    type=OUTPUT,
    multiple=True,
    metavar="FILE",
    help="Also write a .html, .tex, .csv, .xlsx, .json or .md report. Can be repeated.",
)
report = click.option(
    "--report",
    "reports",
    type=OUTPUT,
    multiple=True,
    metavar="FILE",
    help="Also write what is printed as a .html, .csv, .xlsx, .json or .txt file. Can be repeated.",
)
"""As ``reports``, for a command whose ``-o`` writes something else."""
report_format = click.option(
    "--to",
    "target",
    type=click.Choice(["text", "json", "csv", "latex", "markdown", "html"]),
    default="text",
    help="The format to print.",
)
exemplars = files("--exemplars", help="Tags with example words, or any lexicon.")
corpus_format = click.option(
    "--to",
    "target",
    metavar="FORMAT",
    help="The output format, as for `baat convert`.  [default: by file extension, or conllu]",
)
raw_texts = click.argument("texts", type=INPUT, nargs=-1, required=True, metavar="TEXT...")


abbreviations = file(
    "--abbreviations", help="Abbreviations and other words that must not be split, one per line."
)
side = click.option(
    "--language",
    metavar="NAME",
    help="Which language to read from a file of sentence pairs, such as wo, or target.",
)


def letters_and_abbreviations(command: Callable[..., None]) -> Callable[..., None]:
    """Add --letters and --abbreviations."""
    return letters(abbreviations(command))


def tokenising(command: Callable[..., None]) -> Callable[..., None]:
    """Add --pretokenized, --letters and --abbreviations."""
    return _pretokenized(letters_and_abbreviations(command))
