import json
import unicodedata
from collections.abc import Iterator, Sequence
from typing import TYPE_CHECKING, Any

import click

from baat.cli import options
from baat.cli.group import Command

if TYPE_CHECKING:
    from baat.text import Tokeniser

if TYPE_CHECKING:
    from baat.corpus import Corpus
    from baat.corpus.search import Matches


@click.command(cls=Command)
@click.argument("pattern")
@click.argument("files", type=options.INPUT, nargs=-1, required=True, metavar="FILE...")
@click.option("--frequency", is_flag=True, help="Count the matches, or the word marked with @.")
@click.option("--by", metavar="NAME", help="What to count: word, tag, lemma, a feature, a level.")
@click.option(
    "--context", type=click.IntRange(0, 1000), default=5, metavar="N", help="Words on each side."
)
@click.option(
    "-n", "--limit", type=click.IntRange(0), metavar="N", help="Show only the first N lines."
)
@options.tagset
@options.level
@options.as_json
@options.sheet
@options.source_format
@options.tokeniser
@options.encoding
@options.language
def search(
    pattern: str,
    files: tuple[str, ...],
    frequency: bool,
    by: str | None,
    context: int,
    limit: int | None,
    tagset: str | None,
    level: str | None,
    as_json: bool,
    output: str | None,
    source: str | None,
    tokeniser: "Tokeniser",
    encoding: str | None,
) -> None:
    """Find words, tags and features, and show them in context.

    \b
    baat search xale story.txt
    baat search "PW ICF" gold.txt --tagset wolof
    baat search "DET []{0,2} @VERB" gold.conllu --frequency
    baat search "[tag='NOUN' & Number='Plur']" gold.conllu -o plurals.xlsx
    """
    import baat
    from baat.corpus.search.syntax import parse
    from baat.errors import notes
    from baat.formats import stream
    from baat.formats.given import tagset_of
    from baat.formats.reading import by_file
    from baat.formats.spreadsheets import write_table

    parse(pattern)  # A slip should not have to wait for a large corpus to load.
    streams = (stream(it, format=source, encoding=encoding, tokeniser=tokeniser) for it in files)
    parts = [part for batches in streams for part in by_file(batches)]
    matches = baat.search(baat.Corpus.concatenate(parts), pattern, tagset_of(tagset), level)
    if counting := frequency or by is not None:
        header, counts = ["count", by or "word"], matches.frequencies(by or "word")
        rows: list[Sequence[Any]] = [(count, value) for value, count in counts[:limit]]
    else:
        header = ["file", "verse", "sentence", "position", "before", "match", "after", "tags"]
        rows = list(_concordance(matches, parts, context, limit))
    if output and output != "-":
        write_table(output, [header, *rows])
    if as_json:
        lines = [dict(zip(header, row, strict=True)) for row in rows]
        found = {"matches": len(matches), "words": matches.corpus.size}
        found_lines = {"frequencies" if counting else "lines": lines}
        click.echo(json.dumps(found | found_lines, ensure_ascii=False))
    elif rows and output in (None, "-"):
        counted = (f"{count:>7,}  {_isolated(value)}" for count, value in rows)
        click.echo("\n".join(counted if counting else _aligned(rows, len(parts) > 1)))
    for hint in matches.hints:
        notes.info("%s", hint)
    noun = "match" if len(matches) == 1 else "matches"
    notes.info("%s", f"{len(matches):,} {noun} in {matches.corpus.size:,} words.")


def _concordance(
    matches: "Matches", parts: list["Corpus"], context: int, limit: int | None
) -> Iterator[Sequence[Any]]:
    """The lines, with sentences counted from the start of their own file."""
    from baat.corpus.verses import label

    remaining, before = iter(parts), 0
    part = next(remaining)
    for line in matches.concordance(context, slice(limit)):
        while line.sentence > before + len(part):
            before, part = before + len(part), next(remaining)
        sentence = line.sentence - before
        verse = "" if part.verses is None else label(*part.verses[sentence - 1])
        yield part.name, verse, sentence, *line[1:]


def _aligned(rows: list[Sequence[Any]], with_files: bool) -> Iterator[str]:
    places = [f"{file} " * with_files + (verse or str(number)) for file, verse, number, *_ in rows]
    lefts = [_width(place) + _width(row[4]) for place, row in zip(places, rows, strict=True)]
    column = min(max(lefts), 80) + 2
    for place, left, (*_, before, match, after, tags) in zip(places, lefts, rows, strict=True):
        # One isolate around the three parts keeps a right-to-left line in its reading order.
        text = _isolated(f"{before}  [{match}]  {after}".rstrip())
        yield f"{place}{' ' * max(column - left, 2)}{text}  {tags}".rstrip()


def _width(text: str) -> int:
    from rich.cells import cell_len

    return cell_len(text)


def _isolated(text: str) -> str:
    """Right-to-left text fenced off, so that it cannot reorder the figures and tags beside it."""
    if text.isascii() or not {"R", "AL"}.intersection(map(unicodedata.bidirectional, text)):
        return text
    return f"\u2068{text}\u2069"
