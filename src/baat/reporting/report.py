"""A report, and the base class that gives every result its outputs."""

import json
from abc import ABC, abstractmethod
from collections.abc import Sequence
from dataclasses import dataclass
from html import escape
from typing import TYPE_CHECKING, Any

from baat.extras import optional
from baat.reporting.blocks import Block
from baat.reporting.html import document

if TYPE_CHECKING:
    from pandas import DataFrame


@dataclass(frozen=True)
class Report:
    """A result, ready to be shown in any format.

    Attributes:
        title: The title of the HTML page.
        blocks: What a person reads: tables, text, headings and figures, in order.
        data: What a program reads, as plain values. It is written as JSON.
        rows: The main table, with its header first and its numbers as numbers.
            It is written as a spreadsheet, and given to pandas.
        json_indent: The indentation of the JSON. With ``None``, it is all on one line.
    """

    title: str
    blocks: Sequence[Block]
    data: Any
    rows: Sequence[Sequence[str | int | float | None]]
    json_indent: int | None = 2

    def text(self) -> str:
        return _joined([block.text() for block in self.blocks])

    def markdown(self) -> str:
        return _joined([block.markdown() for block in self.blocks])

    def latex(self) -> str:
        return _joined(
            ["% Needs \\usepackage{booktabs}", *(block.latex() for block in self.blocks)]
        )

    def html(self) -> str:
        """A whole page, which loads nothing and runs nothing."""
        return document(self.title, [f"<h1>{escape(self.title)}</h1>", self.html_body()])

    def html_body(self) -> str:
        return _joined([block.html() for block in self.blocks])

    def json(self) -> str:
        return json.dumps(self.data, ensure_ascii=False, indent=self.json_indent)


class Result(ABC):
    """The base class of all results. Print one, or give it to ``baat.write``."""

    @abstractmethod
    def report(self) -> Report:
        """The one description of this result, from which all its outputs are made."""

    def to_json(self) -> str:
        """What the command prints with ``--json``."""
        return self.report().json()

    def to_pandas(self) -> "DataFrame":
        """The main table, as a data frame."""
        header, *rows = self.report().rows
        return optional("pandas").DataFrame(rows, columns=header)

    def __str__(self) -> str:
        return self.report().text()

    def _repr_html_(self) -> str:
        """What a Jupyter notebook shows."""
        return self.report().html_body()


def _joined(parts: list[str]) -> str:
    return "\n\n".join(part for part in parts if part)
