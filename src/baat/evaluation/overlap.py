"""Precision, recall and F1 of predicted units, such as tokens or named entities."""

from collections.abc import Mapping
from dataclasses import astuple, dataclass, fields

from baat.formats.tables.writing import Cell
from baat.reporting import Table, percent


@dataclass(frozen=True)
class Overlap:
    """The numbers of gold, predicted (``found``) and correct units, and the scores from them."""

    gold: int
    found: int
    correct: int
    precision: float
    recall: float
    f1: float

    @classmethod
    def of(cls, gold: int, predicted: int, correct: int) -> "Overlap":
        """Compute the scores from the three counts. A score whose denominator is 0 is 0."""
        precision = correct / max(predicted, 1)
        recall = correct / max(gold, 1)
        f1 = 2 * correct / max(gold + predicted, 1)
        return cls(gold, predicted, correct, precision, recall, f1)

    def percentages(self) -> list[str]:
        """Precision, recall and F1 as text."""
        return [percent(score, 2) for score in (self.precision, self.recall, self.f1)]


def overlap_table(title: str, heading: str, overlaps: Mapping[str, Overlap]) -> Table:
    """A table with a row for each name. ``heading`` is the title of the column of names."""
    rows = [
        [name, f"{overlap.gold:,}", *overlap.percentages()] for name, overlap in overlaps.items()
    ]
    return Table(title, [heading, "gold", "precision", "recall", "F1"], rows)


def overlap_rows(heading: str, overlaps: Mapping[str, Overlap]) -> list[list[Cell]]:
    """A header and rows of plain numbers, for a spreadsheet."""
    header: list[Cell] = [heading, *(field.name for field in fields(Overlap))]
    return [header, *([name, *astuple(overlap)] for name, overlap in overlaps.items())]
