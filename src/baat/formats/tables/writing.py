"""Writing tables that people will open in a spreadsheet. Their text stays text there."""

import csv
import io
import re
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace

from baat.formats.naming import TABLE, check_name
from baat.formats.tables.xlsx import Cell as Cell
from baat.formats.tables.xlsx import Look, Sheet, write_xlsx
from baat.storage import PathLike, atomic_write, extension

_FORMULA = re.compile(r"'*(?:[=+\-@]|#[A-Z/0]+[?!]$|#N/A$)")
_LOOKS = dict.fromkeys(["source", "translation", "comment"], Look.WRAPPED)
_LOOKS |= {"word": Look.BOLD, "before": Look.RIGHT}
_LEAST_WIDTHS = {"translation": 60, "comment": 30}
MARK = "\ufeff"  # Without it, Excel reads CSV in the computer's own code page.


def guarded(cell: Cell) -> Cell:
    """With an apostrophe before text that a spreadsheet would take for a formula or an error."""
    return f"'{cell}" if isinstance(cell, str) and _FORMULA.match(cell) else cell


def unguarded(cell: str) -> str:
    return cell[1:] if cell.startswith("'") and _FORMULA.match(cell) else cell


def delimited(
    rows: Iterable[Iterable[Cell]], separator: str = ",", *, quote_all: bool = False
) -> str:
    buffer = io.StringIO()
    writer = csv.writer(
        buffer,
        delimiter=separator,
        lineterminator="\n",
        quoting=csv.QUOTE_ALL if quote_all else csv.QUOTE_MINIMAL,
    )
    writer.writerows(map(guarded, row) for row in rows)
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
            stream.write((MARK + delimited(rows)).encode())
        else:
            stream.write(delimited(rows, "\t").encode())


def _sheets(
    rows: Sequence[Sequence[Cell]], choices: Mapping[str, Mapping[str, str]]
) -> list[Sheet]:
    lists = {
        list(rows[0]).index(name): f"'{name} list'!$A$2:$A${len(values) + 1}"
        for name, values in choices.items()
    }
    return [
        replace(_sheet("Sheet", rows), lists=lists),
        *(
            _sheet(f"{name} list", [(name, "description"), *it.items()])
            for name, it in choices.items()
        ),
    ]


def _sheet(name: str, rows: Sequence[Sequence[Cell]]) -> Sheet:
    columns = list(zip(*rows, strict=True))
    widths = list(map(_width, columns))
    looks = {at: _LOOKS.get(str(column[0]), Look.TEXT) for at, column in enumerate(columns)}
    return Sheet(name, rows, widths, looks)


def _width(column: Sequence[Cell]) -> int:
    """A column where people type sentences is wide even while it is empty."""
    least = _LEAST_WIDTHS.get(str(column[0]), 10)
    return min(60, max(least, 2 + max(len(str(cell)) for cell in column)))
