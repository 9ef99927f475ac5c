"""Reading the cells of XLSX, XLS and ODS files as text, with the library calamine."""

import io
from collections.abc import Iterator, Sequence
from contextlib import suppress

from python_calamine import CalamineError, CalamineWorkbook, CellError, SheetVisibleEnum

from baat.formats.tables import workbook_xml
from baat.messages import Message
from baat.storage import InputFile

MAX_CELLS = 20_000_000
"""The largest workbook that is loaded, counting the empty cells between filled ones too."""

_XLS_SIGNATURE = b"\xd0\xcf\x11\xe0"
_ODS_MEDIA_TYPE = b"application/vnd.oasis.opendocument.spreadsheet"
_MAX_DIGITS = 15
"""A spreadsheet keeps only this many digits of a number."""


class ConvertedCell(str):
    """The value of a cell that holds a date, a time, TRUE or FALSE, or a number that is not plain.

    A spreadsheet makes these from what was typed, such as ``15-mar``, ``1.50``, ``100%`` or
    ``true``, and does not keep the spelling. They can serve as numbers and marks, but not as words.
    """

    cell: str
    """The cell's name, such as ``B7``."""

    def strip(self, chars: str | None = None) -> str:
        """Return this same object when spaces are stripped, so that it keeps its class."""
        return self if chars is None else super().strip(chars)


def is_workbook(file: InputFile) -> bool:
    """Return whether the file is an XLSX, XLS or ODS spreadsheet."""
    if file.folder:
        return False
    if file.head.startswith(_XLS_SIGNATURE):
        return file.suffix != ".doc"  # Word's old format has the same container.
    if not file.is_collection:
        return False
    names = file.members
    return "xl/workbook.xml" in names or (
        "mimetype" in names and names["mimetype"].head == _ODS_MEDIA_TYPE
    )


def grids(file: InputFile) -> dict[str, Iterator[list[str]]]:
    """Return every row of each visible sheet, by the sheet's name."""
    # A sheet is loaded as a full grid, so one far-off cell in a tiny file could fill memory.
    if file.is_collection and sum(workbook_xml.sheet_sizes(file)) > MAX_CELLS:
        raise file.error(
            Message(
                "this spans more than {limit:,} cells. Copy the table to a new file.",
                limit=MAX_CELLS,
            )
        )
    try:
        data = io.BytesIO(file.read_bytes())
        workbook = CalamineWorkbook.from_filelike(data)
        sheets = {
            sheet.name: workbook.get_sheet_by_name(sheet.name, load_merged_cells=False).to_python(
                skip_empty_area=False, preserve_errors=True
            )
            for sheet in workbook.sheets_metadata
            if sheet.visible == SheetVisibleEnum.Visible
        }
    except BaseException as error:
        # Some damage makes calamine panic, with an exception that cannot be imported.
        if not isinstance(error, CalamineError) and type(error).__name__ != "PanicException":
            raise
        raise file.error("this spreadsheet is damaged or has a password. Save it again.") from None
    for name, row, column, digits in workbook_xml.formatted_numbers(file):
        with suppress(LookupError):
            cells = sheets[name][row - 1]
            text = _cell_text(cells[column - 1], row, column)
            cells[column - 1] = _padded(text, digits) if digits else _converted(text, row, column)
    return {name: _rows_as_text(sheet) for name, sheet in sheets.items()}


def _rows_as_text(sheet: Sequence[Sequence[object]]) -> Iterator[list[str]]:
    for row, values in enumerate(sheet, 1):
        yield [
            value if isinstance(value, str) else _cell_text(value, row, column)
            for column, value in enumerate(values, 1)
        ]


def _cell_text(value: object, row: int, column: int) -> str:
    """Return the text of a cell that is not a string.

    Only whole numbers count as unchanged. An error gives its text, such as ``#NAME?``.
    """
    if isinstance(value, CellError):
        return value.value
    if isinstance(value, int | float) and not isinstance(value, bool) and _is_exact(value):
        return str(int(value))
    return _converted(str(value), row, column)


def _is_exact(number: float) -> bool:
    return number % 1 == 0 and abs(number) < 10**_MAX_DIGITS


def _padded(text: str, digits: int) -> str:
    """Give a whole number the leading zeros that the spreadsheet shows."""
    return text.zfill(digits) if type(text) is str and text.isdecimal() else text


def _converted(text: str, row: int, column: int) -> ConvertedCell:
    """Mark a cell's text as converted, with the cell's name. Rows and columns count from 1."""
    converted = ConvertedCell(text)
    letters = ""
    while column:
        column, letter = divmod(column - 1, 26)
        letters = chr(ord("A") + letter) + letters
    converted.cell = f"{letters}{row}"
    return converted
