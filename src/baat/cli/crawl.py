from pathlib import Path

import click

from baat.cli import options
from baat.cli.group import Command

POSITIVE = click.FloatRange(0, 1e6, min_open=True)


@click.command(cls=Command)
@click.argument("urls", nargs=-1, required=True, metavar="URL...")
@options.files(
    "--sample",
    "samples",
    required=True,
    metavar="TEXT",
    help="Text in your language, to know it by.",
)
@options.output_to("FILE", "Where to save the text.", required=True)
@click.option(
    "--pages",
    type=click.IntRange(1),
    default=500,
    metavar="N",
    help="Pages to ask for in this run.",
)
@click.option(
    "--depth", type=click.IntRange(0), default=5, metavar="N", help="Links to follow from a URL."
)
@click.option("--minutes", type=POSITIVE, default=30, metavar="N", help="Time for this run.")
@click.option(
    "--megabytes",
    type=POSITIVE,
    default=200,
    metavar="N",
    help="The most to download in this run, unpacked.",
)
@click.option(
    "--page-megabytes",
    type=POSITIVE,
    default=20,
    metavar="N",
    help="The most for one page or document.",
)
@click.option(
    "--delay",
    type=POSITIVE,
    default=2,
    metavar="SECONDS",
    help="Seconds between requests to a site.",
)
@click.option("--contact", metavar="ADDRESS", help="Tell the sites' owners how to reach you.")
@options.encoding
@options.as_json
@options.language
def crawl(
    urls: tuple[str, ...],
    samples: tuple[str, ...],
    output: str,
    pages: int,
    depth: int,
    minutes: float,
    megabytes: float,
    page_megabytes: float,
    delay: float,
    contact: str | None,
    encoding: str | None,
    as_json: bool,
) -> None:
    """Gather text in your language from web sites.

    Only the sites given are visited, as far as their robots.txt allows. Run the same command
    again to go on from where it stopped.

    \b
    baat crawl https://site.example/ --sample bible.usfm -o web.txt
    """
    import json
    from dataclasses import asdict

    from baat.cli.outputs import check_output
    from baat.collection import crawling
    from baat.collection.language import LanguageModel
    from baat.formats import read

    for path in crawling.companions(Path(output)):
        check_output(path, [Path(sample) for sample in samples])
    limits = crawling.Limits(pages, depth, 60 * minutes, megabytes, page_megabytes, delay)
    texts = [text for sample in samples for text in read(sample, encoding=encoding).texts()]
    summary = crawling.crawl(urls, LanguageModel.learn(texts), output, limits, contact)
    click.echo(json.dumps(asdict(summary)) if as_json else summary)
    if not summary.pages:
        raise click.exceptions.Exit(1)
