"""Arguments and options that several commands share, so that each has one name and one meaning."""

from pathlib import Path

import click

INPUT = click.Path(allow_dash=True)
"""Opened by the library, whose messages name the cause on one line."""

OUTPUT = click.Path(dir_okay=False)
"""The command group refuses an output that is also one of the command's inputs."""

READ_EARLY = "baat.read_early"
"""Where the context keeps inputs that were read while the options were parsed."""

METHODS = "crf, baseline, hmm, tnt, tree, svm, maxent"

as_json = click.option("--json", "as_json", is_flag=True, help="Print the figures as JSON.")
encoding = click.option(
    "--encoding", metavar="NAME", help="The input's encoding, if it is not found by itself."
)
pretokenized = click.option(
    "--pretokenized", is_flag=True, help="One sentence a line, with words separated by spaces."
)
seed = click.option(
    "--seed", type=click.IntRange(0, 2**32 - 1), default=0, help="Seed for random choices."
)
threads = click.option(
    "--threads", type=click.IntRange(1), metavar="N", help="Cores to use. The result is the same."
)


def _word_list(ctx: click.Context, param: click.Parameter, path: str | None) -> tuple[str, ...]:
    if path is None or ctx.resilient_parsing:  # Completing a command reads no file.
        return ()
    from baat.storage import InputFile

    ctx.meta.setdefault(READ_EARLY, []).append(Path(path))
    lines = InputFile.at(path).read_text().splitlines()
    return tuple(word for line in lines if not line.startswith("#") for word in line.split())


abbreviations = click.option(
    "--abbreviations",
    type=click.Path(allow_dash=True),
    metavar="FILE",
    callback=_word_list,
    help="Abbreviations and other words to keep whole, one a line.",
)
model_output = click.option(
    "-o", "--output", type=OUTPUT, required=True, metavar="MODEL", help="Where to save the tagger."
)
text = click.option(
    "--text",
    "texts",
    type=INPUT,
    multiple=True,
    metavar="FILE",
    help="Raw text of the kind you will tag. Repeats.",
)
tagset = click.option(
    "--tagset",
    type=INPUT,
    metavar="NAME|FILE",
    help="Allow only these tags: a file, or a name from `baat tagset show`.",
)
level = click.option(
    "--level",
    metavar="NAME",
    help="Which tags: upos, xpos, feats, universal, or a coarser level of the tagset.",
)
pack = click.option(
    "--pack", type=INPUT, metavar="FILE", help="A source pack to use in place of baat's own."
)
output = click.option(
    "-o", "--output", type=OUTPUT, metavar="FILE", help="Write this file, not standard output."
)
source_format = click.option(
    "--from", "source", metavar="FORMAT", help="The input's format, if it is not found by itself."
)
lexicon = click.option(
    "--lexicon",
    "lexicons",
    type=INPUT,
    multiple=True,
    metavar="FILE",
    help="Words with their tags: a table, a word list, LIFT or Toolbox. Repeats.",
)
sheet = click.option(
    "-o", "--output", type=OUTPUT, metavar="SHEET", help="Write the list as .xlsx, .csv or .tsv."
)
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
exemplars = click.option(
    "--exemplars",
    type=INPUT,
    multiple=True,
    metavar="FILE",
    help="Tags with example words, or any lexicon. Repeats.",
)
