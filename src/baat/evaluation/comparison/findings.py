"""A comparison as tables and plots, each with the words that say how to read it."""

from collections.abc import Iterator
from dataclasses import dataclass

from baat.evaluation.comparison.results import Level, Point, System
from baat.evaluation.plots import Line, line_plot
from baat.evaluation.score import plain_values
from baat.evaluation.tables import confusion_table
from baat.formats.tables.writing import Cell
from baat.reporting import (
    Block,
    Figure,
    Footer,
    Heading,
    Only,
    Report,
    Result,
    Table,
    Text,
    headlines,
    percent,
)
from baat.reporting.plots import interval_plot


@dataclass(frozen=True, repr=False)
class Comparison(Result):
    gold: str
    words: int
    sentences: int
    design: str
    """How training and test text were divided, in words."""
    levels: list[Level]
    signature: str

    def report(self) -> Report:
        """Markdown and LaTeX have only the tables, which a paper can take as they are."""
        best = [
            (level.name, percent(level.best.score.accuracy), str(level.best.system))
            for level in self.levels
        ]
        signatures = [*(level.best.score.signature for level in self.levels), self.signature]
        blocks: list[Block] = [
            Only(["text", "html"], Text(setting(self))),
            headlines(best),
            overview(self),
            *(block for level in self.levels for block in _level_blocks(level)),
            Only(["text"], Footer(self.signature)),
            Only(["html"], Footer("\n".join(signatures))),
        ]
        return Report(f"Taggers compared on {self.gold}", blocks, plain_values(self), _rows(self))

    def __repr__(self) -> str:
        best = (
            f"{level.name}: {level.best.system} {level.best.score.accuracy:.2%}"
            for level in self.levels
        )
        return f"<Comparison {', '.join(best)}>"


def setting(found: Comparison) -> str:
    return f"{found.gold}: {found.words:,} words in {found.sentences:,} sentences; {found.design}."


def with_margin(accuracy: float, interval: tuple[float, float]) -> str:
    return f"{100 * accuracy:.1f} ± {50 * (interval[1] - interval[0]):.1f}"


def overview(found: Comparison) -> Table:
    """Systems by levels, as in Table 4 of Dione, Kuhn and Zarrieß (2010)."""
    levels = found.levels
    rows = [
        [str(row[0].system), *(with_margin(it.score.accuracy, it.score.interval) for it in row)]
        for row in zip(*(level.results for level in levels), strict=True)
    ]
    rows += [
        ["tags", *(f"{level.tags:,}" for level in levels)],
        ["tags per word", *(f"{level.tags_per_word:.2f}" for level in levels)],
        ["tags per type", *(f"{level.tags_per_type:.2f}" for level in levels)],
    ]
    note = (
        "± is half the width of a 95% interval over sentences. Tags per word is how many tags a "
        "running word's spelling has in the gold, on average; per type, each spelling counts once."
    )
    return Table("Accuracy in %", ["method", *(level.name for level in levels)], rows, note=note)


def _level_blocks(level: Level) -> Iterator[Block]:
    yield Only(["html"], Heading(level.name))
    yield _accuracy_plot(level)
    yield _ranking(level)
    if level.best.score.spans:
        yield _span_table(level)
    if any(result.system.clues for result in level.results):
        yield _clues(level)
    if confusions := level.best.score.confusions:
        yield confusion_table(f"{level.name}: confusions of {level.best.system}", confusions)
    if level.curve:
        yield curve_table(level)
        yield Figure(_curve_plot(level))


def _accuracy_plot(level: Level) -> Figure:
    rows = {
        str(result.system): [
            100 * share for share in (result.score.accuracy, *result.score.interval)
        ]
        for result in level.results
    }
    return Figure(interval_plot(rows, title="Accuracy in %, with 95% intervals"))


def _span_table(level: Level) -> Table:
    totals = {
        result.system: result.score.spans.total for result in level.results if result.score.spans
    }
    ranked = sorted(totals, key=lambda system: -totals[system].f1)
    rows = [[str(system), *totals[system].percentages()] for system in ranked]
    note = "A span is correct if its type and both its ends are right."
    return Table(f"{level.name}: spans", ["method", "precision", "recall", "F1"], rows, note=note)


def _ranking(level: Level) -> Table:
    rows = [
        [
            str(it.system),
            percent(it.score.accuracy, 2),
            " to ".join(map(percent, it.score.interval)),
            percent(it.score.known.accuracy),
            percent(it.score.unknown.accuracy),
            *_against(level, it.system, level.best.system),
        ]
        for it in sorted(level.results, key=lambda it: -it.score.accuracy)
    ]
    header = ["method", "accuracy", "95% interval", "known", "unknown", "vs best", "p"]
    best, pairs = level.best.score, len(level.differences)
    note = f"Of {best.words:,} test words, {percent(best.unknown.words / best.words)} are unknown."
    if pairs:
        note += " p is for the difference from the best, by paired randomisation of sentences"
        note += f", with Holm's correction for all {pairs} pairs." if pairs > 1 else "."
    return Table(f"{level.name}: ranking", header, rows, note=note)


def _clues(level: Level) -> Table:
    systems = (result.system for result in level.results if result.system.clues)
    rows = [[str(it), *_against(level, it, System(it.method))] for it in systems]
    note = "Against the same method without clues. p is corrected as in the ranking."
    return Table(f"{level.name}: gain from clues", ["method", "points", "p"], rows, note=note)


def _against(level: Level, system: System, other: System) -> tuple[str, str]:
    """The difference in points, and its p-value."""
    for it in level.differences:
        if {it.better, it.worse} == {system, other}:
            gain = it.gain if it.better == system else -it.gain
            p = "<0.001" if it.corrected_p < 0.001 else f"{it.corrected_p:.3f}"
            return f"{100 * gain:+z.2f}", p
    return "", ""


def _curves(level: Level) -> dict[System, list[Point]]:
    systems = (result.system for result in level.results)
    return {system: [it for it in level.curve if it.system == system] for system in systems}


def curve_table(level: Level) -> Table:
    curves = _curves(level)
    rows = [
        [str(system), *(with_margin(it.accuracy, it.interval) for it in points)]
        for system, points in curves.items()
    ]
    header = ["training words", *(f"{it.size:,}" for it in curves[level.best.system])]
    runs = len(level.curve[0].runs)
    note = (
        f"Accuracy in %: the mean of {runs} runs on random training sentences, with a 95% interval "
        "over those runs. Where runs share a test text, it leaves out the choice of that text."
    )
    return Table(f"{level.name}: learning curve", header, rows, note=note)


def _curve_plot(level: Level) -> str:
    lines = [
        Line(
            str(system),
            [it.words for it in points],
            [100 * it.accuracy for it in points],
            [(100 * it.interval[0], 100 * it.interval[1]) for it in points],
            system.method,
        )
        for system, points in _curves(level).items()
    ]
    title = f"{level.name}: accuracy by amount of training text"
    return line_plot(
        lines, title=title, x_label="training words", y_label="accuracy, %", log_x=True
    )


def _rows(found: Comparison) -> list[list[Cell | None]]:
    """A header, and a row of plain numbers for each result and each point of a curve."""
    figures = ["accuracy", "low", "high", "known", "unknown", "p"]
    if any(level.best.score.spans for level in found.levels):
        figures += ["span precision", "span recall", "span f1"]
    rows: list[list[Cell | None]] = [["level", "method", "clues", "size", *figures]]

    def add(level: Level, system: System, size: Cell, *values: float | None) -> None:
        cells = [None if value is None else round(value, 6) for value in values]
        cells += [None] * (len(figures) - len(cells))
        rows.append([level.name, system.method, " ".join(system.clues), size, *cells])

    for level in found.levels:
        best = level.best.system
        p = {pair.worse: pair.corrected_p for pair in level.differences if pair.better == best}
        for result in level.results:
            score, system = result.score, result.system
            values = [score.known.accuracy, score.unknown.accuracy, p.get(system)]
            if score.spans:
                total = score.spans.total
                values += [total.precision, total.recall, total.f1]
            add(level, system, "all", score.accuracy, *score.interval, *values)
        for point in level.curve:
            add(level, point.system, point.size, point.accuracy, *point.interval)
    return rows
