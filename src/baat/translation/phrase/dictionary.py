"""The word translations that a phrase-based translator has learned."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

from baat.reporting import Report, Result, Table


class Entry(NamedTuple):
    """One translation of a word. ``probability`` is its proportion of the word's links."""

    source: str
    target: str
    probability: float
    links: int
    """How often the word aligner linked the two words."""


@dataclass(frozen=True, repr=False)
class Dictionary(Result):
    """A bilingual dictionary, as a result that can be printed or written to a file."""

    entries: list[Entry]

    def __repr__(self) -> str:
        return f"<Dictionary of {len(self.entries):,} translations>"

    def rows(self) -> list[Sequence[str | float]]:
        """A header, and then the entries."""
        return [Entry._fields, *self.entries]

    def report(self) -> Report:
        title = "Translations of each word"
        cells = [
            [source, target, f"{probability:.3f}", f"{links:,}"]
            for source, target, probability, links in self.entries
        ]
        data = [entry._asdict() for entry in self.entries]
        return Report(title, [Table(title, Entry._fields, cells, 2)], data, self.rows())
