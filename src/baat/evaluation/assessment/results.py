"""What an assessment finds, and its tables."""

from collections.abc import Iterator
from dataclasses import asdict, dataclass
from typing import Any

from baat.evaluation.assessment.comparative import EDGE, Analysis
from baat.evaluation.assessment.perplexity import Perplexity
from baat.evaluation.assessment.utility import Utility
from baat.formats.tables.writing import Cell
from baat.reporting import Report, Result, Table, percent

_SHOWN = {"instances": 6, "bigrams": 3, "trigrams": 2}


@dataclass(frozen=True)
class Figures:
    utility: dict[str, Utility]
    """At each level of the gold tags, the main one first."""
    perplexity: Perplexity | None
    comparative: Analysis | None


@dataclass(frozen=True)
class Assessment(Result):
    systems: dict[str, Figures]

    @property
    def accuracy(self) -> float | None:
        """The first system's many-to-one accuracy, if utility was measured."""
        return self._main_figures().get("accuracy")

    def report(self) -> Report:
        data = self._main_figures() | asdict(self)
        return Report("Induced and projected tags", list(_tables(self)), data, _rows(self))

    def __repr__(self) -> str:
        return f"<Assessment of {', '.join(self.systems)}>"

    def _main_figures(self) -> dict[str, Any]:
        """Those of the first system. They stand at the top of the JSON."""
        first = next(iter(self.systems.values()))
        figures: dict[str, Any] = {}
        if main := next(iter(first.utility.values()), None):
            figures |= {"accuracy": main.many_to_one, **asdict(main)}
        if first.perplexity:
            figures["perplexity"] = first.perplexity.perplexity
        if first.comparative:
            figures["discovered"] = first.comparative.discovered
        return figures


def _rows(found: Assessment) -> list[list[Cell]]:
    """One figure a row, for a spreadsheet."""
    rows: list[list[Cell]] = [["tagger", "level", "figure", "value"]]
    for name, system in found.systems.items():
        parts = {level: asdict(it) for level, it in system.utility.items()}
        parts[""] = asdict(system.perplexity) if system.perplexity else {}
        if system.comparative:
            parts[""]["discovered"] = system.comparative.discovered
        for level, part in parts.items():
            rows += [[name, level, key, value] for key, value in part.items() if value is not None]
    return rows


def _tables(found: Assessment) -> Iterator[Table]:
    systems = found.systems.items()
    if rows := [
        [level, name, str(it.classes), str(it.tags), *map(percent, shares)]
        for level in next(iter(found.systems.values())).utility
        for name, system in systems
        for it in [system.utility[level]]
        for shares in [(it.many_to_one, it.one_to_one, it.v_measure, it.same_name)]
    ]:
        header = ["level", "tagger", "classes", "tags", "many-to-one", "one-to-one", "V-measure"]
        note = "Classes are matched to tags on this sample, so more classes raise many-to-one."
        yield Table("Utility", [*header, "as named"], rows, 2, note)
    if rows := [
        [
            name,
            str(p.classes),
            f"{p.perplexity:.1f}",
            f"{p.without_classes:.1f}",
            percent(p.unknown),
        ]
        for name, system in systems
        if (p := system.perplexity)
    ]:
        header = ["tagger", "classes", "perplexity", "with no classes", "unknown words"]
        note = "Lower is better, and more classes usually lower it."
        yield Table("Perplexity of a class bigram model on held-out text", header, rows, 1, note)
    analyses = {name: system.comparative for name, system in systems if system.comparative}
    if rows := [
        [name, " ".join(t for t, tag in it.tags.items() if not tag.classes), percent(it.discovered)]
        for name, it in analyses.items()
    ]:
        note = "A tag is discovered if it is the commonest in some class."
        yield Table("Tags discovered", ["tagger", "missed", "discovered"], rows, 2, note)
    for name, analysis in analyses.items():
        yield from (_lists(name, analysis, view) for view in _SHOWN)


def _lists(name: str, analysis: Analysis, view: str) -> Table:
    rows, joint = [], " " if view == "instances" else " | "
    for tag, entry in analysis.tags.items():
        lists = getattr(entry, view)
        sides = (joint.join(it[: _SHOWN[view]]) for it in (lists.manual, lists.found))
        rows.append([tag, *sides, percent(lists.overlap)])
    note = "" if view == "instances" else f"_ is the word, and {EDGE} the edge of a sentence."
    return Table(f"{name}: {view}", ["tag", "by hand", "in its classes", "overlap"], rows, 3, note)
