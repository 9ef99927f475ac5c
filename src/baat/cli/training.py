"""The commands ``demo``, ``bootstrap``, ``batch``, ``train``, ``induce``, ``sources``."""

from typing import TYPE_CHECKING, Any, Literal

import click

from baat.cli import options
from baat.cli.group import Command
from baat.cli.workbench import no_browser_option, port_option, run

if TYPE_CHECKING:
    from baat.corpus import Corpus
    from baat.text import Tokeniser


SHOWN = ("GEN 1:1", "GEN 1:3", "RUT 2:2", "JON 1:4")


@click.command(cls=Command)
@options.output_to("MODEL", "Save the tagger too.")
@click.option("--serve", is_flag=True, help="Do it in the workbench, in the folder baat-demo.")
@port_option
@no_browser_option
def demo(output: str | None, serve: bool, port: int, no_browser: bool) -> None:
    """Watch a Chichewa tagger being made from a New Testament.

    \b
    baat demo
    baat demo --serve
    """
    if serve and output:
        raise click.UsageError("with --serve, download the tagger from the workbench.")
    from baat.cli.terminal import command_line
    from baat.corpus.verses import in_new_testament, label
    from baat.formats.bibles.chichewa import read_chichewa
    from baat.projection import bootstrap

    bible = read_chichewa()
    assert bible.verses is not None
    testament = bible.select(in_new_testament(bible.verses[:, 0]))
    if serve:
        _serve(testament, port, no_browser)
        return
    click.echo(f"Learning Chichewa from {len(testament):,} verses, with no labels.", err=True)
    tagger = bootstrap(testament)
    labels = [label(verse) for verse in bible.verses[:, 0]]
    click.echo("Verses that it has never seen:")
    for name, verse in zip(
        SHOWN, tagger.tag(bible.select([*map(labels.index, SHOWN)])), strict=True
    ):
        words = (word.form + click.style(f"/{word.tag}", fg="cyan") for word in verse)
        click.echo(f"\n{name}  {' '.join(words)}")
    if output:
        tagger.save(output)
    click.echo(f"\nFor your own language:\n  {command_line('bootstrap', 'BIBLE', '-o', 'my.baat')}")


def _serve(bible: "Corpus", port: int, no_browser: bool) -> None:
    from baat.web.workspace import Workspace

    def prepare() -> str:
        from baat.web import demo

        return demo.prepare("Chichewa", bible)

    run(Workspace("baat-demo"), port, no_browser, prepare)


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
    from baat.formats.arguments import bible_of, bible_tokeniser
    from baat.formats.bitexts import bitexts_of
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


def _count(
    ctx: click.Context, param: click.Parameter, value: str | None
) -> int | Literal["all"] | None:
    if value is not None and value.lower() != "all" and not value.isdecimal():
        raise click.BadParameter("give a number, or all.")
    return None if value is None else int(value) if value.isdecimal() else "all"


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
    help="Raw text, in files named after the Bibles.",
)
@click.option(
    "--gold", type=options.FOLDER, metavar="FOLDER", help="Tagged text to score on, named likewise."
)
@click.option(
    "--reference",
    type=options.FOLDER,
    metavar="FOLDER",
    help="Dictionaries to compare with, likewise.",
)
@click.option(
    "--neighbours",
    metavar="N|all",
    callback=_count,
    help="How many similar languages vote in the second stage.  [default: 1]",
)
@click.option("--scheduler", metavar="ADDRESS", help="Run on this Dask cluster, which you trust.")
@options.pack
@options.encoding
@options.seed
@options.threads
@options.as_json
def batch(
    folder: str,
    output: str,
    text: str | None,
    gold: str | None,
    reference: str | None,
    neighbours: int | Literal["all"] | None,
    scheduler: str | None,
    pack: str | None,
    encoding: str | None,
    seed: int,
    threads: int | None,
    as_json: bool,
) -> None:
    """Make a tagger for every Bible in a folder.

    Each file, zip or subfolder of FOLDER is one language. Run it again to resume.

    \b
    baat batch bibles -o made --gold gold
    baat batch bibles -o made --scheduler tcp://192.168.1.5:8786
    """
    import json
    from dataclasses import asdict
    from pathlib import Path

    from baat.projection.batch import report, run_batch
    from baat.projection.batch.neighbours import NEIGHBOURS

    results = run_batch(
        folder,
        output,
        text=text,
        gold=gold,
        reference=reference,
        neighbours=NEIGHBOURS if neighbours is None else neighbours,
        pack=pack,
        encoding=encoding,
        seed=seed,
        workers=threads,
        scheduler=scheduler,
    )
    page = Path(output, report.PAGE)
    if as_json:
        click.echo(json.dumps(list(map(asdict, results)), ensure_ascii=False, indent=2))
    else:
        click.echo(report.overview(results).text())
        for result in results:
            for note in result.notes:
                click.echo(f"{result.language}: {note}", err=True)
        if resumed := sum(it.resumed for it in results):
            click.echo(f"Kept from an earlier run: {resumed:,} of {len(results):,}.")
        click.echo(f"The taggers are in {Path(output, 'taggers')}, and the report is {page}.")
    if failed := sum(bool(it.error) for it in results):
        raise click.ClickException(f"{failed:,} of {len(results):,} failed. {page} says why.")


@click.command(cls=Command)
@click.argument("gold", type=options.INPUT, nargs=-1)
@options.model_output
@click.option(
    "--method",
    metavar="NAME",
    help=f"One of: {options.METHODS}. Without gold: graph, hmm2. The first is the default.",
)
@click.option("--from", "start", type=options.INPUT, metavar="MODEL", help="A tagger to build on.")
@options.text
@options.lexicon
@options.tagset
@options.level
@options.spelling
@options.encoding
@options.seed
@click.option(
    "--include-held-out", is_flag=True, help="Also learn from sentences marked as held out."
)
@options.language
def train(
    gold: tuple[str, ...],
    output: str,
    method: str | None,
    start: str | None,
    texts: tuple[str, ...],
    lexicons: tuple[str, ...],
    tagset: str | None,
    level: str | None,
    tokeniser: "Tokeniser",
    encoding: str | None,
    seed: int,
    include_held_out: bool,
) -> None:
    """Train a tagger on tagged text, or on a lexicon and raw text.

    \b
    baat train gold.conllu -o my.baat
    baat train gold.txt --from bible.baat --text news.txt -o my.baat
    baat train gold.txt --method neural --from bible.baat --text bible.zip -o my.baat
    baat train --lexicon words.tsv --text news.txt -o my.baat
    """
    import baat

    tagger = baat.train(
        gold,
        method=method,
        start=baat.load(start) if start else None,
        text=texts,
        lexicon=lexicons,
        tagset=tagset,
        level=level,
        abbreviations=tokeniser.abbreviations,
        letters=tokeniser.letters,
        encoding=encoding,
        seed=seed,
        include_held_out=include_held_out,
    )
    tagger.save(output)
    sources = [f"{tagger.provenance['words']:,} words"] if gold or texts else [str(start)]
    sources += [f"a lexicon of {len(tagger.lexicon):,}"] if tagger.lexicon else []
    layers = ", ".join(tagger.layers).upper()
    click.echo(f"Learned {layers} from {' and '.join(sources)}. Saved {output}.", err=True)


@click.command(cls=Command)
@click.argument("text", type=options.INPUT, nargs=-1, required=True)
@click.option("--classes", type=int, metavar="K", help="How many classes.  [default: 50]")
@options.model_output
@click.option(
    "--method",
    type=click.Choice(["spelling", "brown"]),
    help="How to find them.  [default: spelling]",
)
@click.option(
    "--sheet",
    type=options.OUTPUT,
    metavar="SHEET",
    help="Write the classes as .xlsx, .csv or .tsv.",
)
@options.file("--from", "start", metavar="MODEL", help="Classes found before.")
@options.file("--names", metavar="SHEET", help="Their sheet, filled in.")
@options.exemplars
@options.tagset
@options.tokeniser
@options.encoding
@options.seed
@options.language
def induce(
    text: tuple[str, ...],
    output: str,
    sheet: str | None,
    start: str | None,
    names: str | None,
    exemplars: tuple[str, ...],
    tagset: str | None,
    tokeniser: "Tokeniser",
    encoding: str | None,
    seed: int,
    **design: Any,
) -> None:
    """Find word classes in raw text, and give them names.

    \b
    baat induce news.txt --classes 50 -o classes.baat --sheet classes.xlsx
    baat induce news.txt --from classes.baat --names classes.xlsx -o my.baat
    baat induce news.txt --exemplars examples.tsv -o my.baat
    """

    import baat
    from baat import induction
    from baat.formats.arguments import tagset_of
    from baat.formats.lexicons.reading import read_lexicon
    from baat.induction.classes import raw_text
    from baat.storage.outputs import check_unused

    design = {name: value for name, value in design.items() if value is not None}
    if start and design:
        raise click.UsageError("--from gives the classes, so give no --classes or --method.")
    if names and not start:
        raise click.UsageError("--names needs --from, with the model that the sheet is for.")
    if sheet and (names or exemplars) and not start:
        raise click.UsageError("Save the classes first, then make their sheet with --from.")
    check_unused(sheet, "names")
    scheme, tagger = tagset_of(tagset), baat.load(start) if start else None
    listed = read_lexicon(exemplars, scheme) if exemplars else None
    by_hand = induction.read_names(names, tagger, scheme) if names and tagger else {}
    tokeniser = options.tokeniser_for(tagger, tokeniser)
    corpus = raw_text(text, tokeniser, encoding)

    tagger = result = tagger or baat.induce(corpus, tokeniser=tokeniser, seed=seed, **design)
    classes = induction.word_classes(tagger)
    named = (induction.names_from(listed, tagger, corpus) if listed is not None else {}) | by_hand
    if named:
        result = induction.name_classes(
            tagger, corpus, named, exemplars=listed, tagset=scheme, seed=seed
        )
    result.save(output)
    if sheet:
        induction.write_classes(sheet, tagger, named, scheme)
    for it in classes:
        click.echo(f"{it.name}\t{it.count}\t{named.get(it.name, '_')}\t{' '.join(it.words[:10])}")
    click.echo(f"{len(classes)} classes in {corpus.size:,} words. Saved {output}.", err=True)


NOTICE = """\
baat's source pack is under {licence}: https://creativecommons.org/licenses/by-sa/4.0/
It is adapted from the works below. Taggers were trained on the treebanks and run on the Bibles.
The pack keeps tag probabilities, word numbers and some verses' unordered words, but no text.
Each line gives a file, where it came from, its licence, and its title or authors.
"""


@click.group()
def sources() -> None:
    """List or build the sources that a bootstrap learns from."""


@sources.command("list", cls=Command)
@options.pack
@click.option("--credits", is_flag=True, help="Show the origin and licence of each source.")
@options.as_json
def list_sources(pack: str | None, credits: bool, as_json: bool) -> None:
    """Show the languages that vote in a bootstrap.

    \b
    baat sources list --credits
    """
    import json

    from baat.cards.card import credit_line
    from baat.projection.pack import LICENCE, SHIPPED, SourcePack
    from baat.reporting import Table

    loaded = SourcePack.load(pack or SHIPPED)
    rows = [
        {"source": s.name, "verses": len(s.verses), "words": len(s.readings), "weight": s.weight}
        for s in loaded.sources
    ]
    if as_json:
        click.echo(json.dumps({"licence": LICENCE, "sources": rows, "credits": loaded.credits}))
    elif credits:
        click.echo(NOTICE.format(licence=LICENCE))
        for credit in loaded.credits:
            click.echo(credit_line(credit))
    else:
        cells = [[str(value) for value in row.values()] for row in rows]
        click.echo(Table(f"Source pack, {LICENCE}", list(rows[0]), cells).text())


@sources.command(cls=Command)
@click.argument("language", type=click.Choice(["eng", "fra"], case_sensitive=False))
@options.model_output
def tagger(language: str, output: str) -> None:
    """Save the English or French tagger that comes with baat.

    \b
    baat sources tagger fra -o fra.baat
    """
    from baat.projection import SourcePack

    SourcePack.load().tagger(language).save(output)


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

    Each language needs a Bible and a treebank whose names agree up to the first dot.

    \b
    baat sources build data/sources -o sources.baat
    """
    from pathlib import Path

    from baat.projection.building import build_pack

    beside = Path(folder).resolve().parent / "SOURCES.tsv"
    pack = build_pack(folder, credits or (beside if beside.exists() else None))
    pack.save(output)
    click.echo(f"Saved {len(pack.sources)} sources in {output}.", err=True)
