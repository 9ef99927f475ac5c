"""The results of a batch, and their report as text, as a spreadsheet and as a web page.

A batch makes a tagger for each Bible in a folder. In the first stage, the tags are projected from
the source pack. In the second stage, they are also projected from the *neighbours* of the language,
which are similar languages of the same batch.
"""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import asdict, dataclass, field
from pathlib import Path
from statistics import fmean

from baat.errors import InputError, capture_warnings
from baat.evaluation.score import evaluate_tags
from baat.formats import read_gold
from baat.formats.arguments import corpus_of
from baat.formats.lexicons.reading import read_lexicon
from baat.formats.reports import write_report
from baat.formats.tables.writing import Cell
from baat.projection.batch import job
from baat.projection.batch.inputs import test_part
from baat.projection.batch.store import Stage
from baat.projection.dictionary import Agreement, agreement, agreement_table, read_reference
from baat.reporting import Figure, Heading, Report, Result, Table, Text, percent
from baat.reporting.blocks import Block
from baat.reporting.plots import interval_plot
from baat.storage import container
from baat.tagging import load

PAGE, SHEET = "report.html", "report.csv"
NEW_TESTAMENT_VERSES = 7957
SHOWN_NEIGHBOURS = 3


@dataclass
class LanguageResult:
    """The result of one language. Proportions are between 0 and 1, or None if not measured."""

    language: str
    error: str | None
    resumed: bool
    """Whether all of its work had been done by an earlier run."""
    notes: list[str] = field(default_factory=list)
    verses: int | None = None
    words: int | None = None
    coverage: float | None = None
    """The share of the New Testament's verses that were used."""
    confidence: float | None = None
    estimate: Sequence[float] | None = None
    """The low and the high end of the accuracy to expect."""
    neighbours: Sequence[str] = ()
    seconds: Sequence[float] = ()
    """CPU time of each stage."""
    accuracy: float | None = None
    interval: Sequence[float] | None = None
    first_accuracy: float | None = None
    """The accuracy after the first stage, or None if there was no second stage."""
    known: float | None = None
    """The share of the gold's words that are in the Bible."""
    agreement: dict[str, Agreement] = field(default_factory=dict)

    def describe(self, stages: Sequence[Stage], neighbours: Sequence[str]) -> None:
        """Fill in the figures that come from the summaries of the finished stages."""
        summary = stages[-1].summary
        self.verses, self.words = summary["verses"], summary["words"]
        self.coverage = min(1, summary["verses"] / NEW_TESTAMENT_VERSES)
        self.confidence, self.estimate = summary["confidence"], summary["accuracy"]
        self.neighbours = neighbours
        self.seconds = [stage.summary["seconds"] for stage in stages]
        self.notes += summary["notes"]
        if count := summary["changes"]:
            self.notes.append(f"Passages renumbered or left out: {count:,}.")
        if count := summary["mixed_script_words"]:
            self.notes.append(f"Words that mix two scripts: {count:,}.")

    def score(
        self, stages: Sequence[Stage], gold: Sequence[Path], reference: Sequence[Path]
    ) -> None:
        """Score the tagger on the gold, and compare the dictionary with the reference.

        If one of these files is invalid, its figures are left out and a note says why.
        """
        for measure, paths in (self._accuracy, test_part(gold)), (self._agreement, reference):
            with capture_warnings() as warnings:
                try:
                    if paths:
                        measure(stages, paths)
                except InputError as error:
                    warnings.append(f"Not scored: {error}")
            self.notes += dict.fromkeys(warnings)

    def _accuracy(self, stages: Sequence[Stage], paths: Sequence[Path]) -> None:
        gold = corpus_of(paths, read_gold)
        *earlier, last = (evaluate_tags(load(stage.folder / job.TAGGER), gold) for stage in stages)
        self.accuracy, self.interval = last.accuracy, last.interval
        self.known = last.known.words / last.words
        self.first_accuracy = earlier[0].accuracy if earlier else None

    def _agreement(self, stages: Sequence[Stage], paths: Sequence[Path]) -> None:
        with container.opened(stages[-1].folder / job.TAG_COUNTS, job.TAG_COUNTS) as state:
            tag_counts = state["rows"]
        words = read_lexicon(stages[-1].folder / job.DICTIONARY)
        self.agreement = agreement(words, read_reference(paths), tag_counts)


class BatchResult(Result, list[LanguageResult]):
    """A list with the result of each language."""

    def report(self) -> Report:
        data = [asdict(result) for result in self]
        return Report("Taggers from Bibles", list(_blocks(self)), data, _rows(self))

    def save(self, folder: Path) -> None:
        report = self.report()
        for name in PAGE, SHEET:
            write_report(report, folder / name)

    def __repr__(self) -> str:
        failed = sum(bool(result.error) for result in self)
        return f"<BatchResult: {len(self):,} languages, {failed:,} failed>"


def overview(results: Sequence[LanguageResult]) -> Table:
    """Return the main table. A column is left out if no language has a value in it."""

    def cells_of(result: LanguageResult) -> dict[str, str]:
        neighbours = " ".join(result.neighbours[:SHOWN_NEIGHBOURS])
        if len(result.neighbours) > SHOWN_NEIGHBOURS:
            neighbours += f" +{len(result.neighbours) - SHOWN_NEIGHBOURS}"
        return {
            "language": f"{result.language} (failed)" if result.error else result.language,
            "neighbours": neighbours,
            "words": f"{result.words:,}" if result.words else "-",
            "coverage": percent(result.coverage, 0),
            "confidence": percent(result.confidence, 0),
            "estimate": " to ".join(percent(end, 0) for end in result.estimate or ()),
            "known": percent(result.known, 0),
            "stage 1": percent(result.first_accuracy),
            "accuracy": percent(result.accuracy),
        }

    meanings = {
        "coverage": "the share of the New Testament that was used",
        "confidence": "a word's mean share of agreeing votes",
        "estimate": "the accuracy to expect, judged without gold",
        "known": "the gold's words that are in the Bible",
        "stage 1": "accuracy before the neighbours voted",
    }
    rows = list(map(cells_of, results))
    header = [name for name in rows[0] if any(row[name].strip("-") for row in rows)]
    note = " ".join(
        f"{name.capitalize()}: {meanings[name]}." for name in header if name in meanings
    )
    cells = [[row[name] or "-" for name in header] for row in rows]
    label_columns = 2 if "neighbours" in header else 1
    return Table("Languages", header, cells, label_columns, note)


def _rows(results: Sequence[LanguageResult]) -> list[Sequence[Cell | None]]:
    """Return the rows of the spreadsheet, beginning with the header."""

    def record(result: LanguageResult) -> dict[str, Cell | None]:
        low, high = result.estimate or (None, None)
        dictionary = next(iter(result.agreement.values()), None)
        return {
            "language": result.language,
            "verses": result.verses,
            "words": result.words,
            "coverage": result.coverage,
            "confidence": result.confidence,
            "estimate low": low,
            "estimate high": high,
            "known": result.known,
            "stage 1 accuracy": result.first_accuracy,
            "accuracy": result.accuracy,
            "dictionary best tag": dictionary.best_tag if dictionary else None,
            "dictionary tokens": dictionary.tokens if dictionary else None,
            "neighbours": " ".join(result.neighbours),
            "CPU seconds": round(sum(result.seconds), 1) if result.seconds else None,
            "error": result.error,
            "notes": " ".join(result.notes),
        }

    def cell(value: Cell | None) -> Cell | None:
        return round(value, 4) if isinstance(value, float) else value

    rows = list(map(record, results))
    return [list(rows[0]), *([cell(value) for value in row.values()] for row in rows)]


def _blocks(results: Sequence[LanguageResult]) -> Iterator[Block]:
    """Yield the parts of the report: totals, failures, scores, dictionaries and notes."""
    scores = {
        result.language: [100 * share for share in (result.accuracy, *result.interval)]
        for result in results
        if result.accuracy is not None and result.interval
    }
    seconds = [sum(result.seconds) for result in results if result.seconds]
    errors = {result.language: result.error for result in results if result.error}
    totals = {"Taggers": f"{len(seconds):,}", "Failed": f"{len(errors):,}"}
    if seconds:
        totals["CPU time a language"] = f"{fmean(seconds):.0f} s"
    if scores:
        mean = fmean(accuracy for accuracy, _, _ in scores.values())
        totals[f"Mean accuracy of {len(scores):,}"] = f"{mean:.1f}%"
    items = "".join(f"<li>{name} <b>{figure}</b></li>" for name, figure in totals.items())
    yield Figure(f"<ul>{items}</ul>")
    yield from _remarks("Failures", errors)
    yield overview(results)
    if scores:
        yield Figure(interval_plot(scores, title="Accuracy in %, with 95% intervals"))
    for level, tags in ("upos", 17), ("universal", 12):
        compared = [result for result in results if level in result.agreement]
        if rows := {result.language: result.agreement[level] for result in compared}:
            title = f"Tag dictionaries against the references, with {tags} tags"
            yield agreement_table(rows, title, "language")
    notes = {result.language: " ".join(result.notes) for result in results if result.notes}
    yield from _remarks("Notes", notes)
    yield Text(f"Made by baat, version {job.release()}.")


def _remarks(title: str, remarks: Mapping[str, str]) -> list[Block]:
    """Return a heading and a line for each language, or nothing if there are no remarks."""
    lines = [Text(f"{language}: {remark}") for language, remark in remarks.items()]
    return [Heading(title), *lines] if lines else []
