"""What a batch made: one table, as text, as a spreadsheet and as a page."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from html import escape
from pathlib import Path
from statistics import fmean

from baat.errors import InputError, warnings_noted
from baat.evaluation import evaluate
from baat.formats import read_gold
from baat.formats.arguments import corpus_of
from baat.formats.lexicons.reading import read_lexicon
from baat.formats.tables.writing import Cell, write_table
from baat.projection.batch import job
from baat.projection.batch.inputs import test_part
from baat.projection.batch.store import Stage
from baat.projection.dictionary import Agreement, agreement, agreement_table, read_reference
from baat.reporting import Table, percent
from baat.reporting.html import document
from baat.reporting.plots import interval_plot
from baat.storage import container, save_bytes
from baat.tagging import load

PAGE, SHEET = "report.html", "report.csv"
NEW_TESTAMENT_VERSES = 7957
SHOWN_NEIGHBOURS = 3


@dataclass
class Result:
    """One language. Shares run from 0 to 1, and what was not measured is ``None``."""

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
    """Before the second stage, if there was one."""
    known: float | None = None
    """The share of the gold's words that are in the Bible."""
    agreement: dict[str, Agreement] = field(default_factory=dict)

    def describe(self, stages: Sequence[Stage], neighbours: Sequence[str]) -> None:
        summary = stages[-1].summary
        self.verses, self.words = summary["verses"], summary["words"]
        self.coverage = min(1, summary["verses"] / NEW_TESTAMENT_VERSES)
        self.confidence, self.estimate = summary["confidence"], summary["accuracy"]
        self.neighbours, self.seconds = neighbours, [it.summary["seconds"] for it in stages]
        self.notes += summary["notes"]
        if count := summary["changes"]:
            self.notes.append(f"Passages renumbered or left out: {count:,}.")
        if count := summary["mixed_script_words"]:
            self.notes.append(f"Words that mix two scripts: {count:,}.")

    def score(
        self, stages: Sequence[Stage], gold: Sequence[Path], reference: Sequence[Path]
    ) -> None:
        """A bad gold file or reference costs only its figures."""
        for measure, paths in (self._accuracy, test_part(gold)), (self._agreement, reference):
            with warnings_noted() as warnings:
                try:
                    if paths:
                        measure(stages, paths)
                except InputError as error:
                    warnings.append(f"Not scored: {error}")
            self.notes += dict.fromkeys(warnings)

    def _accuracy(self, stages: Sequence[Stage], paths: Sequence[Path]) -> None:
        gold = corpus_of(paths, read_gold)
        *earlier, last = (evaluate(load(it.folder / job.TAGGER), gold) for it in stages)
        self.accuracy, self.interval = last.accuracy, last.interval
        self.known = last.known.words / last.words
        self.first_accuracy = earlier[0].accuracy if earlier else None

    def _agreement(self, stages: Sequence[Stage], paths: Sequence[Path]) -> None:
        with container.opened(stages[-1].folder / job.WINNERS, job.WINNERS) as state:
            winners = state["rows"]
        words = read_lexicon(stages[-1].folder / job.DICTIONARY)
        self.agreement = agreement(words, read_reference(paths), winners)


def overview(results: Sequence[Result]) -> Table:
    """Without the columns that no language has."""

    def row(it: Result) -> dict[str, str]:
        more = len(it.neighbours) - SHOWN_NEIGHBOURS
        return {
            "language": it.language + " (failed)" * bool(it.error),
            "neighbours": " ".join(it.neighbours[:SHOWN_NEIGHBOURS]) + f" +{more}" * (more > 0),
            "words": f"{it.words:,}" if it.words else "-",
            "coverage": percent(it.coverage, 0),
            "confidence": percent(it.confidence, 0),
            "estimate": " to ".join(percent(end, 0) for end in it.estimate or ()),
            "known": percent(it.known, 0),
            "stage 1": percent(it.first_accuracy),
            "accuracy": percent(it.accuracy),
        }

    meanings = {
        "coverage": "the share of the New Testament that was used",
        "confidence": "a word's mean share of agreeing votes",
        "estimate": "the accuracy to expect, judged without gold",
        "known": "the gold's words that are in the Bible",
        "stage 1": "accuracy before the neighbours voted",
    }
    rows = list(map(row, results))
    header = [name for name in rows[0] if any(it[name].strip("-") for it in rows)]
    note = " ".join(f"{it.capitalize()}: {meanings[it]}." for it in header if it in meanings)
    cells = [[it[name] or "-" for name in header] for it in rows]
    return Table("Languages", header, cells, 1 + ("neighbours" in header), note)


def records(results: Sequence[Result]) -> list[Sequence[Cell]]:
    def record(it: Result) -> dict[str, Cell | None]:
        low, high = it.estimate or (None, None)
        words = next(iter(it.agreement.values()), None)
        return {
            "language": it.language,
            "verses": it.verses,
            "words": it.words,
            "coverage": it.coverage,
            "confidence": it.confidence,
            "estimate low": low,
            "estimate high": high,
            "known": it.known,
            "stage 1 accuracy": it.first_accuracy,
            "accuracy": it.accuracy,
            "dictionary best tag": words.best_tag if words else None,
            "dictionary tokens": words.tokens if words else None,
            "neighbours": " ".join(it.neighbours),
            "CPU seconds": round(sum(it.seconds), 1) if it.seconds else None,
            "error": it.error,
            "notes": " ".join(it.notes),
        }

    def cell(value: Cell | None) -> Cell:
        return "" if value is None else round(value, 4) if isinstance(value, float) else value

    rows = list(map(record, results))
    return [list(rows[0]), *([cell(value) for value in row.values()] for row in rows)]


def page(results: Sequence[Result]) -> str:
    scored = {
        it.language: [100 * x for x in (it.accuracy, *it.interval)]
        for it in results
        if it.accuracy is not None and it.interval
    }
    made = [it for it in results if it.seconds]
    cards = {"Taggers": f"{len(made):,}", "Failed": f"{sum(bool(it.error) for it in results):,}"}
    if made:
        cards["CPU time a language"] = f"{fmean(sum(it.seconds) for it in made):.0f} s"
    if scored:
        cards[f"Mean accuracy of {len(scored):,}"] = f"{fmean(x[0] for x in scored.values()):.1f}%"
    items = "".join(f"<li>{name} <b>{figure}</b></li>" for name, figure in cards.items())
    parts = [f"<h1>Taggers from Bibles</h1>\n<ul>{items}</ul>"]
    parts += _remarks("Failures", {it.language: it.error for it in results})
    parts.append(overview(results).html())
    if scored:
        plot = interval_plot(scored, title="Accuracy in %, with 95% intervals")
        parts.append(f"<figure>{plot}</figure>")
    for level, tags in ("upos", 17), ("universal", 12):
        if rows := {it.language: it.agreement[level] for it in results if level in it.agreement}:
            title = f"Tag dictionaries against the references, with {tags} tags"
            parts.append(agreement_table(rows, title, "language").html())
    parts += _remarks("Notes", {it.language: " ".join(it.notes) for it in results})
    return document("Taggers from Bibles", [*parts, f"<footer>baat {job.release()}</footer>"])


def save(results: Sequence[Result], folder: Path) -> None:
    save_bytes(folder / PAGE, page(results).encode())
    write_table(folder / SHEET, records(results))


def _remarks(title: str, remarks: dict[str, str | None]) -> list[str]:
    lines = [f"<p><b>{escape(name)}</b>: {escape(it)}</p>" for name, it in remarks.items() if it]
    return [f"<h3>{title}</h3>", *lines] if lines else []
