from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from baat.cli import options
from baat.cli.group import Command
from baat.formats.registry import CORPORA, Holds, names, writers

if TYPE_CHECKING:
    from baat.text import Tokeniser


def _written(*holds: Holds) -> str:
    return ", ".join(names(writers(*holds)))


@click.command(cls=Command)
@click.argument("file", type=options.INPUT)
@click.argument("other", type=options.INPUT, required=False)
@click.option(
    "--to",
    "target",
    metavar="FORMAT",
    help=f"Text: {_written(Holds.TAGGED, Holds.TEXT)}. Verses: {_written(Holds.VERSES)}. "
    f"Pairs: {_written(Holds.PAIRS)}. With --tags: eaf, flextext.  [default: by the output's name]",
)
@options.source_format
@options.output
@options.languages
@options.file("--tags", help="Corrected tags to put into a copy of an ELAN or FLEx FILE.")
@click.option("--overwrite", is_flag=True, help="Let --tags replace tags that a person gave.")
@options.tagset
@options.level
@options.encoding
@options.tokeniser
@options.language
def convert(
    file: str,
    other: str | None,
    target: str | None,
    source: str | None,
    output: str | None,
    languages: tuple[str, str] | None,
    tags: str | None,
    overwrite: bool,
    tagset: str | None,
    level: str | None,
    encoding: str | None,
    tokeniser: "Tokeniser",
) -> None:
    """Convert text, tagged text, a Bible or sentence pairs.

    OTHER is a translation of FILE, line for line or verse for verse.

    \b
    baat convert gold.txt -o gold.conllu
    baat convert my-bible.zip --to tsv
    baat convert gold.txt --tagset mongolian --level upos --to conllu
    baat convert french.txt wolof.txt --languages fr wo -o pairs.tmx
    baat convert story.eaf --tags corrected.conllu -o tagged.eaf
    """
    from baat.cli.terminal import emit, emit_bytes, emit_pairs
    from baat.corpus import Bitext
    from baat.formats import conversion
    from baat.formats.interlinear import TaggedCopy
    from baat.formats.naming import format_for
    from baat.formats.replacing import check_replaceable
    from baat.formats.tagsets import read_tagset

    stated, target = target, target or TaggedCopy.format_of(output, None)
    # Pairs come first: unlike `columns`, the name `tsv` lets the input decide what is written.
    if not target and (named := format_for(output, (Holds.PAIRS, *CORPORA))):
        target = named.name
    if not target:
        raise click.UsageError("give --to FORMAT, or an output whose name says it: -o out.conllu.")
    if bool(tags) != bool(TaggedCopy.format_of(None, target)) or (overwrite and not tags):
        raise click.UsageError("--tags FILE and an .eaf or .flextext output need each other.")
    settings: dict[str, Any] = {
        # A workbook that is only named keeps tags, as `tsv` does. `--to xlsx` always means pairs.
        "to": "tsv" if target == "xlsx" and not stated else target,
        "tagset": read_tagset(tagset) if tagset else None,
        "level": level,
        "encoding": encoding,
        "tokeniser": tokeniser,
    }
    if tags:
        emit_bytes([conversion.with_tags(file, tags, overwrite=overwrite, **settings)], output)
        return
    keep_tags = not stated and target in ("xlsx", "tsv")
    converted = conversion.convert(
        file, other, keep_tags=keep_tags, format=source, languages=languages, **settings
    )
    if isinstance(converted, Bitext):
        if output:  # Only now is it known that these are not tagged words.
            check_replaceable(Path(output), None)
        emit_pairs(converted, output, target)
    else:
        emit(converted, output, stated)
