import click

from baat.cli import options
from baat.cli.group import Command

SHOWN_CHANGES = 8


@click.command(cls=Command)
@click.argument("bible", type=options.INPUT, required=False)
@click.option("--language", metavar="NAME", help="Download the Bible, as `baat fetch` does.")
@options.model_output
@options.text
@click.option(
    "--source",
    "sources",
    type=(options.INPUT, options.INPUT),
    multiple=True,
    metavar="BIBLE TAGGER",
    help="Another language's Bible and its tagger, to vote too. Repeats.",
)
@click.option(
    "--exclude-source", multiple=True, metavar="NAME", help="See `baat sources list`. Repeats."
)
@click.option("--no-pack", is_flag=True, help="Let only your own sources vote.")
@options.pack
@click.option("--tagged", type=options.OUTPUT, metavar="FILE", help="Also write the tagged Bible.")
@click.option(
    "--dictionary", type=options.OUTPUT, metavar="FILE", help="Also write each word's tags."
)
@options.abbreviations
@options.encoding
@options.seed
@options.threads
@options.as_json
def bootstrap(
    bible: str | None,
    language: str | None,
    output: str,
    texts: tuple[str, ...],
    sources: tuple[tuple[str, str], ...],
    exclude_source: tuple[str, ...],
    no_pack: bool,
    pack: str | None,
    tagged: str | None,
    dictionary: str | None,
    abbreviations: tuple[str, ...],
    encoding: str | None,
    seed: int,
    threads: int | None,
    as_json: bool,
) -> None:
    """Make a tagger from a Bible translation alone.

    BIBLE is a file, a folder or a zip. One Gospel is enough.

    \b
    baat bootstrap my-bible.zip -o my.baat --text news.txt
    baat bootstrap --language wol -o wolof.baat
    """
    import json

    import baat
    from baat.cli.terminal import command_line
    from baat.formats.given import bible_of
    from baat.formats.spreadsheets import write_table
    from baat.formats.writing import format_of
    from baat.projection import project
    from baat.projection.pack import SHIPPED

    layout = format_of(tagged)
    tokeniser = baat.Tokeniser(abbreviations=abbreviations)
    raw = [baat.read(path, encoding=encoding, tokeniser=tokeniser) for path in texts]
    if (bible is None) == (language is None):
        raise click.UsageError("give either BIBLE or --language.")
    if bible is None:
        from baat.collection.fetching import Fetcher

        bible, encoding = str(Fetcher().bible(language or "")), None
    projection = project(
        bible_of(bible, tokeniser, encoding),
        sources=[(path, baat.load(model)) for path, model in sources],
        exclude=exclude_source,
        pack=None if no_pack else pack or SHIPPED,
        tokeniser=tokeniser,
        threads=threads,
    )
    if dictionary:
        write_table(dictionary, [("word", "tag", "share", "count"), *projection.dictionary()])
    if tagged:
        baat.write(projection.tagged(), tagged, layout)
    projection.train(raw, seed=seed).save(output)

    summary = projection.summary()
    if as_json:
        click.echo(json.dumps(summary, ensure_ascii=False, indent=2))
        return
    count = len(projection.sources)
    click.echo(
        "Learned from {verses:,} verses ({words:,} words) and {count} source language{s}; "
        "on average {confidence:.0%} of a word's votes agree.".format(
            count=count, s="s" * (count > 1), **summary
        )
    )
    if changes := projection.changes:
        more = [f"and {len(changes) - SHOWN_CHANGES} more: --json lists all"]
        lines = [*changes[:SHOWN_CHANGES], *more * (len(changes) > SHOWN_CHANGES)]
        click.echo("\n  ".join(["Verses numbered unlike the sources':", *lines]))
    if mixed := summary["mixed_script_words"]:
        click.echo(f"{len(mixed):,} words mix two scripts, such as {', '.join(mixed[:3])}.")
    click.echo(f"Saved {output}. Next:\n  {command_line('tag', output, 'TEXT')}")
