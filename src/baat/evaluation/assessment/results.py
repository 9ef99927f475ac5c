"""The result of ``assess``, and its tables."""

from collections.abc import Iterator
from dataclasses import asdict, dataclass
from typing import Any

from baat.evaluation.assessment.comparative import EDGE, Analysis
from baat.evaluation.assessment.perplexity import Perplexity
from baat.evaluation.assessment.utility import Utility
from baat.formats.tables.writing import Cell
from baat.reporting import Report, Result, Table, percent

_ITEMS_SHOWN = {"instances": 6, "bigrams": 3, "trigrams": 2}
"""For each table of the comparative analysis, how many items a cell lists."""


@dataclass(frozen=True)
class TaggerAssessment:
    """One tagger's result in each mode. A mode that was not used is empty or ``None``."""

    utility: dict[str, Utility]
    """The scores at each level of the gold tags, with the main level first."""
    perplexity: Perplexity | None
    comparative: Analysis | None


@dataclass(frozen=True)
class Assessment(Result):
    """The results of each tagger by name, and of their combination if there is one."""

    systems: dict[str, TaggerAssessment]

    @property
    def accuracy(self) -> float | None:
        """The first system's many-to-one accuracy, if utility was measured."""
        return self._main_scores().get("accuracy")

    def report(self) -> Report:
        data = self._main_scores() | asdict(self)
        return Report("Induced and projected tags", list(_tables(self)), data, _rows(self))

    def __repr__(self) -> str:
        return f"<Assessment of {', '.join(self.systems)}>"

    def _main_scores(self) -> dict[str, Any]:
        """The main scores of the first system, which stand at the top of the JSON."""
        first = next(iter(self.systems.values()))
        scores: dict[str, Any] = {}
        if main := next(iter(first.utility.values()), None):
            scores |= {"accuracy": main.many_to_one, **asdict(main)}
        if first.perplexity:
            scores["perplexity"] = first.perplexity.perplexity
        if first.comparative:
            scores["discovered"] = first.comparative.discovered
        return scores


def _rows(assessment: Assessment) -> list[list[Cell]]:
    """A header and one row for each score, for a spreadsheet."""
    rows: list[list[Cell]] = [["tagger", "level", "figure", "value"]]
    for name, system in assessment.systems.items():
        scores_by_level = {level: asdict(utility) for level, utility in system.utility.items()}
        scores_by_level[""] = asdict(system.perplexity) if system.perplexity else {}
        if system.comparative:
            scores_by_level[""]["discovered"] = system.comparative.discovered
        for level, scores in scores_by_level.items():
            rows += [
                [name, level, key, value] for key, value in scores.items() if value is not None
            ]
    return rows


def _tables(assessment: Assessment) -> Iterator[Table]:
    """The tables of the modes that were used."""
    systems = assessment.systems
    analyses = {name: system.comparative for name, system in systems.items() if system.comparative}
    for table in _utility_table(systems), _perplexity_table(systems), _discovery_table(analyses):
        if table.rows:
            yield table
    for name, analysis in analyses.items():
        for kind in _ITEMS_SHOWN:
            yield _frequent_items_table(name, analysis, kind)


def _utility_table(systems: dict[str, TaggerAssessment]) -> Table:
    rows = []
    for level in next(iter(systems.values())).utility:
        for name, system in systems.items():
            utility = system.utility[level]
            scores = utility.many_to_one, utility.one_to_one, utility.v_measure, utility.same_name
            sizes = str(utility.classes), str(utility.tags)
            rows.append([level, name, *sizes, *map(percent, scores)])
    header = ["level", "tagger", "classes", "tags", "many-to-one", "one-to-one", "V-measure"]
    note = "Classes are matched to tags on this sample, so more classes raise many-to-one."
    return Table("Utility", [*header, "as named"], rows, labels=2, note=note)


def _perplexity_table(systems: dict[str, TaggerAssessment]) -> Table:
    rows = []
    for name, system in systems.items():
        if result := system.perplexity:
            perplexities = f"{result.perplexity:.1f}", f"{result.without_classes:.1f}"
            rows.append([name, str(result.classes), *perplexities, percent(result.unknown)])
    header = ["tagger", "classes", "perplexity", "with no classes", "unknown words"]
    note = "Lower is better, and more classes usually lower it."
    return Table("Perplexity of a class bigram model on held-out text", header, rows, note=note)


def _discovery_table(analyses: dict[str, Analysis]) -> Table:
    rows = []
    for name, analysis in analyses.items():
        missed = [tag for tag, entry in analysis.tags.items() if not entry.classes]
        rows.append([name, " ".join(missed), percent(analysis.discovered)])
    note = "A tag is discovered if it is the commonest in some class."
    return Table("Tags discovered", ["tagger", "missed", "discovered"], rows, labels=2, note=note)


def _frequent_items_table(name: str, analysis: Analysis, kind: str) -> Table:
    """``kind`` is ``instances``, ``bigrams`` or ``trigrams``."""
    separator = " " if kind == "instances" else " | "
    rows = []
    for tag, entry in analysis.tags.items():
        items = getattr(entry, kind)
        in_gold = separator.join(items.manual[: _ITEMS_SHOWN[kind]])
        in_classes = separator.join(items.found[: _ITEMS_SHOWN[kind]])
        rows.append([tag, in_gold, in_classes, percent(items.overlap)])
    header = ["tag", "by hand", "in its classes", "overlap"]
    note = "" if kind == "instances" else f"_ is the word, and {EDGE} the edge of a sentence."
    return Table(f"{name}: {kind}", header, rows, labels=3, note=note)
