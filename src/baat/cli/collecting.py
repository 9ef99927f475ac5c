"""Commands that collect and clean text: fetch, extract, crawl, check and diacritics."""

import sys
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

import baat
from baat.cli import options
from baat.cli.group import Command
from baat.cli.outputs import check_output
from baat.cli.wording import for_terminal
from baat.errors import notes
from baat.messages import Message
from baat.shell import command_line

if TYPE_CHECKING:
    from baat.collection.checking import CheckResult

POSITIVE = click.FloatRange(0, 1e6, min_open=True)


def _echo(line: str | Message) -> None:
    """Print a line of a result, with options in place of the parameters that it names."""
    click.echo(line if isinstance(line, str) else for_terminal(line, click.get_current_context()))


@click.command(cls=Command)
@click.argument("languages", nargs=-1, metavar="[LANGUAGE]...")
@click.option("--list", is_flag=True, help="Only list the texts and their licences.")
@click.option(
    "--treebanks", is_flag=True, help="Download Universal Dependencies treebanks instead of Bibles."
)
@click.option(
    "--all", is_flag=True, help="Download every language. Run the command again to continue."
)
@click.option("--cached", is_flag=True, help="Show what has been downloaded, and where it is.")
@click.option(
    "-o",
    "--output",
    type=options.FOLDER,
    metavar="FOLDER",
    help="Also copy the texts here, one Bible for each language.",
)
@click.option("--restricted", is_flag=True, help="Allow Bibles that may not be redistributed.")
@click.option("--refresh", is_flag=True, help="Look for new texts and new versions.")
@click.option(
    "--cache",
    type=options.FOLDER,
    metavar="FOLDER",
    help="Where downloads are kept. You can also set BAAT_FETCH_CACHE.",
)
@click.option(
    "--base-url",
    metavar="ADDRESS",
    help="Download from this mirror site. You can also set BAAT_FETCH_URL.",
)
@click.option(
    "--delay",
    type=click.FloatRange(0, 600),
    default=1,
    metavar="SECONDS",
    help="Seconds between requests to a site.",
)
@click.option(
    "--timeout",
    type=click.FloatRange(0, 3600, min_open=True),
    default=30,
    metavar="SECONDS",
    help="Seconds to wait for a site that does not answer.",
)
@options.report
@options.as_json
def fetch(reports: tuple[str, ...], as_json: bool, **settings: Any) -> None:
    """Download public Bibles and treebanks.

    LANGUAGE is a name, an ISO 639 code, or an id from --list. Each licence is shown before
    the download. After that, you can use the text offline.

    \b
    baat fetch wolof --list
    baat fetch wol hau yor -o bibles
    baat fetch wolof --treebanks
    """
    from baat.cli.terminal import emit_report, write_reports
    from baat.collection.fetching import FetchError

    try:
        result = baat.fetch(**settings)
    except FetchError as error:
        if not as_json:
            raise
        notes.warning(error.located)
        result = error.result
    write_reports(result, reports)
    if as_json:
        emit_report(result, as_json=True)
    else:
        for line in result.lines():
            _echo(line)
    if result.failed or (settings["all"] and result.unsearched):
        raise click.exceptions.Exit(1)


@click.command(cls=Command)
@click.argument("files", type=options.INPUT, nargs=-1, required=True, metavar="FILE|FOLDER...")
@click.option(
    "-o",
    "--output",
    type=click.Path(),
    metavar="FILE|FOLDER",
    help="One file for all the text, or a folder (no extension) that gets a file per document.",
)
@click.option(
    "--no-footnotes", is_flag=True, help="Leave out footnotes. By default they are put at the end."
)
@click.option("--ocr", is_flag=True, help="Read every page of a PDF with OCR (text recognition).")
@click.option("--no-ocr", is_flag=True, help="Leave out the pages of a PDF that are pictures.")
@click.option(
    "--ocr-language",
    metavar="NAMES",
    help="The Tesseract language models to use for OCR, such as fra+yor.",
)
@click.option("--json", is_flag=True, help="Write each document as a line of JSON.")
@options.encoding
def extract(
    files: tuple[str, ...],
    output: str | None,
    no_footnotes: bool,
    ocr: bool,
    no_ocr: bool,
    **settings: Any,
) -> None:
    """Get the text out of PDFs, Word files, web pages and scans.

    If a file cannot be read, baat reports it and reads the others. The exit status is then 1.

    \b
    baat extract story.pdf
    baat extract documents -o texts
    baat extract scan.jpg --ocr-language fra -o scan.txt
    """
    from baat.collection.extracting import NothingExtracted

    if ocr and no_ocr:
        raise click.UsageError("give --ocr or --no-ocr, not both.")
    target = None if output == "-" else output
    if target:
        check_output(Path(target), [Path(file) for file in files])
    try:
        result = baat.extract(
            files,
            output=target or sys.stdout,
            footnotes=not no_footnotes,
            ocr=ocr if ocr or no_ocr else None,
            **settings,
        )
    except NothingExtracted:
        raise click.exceptions.Exit(1) from None  # The reasons are already printed.
    if result.failures:
        raise click.exceptions.Exit(1)


@click.command(cls=Command)
@click.argument("urls", nargs=-1, required=True, metavar="URL...")
@options.files(
    "--sample",
    required=True,
    metavar="TEXT",
    help="Text in your language, so that baat can recognise it.",
)
@options.output_to("FILE", "Where to save the text.", required=True)
@click.option(
    "--pages",
    type=click.IntRange(1),
    default=500,
    metavar="N",
    help="The maximum number of pages to request in this run.",
)
@click.option(
    "--depth",
    type=click.IntRange(0),
    default=5,
    metavar="N",
    help="The maximum number of links between a URL and a page to visit.",
)
@click.option(
    "--minutes", type=POSITIVE, default=30, metavar="N", help="The time limit of this run."
)
@click.option(
    "--megabytes",
    type=POSITIVE,
    default=200,
    metavar="N",
    help="The download limit of this run, measured after decompression.",
)
@click.option(
    "--page-megabytes",
    type=POSITIVE,
    default=20,
    metavar="N",
    help="The download limit for one page or document.",
)
@click.option(
    "--delay",
    type=POSITIVE,
    default=2,
    metavar="SECONDS",
    help="Seconds between requests to a site.",
)
@click.option(
    "--contact",
    metavar="ADDRESS",
    help="Your address, so that the owners of the sites can contact you.",
)
@options.encoding
@options.as_json
@options.side
def crawl(output: str, sample: tuple[str, ...], as_json: bool, **settings: Any) -> None:
    """Collect text in your language from web sites.

    Only the sites that you give are visited, and their robots.txt is obeyed. Run the same command
    again to continue from where it stopped.

    \b
    baat crawl https://site.example/ --sample bible.usfm -o web.txt
    """
    from baat.cli.terminal import emit_report
    from baat.collection.crawling import companions

    for path in companions(Path(output)):
        check_output(path, [Path(text) for text in sample])
    result = baat.crawl(output=output, sample=sample, **settings)
    if as_json:
        emit_report(result, as_json=True)
    else:
        _echo(result.message())
    if not result.pages:
        raise click.exceptions.Exit(1)


@click.command(cls=Command)
@options.raw_texts
@options.files(
    "--sample",
    metavar="TEXT",
    help="A correctly written text, with which to compare the language, letters and diacritics.",
)
@click.option("--fix", is_flag=True, help="Write a copy with the safe repairs.")
@options.output_to("COPY", "Where --fix writes the copy.")
@click.option(
    "--apostrophes",
    is_flag=True,
    help="With --fix, use the same apostrophe character in all words.",
)
@options.file("--map", help="A table of what each character of a legacy font stands for.")
@click.option(
    "--examples",
    type=click.IntRange(0),
    default=3,
    metavar="N",
    help="How many examples to show for each kind of error.",
)
@options.letters
@options.encoding
@options.report
@options.as_json
@options.side
def check(output: str | None, reports: tuple[str, ...], as_json: bool, **settings: Any) -> None:
    """Find errors in a text, and write a repaired copy.

    \b
    baat check stories/ --sample bible.usfm --report faults.xlsx
    baat check old.txt --map font.tsv --fix -o new.txt
    """
    from baat.cli.terminal import emit_report, write_reports

    if settings["fix"] != bool(output) or output == "-":
        raise click.UsageError("to repair, give both --fix and -o COPY.")
    result = baat.check(**settings)
    if output:
        result.save(output)
    write_reports(result, reports)
    if as_json:
        emit_report(result, as_json=True)
        return
    _print_findings(result, settings)
    if not output:
        _suggest_repairs(result, settings)
    elif result.unrepaired_kinds:
        click.echo(f"Wrote {output}. Left as they were: {', '.join(result.unrepaired_kinds)}.")
    else:
        click.echo(f"Wrote {output}.")


def _print_findings(result: "CheckResult", settings: dict[str, Any]) -> None:
    """Print each kind of error that ``check`` found."""
    if not result.findings:
        click.echo(result)
    for kind, finding in result.findings.items():
        click.echo(result.describe(kind))
        if kind == "letters":
            letters = " ".join([*settings["letters"], *sorted(finding.marks)])
            text = settings["texts"][0]
            example = command_line("convert", text, "--to", "tokens", "--letters", letters)
            click.echo(f"  To keep them in their words, give --letters, as in: {example}")


def _suggest_repairs(result: "CheckResult", settings: dict[str, Any]) -> None:
    """Print the commands that would repair the errors."""
    if result.is_repairable:
        arguments = [settings["texts"][0] if len(result.files) == 1 else "FILE", "--fix"]
        if "apostrophes" in result.findings:
            arguments.append("--apostrophes")
        if settings["map"]:
            arguments += ["--map", settings["map"]]
        for path in settings["sample"]:
            arguments += ["--sample", path]
        repair = command_line("check", *arguments, "-o", "COPY")
        click.echo(f"To repair the characters: {repair}", err=True)
    if "diacritics" in result.findings:
        click.echo(f"To restore the marks: {command_line('diacritics', '--help')}", err=True)


@click.group()
def diacritics() -> None:
    """Restore diacritics and special letters.

    \b
    baat diacritics train bible.usfm news.txt -o marks.baat
    baat diacritics restore marks.baat typed.txt -o restored.txt
    """


@diacritics.command(cls=Command)
@options.raw_texts
@options.output_to("MODEL", "Where to save the model.", required=True)
@options.seed
@options.encoding
@options.side
def train(output: str, **settings: Any) -> None:
    """Learn diacritics from correctly written text.

    \b
    baat diacritics train bible.usfm news.txt -o marks.baat
    """
    model = baat.train_diacritics(**settings)
    model.save(output)
    letters = " ".join(model.special_letters)
    click.echo(f"Learned from {model.counts.sum():,} words to restore: {letters}")
    click.echo(f"Next: {command_line('diacritics', 'restore', output, 'FILE')}")


@diacritics.command(cls=Command)
@click.argument("model", type=options.INPUT)
@click.argument("file", type=options.INPUT, default="-")
@options.output
@options.encoding
@options.side
def restore(output: str | None, **settings: Any) -> None:
    """Add missing diacritics to a text, and correct wrong ones.

    \b
    baat diacritics restore marks.baat typed.txt -o restored.txt
    """
    from baat.cli.terminal import emit_bytes
    from baat.collection.diacritics import restore_in_blocks
    from baat.collection.texts import check_copy

    check_copy(output)
    emit_bytes(map(str.encode, restore_in_blocks(**settings)), output)
