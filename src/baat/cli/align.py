"""``baat align``."""

from typing import TYPE_CHECKING

import click

from baat.cli import options
from baat.cli.align_sentences import sentences
from baat.cli.group import Command

if TYPE_CHECKING:
    from baat.text import Tokeniser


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
    from baat.formats.plain import write_tokens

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
