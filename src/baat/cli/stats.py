from typing import TYPE_CHECKING

import click

from baat.cli import options
from baat.cli.group import Command

if TYPE_CHECKING:
    from baat.text import Tokeniser


@click.command(cls=Command)
@click.argument("paths", type=options.INPUT, nargs=-1, required=True)
@click.option(
    "--language",
    "languages",
    multiple=True,
    metavar="NAME",
    help="A language, as folders, files or columns name it. Repeats.",
)
@options.reports
@options.report_format
@options.as_json
@options.tokeniser
@options.encoding
def stats(
    paths: tuple[str, ...],
    languages: tuple[str, ...],
    outputs: tuple[str, ...],
    target: str,
    as_json: bool,
    tokeniser: "Tokeniser",
    encoding: str | None,
) -> None:
    """Count sentences, words and vocabulary by language and domain.

    PATHS are texts, files of sentence pairs, and folders such as corpus/laws/wol.

    \b
    baat stats corpus -o report.html
    baat stats pairs.tsv --language French --language Wolof
    """
    from baat.evaluation.reports import format_of, save_report
    from baat.evaluation.sizes import Sizes
    from baat.formats.catalogue import labelled_texts
    from baat.progress import track

    for path in outputs:
        format_of(path)
    texts = labelled_texts(paths, languages, tokeniser, encoding)
    sizes = Sizes.of(track(texts, "Counting"))
    for path in outputs:
        save_report(path, sizes.report, sizes.records)
    click.echo(sizes.report("json" if as_json else target), nl=False)
