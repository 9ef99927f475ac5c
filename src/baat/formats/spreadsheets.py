"""Writing tables that people will open in a spreadsheet. Their text stays text there."""

import csv
import io
import re
from collections.abc import Iterable, Mapping, Sequence

from baat.errors import InputError
from baat.storage import PathLike, atomic_write, extension

Cell = str | int | float

_FORMULA = re.compile(r"'*[=+\-@]")
_CONTROL = re.compile(r"[\x00-\x08\x0b\x0c\x0e-\x1f\ufffe\uffff]")
MARK = "\ufeff"  # Without it, Excel reads CSV in the computer's own code page.


def guarded(cell: Cell) -> Cell:
    """With an apostrophe before text that a spreadsheet would take for a formula."""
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
    if suffix in (".xls", ".ods", ".doc", ".docx", ".odt", ".rtf", ".pdf"):
        raise InputError("write a .xlsx, .csv or .tsv file: every spreadsheet opens it.", str(path))
    if suffix == ".xlsx":
        data = _workbook(rows, choices or {})
    else:
        data = (MARK + delimited(rows) if suffix == ".csv" else delimited(rows, "\t")).encode()
    with atomic_write(path) as stream:
        stream.write(data)


def _workbook(rows: Sequence[Sequence[Cell]], choices: Mapping[str, Mapping[str, str]]) -> bytes:
    from openpyxl import Workbook
    from openpyxl.styles import Alignment, Font
    from openpyxl.utils import get_column_letter
    from openpyxl.worksheet.datavalidation import DataValidation

    book = Workbook()
    tables = {"Sheet": rows} | {
        f"{name} list": [(name, "description"), *values.items()] for name, values in choices.items()
    }
    for title, table in tables.items():
        sheet = book[title] if title in book else book.create_sheet(title)
        sheet.freeze_panes = "A2"
        for number, column in enumerate(zip(*table, strict=True), 1):
            width = min(60, max(10, 2 + max(len(str(value)) for value in column)))
            sheet.column_dimensions[get_column_letter(number)].width = width
            for line, value in enumerate(column, 1):
                text = _CONTROL.sub("", value) if isinstance(value, str) else None
                cell = sheet.cell(line, number, value if text is None else text or None)
                if text is not None:
                    cell.data_type, cell.number_format = "s", "@"
                if line == 1 or column[0] == "word":
                    cell.font = Font(bold=True)
                if column[0] in ("source", "translation", "comment"):
                    cell.alignment = Alignment(wrap_text=True, vertical="top")
                if column[0] == "before":
                    cell.alignment = Alignment(horizontal="right")
    for name, values in choices.items():
        letter = get_column_letter(list(rows[0]).index(name) + 1)
        rule = DataValidation("list", f"'{name} list'!$A$2:$A${len(values) + 1}", allow_blank=True)
        rule.add(f"{letter}2:{letter}{max(len(rows), 2)}")
        book["Sheet"].add_data_validation(rule)
    buffer = io.BytesIO()
    book.save(buffer)
    return buffer.getvalue()
