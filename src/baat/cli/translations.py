"""Commands that work with parallel text: align, filter and mt."""

import json
from typing import Any

import click

import baat
from baat.cli import options
from baat.cli.group import Command
from baat.cli.terminal import emit, emit_bytes, emit_report, emit_table
from baat.collection.reasons import REASONS
from baat.formats.registry import ContentType, names, writers
from baat.shell import command_line
from baat.translation.methods import METHODS, PHRASE


@click.command(cls=Command)
@click.argument("source", type=options.INPUT)
@click.argument("target", type=options.INPUT, required=False)
@click.option("--presplit", is_flag=True, help="Each line is one sentence.")
@click.option(
    "--to",
    "format",
    type=click.Choice([*names(writers(ContentType.PAIRS)), "beads"]),
    help="The output format. By default the file extension decides, or else it is TSV. "
    "The format beads lists the numbers of the sentences that match.",
)
@options.output
@click.option(
    "--languages", nargs=2, metavar="SOURCE TARGET", help="The two languages, such as fr wo."
)
@options.files("--dictionary", help="Words and their translations: a table, LIFT or Toolbox.")
@options.files("--bitext", help="Sentence pairs in these two languages, to learn words from.")
@click.option(
    "--bibles",
    type=options.INPUT,
    nargs=2,
    metavar="BIBLE BIBLE",
    help="A Bible in each language, to learn words from.",
)
@options.threshold(
    "Leave out pairs with a lower confidence. 0.9 gives a cleaner corpus.", default=0.0
)
@click.option("--unpaired", is_flag=True, help="Also write the sentences that have no translation.")
@click.option(
    "--confidence",
    is_flag=True,
    help="With --to beads, add the confidence of each bead. Pairs always have it.",
)
@options.file(
    "--anchors", metavar="BEADS", help="Alignments that you know are correct, in the format beads."
)
@options.file("--gold", metavar="BEADS", help="Print a score against these correct alignments.")
@options.as_json
@options.letters_and_abbreviations
@options.encoding
@options.threads
def sentences(
    format: str | None, output: str | None, confidence: bool, as_json: bool, **settings: Any
) -> None:
    """Pair the sentences of the document SOURCE with those of its translation TARGET.

    Prints sentence pairs, each with the probability that it is right. Sentences may be joined,
    split or missing. Given two folders, it aligns the files that have the same name, and learns
    words from all of them together. Without TARGET, SOURCE has both languages: as a table of two
    columns, or as paragraphs that alternate.

    \b
    baat align sentences french.docx wolof.pdf -o pairs.xlsx
    """
    if as_json and not settings["gold"]:
        raise click.UsageError(
            "--json prints the score, so it needs --gold. For pairs: --to jsonl."
        )
    alignment = baat.align_sentences(**settings)
    if alignment.score:
        click.echo(json.dumps(alignment.score.report().data) if as_json else str(alignment.score))
    if output and output != "-":
        alignment.save(output, format, confidence=confidence)
    elif not alignment.score:
        emit_bytes(alignment.render(format, confidence=confidence), None)


@click.group()
def align() -> None:
    """Align the sentences or words of a text and its translation."""


align.add_command(sentences)


@align.command(cls=Command)
@click.argument("source", type=options.INPUT)
@click.argument("target", type=options.INPUT, required=False)
@options.languages
@options.tokenising
@click.option("--confidence", is_flag=True, help="Add the confidence of each link, as in 0-1:0.93.")
@click.option(
    "--tokens", is_flag=True, help="Write both sentences before the links, separated by tabs."
)
@options.threshold(
    "The minimum confidence of a link. A higher value gives fewer, more reliable links."
)
@click.option(
    "--effort",
    type=click.Choice(["full", "quick"]),
    default="full",
    help="Quick is about twice as fast and a little less accurate.",
)
@options.output
@options.encoding
@options.threads
def words(confidence: bool, tokens: bool, output: str | None, **settings: Any) -> None:
    """Link the words of each line of SOURCE to those of the same line of TARGET.

    Prints a line of links for each line of input: 0-2 joins the first word of the source to the
    third of the target. Without TARGET, SOURCE holds sentence pairs: lines with a tab or |||, a
    table, TMX, XLIFF or JSON Lines. The same input always gives the same links.

    \b
    baat align words french.txt wolof.txt --tokens -o links.tsv
    """
    lines = baat.align_words(**settings).lines(confidence=confidence, tokens=tokens)
    emit_bytes(map(str.encode, lines), output)


@align.command(cls=Command)
@click.argument("text", type=options.INPUT)
@click.argument("translation", type=options.INPUT)
@options.file("--tagger", metavar="MODEL", help="A tagger for the translation.")
@click.option(
    "--name",
    default="translation",
    metavar="NAME",
    help="The language of the translation, such as fra.",
)
@options.files(
    "--bitext",
    "bitexts",
    help="More sentence pairs for the aligner, with the language of TEXT first.",
)
@options.file(
    "--for", "for_tagger", metavar="MODEL", help="Split TEXT into words as this tagger does."
)
@options.output
@options.tokenising
@options.encoding
@options.threads
def tags(output: str | None, **settings: Any) -> None:
    """Give each word of TEXT the tags of the aligned words in TRANSLATION.

    The output is CoNLL-U. The commands train, tag, evaluate and compare use these aligned tags
    automatically, as extra features. Bibles are paired by verse. Other texts are paired by
    sentence id, or else in order. In plain text, each line is a sentence. To add a second
    translation, run the command again on the output with another --name.

    \b
    baat align tags gold.conllu french.txt --tagger fra.baat --name fra -o clued.conllu
    """
    emit([baat.align_tags(**settings)], output, "conllu")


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
    help="Write 10% of the good pairs here instead of to -o, as a test set.",
)
@click.option(
    "--keep",
    type=click.Choice(list(REASONS)),
    multiple=True,
    help="Do not drop pairs for this reason. Can be repeated.",
)
@options.languages
@options.encoding
@options.as_json
def filter(
    output: str, rejected: str | None, held_out: str | None, as_json: bool, **settings: Any
) -> None:
    """Drop faulty sentence pairs, and say why.

    If the two languages of a pair are in the wrong order, baat swaps them.

    \b
    baat filter pairs.tsv -o clean.tsv --rejected dropped.xlsx
    baat filter news.fr news.wo -o clean.tmx --languages fr wo
    """
    from baat.formats.bitexts import write_bitext
    from baat.formats.tables.writing import write_table

    filtered = baat.filter_pairs(held_out=bool(held_out), **settings)
    if rejected:
        write_table(rejected, filtered.rejected())
    write_bitext(filtered.kept, output)
    if held_out:
        write_bitext(filtered.held_out, held_out)
        click.echo(f"Held out {len(filtered.held_out):,} pairs in {held_out}.", err=True)
    click.echo(json.dumps(filtered.report().data) if as_json else str(filtered))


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
    "-o",
    "--output",
    type=options.OUTPUT,
    required=True,
    metavar="MODEL",
    help="Where to save the model.",
)
@click.option(
    "--method",
    type=click.Choice(METHODS, case_sensitive=False),
    default=PHRASE,
    show_default=True,
    help="The kind of model. All methods except the first need PyTorch.",
)
@click.option(
    "--dev",
    type=options.INPUT,
    multiple=True,
    metavar="BITEXT",
    help="Pairs for tuning, similar to the text that you will translate. "
    "By default, some of the training pairs are used. "
    "Can be repeated, for a text and its translation in two files.",
)
@click.option(
    "--text",
    type=options.INPUT,
    multiple=True,
    metavar="FILE",
    help="More text in the target language. Can be repeated.",
)
@click.option(
    "--minutes",
    type=click.FloatRange(0, min_open=True),
    metavar="N",
    help="Neural methods: the time limit for training.",
)
@click.option(
    "--epochs",
    type=click.IntRange(1),
    metavar="N",
    help="Neural methods: the maximum number of passes over the pairs.",
)
@click.option(
    "--preset",
    type=click.Choice(["sencorpus"], case_sensitive=False),
    help="LSTM methods: use the settings of the SenCorpus paper.",
)
@click.option(
    "--vectors",
    type=options.INPUT,
    multiple=True,
    metavar="FILE",
    help="Neural methods: word vectors of either language to start from. Can be repeated.",
)
@click.option(
    "--curves",
    type=options.OUTPUT,
    metavar="FILE",
    help="Neural methods: draw the loss curves in an .svg file.",
)
@reverse
@options.languages
@options.letters
@options.encoding
@options.seed
@options.side
def train(bitexts: tuple[str, ...], output: str, **settings: Any) -> None:
    """Learn to translate the first column into the second.

    Use a separate file for each kind of text. Two Bibles, or two files that match line by
    line, are one BITEXT.

    \b
    baat mt train news.tsv bible.tsv -o fr-wo.baat
    baat mt train news.tsv french-bible.zip wolof-bible.zip -o fr-wo.baat
    baat mt train news.tsv bible.tsv --reverse -o wo-fr.baat
    baat mt train news.tsv bible.tsv --method transformer --minutes 60 -o neural.baat
    """
    translator = baat.train_translator(bitexts, checkpoint=f"{output}.checkpoint", **settings)
    translator.save(output)
    click.echo(f"Learned from {translator.provenance['pairs']:,} pairs. Saved {output}.", err=True)
    click.echo(f"Next: {command_line('mt', 'translate', output, 'FILE')}", err=True)


@mt.command(cls=Command)
@model
@click.argument("file", type=options.INPUT)
@options.output
@options.encoding
@options.side
def translate(model: str, file: str, output: str | None, **settings: Any) -> None:
    """Translate a text file, line by line.

    \b
    baat mt translate fr-wo.baat article.txt -o draft.txt
    """
    emit_bytes([baat.translate(model, file, **settings).encode()], output)


@mt.command(cls=Command)
@model
@click.argument("bitext", type=options.INPUT, nargs=-1, required=True, metavar="BITEXT")
@reverse
@options.languages
@options.reports
@options.as_json
@options.encoding
def score(
    model: str, bitext: tuple[str, ...], outputs: tuple[str, ...], as_json: bool, **settings: Any
) -> None:
    """Give BLEU and chrF on pairs that the model has not seen.

    \b
    baat mt score fr-wo.baat test.tsv
    baat mt score fr-wo.baat test.fr test.wo
    """
    emit_report(baat.score_translator(model, bitext, **settings), outputs, as_json=as_json)


@mt.command(cls=Command)
@model
@options.sheet
def dictionary(model: str, output: str | None) -> None:
    """List the translations that a phrase model learned for each word.

    \b
    baat mt dictionary fr-wo.baat -o words.xlsx
    """
    emit_table(baat.translator_dictionary(model).rows(), output)
