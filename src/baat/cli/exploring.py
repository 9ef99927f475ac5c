"""Commands that explore raw text: vectors and topics."""

from typing import Any

import click

import baat
from baat.cli import options
from baat.cli.group import Command
from baat.cli.terminal import emit_bytes, emit_report
from baat.distribution.methods import METHODS
from baat.shell import command_line

source = click.argument("source", type=options.INPUT, metavar="VECTORS")
top = click.option(
    "-n",
    "--top",
    type=click.IntRange(1),
    default=10,
    metavar="N",
    help="How many nearest neighbours to use.",
)


@click.group()
def vectors() -> None:
    """Train word vectors, and find similar words.

    \b
    baat vectors train bible.usfm news.txt -o wolof.vec
    baat vectors near wolof.vec yaay
    """


@vectors.command(cls=Command)
@options.raw_texts
@options.output_to("MODEL", "Where to save the vectors, in word2vec's text format.", required=True)
@click.option(
    "--method",
    type=click.Choice(list(METHODS)),
    default="svd",
    help="The training method. cbow, skipgram and subword need the package gensim.",
)
@click.option(
    "--dimensions", type=click.IntRange(2, 400), metavar="N", help="The size of each vector."
)
@click.option(
    "--window",
    type=click.IntRange(1, 50),
    metavar="N",
    help="How many words on each side are the context of a word.",
)
@click.option(
    "--epochs",
    type=click.IntRange(1, 1000),
    metavar="N",
    help="How many passes to make over the text.",
)
@click.option(
    "--min-count",
    type=click.IntRange(1),
    default=3,
    metavar="N",
    help="Leave out words that occur fewer than N times.",
)
@options.tokenising
@options.encoding
@options.seed
@options.side
def train(texts: tuple[str, ...], output: str, **settings: Any) -> None:
    """Learn a vector for each word from raw text.

    \b
    baat vectors train bible.usfm news.txt -o wolof.vec
    baat vectors train news.txt --method glove -o glove.vec
    """
    word_vectors = baat.train_vectors(texts, **settings)
    word_vectors.save(output)
    n_words, dimensions = word_vectors.matrix.shape
    click.echo(f"Learned vectors for {n_words:,} words, of {dimensions} numbers each.")
    click.echo(f"Next: {command_line('vectors', 'near', output, 'WORD')}")


@vectors.command(cls=Command)
@source
@click.argument("word")
@click.option(
    "--like",
    nargs=2,
    metavar="A B",
    help="Complete an analogy: A is to B as WORD is to which word?",
)
@top
@options.reports
@options.as_json
@options.encoding
def near(source: str, word: str, outputs: tuple[str, ...], as_json: bool, **settings: Any) -> None:
    """List a word's nearest neighbours, or complete an analogy.

    \b
    baat vectors near wolof.vec yaay
    baat vectors near wolof.vec baay --like góor jigéen -o words.csv
    """
    emit_report(baat.nearest_words(source, word, **settings), outputs, as_json=as_json)


@vectors.command(cls=Command)
@source
@click.argument("pairs", type=options.INPUT)
@top
@options.reports
@options.as_json
@options.encoding
def score(
    source: str, pairs: str, outputs: tuple[str, ...], as_json: bool, **settings: Any
) -> None:
    """Test whether related words are neighbours.

    PAIRS has two words per line. A pair counts as found if the second word is one of the
    nearest neighbours of the first.

    \b
    baat vectors score wolof.vec pairs.csv
    """
    emit_report(baat.score_vectors(source, pairs, **settings), outputs, as_json=as_json)


@vectors.command(cls=Command)
@source
@click.argument("words", nargs=-1, metavar="[WORD]...")
@click.option(
    "-n",
    "--top",
    type=click.IntRange(0, 500),
    metavar="N",
    help="How many neighbours of each WORD to draw (10 by default). Without a WORD, "
    "how many of the most frequent words to draw (150 by default).",
)
@options.output
@options.encoding
def plot(source: str, words: tuple[str, ...], output: str | None, **settings: Any) -> None:
    """Draw words and their neighbours in an SVG picture.

    \b
    baat vectors plot wolof.vec yaay ndox buur -o words.svg
    """
    word_map = baat.plot_vectors(source, words, **settings)
    if output and output != "-":
        word_map.save(output)
    else:
        emit_bytes([word_map.svg().encode()], None)


@click.command(cls=Command)
@options.raw_texts
@click.option(
    "-k",
    "--topics",
    type=click.IntRange(2, 200),
    default=10,
    metavar="K",
    help="How many topics to find.",
)
@click.option(
    "--drop", type=click.IntRange(0), metavar="N", help="Leave out the N most frequent words."
)
@options.file("--tagger", metavar="MODEL", help="Use this tagger to leave out function words.")
@click.option(
    "--keep",
    "--tags",
    "tags",
    multiple=True,
    metavar="TAG",
    help="Keep words with this tag. Can be repeated.  [with --tagger: NOUN PROPN VERB ADJ]",
)
@click.option("--documents", is_flag=True, help="Also print the topics of each document.")
@options.output_to("FILE", "Also write a .html report.")
@options.as_json
@options.tokenising
@options.encoding
@options.seed
@options.side
def topics(
    texts: tuple[str, ...], documents: bool, output: str | None, as_json: bool, **settings: Any
) -> None:
    """Find the topics of a collection of texts.

    \b
    baat topics bible.usfm stories/ -o topics.html
    baat topics news/ -k 20 --tagger wolof.baat --json
    """
    from baat.storage import extension

    if output and extension(output) not in (".html", ".htm"):
        raise baat.InputError("the report is a page. Choose a name that ends in .html.", output)
    result = baat.topics(texts, **settings)
    emit_report(result, [output] if output else [], as_json=as_json)
    if documents and not as_json:
        click.echo("\n" + result.documents_table().text())
