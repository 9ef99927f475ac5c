"""Writing XLSX with XlsxWriter. Strings are always stored as text, and never as formulas."""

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

# Excel's limits on the rows of a sheet and on the characters of a cell.
MAX_ROWS = 1_048_576
MAX_CELL = 32_767


class CellStyle(Enum):
    """The style of a cell.

    All styles but GENERAL format the cell as text, so that the spreadsheet does not convert what
    people type in it.
    """

    GENERAL, TEXT, BOLD, WRAPPED, RIGHT = range(5)


_AS_TEXT = {"num_format": "@"}
_FORMATS: dict[CellStyle, Mapping[str, object]] = {
    CellStyle.GENERAL: {},
    CellStyle.TEXT: _AS_TEXT,
    CellStyle.BOLD: {**_AS_TEXT, "bold": True},
    CellStyle.WRAPPED: {**_AS_TEXT, "text_wrap": True, "valign": "top"},
    CellStyle.RIGHT: {**_AS_TEXT, "align": "right"},
}


@dataclass(frozen=True)
class Sheet:
    """One sheet of a workbook. Its first row is a header, which stays visible during scrolling."""

    name: str
    rows: Iterable[Iterable[Cell | None]]
    widths: Sequence[int]
    styles: Mapping[int, CellStyle] = field(default_factory=dict)
    """The style of the text in each column, by column number."""
    drop_downs: Mapping[int, str] = field(default_factory=dict)
    """For a column with a drop-down, the range of cells that holds its choices."""


def write_xlsx(stream: IO[bytes], sheets: Sequence[Sheet]) -> None:
    from xlsxwriter import Workbook

    # The workbook is built in memory and written at once, so that a full disk gives an ordinary
    # error from the stream.
    buffer = io.BytesIO()
    book = Workbook(buffer, {"in_memory": True, "use_zip64": True})
    book.set_properties({"created": datetime(1980, 1, 1)})  # The same rows give the same bytes.
    formats = {style: book.add_format(properties) for style, properties in _FORMATS.items()}
    for sheet in sheets:
        _fill_worksheet(book.add_worksheet(sheet.name), sheet, formats)
    book.close()
    stream.write(buffer.getbuffer())


def _fill_worksheet(worksheet: Any, sheet: Sheet, formats: Mapping[CellStyle, Any]) -> None:
    worksheet.freeze_panes(1, 0)
    for column, width in enumerate(sheet.widths):
        worksheet.set_column(column, column, width)
    row_number = 0
    for row_number, row in enumerate(sheet.rows):
        if row_number == MAX_ROWS:
            raise InputError(
                Message("a spreadsheet holds {limit:,} rows. Write TSV.", limit=MAX_ROWS)
            )
        for column, value in enumerate(row):
            if isinstance(value, str):
                style = formats[
                    sheet.styles.get(column, CellStyle.GENERAL) if row_number else CellStyle.BOLD
                ]
                # Plain `write` would make formulas and links of some strings.
                write = worksheet.write_string if value else worksheet.write_blank
                was_truncated = write(row_number, column, value, style)
                if was_truncated:
                    raise InputError(
                        Message(
                            "a cell holds {limit:,} characters, too few for {start!r}...",
                            limit=MAX_CELL,
                            start=value[:30],
                        )
                    )
            elif value is not None and math.isfinite(value):
                worksheet.write_number(row_number, column, value)
    for column, choices in sheet.drop_downs.items():
        rule = {"validate": "list", "source": f"={choices}", "show_error": False}
        worksheet.data_validation(1, column, max(row_number, 1), column, rule)
