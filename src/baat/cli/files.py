"""Commands that work with files: convert, stats and tagset."""

import sys
from typing import Any

import click

import baat
from baat.cli import options
from baat.cli.group import Command
from baat.cli.terminal import emit_report
from baat.formats.registry import ContentType, names, writers


def _output_formats(*holds: ContentType) -> str:
    """Return the names of the formats that can store this content, for the help."""
    return ", ".join(names(writers(*holds)))


@click.command(cls=Command)
@click.argument("file", type=options.INPUT)
@click.argument("other", type=options.INPUT, required=False)
@click.option(
    "--to",
    metavar="FORMAT",
    help=f"The output format. Text: {_output_formats(ContentType.TAGGED, ContentType.TEXT)}. "
    f"Verses: {_output_formats(ContentType.VERSES)}. "
    f"Pairs: {_output_formats(ContentType.PAIRS)}. "
    "With --tags: eaf, flextext.  [default: by file extension]",
)
@options.source_format
@options.output
@options.languages
@options.file("--tags", help="Corrected tags to put into a copy of an ELAN or FLEx FILE.")
@click.option("--overwrite", is_flag=True, help="Let --tags replace tags that a person gave.")
@options.files(
    "--corrections",
    metavar="SHEET",
    help="A filled-in sheet from search, audit, agree or tagset check, to apply to FILE.",
)
@options.tagset
@options.level
@options.encoding
@options.tokenising
@options.side
def convert(file: str, output: str | None, to: str | None, **settings: Any) -> None:
    """Convert a file, or apply corrections to its tags.

    FILE holds text, tagged text, a Bible or sentence pairs. OTHER is its translation, with
    matching lines or verses.

    \b
    baat convert gold.txt -o gold.conllu
    baat convert my-bible.zip --to tsv
    baat convert gold.txt --tagset mongolian --level upos --to conllu
    baat convert french.txt wolof.txt --languages fr wo -o pairs.tmx
    baat convert story.eaf --tags corrected.conllu -o tagged.eaf
    baat convert gold.conllu --corrections checked.xlsx -o corrected.conllu
    """
    from baat.formats.naming import format_extension

    if not (to or format_extension(output) or settings["corrections"]):
        raise click.UsageError("give --to FORMAT, or an output whose name says it: -o out.conllu.")
    destination = output if output and output != "-" else sys.stdout.buffer
    baat.convert(file, output=destination, to=to, **settings)


@click.command(cls=Command)
@click.argument("paths", type=options.INPUT, nargs=-1, required=True)
@click.option(
    "--language",
    multiple=True,
    metavar="NAME",
    help="A language, written as in the names of your folders, files or columns. Can be repeated.",
)
@options.reports
@options.report_format
@options.as_json
@options.tokenising
@options.encoding
def stats(outputs: tuple[str, ...], target: str, as_json: bool, **settings: Any) -> None:
    """Count sentences, words and vocabulary by language and domain.

    PATHS are texts, files of sentence pairs, and folders such as corpus/laws/wol.

    \b
    baat stats corpus -o report.html
    baat stats pairs.tsv --language French --language Wolof
    """
    emit_report(baat.stats(**settings), outputs, target, as_json=as_json)


@click.group()
def tagset() -> None:
    """Show a tagset, check tagged text against one, or infer one."""


@tagset.command(cls=Command)
@click.argument("tagset", type=options.INPUT, required=False, metavar="[TAGSET]")
@click.argument("tags", nargs=-1, metavar="[TAG]...")
@click.option("--level", metavar="NAME", help="Show one of its coarser levels.")
@click.option("--json", "as_json", is_flag=True, help="Print the tagset as JSON.")
@options.output_to(
    "FILE", "Save the tagset as .toml, to edit, or write the list as .html or .xlsx."
)
@options.encoding
def show(as_json: bool, output: str | None, **settings: Any) -> None:
    """List the tags of TAGSET, or explain each TAG.

    Without TAGSET, list the built-in tagsets.

    \b
    baat tagset show upos
    baat tagset show mongolian NBS
    baat tagset show my-tags.xlsx -o my-tags.toml
    """
    from baat.annotation.tagsets import TagsetDescription
    from baat.storage import extension

    description = baat.show_tagset(**settings)
    wants_toml = output and (output == "-" or extension(output) == ".toml")
    if wants_toml and isinstance(description, TagsetDescription):
        _emit_tagset(description.tagset, output)
    else:
        emit_report(description, [output] if output and output != "-" else [], as_json=as_json)


@tagset.command(cls=Command)
@click.argument("tagset", type=options.INPUT, metavar="TAGSET")
@click.argument("gold", type=options.INPUT, nargs=-1, required=True, metavar="GOLD...")
@click.option("--level", metavar="NAME", help="The text is tagged at this coarser level.")
@options.output_to("SHEET", "Write them as a sheet in which to give the right tags.")
@options.as_json
@options.encoding
def check(output: str | None, as_json: bool, **settings: Any) -> None:
    """List the tags in GOLD that are not in TAGSET.

    The exit status is 1 if there are any, unless they go to a sheet.

    \b
    baat tagset check upos gold.conllu
    baat tagset check upos gold.conllu -o stray.xlsx
    """
    result = baat.check_tagset(**settings)
    emit_report(result, [output] if output else [], as_json=as_json)
    click.get_current_context().exit(bool(result.faults) and not output)


@tagset.command(cls=Command)
@click.argument("gold", type=options.INPUT, nargs=-1, required=True, metavar="GOLD...")
@click.option(
    "--level",
    type=click.Choice(["upos", "xpos"]),
    help="The column to describe. By default XPOS, if there is any.",
)
@click.option("--json", "as_json", is_flag=True, help="Print the tagset as JSON.")
@options.output
@options.encoding
def infer(as_json: bool, output: str | None, **settings: Any) -> None:
    """Write a first tagset, as TOML, from the tags that GOLD uses.

    \b
    baat tagset infer gold.conllu -o my-tags.toml
    """
    draft = baat.infer_tagset(**settings)
    if not as_json or output not in (None, "-"):
        _emit_tagset(draft, output)
    if as_json:
        emit_report(baat.show_tagset(draft), as_json=True)


def _emit_tagset(tagset: "baat.Tagset", output: str | None) -> None:
    """Write a tagset to a file, or print it as TOML."""
    from baat.formats.tagsets import to_toml

    if output and output != "-":
        baat.write(tagset, output)
    else:
        click.echo(to_toml(tagset), nl=False)
