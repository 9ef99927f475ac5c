"""The commands ``convert``, ``stats``, ``tagset``."""

import json
from collections.abc import Iterable
from dataclasses import asdict
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from baat.cli import options
from baat.cli.group import Command
from baat.formats.registry import CORPORA, Holds, names, writers

if TYPE_CHECKING:
    from baat.corpus import Tag, Tagset
    from baat.text import Tokeniser


def _written(*holds: Holds) -> str:
    return ", ".join(names(writers(*holds)))


@click.command(cls=Command)
@click.argument("file", type=options.INPUT)
@click.argument("other", type=options.INPUT, required=False)
@click.option(
    "--to",
    "target",
    metavar="FORMAT",
    help=f"Text: {_written(Holds.TAGGED, Holds.TEXT)}. Verses: {_written(Holds.VERSES)}. "
    f"Pairs: {_written(Holds.PAIRS)}. With --tags: eaf, flextext.  [default: by the output's name]",
)
@options.source_format
@options.output
@options.languages
@options.file("--tags", help="Corrected tags to put into a copy of an ELAN or FLEx FILE.")
@click.option("--overwrite", is_flag=True, help="Let --tags replace tags that a person gave.")
@options.tagset
@options.level
@options.encoding
@options.tokeniser
@options.language
def convert(
    file: str,
    other: str | None,
    target: str | None,
    source: str | None,
    output: str | None,
    languages: tuple[str, str] | None,
    tags: str | None,
    overwrite: bool,
    tagset: str | None,
    level: str | None,
    encoding: str | None,
    tokeniser: "Tokeniser",
) -> None:
    """Convert text, tagged text, a Bible or sentence pairs.

    OTHER is a translation of FILE, line for line or verse for verse.

    \b
    baat convert gold.txt -o gold.conllu
    baat convert my-bible.zip --to tsv
    baat convert gold.txt --tagset mongolian --level upos --to conllu
    baat convert french.txt wolof.txt --languages fr wo -o pairs.tmx
    baat convert story.eaf --tags corrected.conllu -o tagged.eaf
    """
    from baat.cli.terminal import emit, emit_bytes, emit_pairs
    from baat.corpus import Bitext
    from baat.formats import conversion
    from baat.formats.interlinear import TaggedCopy
    from baat.formats.naming import format_for
    from baat.formats.replacing import check_replaceable
    from baat.formats.tagsets import read_tagset

    stated, target = target, target or TaggedCopy.format_of(output, None)
    # Pairs come first: unlike `columns`, the name `tsv` lets the input decide what is written.
    if not target and (named := format_for(output, (Holds.PAIRS, *CORPORA))):
        target = named.name
    if not target:
        raise click.UsageError("give --to FORMAT, or an output whose name says it: -o out.conllu.")
    if bool(tags) != bool(TaggedCopy.format_of(None, target)) or (overwrite and not tags):
        raise click.UsageError("--tags FILE and an .eaf or .flextext output need each other.")
    settings: dict[str, Any] = {
        # A workbook that is only named keeps tags, as `tsv` does. `--to xlsx` always means pairs.
        "to": "tsv" if target == "xlsx" and not stated else target,
        "tagset": read_tagset(tagset) if tagset else None,
        "level": level,
        "encoding": encoding,
        "tokeniser": tokeniser,
    }
    if tags:
        emit_bytes([conversion.with_tags(file, tags, overwrite=overwrite, **settings)], output)
        return
    keep_tags = not stated and target in ("xlsx", "tsv")
    converted = conversion.convert(
        file, other, keep_tags=keep_tags, format=source, languages=languages, **settings
    )
    if isinstance(converted, Bitext):
        if output:  # Only now is it known that these are not tagged words.
            check_replaceable(Path(output), None)
        emit_pairs(converted, output, target)
    else:
        emit(converted, output, stated)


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


@click.group()
def tagset() -> None:
    """Show a tagset, check tagged text against one, or find one."""


@tagset.command(cls=Command)
@click.argument("name", type=options.INPUT, required=False, metavar="[TAGSET]")
@click.argument("tags", nargs=-1, metavar="[TAG]...")
@click.option("--level", metavar="NAME", help="Show one of its coarser levels.")
@click.option("--json", "as_json", is_flag=True, help="Print it as JSON.")
@options.output_to("FILE", "Save the tagset as TOML, to edit.")
@options.encoding
def show(
    name: str | None,
    tags: tuple[str, ...],
    level: str | None,
    as_json: bool,
    output: str | None,
    encoding: str | None,
) -> None:
    """List the tags of TAGSET, or explain some. With no TAGSET, list those built in.

    \b
    baat tagset show upos
    baat tagset show mongolian NBS
    baat tagset show my-tags.xlsx -o my-tags.toml
    """
    from baat.corpus.tagsets.tagset import BUILT_IN
    from baat.formats.tagsets import read_tagset, to_toml, write_tagset

    if name is None:
        about = {name: read_tagset(name).description for name in BUILT_IN}
        click.echo(_json(about) if as_json else _section("Built-in tagsets", about.items()))
        return
    found = read_tagset(name, encoding)
    found = found.at_level(level) if level else found
    if output and output != "-":
        write_tagset(found, output)
    elif output:
        click.echo(to_toml(found), nl=False)
    elif tags:
        entries = {code: found[code] for code in (found.resolve(tag) or tag for tag in tags)}
        data = {code: asdict(it) | {"parts": found.parts(code)} for code, it in entries.items()}
        click.echo(_json(data) if as_json else _section(found.name, map(_row, entries.items())))
    else:
        click.echo(_json(found.state()) if as_json else _overview(found))


@tagset.command(cls=Command)
@click.argument("name", type=options.INPUT, metavar="TAGSET")
@click.argument("files", type=options.INPUT, nargs=-1, required=True, metavar="GOLD...")
@click.option("--level", metavar="NAME", help="The text is tagged at this coarser level.")
@options.as_json
@options.encoding
def check(
    name: str, files: tuple[str, ...], level: str | None, as_json: bool, encoding: str | None
) -> None:
    """List the tags in GOLD that TAGSET lacks. The exit status is 1 if there are any.

    \b
    baat tagset check upos gold.conllu
    """
    from baat.corpus.tagsets.conformity import conformity
    from baat.errors import InputError
    from baat.formats.reading import read_tagged
    from baat.formats.tagsets import read_tagset

    found = read_tagset(name)
    corpora = [part for file in files for part in read_tagged(file, encoding=encoding)]
    report = conformity(corpora, found.at_level(level) if level else found)
    lines = [
        f"{InputError(it.message, it.file, it.line)} Words: {it.words:,}." for it in report.faults
    ]
    if unlisted := report.faulty_tags - len(report.faults):
        lines.append(f"Rarer tags, not listed: {unlisted:,}. Is this the right tagset and column?")
    valid = report.words - report.faulty_words
    lines.append(f"{valid:,} of {report.words:,} words have a tag of the tagset {report.tagset}.")
    if report.unused:
        lines.append(f"Not used: {' '.join(report.unused)}")
    click.echo(_json(asdict(report)) if as_json else "\n".join(lines))
    click.get_current_context().exit(bool(report.faults))


@tagset.command(cls=Command)
@click.argument("files", type=options.INPUT, nargs=-1, required=True, metavar="GOLD...")
@click.option(
    "--level",
    type=click.Choice(["upos", "xpos"]),
    help="The column to describe. By default XPOS, if there is any.",
)
@click.option("--json", "as_json", is_flag=True, help="Print it as JSON.")
@options.output
@options.encoding
def infer(
    files: tuple[str, ...],
    level: str | None,
    as_json: bool,
    output: str | None,
    encoding: str | None,
) -> None:
    """Draft a tagset, as TOML, from the tags that GOLD uses.

    \b
    baat tagset infer gold.conllu -o my-tags.toml
    """
    from baat.corpus import Corpus, Tagset
    from baat.errors import notes
    from baat.formats.reading import read_tagged
    from baat.formats.tagsets import to_toml, write_tagset

    corpora = [part for file in files for part in read_tagged(file, encoding=encoding)]
    found = Tagset.infer(Corpus.concatenate(corpora), level)
    if output and output != "-":
        write_tagset(found, output)
    if as_json or output in (None, "-"):
        click.echo(_json(found.state()) if as_json else to_toml(found).rstrip())
    notes.info("%s This is a draft: check it, and describe the tags.", _size(found))


def _json(data: object) -> str:
    return json.dumps(data, ensure_ascii=False, indent=2)


def _section(title: str, rows: Iterable[tuple[str, str]]) -> str:
    formatter = click.HelpFormatter(max_width=120)
    with formatter.section(title):
        formatter.write_dl(list(rows) or [("", "")])
    return "\n".join(map(str.rstrip, formatter.getvalue().splitlines()))


def _row(entry: tuple[str, "Tag"]) -> tuple[str, str]:
    code, tag = entry
    facts = [
        *([] if tag.open is None else ["open" if tag.open else "closed"]),
        *(f"{level} {target}" for level, target in tag.levels.items()),
        *([f"takes {' '.join(tag.takes)}"] if tag.takes else []),
        *([f"reconstructed: {tag.reconstructed}"] if tag.reconstructed else []),
    ]
    meaning = ": ".join(filter(None, [tag.description, " | ".join(tag.examples)]))
    return code, f"{meaning} [{', '.join(facts)}]".strip() if facts else meaning


def _size(found: "Tagset") -> str:
    combinations = sum(bool(tag.main) for tag in found.tags.values())
    if not found.subtags:
        return f"{len(found.tags):,} tags."
    subtags = sum(map(len, found.subtags.values()))
    listed = f", {combinations:,} listed combinations" * bool(combinations)
    return f"{len(found.tags) - combinations:,} main tags, {subtags:,} sub-tag codes{listed}."


def _overview(found: "Tagset") -> str:
    head = [": ".join(filter(None, [found.name, found.description])), _size(found)]
    if found.levels:
        head.append(f"Levels: {', '.join(found.levels)}.")
    if found.model_written:
        head.append(f"Model-written mappings: {', '.join(found.model_written)}.")
    entries = {code: found[code] if tag.main else tag for code, tag in found.tags.items()}
    groups = [_section(f"Sub-tags of {name}", it.items()) for name, it in found.subtags.items()]
    return "\n\n".join(["\n".join(head), _section("Tags", map(_row, entries.items())), *groups])
