"""The commands ``tag``, ``evaluate``, ``info``, ``compare``, ``search``."""

import json
import unicodedata
from collections.abc import Iterator, Sequence
from typing import TYPE_CHECKING, Any

import click

from baat.cli import options
from baat.cli.group import Command

if TYPE_CHECKING:
    from baat.corpus import Corpus
    from baat.corpus.search import Matches
    from baat.text import Tokeniser


@click.command(cls=Command)
@click.argument("model", type=options.INPUT)
@click.argument("file", type=options.INPUT, default="-")
@options.output
@options.corpus_format
@options.source_format
@click.option("--confidence", is_flag=True, help="Add each tag's probability to the last column.")
@options.lexicon
@click.option(
    "--strict", is_flag=True, help="Allow no exception to the lexicon's complete entries."
)
@options.tokeniser
@options.encoding
@options.threads
@options.language
def tag(
    model: str,
    file: str,
    output: str | None,
    target: str | None,
    source: str | None,
    confidence: bool,
    lexicons: tuple[str, ...],
    strict: bool,
    tokeniser: "Tokeniser",
    encoding: str | None,
    threads: int | None,
) -> None:
    """Tag a text, or standard input.

    \b
    baat tag my.baat story.txt -o story.conllu
    baat tag my.baat story.txt --lexicon words.tsv
    baat tag my.baat story.eaf -o tagged.eaf
    """
    from functools import partial

    import baat
    from baat.cli.terminal import emit, emit_bytes
    from baat.formats import stream
    from baat.formats.folders import one_file
    from baat.formats.interlinear import TaggedCopy
    from baat.formats.lexicons.reading import read_lexicon
    from baat.formats.writing import format_of
    from baat.progress import track
    from baat.threads import in_threads

    target = TaggedCopy.format_of(output, target) or format_of(output, target)
    if confidence and target != "conllu":
        raise click.UsageError(f"only CoNLL-U has room for --confidence; {target} has not.")
    tagger = baat.load(model)
    if lexicons or strict:
        tagger = tagger.with_lexicon(read_lexicon(lexicons, tagger.known_tags), strict=strict)
    tokeniser = options.tokeniser_for(tagger, tokeniser)
    if TaggedCopy.format_of(None, target):
        copy = TaggedCopy(one_file(file, encoding), target, tokeniser)
        copy.fill(tagger.tag(copy.corpus, threads=threads))
        emit_bytes([copy.render()], output)
        return
    batches = stream(file, format=source, encoding=encoding, tokeniser=tokeniser)
    if target != "conllu":  # With room for one tag, the input's own must not take the place.
        batches = (batch.untagged() for batch in batches)
    # Tagging releases the GIL, so it overlaps with reading the next batch and writing the last.
    tagged = in_threads(partial(tagger.tag, confidence=confidence, threads=1), batches, threads)
    emit(track(tagged, "Tagging") if output else tagged, output, target)


@click.command(cls=Command)
@click.argument("model", type=options.INPUT)
@click.argument("gold", type=options.INPUT)
@click.option("--raw", is_flag=True, help="Start from running text, as the CoNLL 2018 scorer does.")
@click.option(
    "--mode",
    "modes",
    type=click.Choice(["utility", "perplexity", "comparative"]),
    multiple=True,
    help="Judge tags whatever their names. Repeats. Word classes get utility by default.",
)
@options.file("--with", "other", metavar="MODEL", help="Compare in all modes with this.")
@options.exemplars
@options.text
@options.reports
@options.tagset
@options.level
@options.as_json
@options.encoding
@options.language
def evaluate(
    model: str,
    gold: str,
    raw: bool,
    modes: tuple[str, ...],
    other: str | None,
    exemplars: tuple[str, ...],
    texts: tuple[str, ...],
    outputs: tuple[str, ...],
    tagset: str | None,
    level: str | None,
    as_json: bool,
    encoding: str | None,
) -> None:
    """Score a tagger against tagged text.

    \b
    baat evaluate my.baat test.conllu
    baat evaluate classes.baat news.txt --mode perplexity
    baat evaluate classes.baat test.conllu --with bible.baat -o report.html
    """
    from pathlib import Path

    import baat
    from baat.evaluation.raw import evaluate_raw, raw_score_text
    from baat.evaluation.tables import score_text
    from baat.formats import read_gold
    from baat.formats.arguments import tagset_of

    if raw and level:
        raise click.UsageError("--raw scores the tagger's own tags, so it takes no --level.")
    tagger, scheme = baat.load(model), tagset_of(tagset)
    if modes or other or exemplars or tagger.induced:
        from baat.evaluation.assessment.modes import COMBINATION, MODES, assess
        from baat.evaluation.assessment.report import records, report
        from baat.evaluation.reports import format_of, save_report

        if raw:
            raise click.UsageError("--raw scores named tags only, so it goes with no other mode.")
        for output in outputs:
            format_of(output)  # A bad name should fail before the work, not after it.
        taggers = {Path(model).name: tagger}
        if other:
            name = Path(other).name
            taggers[f"{name} (2)" if name in (*taggers, COMBINATION) else name] = baat.load(other)
        usual = ("comparative",) if exemplars else MODES if other else ("utility",)
        judged = assess(
            taggers,
            gold,
            modes or usual,
            text=texts,
            exemplars=exemplars,
            tagset=scheme,
            level=level,
            encoding=encoding,
        )
        click.echo(report(judged, "json" if as_json else "text"), nl=False)
        for output in outputs:
            save_report(output, lambda format: report(judged, format), lambda: records(judged))
        return
    if texts or outputs:
        raise click.UsageError("--text and --output go with --mode or --with.")
    corpus = read_gold(gold, encoding=encoding, tagset=scheme, layer=tagger.layers[0])
    if raw:
        found = evaluate_raw(tagger, corpus, tagset=scheme)
        click.echo(found.to_json() if as_json else raw_score_text(found))
    else:
        score = baat.evaluate(tagger, corpus, tagset=scheme, level=level)
        click.echo(score.to_json() if as_json else score_text(score))


@click.command(cls=Command)
@click.argument("model", type=options.INPUT)
@options.files(
    "--gold", help="Add a score on this: tagged text, sentence pairs, correct text or word pairs."
)
@click.option(
    "--to",
    "target",
    type=click.Choice(["text", "markdown", "json"]),
    help="What to write.  [default: by the output's name, or text]",
)
@options.output
@options.as_json
@options.tagset
@options.encoding
def info(
    model: str,
    gold: tuple[str, ...],
    target: str | None,
    output: str | None,
    as_json: bool,
    tagset: str | None,
    encoding: str | None,
) -> None:
    """Show a model's card: its sources, licence and scores.

    \b
    baat info my.baat
    baat info my.baat --gold test.conllu -o card.md
    """
    from baat.cards import describe
    from baat.cli.terminal import emit_bytes
    from baat.storage import extension

    card = describe(model, gold, tagset=tagset, encoding=encoding)
    named = {".md": "markdown", ".json": "json"}.get(extension(output or ""), "text")
    forms = {"text": card.text, "markdown": card.markdown, "json": card.to_json}
    text = forms["json" if as_json else target or named]()
    emit_bytes([f"{text}\n".encode(errors="replace")], output)


def _sizes(ctx: click.Context, param: click.Parameter, given: str | None) -> list[int]:
    return [click.IntRange(1)(size, param, ctx) for size in given.split(",")] if given else []


@click.command(cls=Command)
@click.argument("gold", type=options.INPUT, nargs=-1, required=True)
@click.option(
    "--method",
    "methods",
    multiple=True,
    metavar="NAME",
    help=f"One of: {options.METHODS}. Repeats.  [default: all but neural]",
)
@click.option(
    "--level",
    "levels",
    multiple=True,
    metavar="NAME",
    help="Which tags: upos, xpos, feats, universal, or a coarser level of the tagset. Repeats.",
)
@options.tagset
@click.option(
    "--folds", type=click.IntRange(2), default=10, metavar="K", help="Parts for cross-validation."
)
@click.option("--shuffle", is_flag=True, help="Fill folds at random, not with runs of sentences.")
@options.files("--test", help="Score on this in place of cross-validation.")
@click.option("--curve", is_flag=True, help="Add learning curves, doubling from 250 words.")
@click.option("--sizes", callback=_sizes, metavar="N,N", help="Add curves at these sizes in words.")
@click.option(
    "--samples",
    type=click.IntRange(1),
    metavar="N",
    help="Samples of each size.  [default: 1 a fold, or 5 with --test]",
)
@options.reports
@options.report_format
@options.as_json
@options.encoding
@options.seed
@options.threads
@click.pass_context
def compare(
    ctx: click.Context,
    /,
    outputs: tuple[str, ...],
    target: str,
    as_json: bool,
    threads: int | None,
    **design: Any,
) -> None:
    """Compare tagging methods on your tagged text.

    Gives accuracy with intervals, significance, ambiguity and confusions. If the text has clues
    from `baat align tags`, each method is tried with and without them.

    \b
    baat compare gold.conllu --level upos --level xpos -o report.html -o tables.tex
    baat compare train.txt --test test.txt --method tnt --method crf --curve
    """
    import baat
    from baat.evaluation.reports import format_of, report, write_report

    folded = ctx.get_parameter_source("folds") is not click.core.ParameterSource.DEFAULT
    if design["test"] and (folded or design["shuffle"]):
        raise click.UsageError("--test replaces cross-validation, so give no --folds or --shuffle.")
    for output in outputs:
        format_of(output)  # A bad name should fail before the work, not after it.
    found = baat.compare(workers=threads, **design)
    click.echo(report(found, "json" if as_json else target), nl=False)
    for output in outputs:
        write_report(found, output)


@click.command(cls=Command)
@click.argument("pattern")
@click.argument("files", type=options.INPUT, nargs=-1, required=True, metavar="FILE...")
@click.option("--frequency", is_flag=True, help="Count the matches, or the word marked with @.")
@click.option("--by", metavar="NAME", help="What to count: word, tag, lemma, a feature, a level.")
@click.option(
    "--context", type=click.IntRange(0, 1000), default=5, metavar="N", help="Words on each side."
)
@click.option(
    "-n", "--limit", type=click.IntRange(0), metavar="N", help="Show only the first N lines."
)
@options.tagset
@options.level
@options.as_json
@options.sheet
@options.source_format
@options.tokeniser
@options.encoding
@options.language
def search(
    pattern: str,
    files: tuple[str, ...],
    frequency: bool,
    by: str | None,
    context: int,
    limit: int | None,
    tagset: str | None,
    level: str | None,
    as_json: bool,
    output: str | None,
    source: str | None,
    tokeniser: "Tokeniser",
    encoding: str | None,
) -> None:
    """Find words, tags and features, and show them in context.

    \b
    baat search xale story.txt
    baat search "PW ICF" gold.txt --tagset wolof
    baat search "DET []{0,2} @VERB" gold.conllu --frequency
    baat search "[tag='NOUN' & Number='Plur']" gold.conllu -o plurals.xlsx
    """
    import baat
    from baat.corpus.search.syntax import parse
    from baat.errors import notes
    from baat.formats import stream
    from baat.formats.arguments import tagset_of
    from baat.formats.reading import by_file
    from baat.formats.tables.writing import write_table

    parse(pattern)  # A slip should not have to wait for a large corpus to load.
    streams = (stream(it, format=source, encoding=encoding, tokeniser=tokeniser) for it in files)
    parts = [part for batches in streams for part in by_file(batches)]
    matches = baat.search(baat.Corpus.concatenate(parts), pattern, tagset_of(tagset), level)
    if counting := frequency or by is not None:
        header, counts = ["count", by or "word"], matches.frequencies(by or "word")
        rows: list[Sequence[Any]] = [(count, value) for value, count in counts[:limit]]
    else:
        header = ["file", "verse", "sentence", "position", "before", "match", "after", "tags"]
        rows = list(_concordance(matches, parts, context, limit))
    if output and output != "-":
        write_table(output, [header, *rows])
    if as_json:
        lines = [dict(zip(header, row, strict=True)) for row in rows]
        found = {"matches": len(matches), "words": matches.corpus.size}
        found_lines = {"frequencies" if counting else "lines": lines}
        click.echo(json.dumps(found | found_lines, ensure_ascii=False))
    elif rows and output in (None, "-"):
        counted = (f"{count:>7,}  {_isolated(value)}" for count, value in rows)
        click.echo("\n".join(counted if counting else _aligned(rows, len(parts) > 1)))
    for hint in matches.hints:
        notes.info("%s", hint)
    noun = "match" if len(matches) == 1 else "matches"
    notes.info("%s", f"{len(matches):,} {noun} in {matches.corpus.size:,} words.")


def _concordance(
    matches: "Matches", parts: list["Corpus"], context: int, limit: int | None
) -> Iterator[Sequence[Any]]:
    """The lines, with sentences counted from the start of their own file."""
    from baat.corpus.verses import label

    remaining, before = iter(parts), 0
    part = next(remaining)
    for line in matches.concordance(context, slice(limit)):
        while line.sentence > before + len(part):
            before, part = before + len(part), next(remaining)
        sentence = line.sentence - before
        verse = "" if part.verses is None else label(*part.verses[sentence - 1])
        yield part.name, verse, sentence, *line[1:]


def _aligned(rows: list[Sequence[Any]], with_files: bool) -> Iterator[str]:
    places = [f"{file} " * with_files + (verse or str(number)) for file, verse, number, *_ in rows]
    lefts = [_width(place) + _width(row[4]) for place, row in zip(places, rows, strict=True)]
    column = min(max(lefts), 80) + 2
    for place, left, (*_, before, match, after, tags) in zip(places, lefts, rows, strict=True):
        # One isolate around the three parts keeps a right-to-left line in its reading order.
        text = _isolated(f"{before}  [{match}]  {after}".rstrip())
        yield f"{place}{' ' * max(column - left, 2)}{text}  {tags}".rstrip()


def _width(text: str) -> int:
    from rich.cells import cell_len

    return cell_len(text)


def _isolated(text: str) -> str:
    """Right-to-left text fenced off, so that it cannot reorder the figures and tags beside it."""
    if text.isascii() or not {"R", "AL"}.intersection(map(unicodedata.bidirectional, text)):
        return text
    return f"\u2068{text}\u2069"
