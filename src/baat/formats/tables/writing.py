"""Writing tables that people will open in a spreadsheet.

Text that looks like a formula is escaped, so that the spreadsheet does not run it (CSV injection).
"""

import csv
import io
import re
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace

from baat.formats.naming import TABLE, check_name
from baat.formats.tables.xlsx import Cell as Cell
from baat.formats.tables.xlsx import CellStyle, Sheet, write_xlsx
from baat.storage import PathLike, atomic_write, extension

_FORMULA = re.compile(r"'*(?:[=+\-@]|#[A-Z/0]+[?!]$|#N/A$)")
_STYLES_BY_HEADING = dict.fromkeys(["source", "translation", "comment"], CellStyle.WRAPPED)
_STYLES_BY_HEADING |= {"word": CellStyle.BOLD, "before": CellStyle.RIGHT}
_MIN_WIDTHS = {"translation": 60, "comment": 30}
BYTE_ORDER_MARK = "\ufeff"
"""The byte order mark. Without it, Excel reads CSV in the computer's own code page."""


def escape_formula(cell: Cell) -> Cell:
    """Put an apostrophe before text that a spreadsheet would read as a formula or an error."""
    return f"'{cell}" if isinstance(cell, str) and _FORMULA.match(cell) else cell


def unescape_formula(cell: str) -> str:
    """Remove the apostrophe that was put before text that looks like a formula."""
    return cell[1:] if cell.startswith("'") and _FORMULA.match(cell) else cell


def delimited(
    rows: Iterable[Iterable[Cell]], separator: str = ",", *, quote_all: bool = False
) -> str:
    """Return the rows as CSV or TSV text, with formulas escaped."""
    buffer = io.StringIO()
    writer = csv.writer(
        buffer,
        delimiter=separator,
        lineterminator="\n",
        quoting=csv.QUOTE_ALL if quote_all else csv.QUOTE_MINIMAL,
    )
    writer.writerows(map(escape_formula, row) for row in rows)
    return buffer.getvalue()


def write_table(
    path: PathLike,
    rows: Sequence[Sequence[Cell]],
    choices: Mapping[str, Mapping[str, str]] | None = None,
) -> None:
    """Write a header and rows as XLSX or CSV if the name says so, or else as TSV.

    In XLSX a column named in ``choices`` gets a drop-down of those values, which a second sheet
    lists with their descriptions.
    """
    suffix = extension(path)
    check_name(path, TABLE)
    with atomic_write(path) as stream:
        if suffix == ".xlsx":
            write_xlsx(stream, _sheets(rows, choices or {}))
        elif suffix == ".csv":
            stream.write((BYTE_ORDER_MARK + delimited(rows)).encode())
        else:
            stream.write(delimited(rows, "\t").encode())


def _sheets(
    rows: Sequence[Sequence[Cell]], choices: Mapping[str, Mapping[str, str]]
) -> list[Sheet]:
    """Return the sheet of rows, followed by one sheet for the choices of each drop-down list."""
    drop_downs = {
        list(rows[0]).index(name): f"'{name} list'!$A$2:$A${len(values) + 1}"
        for name, values in choices.items()
    }
    sheets = [replace(_sheet("Sheet", rows), drop_downs=drop_downs)]
    for name, descriptions in choices.items():
        sheets.append(_sheet(f"{name} list", [(name, "description"), *descriptions.items()]))
    return sheets


def _sheet(name: str, rows: Sequence[Sequence[Cell]]) -> Sheet:
    columns = list(zip(*rows, strict=True))
    widths = list(map(_width, columns))
    styles = {
        index: _STYLES_BY_HEADING.get(str(column[0]), CellStyle.TEXT)
        for index, column in enumerate(columns)
    }
    return Sheet(name, rows, widths, styles)


def _width(column: Sequence[Cell]) -> int:
    """Return a column's width in characters. A column for sentences is wide even if it is empty."""
    min_width = _MIN_WIDTHS.get(str(column[0]), 10)
    return min(60, max(min_width, 2 + max(len(str(cell)) for cell in column)))
