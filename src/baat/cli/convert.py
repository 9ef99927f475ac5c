from typing import TYPE_CHECKING

import click

from baat.cli import options
from baat.cli.group import Command

if TYPE_CHECKING:
    from baat.text import Tokeniser


@click.command(cls=Command)
@click.argument("file", type=options.INPUT)
@click.argument("other", type=options.INPUT, required=False)
@click.option(
    "--to",
    "target",
    metavar="FORMAT",
    required=True,
    help="Text: conllu, columns, csv, vertical, slash, underscore, tokens, text. Verses: tsv, "
    "usfm. Pairs: tsv, csv, xlsx, tmx, xliff, xliff2, jsonl, docx. With --tags: eaf, flextext.",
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
def convert(
    file: str,
    other: str | None,
    target: str,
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
    baat convert gold.txt --to conllu -o gold.conllu
    baat convert my-bible.zip --to tsv
    baat convert gold.txt --tagset mongolian --level upos --to conllu
    baat convert french.txt wolof.txt --languages fr wo --to tmx -o pairs.tmx
    baat convert story.eaf --tags corrected.conllu --to eaf -o tagged.eaf
    """
    from baat.cli.terminal import emit, emit_bytes, emit_pairs
    from baat.corpus.levels import reduced
    from baat.formats import bitexts, stream
    from baat.formats.bitexts.translated import as_corpus
    from baat.formats.interlinear import TaggedCopy
    from baat.formats.reading import by_file, read_tagged
    from baat.formats.tagsets import read_tagset
    from baat.storage import InputFile

    given = InputFile.at(file, encoding)
    allowed = read_tagset(tagset) if tagset else None
    if bool(tags) != bool(TaggedCopy.format_of(None, target)) or (overwrite and not tags):
        raise click.UsageError("--tags FILE and --to eaf or --to flextext need each other.")
    if tags:
        copy, (tagged, *_) = TaggedCopy(given, target, tokeniser), read_tagged(tags)
        tagged = reduced(tagged, level, allowed) if tagset or level else tagged
        copy.fill(tagged, corrected=True, overwrite=overwrite)
        emit_bytes([copy.render()], output)
        return
    paired = bool(other or languages)
    if not paired and target == "tsv" and (verses := bitexts.quran_verses(given)):
        emit_pairs(verses, output, target)
        return
    if paired or (not source and bitexts.wants_pairs(given, target)):
        pairs = bitexts.read_bitext(given, other, languages=languages, encoding=encoding)
        if target in bitexts.FORMATS:
            emit_pairs(pairs, output, target)
        else:
            emit([as_corpus(pairs, tokeniser)], output, target)
        return
    batches = stream(given, format=source, tokeniser=tokeniser)
    if tagset or level:
        # Every tag is checked before anything is written.
        batches = iter([reduced(part, level, allowed) for part in by_file(batches)])
    emit(batches, output, target)
