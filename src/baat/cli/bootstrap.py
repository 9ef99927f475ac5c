from typing import TYPE_CHECKING

import click

from baat.cli import options
from baat.cli.group import Command

if TYPE_CHECKING:
    from baat.text import Tokeniser

SHOWN_CHANGES = 8


@click.command(cls=Command)
@click.argument("bible", type=options.INPUT, required=False)
@click.option(
    "--language",
    metavar="NAME",
    help="Without BIBLE, download it as `baat fetch` does. It is also the side to read, "
    "where a --text is a file of sentence pairs.",
)
@options.model_output
@options.text
@options.bitext("Sentences with their English or French translations, in either order.")
@options.file("--tagger", metavar="MODEL", help="Tags a bitext's other language instead.")
@options.languages
@click.option(
    "--source",
    "sources",
    type=(options.INPUT, options.INPUT),
    multiple=True,
    metavar="BIBLE TAGGER",
    help="Another language's Bible and its tagger, to vote too. Repeats.",
)
@click.option(
    "--exclude-source",
    multiple=True,
    metavar="NAME",
    help="Leave out this language of `baat sources list`. Repeats.",
)
@click.option("--no-pack", is_flag=True, help="Let only your own sources vote.")
@options.pack
@click.option("--tagged", type=options.OUTPUT, metavar="FILE", help="Also write the tagged Bible.")
@click.option(
    "--dictionary", type=options.OUTPUT, metavar="FILE", help="Also write each word's tags."
)
@options.spelling
@options.encoding
@options.seed
@options.threads
@options.as_json
def bootstrap(
    bible: str | None,
    language: str | None,
    output: str,
    texts: tuple[str, ...],
    bitexts: tuple[str, ...],
    tagger: str | None,
    languages: tuple[str, str] | None,
    sources: tuple[tuple[str, str], ...],
    exclude_source: tuple[str, ...],
    no_pack: bool,
    pack: str | None,
    tagged: str | None,
    dictionary: str | None,
    tokeniser: "Tokeniser",
    encoding: str | None,
    seed: int,
    threads: int | None,
    as_json: bool,
) -> None:
    """Make a tagger from a Bible or other translations alone.

    BIBLE is a file, a folder or a zip. One Gospel is enough.

    \b
    baat bootstrap my-bible.zip -o my.baat --text news.txt
    baat bootstrap --language wol -o wolof.baat
    baat bootstrap --bitext french-wolof.tsv -o wolof.baat
    """
    import json

    import baat
    from baat.cli.terminal import command_line
    from baat.formats.bitexts import bitexts_of
    from baat.formats.given import bible_of, bible_tokeniser
    from baat.formats.writing import format_of
    from baat.projection import project
    from baat.projection.pack import SHIPPED

    if (bible and language and not texts) or not (bible or language or bitexts):
        raise click.UsageError("give either BIBLE or --language, or some --bitext.")
    layout = format_of(tagged)
    tokeniser = bible_tokeniser(bible, tokeniser)
    raw = [
        baat.read(path, encoding=encoding, tokeniser=tokeniser, language=language) for path in texts
    ]
    pairs = list(bitexts_of(bitexts, languages, encoding))
    if language and not bible:
        from baat.collection.fetching import Fetcher

        bible, encoding = str(Fetcher().bible(language)), None
    projection = project(
        bible_of(bible, tokeniser, encoding) if bible else None,
        bitexts=pairs,
        tagger=baat.load(tagger) if tagger else None,
        sources=[(path, baat.load(model)) for path, model in sources],
        exclude=exclude_source,
        pack=None if no_pack else pack or SHIPPED,
        tokeniser=tokeniser,
        threads=threads,
    )
    if dictionary:
        projection.write_dictionary(dictionary)
    if tagged:
        baat.write(projection.tagged(), tagged, layout)
    projection.train(raw, seed=seed).save(output)

    summary = projection.summary()
    if as_json:
        click.echo(json.dumps(summary, ensure_ascii=False, indent=2))
        return
    count = len(projection.sources)
    units = {"verses": summary["verses"], "sentence pairs": summary["pairs"]}
    extent = ", ".join(f"{number:,} {unit}" for unit, number in units.items() if number)
    voters = f"{count} source language{'s' * (count > 1)}"
    click.echo(f"Learned from {extent} ({summary['words']:,} words) and {voters}.")
    if accuracy := summary["accuracy"]:
        click.echo(
            "Expect {:.0%} to {:.0%} of tags to be right. This is an estimate: "
            "`baat evaluate` measures it on gold.".format(*accuracy)
        )
    if changes := projection.changes:
        more = [f"and {len(changes) - SHOWN_CHANGES} more: --json lists all"]
        lines = [*changes[:SHOWN_CHANGES], *more * (len(changes) > SHOWN_CHANGES)]
        click.echo("\n  ".join(["Verses numbered unlike the sources':", *lines]))
    if mixed := summary["mixed_script_words"]:
        click.echo(f"{len(mixed):,} words mix two scripts, such as {', '.join(mixed[:3])}.")
    click.echo(f"Saved {output}. Next:\n  {command_line('tag', output, 'TEXT')}")
