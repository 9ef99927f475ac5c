"""Commands that make a tagger: demo, bootstrap, batch, train, induce and sources."""

from pathlib import Path
from typing import TYPE_CHECKING, Any, Literal

import click

import baat
from baat.cli import options
from baat.cli.group import Command
from baat.cli.terminal import emit_report
from baat.cli.wording import for_terminal
from baat.cli.workbench import no_browser_option, port_option, serve_workspace
from baat.messages import Technical
from baat.shell import command_line
from baat.tagging.registry import method_names

if TYPE_CHECKING:
    from baat.induction import WordClasses
    from baat.projection import Projection


@click.command(cls=Command)
@options.output_to("MODEL", "Also save the tagger.")
@click.option(
    "--serve", is_flag=True, help="Run the demo in the workbench, in the folder baat-demo."
)
@port_option
@no_browser_option
def demo(output: str | None, serve: bool, port: int, no_browser: bool) -> None:
    """Make a Chichewa tagger from a New Testament, as an example.

    \b
    baat demo
    baat demo --serve
    """
    if serve and output:
        raise click.UsageError("with --serve, download the tagger from the workbench.")
    if serve:
        _serve_demo(port, no_browser)
        return
    result = baat.demo()
    click.echo("Verses that it has never seen:")
    for paragraph in result.paragraphs(lambda tag: click.style(tag, fg="cyan")):
        click.echo(f"\n{paragraph}")
    if output:
        result.tagger.save(output)
    click.echo(f"\nFor your own language:\n  {command_line('bootstrap', 'BIBLE', '-o', 'my.baat')}")


def _serve_demo(port: int, no_browser: bool) -> None:
    """Start the workbench with a project made from the Chichewa New Testament."""
    from baat.formats.bibles.chichewa import read_chichewa
    from baat.projection.demonstration import new_testament
    from baat.web.workspace import Workspace

    bible = new_testament(read_chichewa())

    def prepare() -> str:
        from baat.web import demo

        return demo.prepare("Chichewa", bible)

    serve_workspace(Workspace("baat-demo"), port, no_browser, prepare)


@click.command(cls=Command)
@click.argument("bible", type=options.INPUT, required=False)
@click.option(
    "--language",
    metavar="NAME",
    help="Without BIBLE, download the Bible in this language, as `baat fetch` does. "
    "If a --text is a file of sentence pairs, this is also the language to read from it.",
)
@options.model_output
@options.text
@options.tagset
@options.bitext("Sentences with their English or French translations, in either order.")
@options.file(
    "--tagger",
    metavar="MODEL",
    help="A tagger for the translations in --bitext, to use instead of the built-in ones.",
)
@options.languages
@click.option(
    "--source",
    "sources",
    type=(options.INPUT, options.INPUT),
    multiple=True,
    metavar="BIBLE TAGGER",
    help="Also project tags from this Bible, which is tagged with this tagger. Can be repeated.",
)
@click.option(
    "--exclude-source",
    "--exclude",
    "exclude",
    multiple=True,
    metavar="NAME",
    help="Do not use this source language. See `baat sources list`. Can be repeated.",
)
@click.option("--no-pack", is_flag=True, help="Use only your own sources, not the built-in ones.")
@options.pack
@click.option("--tagged", type=options.OUTPUT, metavar="FILE", help="Also write the tagged Bible.")
@click.option(
    "--dictionary",
    type=options.OUTPUT,
    metavar="FILE",
    help="Also write each word's tags and glosses.",
)
@options.letters_and_abbreviations
@options.encoding
@options.seed
@options.threads
@options.as_json
def bootstrap(
    bible: str | None,
    language: str | None,
    output: str,
    texts: tuple[str, ...],
    no_pack: bool,
    pack: str | None,
    as_json: bool,
    **settings: Any,
) -> None:
    """Make a tagger from a Bible or other translations alone.

    BIBLE is a file, a folder or a zip. One Gospel is enough.

    \b
    baat bootstrap my-bible.zip -o my.baat --text news.txt
    baat bootstrap my-bible.zip --tagset wolof -o wolof.baat
    baat bootstrap --language wol -o wolof.baat
    baat bootstrap --bitext french-wolof.tsv -o wolof.baat
    """
    has_input = bible or language or settings["bitexts"]
    # With BIBLE, the only use of --language is to choose one side of a --text.
    has_unused_language = bible and language and not texts
    if has_unused_language or not has_input:
        raise click.UsageError("give either BIBLE or --language, or some --bitext.")
    if no_pack or pack:
        settings["pack"] = None if no_pack else pack
    projections: list[Projection] = []
    tagger = baat.bootstrap(
        bible, language=language, text=texts, on_projection=projections.append, **settings
    )
    tagger.save(output)
    if as_json:
        emit_report(projections[0], as_json=True)
        return
    summary = str(projections[0]).replace("to_json()", "--json")
    click.echo(for_terminal(Technical(summary), None))
    click.echo(f"Saved {output}. Next:\n  {command_line('tag', output, 'TEXT')}")


def _parse_neighbours(
    ctx: click.Context, param: click.Parameter, value: str | None
) -> int | Literal["all"] | None:
    """Read the value of --neighbours, which is a number or the word ``all``."""
    if value is None:
        return None
    if value.isdecimal():
        return int(value)
    if value.lower() == "all":
        return "all"
    raise click.BadParameter("give a number, or all.")


@click.command(cls=Command)
@click.argument("folder", type=options.INPUT)
@click.option(
    "-o",
    "--output",
    required=True,
    type=options.FOLDER,
    metavar="FOLDER",
    help="Where to save everything.",
)
@click.option(
    "--text",
    type=options.FOLDER,
    metavar="FOLDER",
    help="Raw text, in files that have the same names as the Bibles.",
)
@click.option(
    "--gold",
    type=options.FOLDER,
    metavar="FOLDER",
    help="Tagged text to score on, with the same names as the Bibles.",
)
@click.option(
    "--reference",
    type=options.FOLDER,
    metavar="FOLDER",
    help="Dictionaries to compare with, with the same names as the Bibles.",
)
@click.option(
    "--neighbours",
    metavar="N|all",
    callback=_parse_neighbours,
    help="How many similar languages to add as sources in the second stage.  [default: 1]",
)
@click.option(
    "--scheduler",
    metavar="ADDRESS",
    help="Run on this Dask cluster. Use only a cluster that you trust.",
)
@options.pack
@options.encoding
@options.seed
@options.workers
@options.as_json
def batch(
    output: str, neighbours: int | Literal["all"] | None, as_json: bool, **settings: Any
) -> None:
    """Make a tagger for every Bible in a folder.

    Each file, zip or subfolder of FOLDER is one language. Run the command again to continue.

    \b
    baat batch bibles -o made --gold gold
    baat batch bibles -o made --scheduler tcp://192.168.1.5:8786
    """
    from baat.projection.batch import report

    if neighbours is not None:
        settings["neighbours"] = neighbours
    results = baat.run_batch(output=output, **settings)
    page = Path(output, report.PAGE)
    if as_json:
        emit_report(results, as_json=True)
    else:
        click.echo(report.overview(results).text())
        for result in results:
            for note in result.notes:
                click.echo(f"{result.language}: {note}", err=True)
        if resumed := sum(result.resumed for result in results):
            click.echo(f"Kept from an earlier run: {resumed:,} of {len(results):,}.")
        click.echo(f"The taggers are in {Path(output, 'taggers')}, and the report is {page}.")
    if failed := sum(1 for result in results if result.error):
        raise click.ClickException(f"{failed:,} of {len(results):,} failed. {page} says why.")


@click.command(cls=Command)
@click.argument("gold", type=options.INPUT, nargs=-1)
@options.model_output
@click.option(
    "--method",
    metavar="NAME",
    help=f"One of: {', '.join(method_names(needs_gold=True))}. "
    f"Without gold: {', '.join(method_names(needs_gold=False))}. The first is the default.",
)
@click.option(
    "--from", "start", type=options.INPUT, metavar="MODEL", help="An existing tagger to start from."
)
@options.text
@options.lexicon
@options.tagset
@options.level
@click.option(
    "--features",
    metavar="NAMES",
    multiple=True,
    callback=lambda _context, _option, values: " ".join(values) or None,
    help='Feature templates. "default suffix3[-1]" adds one to the usual ones. Can be repeated.',
)
@options.letters_and_abbreviations
@options.encoding
@options.seed
@click.option(
    "--include-held-out", is_flag=True, help="Also learn from sentences marked as held out."
)
@options.side
def train(
    gold: tuple[str, ...],
    output: str,
    start: str | None,
    texts: tuple[str, ...],
    lexicons: tuple[str, ...],
    **settings: Any,
) -> None:
    """Train a tagger on tagged text, or on a lexicon and raw text.

    \b
    baat train gold.conllu -o my.baat
    baat train gold.txt --from bible.baat --text news.txt -o my.baat
    baat train gold.txt --method neural --from bible.baat --text bible.zip -o my.baat
    baat train --lexicon words.tsv --text news.txt -o my.baat
    """
    tagger = baat.train(gold, start=start, text=texts, lexicon=lexicons, **settings)
    tagger.save(output)
    sources = [f"{tagger.provenance['words']:,} words"] if gold or texts else []
    sources += [start] if start and not sources else []
    if tagger.lexicon:
        sources.append(f"a lexicon of {len(tagger.lexicon):,}")
    elif lexicons:
        sources.append("a dictionary")
    tags = tagger.layers if tagger.gives_tags else ()
    layers = ", ".join([*tags, *tagger.analysis_layers]).upper()
    click.echo(f"Learned {layers} from {' and '.join(sources)}. Saved {output}.", err=True)


@click.command(cls=Command)
@click.argument("text", type=options.INPUT, nargs=-1, required=True)
@click.option("--classes", type=int, metavar="K", help="How many classes to find.  [default: 50]")
@options.model_output
@click.option(
    "--method",
    type=click.Choice(["spelling", "brown"]),
    help="The clustering method.  [default: spelling]",
)
@click.option(
    "--sheet",
    type=options.OUTPUT,
    metavar="SHEET",
    help="Write the classes as .xlsx, .csv or .tsv.",
)
@options.file(
    "--from", "start", metavar="MODEL", help="Start from these classes, which you saved earlier."
)
@options.file(
    "--names", metavar="SHEET", help="The sheet of those classes, with their names filled in."
)
@options.exemplars
@options.tagset
@options.tokenising
@options.encoding
@options.seed
@options.side
def induce(output: str, **settings: Any) -> None:
    """Find word classes in raw text, and give them names.

    \b
    baat induce news.txt --classes 50 -o classes.baat --sheet classes.xlsx
    baat induce news.txt --from classes.baat --names classes.xlsx -o my.baat
    baat induce news.txt --exemplars examples.tsv -o my.baat
    """
    results: list[WordClasses] = []
    baat.induce(on_classes=results.append, **settings).save(output)
    classes = results[0]
    emit_report(classes)
    click.echo(f"{len(classes)} classes in {classes.text_size:,} words. Saved {output}.", err=True)


@click.group()
def sources() -> None:
    """List or build the sources that `baat bootstrap` uses."""


@sources.command("list", cls=Command)
@options.pack
@click.option("--credits", is_flag=True, help="Show the origin and licence of each source.")
@options.reports
@options.as_json
def list_sources(pack: str | None, credits: bool, outputs: tuple[str, ...], as_json: bool) -> None:
    """Show the source languages that `baat bootstrap` uses.

    \b
    baat sources list --credits
    """
    emit_report(baat.list_sources(pack=pack, credits=credits), outputs, as_json=as_json)


@sources.command(cls=Command)
@click.argument("language", type=click.Choice(["eng", "fra"], case_sensitive=False))
@options.model_output
def tagger(language: str, output: str) -> None:
    """Save the English or French tagger that comes with baat.

    \b
    baat sources tagger fra -o fra.baat
    """
    baat.source_tagger(language).save(output)


@sources.command(cls=Command)
@click.argument("folder", type=options.INPUT)
@options.output_to("PACK", "Where to save the pack.", default="sources.baat")
@options.file(
    "--credits",
    metavar="TABLE",
    help="Each file's repository, licence and credit.  [default: SOURCES.tsv beside FOLDER]",
)
def build(folder: str, output: str, credits: str | None) -> None:
    """Build a source pack from FOLDER/bibles and FOLDER/treebanks.

    Each language needs a Bible and a treebank whose file names are the same up to the first dot.

    \b
    baat sources build data/sources -o sources.baat
    """
    pack = baat.build_sources(folder, credits=credits)
    pack.save(output)
    click.echo(f"Saved {len(pack.sources)} sources in {output}.", err=True)
