"""The commands ``align``, ``filter``, ``mt``."""

import json
from collections.abc import Iterable
from typing import TYPE_CHECKING, Any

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
    from baat.formats.lexicons.glossaries import read_glossary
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


@click.group()
def align() -> None:
    """Find what translates what in a parallel text."""


align.add_command(sentences)


@align.command(cls=Command)
@click.argument("source", type=options.INPUT)
@click.argument("target", type=options.INPUT, required=False)
@options.languages
@options.tokeniser
@click.option("--confidence", is_flag=True, help="Add each link's confidence: 0-1:0.93.")
@click.option("--tokens", is_flag=True, help="Put both sides' words before the links, with tabs.")
@options.threshold("The confidence that a link needs. Higher gives fewer, surer links.")
@click.option(
    "--effort",
    type=click.Choice(["full", "quick"]),
    default="full",
    help="Quick is about twice as fast and a little less accurate.",
)
@options.output
@options.encoding
@options.threads
def words(
    source: str,
    target: str | None,
    languages: tuple[str, str] | None,
    tokeniser: "Tokeniser",
    confidence: bool,
    tokens: bool,
    threshold: float | None,
    effort: str,
    output: str | None,
    encoding: str | None,
    threads: int | None,
) -> None:
    """Link the words of each line of SOURCE to those of the same line of TARGET.

    Prints a line of links for each line of input: 0-2 joins the first word of the source to the
    third of the target. Without TARGET, SOURCE holds sentence pairs: lines with a tab or |||, a
    table, TMX, XLIFF or JSON Lines. The same input always gives the same links.

    \b
    baat align words french.txt wolof.txt --tokens -o links.tsv
    """
    from baat import alignment
    from baat.cli.terminal import emit_bytes
    from baat.formats.bitexts import read_bitext
    from baat.formats.corpora.plain import write_tokens

    pairs = read_bitext(source, target, languages=languages, encoding=encoding, blanks=True)
    corpora = alignment.tokenised(pairs, tokeniser)
    links = alignment.align(*map(alignment.Side.of, corpora), effort=effort, threads=threads)
    links = links.final() if threshold is None else links.final(threshold)
    texts = ["".join(write_tokens([corpus])).split("\n")[:-1] for corpus in corpora if tokens]
    rows = zip(*texts, links.pharaoh(confidence=confidence), strict=True)
    emit_bytes((("\t".join(row) + "\n").encode() for row in rows), output)


@align.command(cls=Command)
@click.argument("text", type=options.INPUT)
@click.argument("translation", type=options.INPUT)
@options.file("--tagger", metavar="MODEL", help="Tags the translation.")
@click.option("--name", default="translation", metavar="NAME", help="Its language, such as fra.")
@options.bitext("More sentence pairs for the aligner, TEXT's language first.")
@options.file("--for", "reader", metavar="MODEL", help="Split TEXT as this tagger does.")
@options.output
@options.tokeniser
@options.encoding
@options.threads
def tags(
    text: str,
    translation: str,
    tagger: str | None,
    name: str,
    bitexts: tuple[str, ...],
    reader: str | None,
    output: str | None,
    tokeniser: "Tokeniser",
    encoding: str | None,
    threads: int | None,
) -> None:
    """Give each word of TEXT the tags of its counterparts in TRANSLATION, as a clue.

    Writes CoNLL-U, whose clues train, tag, evaluate and compare use by themselves. Bibles are
    paired by verse, and other texts by sentence id, or else in order. In plain text a sentence
    is a line. For a second language, run it again on the output with another --name.

    \b
    baat align tags gold.conllu french.txt --tagger fra.baat --name fra -o clued.conllu
    """

    import baat
    from baat.alignment import tokenised
    from baat.cli.terminal import emit
    from baat.formats.bitexts import read_bitext
    from baat.tagging.parallel import add_clues, read_side

    ours, theirs = (baat.load(model) if model else None for model in (reader, tagger))
    first, second = (options.tokeniser_for(model, tokeniser) for model in (ours, theirs))
    sides = read_side(text, first, encoding), read_side(translation, second, encoding)
    more = [tokenised(read_bitext(path, encoding=encoding), tokeniser) for path in bitexts]
    emit([add_clues(*sides, name, tagger=theirs, bitexts=more, threads=threads)], output, "conllu")


REASONS = "empty", "copied", "duplicate", "language", "length", "numbers", "alignment"


@click.command(cls=Command)
@click.argument("bitext", type=options.INPUT)
@click.argument("other", type=options.INPUT, required=False)
@options.output_to("FILE", "Where to save the pairs that are kept.", required=True)
@click.option(
    "--rejected",
    type=options.OUTPUT,
    metavar="SHEET",
    help="List the dropped pairs and why, as .xlsx, .csv or .tsv.",
)
@click.option(
    "--held-out",
    type=options.OUTPUT,
    metavar="FILE",
    help="Put a tenth of the pairs kept here, and not in -o, to score a model on.",
)
@click.option(
    "--keep", type=click.Choice(REASONS), multiple=True, help="Do not drop for this. Repeats."
)
@options.languages
@options.encoding
@options.as_json
def filter(
    bitext: str,
    other: str | None,
    output: str,
    rejected: str | None,
    held_out: str | None,
    keep: tuple[str, ...],
    languages: tuple[str, str] | None,
    encoding: str | None,
    as_json: bool,
) -> None:
    """Drop faulty sentence pairs, and say why.

    Pairs whose two languages have changed places are turned round.

    \b
    baat filter pairs.tsv -o clean.tsv --rejected dropped.xlsx
    baat filter news.fr news.wo -o clean.tmx --languages fr wo
    """
    import json

    from baat.alignment.direction import straightened
    from baat.collection import filtering
    from baat.collection.partition import hold_out
    from baat.formats.bitexts import read_bitext, write_bitext
    from baat.formats.tables.writing import Cell, write_table

    given = read_bitext(bitext, other, languages=languages, encoding=encoding)
    pairs = straightened(given)
    reasons = filtering.faults(pairs, keep)
    kept = pairs.select(place for place, reason in enumerate(reasons) if not reason)
    rest, test = hold_out(kept) if held_out else (kept, kept.select([]))
    if held_out and not len(test):
        raise click.ClickException(f"{len(kept):,} pairs are too few to hold any out.")
    if rejected:
        rows: list[list[Cell]] = [["line", "reason", "source", "target"]]
        lines = pairs.lines or range(1, len(pairs) + 1)
        every = zip(lines, reasons, pairs.source, pairs.target, strict=True)
        write_table(rejected, rows + [list(row) for row in every if row[1]])
    write_bitext(rest, output)
    if held_out:
        write_bitext(test, held_out)
        click.echo(f"Held out {len(test):,} pairs in {held_out}.", err=True)
    counts = {reason: reasons.count(reason) for reason in filtering.REASONS}
    if as_json:
        turned = sum(old != new for old, new in zip(given.source, pairs.source, strict=True))
        totals = {"pairs": len(pairs), "kept": len(kept), "turned": turned}
        click.echo(json.dumps(totals | {"dropped": counts}))
        return
    click.echo(f"Kept {len(kept):,} of {len(pairs):,} pairs.")
    for reason, count in counts.items():
        if count:
            click.echo(f"{count:>8,}  {reason}: {filtering.REASONS[reason]}")


METHODS = ["phrase", "lstm", "bilstm", "lstm-attention", "bilstm-attention", "transformer"]
NEURAL_OPTIONS = ["minutes", "epochs", "preset", "vectors", "curves"]

model = click.argument("model", type=options.INPUT, metavar="MODEL")
reverse = click.option(
    "--reverse", is_flag=True, help="Translate the second column into the first."
)


@click.group()
def mt() -> None:
    """Train a rough translation model on sentence pairs, and use it.

    \b
    baat mt train news.tsv bible.tsv -o fr-wo.baat
    baat mt translate fr-wo.baat article.txt
    """


@mt.command(cls=Command)
@click.argument("bitexts", type=options.INPUT, nargs=-1, required=True, metavar="BITEXT...")
@click.option(
    "-o", "--output", type=options.OUTPUT, required=True, metavar="MODEL", help="Where to save it."
)
@click.option(
    "--method",
    type=click.Choice(METHODS, case_sensitive=False),
    default=METHODS[0],
    show_default=True,
    help="All but the first need PyTorch.",
)
@click.option(
    "--dev",
    type=options.INPUT,
    multiple=True,
    metavar="BITEXT",
    help="Pairs to tune on, like those you will translate. Without it, some are held out. "
    "Repeats, for a text and its translation in two files.",
)
@click.option(
    "--text",
    type=options.INPUT,
    multiple=True,
    metavar="FILE",
    help="More text in the target language. Repeats.",
)
@click.option(
    "--minutes",
    type=click.FloatRange(0, min_open=True),
    metavar="N",
    help="Neural: fit the training into this time.",
)
@click.option(
    "--epochs", type=click.IntRange(1), metavar="N", help="Neural: the most passes over the pairs."
)
@click.option(
    "--preset",
    type=click.Choice(["sencorpus"], case_sensitive=False),
    help="LSTMs: the settings of the SenCorpus paper.",
)
@click.option(
    "--vectors",
    type=options.INPUT,
    multiple=True,
    metavar="FILE",
    help="Neural: word vectors of either language to start from. Repeats.",
)
@click.option(
    "--curves", type=options.OUTPUT, metavar="FILE", help="Neural: draw the losses in an .svg file."
)
@reverse
@options.languages
@options.letters
@options.encoding
@options.seed
@options.language
def train(bitexts: tuple[str, ...], output: str, **settings: Any) -> None:
    """Learn to translate the first column into the second.

    Give each kind of text a file of its own. Two Bibles, or two files that match line by
    line, are one BITEXT.

    \b
    baat mt train news.tsv bible.tsv -o fr-wo.baat
    baat mt train news.tsv french-bible.zip wolof-bible.zip -o fr-wo.baat
    baat mt train news.tsv bible.tsv --reverse -o wo-fr.baat
    baat mt train news.tsv bible.tsv --method transformer --minutes 60 -o neural.baat
    """
    from baat import translation
    from baat.cli.terminal import command_line

    neural = {name: value for name in NEURAL_OPTIONS if (value := settings.pop(name))}
    if settings["method"] != "phrase":
        settings |= neural | {"checkpoint": f"{output}.checkpoint"}
    elif neural:
        raise click.UsageError(f"--{min(neural)} needs a neural --method, such as transformer.")
    translator = translation.train(bitexts, **settings)
    translator.save(output)
    click.echo(f"Learned from {translator.provenance['pairs']:,} pairs. Saved {output}.", err=True)
    click.echo(f"Next: {command_line('mt', 'translate', output, 'FILE')}", err=True)


@mt.command(cls=Command)
@model
@click.argument("file", type=options.INPUT)
@options.output
@options.encoding
@options.language
def translate(model: str, file: str, output: str | None, encoding: str | None) -> None:
    """Translate a text file: one line out for each line in.

    \b
    baat mt translate fr-wo.baat article.txt -o draft.txt
    """
    from baat import translation
    from baat.cli.terminal import emit_bytes
    from baat.formats.reading import read_lines

    translator, lines = translation.load(model), read_lines(file, encoding)
    translated = translator.translate(lines, name=file)
    emit_bytes((f"{line}\n".encode() for line in translated), output)


@mt.command(cls=Command)
@model
@click.argument("bitext", type=options.INPUT, nargs=-1, required=True, metavar="BITEXT")
@reverse
@options.languages
@options.as_json
@options.encoding
def score(model: str, bitext: tuple[str, ...], as_json: bool, **reading: Any) -> None:
    """Give BLEU and chrF on pairs that the model has not seen.

    \b
    baat mt score fr-wo.baat test.tsv
    baat mt score fr-wo.baat test.fr test.wo
    """
    from baat import translation

    result = translation.score(translation.load(model), translation.pairs_of(bitext, **reading))
    click.echo(json.dumps(result.as_dict(), indent=2) if as_json else result.text())


@mt.command(cls=Command)
@model
@options.sheet
def dictionary(model: str, output: str | None) -> None:
    """List the translations that a phrase model learned for each word.

    \b
    baat mt dictionary fr-wo.baat -o words.xlsx
    """
    from baat import translation
    from baat.errors import InputError
    from baat.formats.tables.writing import delimited, write_table
    from baat.translation.phrase.model import Entry, PhraseTranslator

    translator = translation.load(model)
    if not isinstance(translator, PhraseTranslator):
        raise InputError("only the method phrase has a dictionary.", model)
    rows: list[Any] = [Entry._fields, *translator.dictionary()]
    if output and output != "-":
        write_table(output, rows)
    else:
        click.echo(delimited(rows, "\t"), nl=False)
