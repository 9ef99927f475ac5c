from typing import TYPE_CHECKING

import click

from baat.cli import options
from baat.cli.group import Command

if TYPE_CHECKING:
    from baat.text import Tokeniser


@click.command(cls=Command)
@click.argument("model", type=options.INPUT)
@click.argument("file", type=options.INPUT, default="-")
@options.output
@options.corpus_format
@options.source_format
@click.option("--confidence", is_flag=True, help="Add each tag's probability to the last column.")
@options.lexicon
@click.option(
    "--strict", is_flag=True, help="Allow no exception to the lexicon's complete entries."
)
@options.tokeniser
@options.encoding
@options.threads
@options.language
def tag(
    model: str,
    file: str,
    output: str | None,
    target: str | None,
    source: str | None,
    confidence: bool,
    lexicons: tuple[str, ...],
    strict: bool,
    tokeniser: "Tokeniser",
    encoding: str | None,
    threads: int | None,
) -> None:
    """Tag a text, or standard input.

    \b
    baat tag my.baat story.txt -o story.conllu
    baat tag my.baat story.txt --lexicon words.tsv
    baat tag my.baat story.eaf -o tagged.eaf
    """
    from functools import partial

    import baat
    from baat.cli.terminal import emit, emit_bytes
    from baat.formats import stream
    from baat.formats.folders import one_file
    from baat.formats.interlinear import TaggedCopy
    from baat.formats.lexicons import read_lexicon
    from baat.formats.writing import format_of
    from baat.kernels import in_threads
    from baat.progress import track

    target = TaggedCopy.format_of(output, target) or format_of(output, target)
    if confidence and target != "conllu":
        raise click.UsageError(f"only CoNLL-U has room for --confidence; {target} has not.")
    tagger = baat.load(model)
    if lexicons or strict:
        tagger = tagger.with_lexicon(read_lexicon(lexicons, tagger.known_tags), strict=strict)
    tokeniser = options.tokeniser_for(tagger, tokeniser)
    if TaggedCopy.format_of(None, target):
        copy = TaggedCopy(one_file(file, encoding), target, tokeniser)
        copy.fill(tagger.tag(copy.corpus, threads=threads))
        emit_bytes([copy.render()], output)
        return
    batches = stream(file, format=source, encoding=encoding, tokeniser=tokeniser)
    if target != "conllu":  # With room for one tag, the input's own must not take the place.
        batches = (batch.untagged() for batch in batches)
    # Tagging releases the GIL, so it overlaps with reading the next batch and writing the last.
    tagged = in_threads(partial(tagger.tag, confidence=confidence, threads=1), batches, threads)
    emit(track(tagged, "Tagging") if output else tagged, output, target)
