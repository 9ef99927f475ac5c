"""Writing XLSX, in which text stays text."""

import io
import math
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from datetime import datetime
from enum import Enum
from typing import IO, Any

from baat.errors import InputError
from baat.messages import Message

Cell = str | int | float

MAX_ROWS, MAX_CELL = 1_048_576, 32_767  # Excel's own limits.


class Look(Enum):
    """All but the first are formatted as text, so that what is typed in them stays as typed."""

    GENERAL, TEXT, BOLD, WRAPPED, RIGHT = range(5)


_AS_TEXT = {"num_format": "@"}
_FORMATS: dict[Look, Mapping[str, object]] = {
    Look.GENERAL: {},
    Look.TEXT: _AS_TEXT,
    Look.BOLD: {**_AS_TEXT, "bold": True},
    Look.WRAPPED: {**_AS_TEXT, "text_wrap": True, "valign": "top"},
    Look.RIGHT: {**_AS_TEXT, "align": "right"},
}


@dataclass(frozen=True)
class Sheet:
    """Its first row is a header, which stays in view."""

    name: str
    rows: Iterable[Iterable[Cell | None]]
    widths: Sequence[int]
    looks: Mapping[int, Look] = field(default_factory=dict)
    """For the text in each column."""
    lists: Mapping[int, str] = field(default_factory=dict)
    """For a column with a drop-down, the range of cells that holds its choices."""


def write_xlsx(stream: IO[bytes], sheets: Sequence[Sheet]) -> None:
    from xlsxwriter import Workbook

    # With no temporary file and one write, a full disk is a plain error of this stream.
    book = Workbook(packed := io.BytesIO(), {"in_memory": True, "use_zip64": True})
    book.set_properties({"created": datetime(1980, 1, 1)})  # The same rows give the same bytes.
    formats = {look: book.add_format(it) for look, it in _FORMATS.items()}
    for sheet in sheets:
        _fill(book.add_worksheet(sheet.name), sheet, formats)
    book.close()
    stream.write(packed.getbuffer())


def _fill(page: Any, sheet: Sheet, formats: Mapping[Look, Any]) -> None:
    page.freeze_panes(1, 0)
    for at, width in enumerate(sheet.widths):
        page.set_column(at, at, width)
    line = 0
    for line, row in enumerate(sheet.rows):
        if line == MAX_ROWS:
            raise InputError(
                Message("a spreadsheet holds {limit:,} rows. Write TSV.", limit=MAX_ROWS)
            )
        for at, value in enumerate(row):
            if isinstance(value, str):
                look = formats[sheet.looks.get(at, Look.GENERAL) if line else Look.BOLD]
                # Plain `write` would make formulas and links of some strings.
                write = page.write_string if value else page.write_blank
                if write(line, at, value, look):  # It has been cut short.
                    raise InputError(
                        Message(
                            "a cell holds {limit:,} characters, too few for {start!r}...",
                            limit=MAX_CELL,
                            start=value[:30],
                        )
                    )
            elif value is not None and math.isfinite(value):
                page.write_number(line, at, value)
    for at, choices in sheet.lists.items():
        rule = {"validate": "list", "source": f"={choices}", "show_error": False}
        page.data_validation(1, at, max(line, 1), at, rule)
