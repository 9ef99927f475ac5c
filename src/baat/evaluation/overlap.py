"""Precision, recall and F1 of the units that were found, such as tokens or named entities."""

from collections.abc import Mapping
from dataclasses import astuple, dataclass, fields

from baat.formats.tables.writing import Cell
from baat.reporting import Table, percent


@dataclass(frozen=True)
class Overlap:
    gold: int
    found: int
    correct: int
    precision: float
    recall: float
    f1: float

    @classmethod
    def of(cls, gold: int, found: int, correct: int) -> "Overlap":
        shares = correct / max(found, 1), correct / max(gold, 1), 2 * correct / max(gold + found, 1)
        return cls(gold, found, correct, *shares)

    def percentages(self) -> list[str]:
        return [percent(share, 2) for share in (self.precision, self.recall, self.f1)]


def overlap_table(title: str, heading: str, overlaps: Mapping[str, Overlap]) -> Table:
    """``heading`` stands above the column of names."""
    rows = [
        [name, f"{overlap.gold:,}", *overlap.percentages()] for name, overlap in overlaps.items()
    ]
    return Table(title, [heading, "gold", "precision", "recall", "F1"], rows)


def overlap_rows(heading: str, overlaps: Mapping[str, Overlap]) -> list[list[Cell]]:
    """A header and rows of plain numbers, for a spreadsheet."""
    header: list[Cell] = [heading, *(field.name for field in fields(Overlap))]
    return [header, *([name, *astuple(overlap)] for name, overlap in overlaps.items())]
