"""The commands ``vectors``, ``topics``."""

import json
from typing import TYPE_CHECKING, Any

import click

from baat.cli import options
from baat.cli.group import Command

if TYPE_CHECKING:
    from baat.text import Tokeniser


source = click.argument("source", type=options.INPUT, metavar="VECTORS")
top = click.option(
    "-n", "--top", type=click.IntRange(1), default=10, metavar="N", help="How many neighbours."
)


@click.group()
def vectors() -> None:
    """Find words that are used alike.

    \b
    baat vectors train bible.usfm news.txt -o wolof.vec
    baat vectors near wolof.vec yaay
    """


@vectors.command(cls=Command)
@options.raw_texts
@options.output_to("MODEL", "Where to save them, in word2vec's text format.", required=True)
@click.option(
    "--method",
    type=click.Choice(["svd", "glove", "cbow", "skipgram", "subword", "context"]),
    default="svd",
    help="cbow, skipgram and subword need gensim.",
)
@click.option(
    "--dimensions", type=click.IntRange(2, 400), metavar="N", help="Numbers for each word."
)
@click.option(
    "--window", type=click.IntRange(1, 50), metavar="N", help="Words on each side that count."
)
@click.option("--epochs", type=click.IntRange(1, 1000), metavar="N", help="Passes over the text.")
@click.option(
    "--min-count", type=click.IntRange(1), default=3, metavar="N", help="Leave out rarer words."
)
@options.tokeniser
@options.encoding
@options.seed
@options.language
def train(
    texts: tuple[str, ...],
    output: str,
    tokeniser: "Tokeniser",
    encoding: str | None,
    **settings: Any,
) -> None:
    """Learn a vector for each word from raw text.

    \b
    baat vectors train bible.usfm news.txt -o wolof.vec
    baat vectors train news.txt --method glove -o glove.vec
    """
    from baat.cli.terminal import command_line
    from baat.distribution.embedding import train_vectors
    from baat.formats.divisions import files_of

    learned = train_vectors(list(files_of(texts, tokeniser, encoding)), **settings)
    learned.save(output)
    click.echo("Learned vectors for {:,} words, of {} numbers each.".format(*learned.matrix.shape))
    click.echo(f"Next: {command_line('vectors', 'near', output, 'WORD')}")


@vectors.command(cls=Command)
@source
@click.argument("word")
@click.option("--like", nargs=2, metavar="A B", help="An analogy: what is to WORD as B is to A?")
@top
@options.as_json
@options.encoding
def near(
    source: str,
    word: str,
    like: tuple[str, str] | None,
    top: int,
    as_json: bool,
    encoding: str | None,
) -> None:
    """List a word's nearest neighbours, or complete an analogy.

    \b
    baat vectors near wolof.vec yaay
    baat vectors near wolof.vec baay --like góor jigéen
    """
    from baat.distribution.vectors import Vectors

    space = Vectors.load(source, encoding)
    found = space.analogy(*like, word, top) if like else space.near(word, top)
    if as_json:
        click.echo(json.dumps([it._asdict() for it in found], ensure_ascii=False, indent=2))
    else:
        click.echo("\n".join(f"{it.similarity:.2f}  {it.word}" for it in found))


@vectors.command(cls=Command)
@source
@click.argument("pairs", type=options.INPUT)
@top
@options.as_json
@options.encoding
def score(source: str, pairs: str, top: int, as_json: bool, encoding: str | None) -> None:
    """Test whether related words are neighbours.

    PAIRS has two words a line. A pair is found if the second is among the first's neighbours.

    \b
    baat vectors score wolof.vec pairs.csv
    """
    from baat.distribution.vectors import Vectors
    from baat.formats.vectors import read_pairs
    from baat.reporting import Table, percent

    result = Vectors.load(source, encoding).score(read_pairs(pairs, encoding), top)
    if as_json:
        figures = {name: getattr(result, name) for name in ("share", "found", "known", "top")}
        click.echo(json.dumps(figures | {"pairs": result.ranks}, ensure_ascii=False, indent=2))
        return
    rows = [[a, b, f"{rank:,}" if rank else "no vector"] for a, b, rank in result.ranks]
    title = f"{result.found:,} of {len(rows):,} pairs ({percent(result.share)}) in the top {top}"
    click.echo(Table(title, ["word", "related word", "rank"], rows, 2).text())


@vectors.command(cls=Command)
@source
@click.argument("words", nargs=-1, metavar="[WORD]...")
@click.option(
    "-n",
    "--top",
    type=click.IntRange(0, 500),
    metavar="N",
    help="Neighbours of each word (10), or without a word, the commonest words (150).",
)
@options.output
@options.encoding
def plot(
    source: str, words: tuple[str, ...], top: int | None, output: str | None, encoding: str | None
) -> None:
    """Draw words and their neighbours on a plane, as SVG.

    \b
    baat vectors plot wolof.vec yaay ndox buur -o words.svg
    """
    from baat.cli.terminal import emit_bytes
    from baat.distribution.vectors import Vectors
    from baat.errors import InputError
    from baat.reporting.plots import word_map
    from baat.storage import extension

    if output not in (None, "-") and extension(output) != ".svg":
        raise InputError("the plot is SVG. Choose a name that ends in .svg.", output)
    space = Vectors.load(source, encoding)
    around = [it.word for word in words for it in space.near(word, 10 if top is None else top)]
    places = space.plane([*words, *around] or space.words[: top or 150])
    emit_bytes([word_map(places, title="Words that are used alike lie close").encode()], output)


@click.command(cls=Command)
@options.raw_texts
@click.option(
    "-k",
    "--topics",
    "count",
    type=click.IntRange(2, 200),
    default=10,
    metavar="K",
    help="How many topics to find.",
)
@click.option(
    "--drop", type=click.IntRange(0), metavar="N", help="Leave out the N commonest words."
)
@options.file("--tagger", metavar="MODEL", help="Leave out function words by their tags.")
@click.option(
    "--keep",
    multiple=True,
    metavar="TAG",
    help="A tag of content words. Repeats.  [with --tagger: NOUN PROPN VERB ADJ]",
)
@click.option("--documents", is_flag=True, help="Also print the topics of each document.")
@options.output_to("FILE", "Also write a .html report.")
@options.as_json
@options.tokeniser
@options.encoding
@options.seed
@options.language
def topics(
    texts: tuple[str, ...],
    count: int,
    drop: int | None,
    tagger: str | None,
    keep: tuple[str, ...],
    documents: bool,
    output: str | None,
    as_json: bool,
    tokeniser: "Tokeniser",
    encoding: str | None,
    seed: int,
) -> None:
    """Find what a collection of texts is about.

    \b
    baat topics bible.usfm stories/ -o topics.html
    baat topics news/ -k 20 --tagger wolof.baat --json
    """
    import baat
    from baat.cli.terminal import emit_bytes
    from baat.distribution.topic_report import documents_table, topics_page, topics_table
    from baat.distribution.topics import CONTENT_TAGS, find_topics
    from baat.formats.divisions import files_of
    from baat.storage import extension

    if output and extension(output) not in (".html", ".htm"):
        raise baat.InputError("the report is a page. Choose a name that ends in .html.", output)
    model = baat.load(tagger) if tagger else None
    tokeniser = options.tokeniser_for(model, tokeniser)
    parts = list(files_of(texts, tokeniser, encoding))
    if model:
        parts, keep = [model.tag(part.untagged()) for part in parts], keep or CONTENT_TAGS
    found = find_topics(parts, count, tags=keep, drop=drop, seed=seed)
    if output:
        emit_bytes([topics_page(found).encode()], output)
    tables = [topics_table(found), *[documents_table(found)] * documents]
    click.echo(found.to_json() if as_json else "\n\n".join(table.text() for table in tables))
