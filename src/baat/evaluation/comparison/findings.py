"""A comparison as tables and plots, each with the words that say how to read it."""

from collections.abc import Iterator

from baat.evaluation.comparison.results import Comparison, Level, Point, System
from baat.evaluation.plots import Line, line_plot
from baat.evaluation.tables import confusion_table
from baat.formats.tables.writing import Cell
from baat.reporting import Table, percent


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


def level_tables(level: Level) -> Iterator[Table]:
    yield _ranking(level)
    if any(result.system.clues for result in level.results):
        yield _clues(level)
    if confusions := level.best.score.confusions:
        yield confusion_table(f"{level.name}: confusions of {level.best.system}", confusions)
    if level.curve:
        yield curve_table(level)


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


def curve_plot(level: Level) -> str:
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


def records(found: Comparison) -> list[list[Cell]]:
    """A header, and a row of plain numbers for each result and each point of a curve."""
    rows: list[list[Cell]] = [
        ["level", "method", "clues", "size", "accuracy", "low", "high", "known", "unknown", "p"]
    ]

    def add(level: Level, system: System, size: Cell, *figures: float | None) -> None:
        cells: list[Cell] = ["" if it is None else round(it, 6) for it in figures]
        rows.append([level.name, system.method, " ".join(system.clues), size, *cells])

    for level in found.levels:
        p = {it.worse: it.corrected_p for it in level.differences if it.better == level.best.system}
        for result in level.results:
            it, system = result.score, result.system
            shares = it.known.accuracy, it.unknown.accuracy
            add(level, system, "all", it.accuracy, *it.interval, *shares, p.get(system))
        for point in level.curve:
            add(level, point.system, point.size, point.accuracy, *point.interval, None, None, None)
    return rows
