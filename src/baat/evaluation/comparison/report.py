"""``Comparison``, the result of ``baat.compare``, with the tables and plots of its report."""

from collections.abc import Iterator
from dataclasses import dataclass

from baat.evaluation.comparison.results import CurvePoint, LevelResults, System
from baat.evaluation.confusions import confusion_table
from baat.evaluation.plots import Line, line_plot
from baat.evaluation.score import plain_values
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
    """The scores of several tagging methods at each level of tags."""

    gold: str
    """The names of the gold files. ``words`` and ``sentences`` give their size."""
    words: int
    sentences: int
    design: str
    """A phrase that says how the text was split for training and testing."""
    levels: list[LevelResults]
    signature: str
    """The settings and the version of baat, so that the experiment can be repeated."""

    def report(self) -> Report:
        """In Markdown and LaTeX the report has only the tables, for use in a paper."""
        best = [
            (level.name, percent(level.best.score.accuracy), str(level.best.system))
            for level in self.levels
        ]
        signatures = [*(level.best.score.signature for level in self.levels), self.signature]
        blocks: list[Block] = [
            Only(["text", "html"], Text(describe_setup(self))),
            headlines(best),
            overview_table(self),
        ]
        for level in self.levels:
            blocks += _level_blocks(level)
        blocks.append(Only(["text"], Footer(self.signature)))
        blocks.append(Only(["html"], Footer("\n".join(signatures))))
        return Report(f"Taggers compared on {self.gold}", blocks, plain_values(self), _rows(self))

    def __repr__(self) -> str:
        best = (
            f"{level.name}: {level.best.system} {level.best.score.accuracy:.2%}"
            for level in self.levels
        )
        return f"<Comparison {', '.join(best)}>"


def describe_setup(comparison: Comparison) -> str:
    """One sentence that describes the data and how it was split."""
    size = f"{comparison.words:,} words in {comparison.sentences:,} sentences"
    return f"{comparison.gold}: {size}; {comparison.design}."


def _with_margin(accuracy: float, interval: tuple[float, float]) -> str:
    """An accuracy in percent, with half the width of its interval: ``93.5 ± 0.4``."""
    return f"{100 * accuracy:.1f} ± {50 * (interval[1] - interval[0]):.1f}"


def overview_table(comparison: Comparison) -> Table:
    """Each system's accuracy at each level, as in Table 4 of Dione, Kuhn and Zarrieß (2010)."""
    levels = comparison.levels
    rows = []
    for index, result in enumerate(levels[0].results):  # Every level has the same systems.
        scores = [level.results[index].score for level in levels]
        cells = [_with_margin(score.accuracy, score.interval) for score in scores]
        rows.append([str(result.system), *cells])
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


def _level_blocks(level: LevelResults) -> Iterator[Block]:
    yield Only(["html"], Heading(level.name))
    yield _accuracy_plot(level)
    yield _ranking_table(level)
    if level.best.score.spans:
        yield _span_table(level)
    if any(result.system.clues for result in level.results):
        yield _aligned_tags_table(level)
    if confusions := level.best.score.confusions:
        yield confusion_table(f"{level.name}: confusions of {level.best.system}", confusions)
    if level.curve:
        yield curve_table(level)
        yield Figure(_curve_plot(level))


def _accuracy_plot(level: LevelResults) -> Figure:
    rows = {}
    for result in level.results:
        low, high = result.score.interval
        rows[str(result.system)] = [100 * result.score.accuracy, 100 * low, 100 * high]
    return Figure(interval_plot(rows, title="Accuracy in %, with 95% intervals"))


def _span_table(level: LevelResults) -> Table:
    totals = {
        result.system: result.score.spans.total for result in level.results if result.score.spans
    }
    ranked = sorted(totals, key=lambda system: -totals[system].f1)
    rows = [[str(system), *totals[system].percentages()] for system in ranked]
    note = "A span is correct if its type and both its ends are right."
    return Table(f"{level.name}: spans", ["method", "precision", "recall", "F1"], rows, note=note)


def _ranking_table(level: LevelResults) -> Table:
    rows = [
        [
            str(result.system),
            percent(result.score.accuracy, 2),
            " to ".join(map(percent, result.score.interval)),
            percent(result.score.known.accuracy),
            percent(result.score.unknown.accuracy),
            *_difference_cells(level, result.system, level.best.system),
        ]
        for result in sorted(level.results, key=lambda result: -result.score.accuracy)
    ]
    header = ["method", "accuracy", "95% interval", "known", "unknown", "vs best", "p"]
    best = level.best.score
    pairs = len(level.differences)
    note = f"Of {best.words:,} test words, {percent(best.unknown.words / best.words)} are unknown."
    if pairs:
        note += " p is for the difference from the best, by paired randomisation of sentences"
        note += f", with Holm's correction for all {pairs} pairs." if pairs > 1 else "."
    return Table(f"{level.name}: ranking", header, rows, note=note)


def _aligned_tags_table(level: LevelResults) -> Table:
    """How much each system gains from the aligned tags of its translations."""
    systems = (result.system for result in level.results if result.system.clues)
    rows = [
        [str(system), *_difference_cells(level, system, System(system.method))]
        for system in systems
    ]
    note = "Against the same method without clues. p is corrected as in the ranking."
    return Table(f"{level.name}: gain from clues", ["method", "points", "p"], rows, note=note)


def _difference_cells(level: LevelResults, system: System, other: System) -> tuple[str, str]:
    """How many percentage points ``system`` is above ``other``, and the p-value, as text."""
    for difference in level.differences:
        if {difference.better, difference.worse} == {system, other}:
            gain = difference.gain if difference.better == system else -difference.gain
            p_value = (
                "<0.001" if difference.corrected_p < 0.001 else f"{difference.corrected_p:.3f}"
            )
            return f"{100 * gain:+z.2f}", p_value
    return "", ""


def _curves(level: LevelResults) -> dict[System, list[CurvePoint]]:
    """The points of each system's learning curve."""
    systems = (result.system for result in level.results)
    return {
        system: [point for point in level.curve if point.system == system] for system in systems
    }


def curve_table(level: LevelResults) -> Table:
    """Each system's accuracy at each size of the training text."""
    curves = _curves(level)
    rows = [
        [str(system), *(_with_margin(point.accuracy, point.interval) for point in points)]
        for system, points in curves.items()
    ]
    header = ["training words", *(f"{point.size:,}" for point in curves[level.best.system])]
    runs = len(level.curve[0].runs)
    note = (
        f"Accuracy in %: the mean of {runs} runs on random training sentences, with a 95% interval "
        "over those runs. Where runs share a test text, it leaves out the choice of that text."
    )
    return Table(f"{level.name}: learning curve", header, rows, note=note)


def _curve_plot(level: LevelResults) -> str:
    lines = [
        Line(
            str(system),
            [point.words for point in points],
            [100 * point.accuracy for point in points],
            [(100 * point.interval[0], 100 * point.interval[1]) for point in points],
            system.method,
        )
        for system, points in _curves(level).items()
    ]
    title = f"{level.name}: accuracy by amount of training text"
    return line_plot(
        lines, title=title, x_label="training words", y_label="accuracy, %", log_x=True
    )


def _rows(comparison: Comparison) -> list[list[Cell | None]]:
    """A header, and a row of plain numbers for each result and each point of a curve."""
    score_names = ["accuracy", "low", "high", "known", "unknown", "p"]
    if any(level.best.score.spans for level in comparison.levels):
        score_names += ["span precision", "span recall", "span f1"]
    rows: list[list[Cell | None]] = [["level", "method", "clues", "size", *score_names]]

    def add_row(level: LevelResults, system: System, size: Cell, *values: float | None) -> None:
        cells = [None if value is None else round(value, 6) for value in values]
        cells += [None] * (len(score_names) - len(cells))
        rows.append([level.name, system.method, " ".join(system.clues), size, *cells])

    for level in comparison.levels:
        best = level.best.system
        p_values = {
            pair.worse: pair.corrected_p for pair in level.differences if pair.better == best
        }
        for result in level.results:
            score, system = result.score, result.system
            values = [score.known.accuracy, score.unknown.accuracy, p_values.get(system)]
            if score.spans:
                total = score.spans.total
                values += [total.precision, total.recall, total.f1]
            add_row(level, system, "all", score.accuracy, *score.interval, *values)
        for point in level.curve:
            add_row(level, point.system, point.size, point.accuracy, *point.interval)
    return rows
