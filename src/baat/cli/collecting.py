"""The commands ``fetch``, ``extract``, ``crawl``, ``check``, ``diacritics``."""

from collections.abc import Iterator
from pathlib import Path, PurePosixPath
from typing import TYPE_CHECKING, Any

import click

from baat.cli import options
from baat.cli.group import Command
from baat.errors import InputError, notes

if TYPE_CHECKING:
    from baat.collection.fetching import Fetched, Fetcher, Offer
    from baat.formats.documents import Document


LICENCES_LOOKED_UP = 12  # Each takes a request, so a longer list shows only the catalogue's words.


@click.command(cls=Command)
@click.argument("languages", nargs=-1, metavar="[LANGUAGE]...")
@click.option("--list", "listing", is_flag=True, help="Show texts and licences; download none.")
@click.option("--treebanks", is_flag=True, help="Universal Dependencies treebanks, not Bibles.")
@click.option("--all", "everything", is_flag=True, help="Every language. Run again to resume.")
@click.option("--cached", is_flag=True, help="Show what has been downloaded, and where it is.")
@click.option(
    "-o",
    "--output",
    type=options.FOLDER,
    metavar="FOLDER",
    help="Also copy the texts here, one Bible a language.",
)
@click.option("--restricted", is_flag=True, help="Allow Bibles that may not be redistributed.")
@click.option("--refresh", is_flag=True, help="Look for new texts and new versions.")
@click.option(
    "--cache",
    type=options.FOLDER,
    metavar="FOLDER",
    help="Where downloads are kept. Or set BAAT_FETCH_CACHE.",
)
@click.option("--base-url", metavar="ADDRESS", help="A mirror to use. Or set BAAT_FETCH_URL.")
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
    help="Seconds to wait for a silent site.",
)
@options.as_json
def fetch(
    languages: tuple[str, ...],
    listing: bool,
    treebanks: bool,
    everything: bool,
    cached: bool,
    output: str | None,
    as_json: bool,
    **settings: Any,
) -> None:
    """Download public Bibles and treebanks.

    LANGUAGE is a name, an ISO 639 code, or an id from --list. Each licence is shown first. What
    has been downloaded once works offline.

    \b
    baat fetch wolof --list
    baat fetch wol hau yor -o bibles
    baat fetch wolof --treebanks
    """
    import json

    from baat.collection.fetching import Fetcher

    if cached and (languages or everything or listing or output):
        raise click.UsageError("--cached shows all that is there; give it alone.")
    if not cached and bool(languages) == everything and not (listing and not languages):
        raise click.UsageError("name a language, or else give --all, --list or --cached.")
    if listing and output:
        raise click.UsageError("--list downloads nothing, so it takes no -o.")
    fetcher = Fetcher(**settings)
    failures: list[dict[str, str]] = []
    if cached:
        notes.info("Downloads are kept in %s", fetcher.cache.root)
        texts = _shown([(it.offer, it, None) for it in fetcher.cached()], as_json)
    elif listing:
        texts = _shown(_listed(fetcher, languages, treebanks), as_json)
    else:
        texts, failures = _downloaded(fetcher, languages, treebanks, output, as_json)
    if as_json:
        report = {"cache": str(fetcher.cache.root), "texts": texts, "failed": failures}
        click.echo(json.dumps(report | {"unsearched": fetcher.unread}, ensure_ascii=False))
    if failures or (everything and fetcher.unread):
        raise click.exceptions.Exit(1)


def _listed(
    fetcher: "Fetcher", languages: tuple[str, ...], treebanks: bool
) -> list[tuple["Offer", "Fetched | None", str | None]]:
    def terms(offer: "Offer") -> str | None:
        if len(offers) > LICENCES_LOOKED_UP or fetcher.cache.get(offer):
            return None
        try:
            return str(fetcher.licence(offer))
        except InputError as error:
            return f"{offer.rights} ({error})"

    queries = languages or (None,)
    found = (offer for query in queries for offer in fetcher.find(query, treebanks=treebanks))
    offers = dict.fromkeys(found)
    return [(offer, fetcher.cache.get(offer), terms(offer)) for offer in offers]


def _shown(
    rows: list[tuple["Offer", "Fetched | None", str | None]], as_json: bool
) -> list[dict[str, Any]]:
    records = [_record(*row) for row in rows]
    if as_json:
        return records
    for (offer, _, _), record in zip(rows, records, strict=True):
        lines = [str(offer), f"Licence: {record['licence']}", *record["files"]]
        if not offer.downloadable:
            lines.append("Not offered for download.")
        elif not offer.redistributable and not record["files"]:
            lines.append("Downloaded only with --restricted.")
        click.echo("\n  ".join(lines))
    return records


def _downloaded(
    fetcher: "Fetcher",
    languages: tuple[str, ...],
    treebanks: bool,
    output: str | None,
    as_json: bool,
) -> tuple[list[dict[str, Any]], list[dict[str, str]]]:
    """Every name is looked up before any download, and one failed download stops no other."""
    wanted = [it for query in languages for it in fetcher.choose(query, treebanks=treebanks)]
    wanted = wanted or fetcher.choose_all(treebanks=treebanks)
    texts: list[dict[str, Any]] = []
    failures: list[dict[str, str]] = []
    for number, choices in enumerate(wanted, 1):
        try:
            fetched = fetcher.fetch(choices, output)
        except InputError as error:
            if len(wanted) == 1 and not as_json:
                raise
            if all(it["error"] != str(error) for it in failures):
                notes.warning("Failed: %s", error)
            failures.append({"id": choices[0].id, "code": choices[0].code, "error": str(error)})
            continue
        texts.append(_record(fetched.offer, fetched, None))
        if not as_json:
            click.echo("\n".join(map(str, fetched.files)))
        if len(wanted) > 1:
            notes.info("  %d of %d.", number, len(wanted))
    if failures:
        notes.warning(
            "%d of %d could not be had: %s. Run the same command again to try those.",
            *(len(failures), len(wanted), ", ".join(it["code"] for it in failures)),
        )
    return texts, failures


def _record(offer: "Offer", fetched: "Fetched | None", licence: str | None) -> dict[str, Any]:
    from dataclasses import asdict

    return {
        "id": offer.id,
        **asdict(offer),
        "licence": str(fetched.licence) if fetched else licence or offer.rights,
        "files": [str(path) for path in fetched.files] if fetched else [],
    }


@click.command(cls=Command)
@click.argument("files", type=options.INPUT, nargs=-1, required=True, metavar="FILE|FOLDER...")
@click.option(
    "-o",
    "--output",
    type=click.Path(),
    metavar="FILE|FOLDER",
    help="A file for all the text, or a folder (a name with no extension) for a file a document.",
)
@click.option("--no-footnotes", is_flag=True, help="Leave them out. Otherwise they come last.")
@click.option("--ocr", is_flag=True, help="Read every page of a PDF as a picture.")
@click.option("--no-ocr", is_flag=True, help="Leave out the pages of a PDF that are pictures.")
@click.option("--ocr-language", metavar="NAMES", help="Tesseract's models, such as fra+yor.")
@click.option("--json", "as_json", is_flag=True, help="Write each document as a line of JSON.")
@options.encoding
def extract(
    files: tuple[str, ...],
    output: str | None,
    no_footnotes: bool,
    ocr: bool,
    no_ocr: bool,
    ocr_language: str | None,
    as_json: bool,
    encoding: str | None,
) -> None:
    """Get the text out of PDFs, Word files, web pages and scans.

    A file that cannot be read is reported, the others are still read, and the exit status is 1.

    \b
    baat extract story.pdf
    baat extract documents -o texts
    baat extract scan.jpg --ocr-language fra -o scan.txt
    """
    import sys
    from dataclasses import replace

    from baat.cli.outputs import check_output
    from baat.cli.products import PLAIN_TEXT, check_product
    from baat.errors import InputError, notes
    from baat.formats.documents import Ocr, extract_each
    from baat.storage import InputFile, atomic_write

    if ocr and no_ocr:
        raise click.UsageError("give --ocr or --no-ocr, not both.")
    scans = Ocr(ocr_language, always=ocr, never=no_ocr)
    target = Path(output) if output and output != "-" else None
    is_folder = target and (target.is_dir() or not target.suffix or str(output)[-1] in "/\\")
    if target:
        check_output(target, [Path(file) for file in files])
    if target and not is_folder:
        check_product(target, PLAIN_TEXT, None, [])
    failures: list[InputError] = []

    def failed(error: InputError) -> None:
        failures.append(error)
        notes.warning("%s", error)

    def texts() -> Iterator[tuple[str, str]]:
        inputs = (InputFile.at(file, encoding) for file in files)
        done = 0
        for inside, file, document in extract_each(inputs, failed, scans):
            document = replace(document, footnotes=[]) if no_footnotes else document
            ending = ".ocr" * document.ocr + (".json" if as_json else ".txt")
            text = _json(file.name, document) if as_json else document.text()
            parted = "\n" * bool(done and not is_folder and not as_json)
            yield (inside or Path(file.name).name) + ending, parted + text
            done += 1
        if not done:
            raise click.exceptions.Exit(1)  # Before an empty file can take the output's place.
        if done + len(failures) > 1:
            notes.info("Read %d of %d files.", done, done + len(failures))

    if not target:
        sys.stdout.writelines(text for _, text in texts())
    elif is_folder:
        for name, text in texts():
            try:
                _save(target, name, text)
            except InputError as error:
                failed(error)
    else:
        with atomic_write(target) as stream:
            stream.writelines(text.encode() for _, text in texts())
    if failures:
        raise click.exceptions.Exit(1)


def _json(name: str, document: "Document") -> str:
    import json
    from dataclasses import asdict

    name = name.encode(errors="replace").decode()
    return json.dumps({"file": name, **asdict(document)}, ensure_ascii=False) + "\n"


def _save(folder: Path, name: str, text: str) -> None:
    from baat.errors import InputError
    from baat.storage import save_bytes

    path = folder.joinpath(*PurePosixPath(name).parts)
    if folder.resolve() not in path.resolve().parents:  # A zip may give its files any names.
        raise InputError(f"{name!r} would lie outside this folder.", str(folder))
    if not path.exists():
        save_bytes(path, text.encode())
    elif path.read_bytes() != text.encode():  # It may have been proofread since.
        raise InputError("this already holds another text, and was kept. Move it first.", str(path))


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


@click.command(cls=Command)
@options.raw_texts
@options.files(
    "--sample",
    "samples",
    metavar="TEXT",
    help="Correct text in your language, to judge language, letters and diacritics by.",
)
@click.option("--fix", is_flag=True, help="Write a copy with the safe repairs.")
@options.output_to("COPY", "Where --fix writes.")
@click.option("--apostrophes", is_flag=True, help="With --fix, use one apostrophe inside words.")
@options.file("--map", "legend", help="A legacy font's characters.")
@click.option(
    "--examples",
    type=click.IntRange(0),
    default=3,
    metavar="N",
    help="How many of each kind of fault to show.",
)
@options.letters
@options.encoding
@options.as_json
@options.language
def check(
    texts: tuple[str, ...],
    samples: tuple[str, ...],
    fix: bool,
    output: str | None,
    apostrophes: bool,
    legend: str | None,
    examples: int,
    letters: tuple[str, ...],
    encoding: str | None,
    as_json: bool,
) -> None:
    """Find what is wrong with a text, and repair a copy.

    \b
    baat check stories/ --sample bible.usfm
    baat check old.txt --map font.tsv --fix -o new.txt
    """
    import json

    from baat.cli.terminal import command_line, emit_bytes
    from baat.collection import checks
    from baat.collection.repairs import KINDS, SAFE, Repairer, read_character_map
    from baat.collection.texts import check_copy, prose_of, texts_in
    from baat.errors import notes
    from baat.formats.detection import is_annotated
    from baat.storage import InputFile
    from baat.storage.inputs import MAX_BYTES, mended

    if fix != bool(output) or output == "-" or (apostrophes and not fix):
        raise click.UsageError("to repair, give both --fix and -o COPY.")
    check_copy(output)
    characters = read_character_map(InputFile.at(legend)) if legend else None
    written, annotated = {}, []
    for given in (file for path in texts for file in texts_in(path, encoding)):
        if is_annotated(given):
            annotated.append(given.name)
            notes.warning("%s is annotated, so only its characters were checked.", given.name)
        written[given.name] = "".join(given.blocks(MAX_BYTES // 4, verbatim=True))
    if fix and len(written) > 1:
        raise click.UsageError("--fix writes one copy, so give it one file.")
    sample = "\n".join(prose_of(path, encoding) for path in samples)
    repairer = Repairer.of(written.values(), characters, sample)
    lined = {name: mended(text) for name, text in written.items()}
    findings = checks.check(
        lined, repairer, sample=sample, examples=examples, annotated=annotated, letters=letters
    )
    if fix:
        kinds = KINDS if apostrophes else SAFE
        emit_bytes((repairer.repair(text, kinds).encode() for text in written.values()), output)
    if as_json:
        report: dict[str, dict[str, object]] = {
            kind: {"count": it.count, "examples": [each._asdict() for each in it.examples]}
            for kind, it in (dict.fromkeys(checks.TITLES, checks.Finding()) | findings).items()
        }
        report["stand-ins"]["map"] = repairer.stand_ins
        click.echo(json.dumps(report, ensure_ascii=False))
        return
    for kind, finding in findings.items():
        click.echo(f"{checks.TITLES[kind]}: {finding.count:,}")
        for file, line, text, note in finding.examples:
            shown = text if len(text) <= 70 else f"{text[:69]}…"
            click.echo(f"  {file}, line {line}: {shown}" + f"  ({note})" * bool(note))
        if kind == "stand-ins":
            proposed = (f"{typed} → {meant}" for typed, meant in repairer.stand_ins.items())
            click.echo(f"  The map: {', '.join(proposed)}")
        if kind == "letters":
            declared = " ".join([*letters, *sorted(finding.marks)])
            example = command_line("convert", texts[0], "--to", "tokens", "--letters", declared)
            click.echo(f"  To keep them in their words, give --letters, as in: {example}")
    if not findings:
        click.echo("Nothing wrong was found.")
    if fix:
        left = [kind for kind in findings if kind not in kinds]
        click.echo(f"Wrote {output}." + f" Left as they were: {', '.join(left)}." * bool(left))
        return
    first = texts[0] if len(written) == 1 else "FILE"
    if findings.keys() & KINDS:
        more = ["--apostrophes"] * ("apostrophes" in findings) + ["--map", legend] * bool(legend)
        more += [part for path in samples for part in ("--sample", path)]
        repair = command_line("check", first, "--fix", *map(str, more), "-o", "COPY")
        click.echo(f"To repair the characters: {repair}", err=True)
    if "diacritics" in findings:
        click.echo(f"To restore the marks: {command_line('diacritics', '--help')}", err=True)


@click.group()
def diacritics() -> None:
    """Put back diacritics and special letters.

    \b
    baat diacritics train bible.usfm news.txt -o marks.baat
    baat diacritics restore marks.baat typed.txt -o restored.txt
    """


@diacritics.command(cls=Command)
@options.raw_texts
@options.output_to("MODEL", "Where to save the model.", required=True)
@options.seed
@options.encoding
@options.language
def train(texts: tuple[str, ...], output: str, seed: int, encoding: str | None) -> None:
    """Learn from correctly written text.

    \b
    baat diacritics train bible.usfm news.txt -o marks.baat
    """
    from baat.cli.terminal import command_line
    from baat.collection.diacritics import Restorer
    from baat.collection.texts import prose_of

    model = Restorer.train([prose_of(text, encoding) for text in texts], seed=seed)
    model.save(output)
    letters = " ".join(it for _, choices in sorted(model.spellings.items()) for it in choices[1:])
    click.echo(f"Learned from {model.counts.sum():,} words to restore: {letters}")
    click.echo(f"Next: {command_line('diacritics', 'restore', output, 'FILE')}")


@diacritics.command(cls=Command)
@click.argument("model", type=options.INPUT)
@click.argument("file", type=options.INPUT, default="-")
@options.output
@options.encoding
@options.language
def restore(model: str, file: str, output: str | None, encoding: str | None) -> None:
    """Add the marks that a text lacks, and mend stand-ins for them.

    \b
    baat diacritics restore marks.baat typed.txt -o restored.txt
    """
    from baat.cli.terminal import command_line, emit_bytes
    from baat.collection.diacritics import Restorer
    from baat.collection.texts import check_copy, text_of
    from baat.formats.detection import is_annotated
    from baat.storage import InputFile

    check_copy(output)
    restorer, text = Restorer.load(model), text_of(InputFile.at(file, encoding))
    if is_annotated(text):
        advice = f"Restore its text before tagging: {command_line('convert', file, '--to', 'text')}"
        raise text.error(f"this is annotated, and its tags would get marks too. {advice}")
    emit_bytes(map(str.encode, restorer.stream(text.blocks(verbatim=True), text.name)), output)
