import click

from baat.cli import options
from baat.cli.group import Command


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
