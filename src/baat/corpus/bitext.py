"""A bitext (parallel corpus): sentences and their translations, as untokenised strings."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import repeat
from typing import TYPE_CHECKING, Any, NamedTuple

from baat.corpus.previews import Rows, table_html, to_data_frame

if TYPE_CHECKING:
    from pandas import DataFrame

Languages = tuple[str, str]
"""Codes or names of the source and target languages. One that is not known is empty."""


class Pair(NamedTuple):
    """One row of a bitext: a sentence and its translation."""

    source: str
    target: str
    confidence: float | None = None
    reference: str = ""


@dataclass(frozen=True, repr=False)
class Bitext:
    """``target[i]`` translates ``source[i]``. Either is empty where a translation is missing."""

    source: Sequence[str]
    target: Sequence[str]
    languages: Languages = ("", "")
    confidence: Sequence[float | None] | None = None
    """The probability that each pair is a translation, where an aligner gave one."""
    name: str = ""
    """The file or files that this came from, for messages."""
    lines: Sequence[int] | None = None
    """The line of that file on which each pair stood."""
    references: Sequence[str] | None = None
    """Each pair's verse, such as ``MAT 1:1``, or another label."""

    def __post_init__(self) -> None:
        for column in self.target, self.confidence, self.lines, self.references:
            if column is not None and len(column) != len(self.source):
                raise ValueError("every column of a bitext needs a value for each source sentence")

    def __len__(self) -> int:
        return len(self.source)

    def __iter__(self) -> Iterator[Pair]:
        confidence = repeat(None) if self.confidence is None else self.confidence
        return map(Pair, self.source, self.target, confidence, self.references or repeat(""))

    def __repr__(self) -> str:
        return f"<Bitext of {len(self):,} pairs>"

    def _repr_html_(self) -> str:
        languages = f" ({', '.join(self.languages)})" if all(self.languages) else ""
        return table_html(f"Bitext of {len(self):,} pairs{languages}", self._rows())

    def to_pandas(self) -> "DataFrame":
        """A row for each pair: ``source``, ``target``, and any ``confidence`` and ``reference``."""
        return to_data_frame(self._rows())

    def _rows(self) -> Rows:
        columns = [self.source, self.target, self.confidence, self.references]
        present = {
            name: column
            for name, column in zip(Pair._fields, columns, strict=True)
            if column is not None
        }
        yield list(present)
        yield from zip(*present.values(), strict=True)

    def select(self, pairs: Iterable[int]) -> "Bitext":
        """The pairs with these indices, in this order."""
        indices = list(pairs)
        columns: dict[str, Any] = {}
        for name in ("source", "target", "confidence", "lines", "references"):
            column = getattr(self, name)
            if column is not None:
                columns[name] = [column[index] for index in indices]
        return replace(self, **columns)

    def complete(self) -> "Bitext":
        """The pairs that have text in both languages."""
        return self.select(
            index for index, pair in enumerate(self) if pair.source.strip() and pair.target.strip()
        )
