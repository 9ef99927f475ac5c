from typing import TYPE_CHECKING

import click

from baat.cli import options
from baat.cli.group import Command

if TYPE_CHECKING:
    from baat.text import Tokeniser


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
    from baat.distribution.topics import CONTENT_TAGS, find_topics
    from baat.evaluation.topics import documents_table, topics_page, topics_table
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
