"""The cells of XLSX, XLS and ODS files, as text."""

import io
import re
from collections.abc import Iterator
from contextlib import suppress

from baat.formats import xml
from baat.formats.documents.packages import attribute
from baat.messages import Message
from baat.storage import InputFile

MAX_CELLS = 20_000_000

_XLS = b"\xd0\xcf\x11\xe0"
_ODS = b"application/vnd.oasis.opendocument.spreadsheet"
_XLSX_LINKS = "xl/_rels/workbook.xml.rels"


def is_workbook(file: InputFile) -> bool:
    if file.folder:
        return False
    if file.head.startswith(_XLS):
        return file.suffix != ".doc"  # Word's old format has the same container.
    if not file.is_collection:
        return False
    names = file.members
    return "xl/workbook.xml" in names or ("mimetype" in names and names["mimetype"].head == _ODS)


def grids(file: InputFile) -> list[Iterator[list[str]]]:
    """Every row of each visible sheet."""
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
    for name, row, column, shown in _errors(file):
        with suppress(LookupError):
            sheets[name][row - 1][column - 1] = shown
    return [(list(map(_text, row)) for row in sheet) for sheet in sheets.values()]


def _errors(file: InputFile) -> Iterator[tuple[str, int, int, str]]:
    """The sheet, row, column and text of each error in XLSX, which calamine gives as empty."""
    parts = file.members if file.is_collection else {}
    if not {"xl/workbook.xml", _XLSX_LINKS} <= parts.keys():
        return
    targets = {it.get("Id"): it.get("Target", "") for it in xml.parse(parts[_XLSX_LINKS])}
    for sheet in xml.parse(parts["xl/workbook.xml"]).iter("sheet"):
        target = targets.get(attribute(sheet, "id"), "")
        part = parts.get(target[1:] if target.startswith("/") else f"xl/{target}")
        if part and b't="e"' in part.read_bytes():
            for cell in xml.parse(part).iterfind(".//c[@t='e']"):
                if at := re.fullmatch(rb"([A-Z]{1,3})([1-9]\d{0,6})", cell.get("r", "").encode()):
                    error = cell.findtext("v") or ""
                    yield sheet.get("name", ""), int(at[2]), _column_number(at[1]), error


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


def _text(value: object) -> str:
    return str(int(value) if isinstance(value, float) and value.is_integer() else value)
