"""The cells of XLSX, XLS and ODS files, as text."""

import io
import re
from collections.abc import Iterator, Sequence
from contextlib import suppress

from baat.formats import xml
from baat.formats.documents.packages import attribute
from baat.messages import Message
from baat.storage import InputFile

MAX_CELLS = 20_000_000

_XLS = b"\xd0\xcf\x11\xe0"
_ODS = b"application/vnd.oasis.opendocument.spreadsheet"
_XLSX_LINKS = "xl/_rels/workbook.xml.rels"


class Converted(str):
    """The value of a cell that holds a date, a time, a fraction, a percentage or TRUE or FALSE.

    A spreadsheet makes these from what was typed, such as ``15-mar``, ``1.50`` or ``true``, and
    does not keep the spelling. They can serve as numbers and marks, but not as words.
    """

    cell: str
    """The cell's name, such as ``B7``."""

    def strip(self, chars: str | None = None) -> str:
        return self if chars is None else super().strip(chars)


def is_workbook(file: InputFile) -> bool:
    if file.folder:
        return False
    if file.head.startswith(_XLS):
        return file.suffix != ".doc"  # Word's old format has the same container.
    if not file.is_collection:
        return False
    names = file.members
    return "xl/workbook.xml" in names or ("mimetype" in names and names["mimetype"].head == _ODS)


def grids(file: InputFile) -> dict[str, Iterator[list[str]]]:
    """Every row of each visible sheet, by the sheet's name."""
    from python_calamine import CalamineError, CalamineWorkbook, SheetVisibleEnum

    # A sheet is loaded as a full grid, so one far-off cell in a tiny file could fill memory.
    if file.is_collection and sum(_extents(file)) > MAX_CELLS:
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
    for name, row, column, shown in _formatted_cells(file):
        with suppress(LookupError):
            sheets[name][row - 1][column - 1] = shown
    return {name: _texts(sheet) for name, sheet in sheets.items()}


def _texts(sheet: Sequence[Sequence[object]]) -> Iterator[list[str]]:
    for row, values in enumerate(sheet, 1):
        yield [
            value if isinstance(value, str) else _text(value, row, column)
            for column, value in enumerate(values, 1)
        ]


def _text(value: object, row: int, column: int) -> str:
    if isinstance(value, float) and value.is_integer():
        return str(int(value))
    return str(value) if type(value) is int else _converted(str(value), row, column)


def _converted(text: str, row: int, column: int) -> Converted:
    converted, letters = Converted(text), ""
    while column:
        column, letter = divmod(column - 1, 26)
        letters = chr(65 + letter) + letters
    converted.cell = f"{letters}{row}"
    return converted


def _formatted_cells(file: InputFile) -> Iterator[tuple[str, int, int, str]]:
    """The sheet, row, column and text of each error and percentage in XLSX.

    calamine gives an error as an empty cell, and 100% as the number 1.
    """
    parts = file.members if file.is_collection else {}
    if not {"xl/workbook.xml", _XLSX_LINKS} <= parts.keys():
        return
    targets = {it.get("Id"): it.get("Target", "") for it in xml.parse(parts[_XLSX_LINKS])}
    percent = _percent_styles(parts["xl/styles.xml"]) if "xl/styles.xml" in parts else set()
    for sheet in xml.parse(parts["xl/workbook.xml"]).iter("sheet"):
        target, name = targets.get(attribute(sheet, "id"), ""), sheet.get("name", "")
        part = parts.get(target[1:] if target.startswith("/") else f"xl/{target}")
        if not part or not (percent or b't="e"' in part.read_bytes()):
            continue
        for cell in xml.parse(part).iter("c"):
            kind = cell.get("t", "n")
            if kind != "e" and not (kind == "n" and cell.get("s") in percent):
                continue
            at = re.fullmatch(rb"([A-Z]{1,3})([1-9]\d{0,6})", cell.get("r", "").encode())
            if at and (text := cell.findtext("v")):
                row, column = int(at[2]), _column_number(at[1])
                yield name, row, column, text if kind == "e" else _converted(text, row, column)


def _percent_styles(styles: InputFile) -> set[str]:
    """The numbers of the cell styles that show a percentage."""
    root = xml.parse(styles)
    formats = {"9", "10"}  # Built into the standard: 0% and 0.00%.
    for custom in root.iter("numFmt"):
        if "%" in custom.get("formatCode", ""):
            formats.add(custom.get("numFmtId", ""))
    cell_styles = enumerate(root.iterfind("cellXfs/xf"))
    return {str(number) for number, style in cell_styles if style.get("numFmtId") in formats}


def _extents(file: InputFile) -> Iterator[int]:
    """How many cells each sheet of a zipped workbook spans."""
    for name, member in file.members.items():
        if name == "content.xml":
            yield from map(_ods_extent, xml.parse(member).iter("table"))
        elif name.startswith("xl/") and name.endswith(".xml"):
            cells = re.findall(rb"""\sr=["']([A-Z]{0,7})(\d{1,12})["']""", member.read_bytes())
            height = max((int(row) for _, row in cells), default=0)
            yield height * max(map(_column_number, {column for column, _ in cells}), default=0)


def _ods_extent(table: xml.Element) -> int:
    def repeats(element: xml.Element, ending: str = "-repeated") -> int:
        counts = (str(value) for key, value in element.items() if str(key).endswith(ending))
        return next((int(count[:12]) for count in counts if count.isdecimal()), 1)

    height = width = row_number = 0
    for row in table.iter("table-row"):
        row_number, column = row_number + repeats(row), 0
        for cell in row:
            column += repeats(cell)
            if len(cell) or any("value" in str(key) for key in cell.attrib):
                height, width = row_number, max(width, column)
    return height * width + sum(repeats(spaces, "c") for spaces in table.iter("s"))


def _column_number(letters: bytes) -> int:
    return sum((letter - 64) * 26**place for place, letter in enumerate(reversed(letters)))
