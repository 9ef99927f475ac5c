"""Reading the cells of XLSX, XLS and ODS files as text, with the library calamine."""

import io
import re
from collections.abc import Iterator, Sequence
from contextlib import suppress

from baat.formats import xml
from baat.formats.documents.packages import attribute
from baat.messages import Message
from baat.storage import InputFile

MAX_CELLS = 20_000_000
"""The largest workbook that is loaded, counting the empty cells between filled ones too."""

_XLS_SIGNATURE = b"\xd0\xcf\x11\xe0"
_ODS_MEDIA_TYPE = b"application/vnd.oasis.opendocument.spreadsheet"
_XLSX_RELATIONSHIPS = "xl/_rels/workbook.xml.rels"


class ConvertedCell(str):
    """The value of a cell that holds a date, a time, a fraction, a percentage or TRUE or FALSE.

    A spreadsheet makes these from what was typed, such as ``15-mar``, ``1.50`` or ``true``, and
    does not keep the spelling. They can serve as numbers and marks, but not as words.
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
    from python_calamine import CalamineError, CalamineWorkbook, SheetVisibleEnum

    # A sheet is loaded as a full grid, so one far-off cell in a tiny file could fill memory.
    if file.is_collection and sum(_sheet_sizes(file)) > MAX_CELLS:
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
                skip_empty_area=False
            )
            for sheet in workbook.sheets_metadata
            if sheet.visible == SheetVisibleEnum.Visible
        }
    except BaseException as error:
        # Some damage makes calamine panic, with an exception that cannot be imported.
        if not isinstance(error, CalamineError) and type(error).__name__ != "PanicException":
            raise
        raise file.error("this spreadsheet is damaged or has a password. Save it again.") from None
    for name, row, column, text in _formatted_cells(file):
        with suppress(LookupError):
            sheets[name][row - 1][column - 1] = text
    return {name: _rows_as_text(sheet) for name, sheet in sheets.items()}


def _rows_as_text(sheet: Sequence[Sequence[object]]) -> Iterator[list[str]]:
    for row, values in enumerate(sheet, 1):
        yield [
            value if isinstance(value, str) else _cell_text(value, row, column)
            for column, value in enumerate(values, 1)
        ]


def _cell_text(value: object, row: int, column: int) -> str:
    """Return the text of a cell that is not a string. Only whole numbers count as unchanged."""
    if isinstance(value, float) and value.is_integer():
        return str(int(value))
    return str(value) if type(value) is int else _converted(str(value), row, column)


def _converted(text: str, row: int, column: int) -> ConvertedCell:
    """Mark a cell's text as converted, with the cell's name. Rows and columns count from 1."""
    converted = ConvertedCell(text)
    letters = ""
    while column:
        column, letter = divmod(column - 1, 26)
        letters = chr(ord("A") + letter) + letters
    converted.cell = f"{letters}{row}"
    return converted


def _formatted_cells(file: InputFile) -> Iterator[tuple[str, int, int, str]]:
    """Yield the sheet, row, column and text of each formula error and percentage in XLSX.

    They are read from the XML, because calamine gives an error as an empty cell, and 100% as the
    number 1.
    """
    parts = file.members if file.is_collection else {}
    if not {"xl/workbook.xml", _XLSX_RELATIONSHIPS} <= parts.keys():
        return
    targets = {
        link.get("Id"): link.get("Target", "") for link in xml.parse(parts[_XLSX_RELATIONSHIPS])
    }
    percent_styles = _percent_styles(parts["xl/styles.xml"]) if "xl/styles.xml" in parts else set()
    for sheet in xml.parse(parts["xl/workbook.xml"]).iter("sheet"):
        name = sheet.get("name", "")
        target = targets.get(attribute(sheet, "id"), "")
        part = parts.get(target[1:] if target.startswith("/") else f"xl/{target}")
        if not part or not (percent_styles or b't="e"' in part.read_bytes()):
            continue
        for cell in xml.parse(part).iter("c"):
            cell_type = cell.get("t", "n")  # "e" is an error and "n" is a number.
            is_error = cell_type == "e"
            is_percentage = cell_type == "n" and cell.get("s") in percent_styles
            if not is_error and not is_percentage:
                continue
            address = re.fullmatch(rb"([A-Z]{1,3})([1-9]\d{0,6})", cell.get("r", "").encode())
            if address and (text := cell.findtext("v")):
                row, column = int(address[2]), _column_number(address[1])
                yield name, row, column, text if is_error else _converted(text, row, column)


def _percent_styles(styles: InputFile) -> set[str]:
    """Return the numbers of the cell styles that show a percentage."""
    root = xml.parse(styles)
    formats = {"9", "10"}  # Built into the standard: 0% and 0.00%.
    for custom in root.iter("numFmt"):
        if "%" in custom.get("formatCode", ""):
            formats.add(custom.get("numFmtId", ""))
    cell_styles = enumerate(root.iterfind("cellXfs/xf"))
    return {str(number) for number, style in cell_styles if style.get("numFmtId") in formats}


def _sheet_sizes(file: InputFile) -> Iterator[int]:
    """Yield the height times the width of each sheet in an XLSX or ODS file, without loading it."""
    for name, member in file.members.items():
        if name == "content.xml":
            yield from map(_ods_sheet_size, xml.parse(member).iter("table"))
        elif name.startswith("xl/") and name.endswith(".xml"):
            cells = re.findall(rb"""\sr=["']([A-Z]{0,7})(\d{1,12})["']""", member.read_bytes())
            height = max((int(row) for _, row in cells), default=0)
            yield height * max(map(_column_number, {column for column, _ in cells}), default=0)


def _ods_sheet_size(table: xml.Element) -> int:
    """Return the height times the width of an ODS sheet, plus its repeated spaces.

    ODS stores a run of equal rows, cells or spaces as one element with a count.
    """

    def repeats(element: xml.Element, ending: str = "-repeated") -> int:
        counts = (str(value) for key, value in element.items() if str(key).endswith(ending))
        return next((int(count[:12]) for count in counts if count.isdecimal()), 1)

    height = width = row_number = 0
    for row in table.iter("table-row"):
        row_number += repeats(row)
        column = 0
        for cell in row:
            column += repeats(cell)
            if len(cell) or any("value" in str(key) for key in cell.attrib):
                height, width = row_number, max(width, column)
    return height * width + sum(repeats(spaces, "c") for spaces in table.iter("s"))


def _column_number(letters: bytes) -> int:
    """Convert a column's letters to its number: A is 1, and AA is 27."""
    number = 0
    for letter in letters:
        number = 26 * number + letter - ord("A") + 1
    return number
