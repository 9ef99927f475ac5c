"""``baat align sentences``."""

import json
from collections.abc import Iterable
from typing import TYPE_CHECKING

import click

from baat.cli import options
from baat.cli.group import Command
from baat.formats.registry import Holds, names, writers

if TYPE_CHECKING:
    from baat.text import Tokeniser


@click.command(cls=Command)
@click.argument("source", type=options.INPUT)
@click.argument("target", type=options.INPUT, required=False)
@click.option("--presplit", is_flag=True, help="Each line is one sentence.")
@click.option(
    "--to",
    "format",
    type=click.Choice([*names(writers(Holds.PAIRS)), "beads"]),
    help="Pairs as TSV by default, or as the output's extension says. Beads are sentence numbers.",
)
@options.output
@click.option(
    "--languages", nargs=2, metavar="SOURCE TARGET", help="Name the two languages: fr wo."
)
@options.files(
    "--dictionary", "dictionaries", help="Words and their translations: a table, LIFT or Toolbox."
)
@options.bitext("Sentence pairs in these two languages, to learn words from.")
@click.option(
    "--bibles",
    type=options.INPUT,
    nargs=2,
    metavar="BIBLE BIBLE",
    help="A Bible in each language, to learn words from.",
)
@options.threshold(
    "Leave out what has a lower confidence. 0.9 gives a cleaner corpus.", default=0.0
)
@click.option(
    "--unpaired", is_flag=True, help="Keep sentences with no translation among the pairs."
)
@click.option(
    "--confidence", is_flag=True, help="Add each bead's confidence. Pairs always have it."
)
@options.file("--anchors", metavar="BEADS", help="Beads to keep as they are.")
@options.file("--gold", metavar="BEADS", help="Print a score against these.")
@options.as_json
@options.spelling
@options.encoding
@options.threads
def sentences(
    source: str,
    target: str | None,
    presplit: bool,
    format: str | None,
    output: str | None,
    languages: tuple[str, str] | None,
    dictionaries: tuple[str, ...],
    bitexts: tuple[str, ...],
    bibles: tuple[str, str] | None,
    threshold: float,
    unpaired: bool,
    confidence: bool,
    anchors: str | None,
    gold: str | None,
    as_json: bool,
    tokeniser: "Tokeniser",
    encoding: str | None,
    threads: int | None,
) -> None:
    """Pair the sentences of the document SOURCE with those of its translation TARGET.

    Prints sentence pairs, each with the probability that it is right. Sentences may be joined,
    split or missing. Given two folders, it aligns the files that have the same name, and learns
    words from all of them together. Without TARGET, SOURCE has both languages: as a table of two
    columns, or as paragraphs that alternate.

    \b
    baat align sentences french.docx wolof.pdf -o pairs.xlsx
    """
    from baat.alignment.sentences import align_documents, reading, results
    from baat.cli.terminal import emit_bytes
    from baat.errors import notes
    from baat.formats.beads import render_beads
    from baat.formats.bitexts import read_bitext, render_bitext, write_bitext
    from baat.formats.glossaries import read_glossary
    from baat.storage import extension

    if as_json and not gold:
        raise click.UsageError(
            "--json prints the score, so it needs --gold. For pairs: --to jsonl."
        )
    documents = reading.read_documents(
        source, target, presplit=presplit, encoding=encoding, tokeniser=tokeniser
    )
    truth = reading.beads_for(documents, gold) if gold else None
    lessons = [read_glossary(path, encoding) for path in dictionaries]
    lessons += [read_bitext(path, encoding=encoding) for path in bitexts]
    lessons += [read_bitext(*bibles, encoding=encoding)] if bibles else []
    found = align_documents(
        [(document.source, document.target) for document in documents],
        anchors=reading.beads_for(documents, anchors) if anchors else None,
        known=[pair for lesson in lessons for pair in reading.oriented(lesson, documents)],
        threads=threads,
    )
    notes.info("%s", results.summary(documents, found))
    found = [[bead for bead in beads if bead.confidence >= threshold] for beads in found]

    output = None if output == "-" else output
    if truth is not None:
        from baat.evaluation.beads import score_beads

        score = score_beads(zip(found, truth, strict=True))
        click.echo(json.dumps(score.figures()) if as_json else score.text())
        if not output:
            return
    pairs = results.to_bitext(documents, found, unpaired=unpaired)
    format = format or ("tsv" if extension(output or "") in ("", ".tsv", ".txt") else None)
    pieces: Iterable[bytes]
    if format == "beads":
        pieces = (
            line.encode()
            for document, beads in zip(documents, found, strict=True)
            for line in render_beads(beads, confidence=confidence, document=document.name)
        )
    elif format == "tsv":
        pieces = map(str.encode, results.scored_lines(pairs))
    elif output:
        write_bitext(pairs, output, format, languages=languages)
        return
    else:
        pieces = render_bitext(pairs, format or "tsv", languages=languages)
    emit_bytes(pieces, output)
