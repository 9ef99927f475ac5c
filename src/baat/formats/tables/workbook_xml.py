"""What calamine does not tell about XLSX and ODS files: the sizes of sheets, and number formats."""

import re
from collections.abc import Iterator, Mapping
from itertools import product
from typing import NamedTuple

from baat.formats import xml
from baat.formats.documents.packages import attribute
from baat.storage import InputFile

_XLSX_BOOK = "xl/workbook.xml"
_XLSX_RELATIONSHIPS = "xl/_rels/workbook.xml.rels"
_XLSX_STYLES = "xl/styles.xml"
_ODS_CONTENT = "content.xml"

_BUILT_IN_WITH_SYMBOL = (5, 6, 7, 8, 9, 10, 11, 48)
"""The standard formats of XLSX for currencies, percentages and exponents."""
# In a format code, [$-40C] names a language and not a currency.
_SYMBOL = re.compile(r"[%£¥₠-₿]|F ?CFA|\$(?!-)|[\d#]E[+-]")


class FormattedNumber(NamedTuple):
    """A cell that shows more than its number. Rows and columns count from 1."""

    sheet: str
    row: int
    column: int
    digits: int
    """How many digits it shows, as 3 for ``007``. It is 0 if it shows a symbol, as in ``100%``."""


def sheet_sizes(file: InputFile) -> Iterator[int]:
    """Yield the height times the width of each sheet, without loading it."""
    for name, member in file.members.items():
        if name == _ODS_CONTENT:
            yield from map(_ods_sheet_size, xml.parse(member).iter("table"))
        elif name.startswith("xl/") and name.endswith(".xml"):
            cells = re.findall(rb"""\sr=["']([A-Z]{0,7})(\d{1,12})["']""", member.read_bytes())
            height = max((int(row) for _, row in cells), default=0)
            yield height * max(map(_column_number, {column for column, _ in cells}), default=0)


def formatted_numbers(file: InputFile) -> Iterator[FormattedNumber]:
    """Yield the numbers that are shown with leading zeros or with a symbol. XLS gives none."""
    parts = file.members if file.is_collection else {}
    if {_XLSX_BOOK, _XLSX_RELATIONSHIPS, _XLSX_STYLES} <= parts.keys():
        yield from _xlsx_formatted_numbers(parts)
    elif _ODS_CONTENT in parts:
        yield from _ods_formatted_numbers(xml.parse(parts[_ODS_CONTENT]))


def _xlsx_formatted_numbers(parts: Mapping[str, InputFile]) -> Iterator[FormattedNumber]:
    if not (digits := _digits_by_style(xml.parse(parts[_XLSX_STYLES]))):
        return
    targets = {
        link.get("Id"): link.get("Target", "") for link in xml.parse(parts[_XLSX_RELATIONSHIPS])
    }
    for sheet in xml.parse(parts[_XLSX_BOOK]).iter("sheet"):
        target = targets.get(attribute(sheet, "id"), "")
        part = parts.get(target[1:] if target.startswith("/") else f"xl/{target}")
        for cell in xml.parse(part).iter("c") if part else ():
            style = cell.get("s", "0")
            if style not in digits or cell.get("t", "n") != "n" or not cell.findtext("v"):
                continue
            if address := re.fullmatch(rb"([A-Z]{1,3})([1-9]\d{0,6})", cell.get("r", "").encode()):
                row, column = int(address[2]), _column_number(address[1])
                yield FormattedNumber(sheet.get("name", ""), row, column, digits[style])


def _digits_by_style(styles: xml.Element) -> dict[str, int]:
    """Return the ``digits`` of each cell style that gives a ``FormattedNumber``, by its number."""
    digits = dict.fromkeys(map(str, _BUILT_IN_WITH_SYMBOL), 0)
    for custom in styles.iter("numFmt"):
        code = custom.get("formatCode", "")
        if _SYMBOL.search(code):
            digits[custom.get("numFmtId", "")] = 0
        elif re.fullmatch("0{2,30}", code):
            digits[custom.get("numFmtId", "")] = len(code)
    formats = (style.get("numFmtId", "0") for style in styles.iterfind("cellXfs/xf"))
    return {str(style): digits[format] for style, format in enumerate(formats) if format in digits}


def _column_number(letters: bytes) -> int:
    """Convert a column's letters to its number: A is 1, and AA is 27."""
    number = 0
    for letter in letters:
        number = 26 * number + letter - ord("A") + 1
    return number


def _ods_formatted_numbers(content: xml.Element) -> Iterator[FormattedNumber]:
    """ODS stores the text that a cell shows, as well as its value."""
    for table in content.iter("table"):
        for cell, rows, columns in _ods_cells(table):
            kind, shown = attribute(cell, "value-type"), cell.findtext("p") or ""
            if kind in ("percentage", "currency") or (kind == "float" and _SYMBOL.search(shown)):
                digits = 0
            elif kind == "float" and re.fullmatch(r"0\d{1,29}", shown):
                digits = len(shown)
            else:
                continue
            for row, column in product(rows, columns):
                yield FormattedNumber(attribute(table, "name"), row, column, digits)


def _ods_sheet_size(table: xml.Element) -> int:
    """Return the height times the width of an ODS sheet, plus its repeated spaces."""
    height = width = 0
    for _, rows, columns in _ods_cells(table):
        height, width = rows.stop - 1, max(width, columns.stop - 1)
    return height * width + sum(_repeats(spaces, "c") for spaces in table.iter("s"))


def _ods_cells(table: xml.Element) -> Iterator[tuple[xml.Element, range, range]]:
    """Yield each cell that is not empty, with the rows and the columns that it fills."""
    rows = range(1, 1)
    for row in table.iter("table-row"):
        rows, columns = range(rows.stop, rows.stop + _repeats(row)), range(1, 1)
        for cell in row:
            columns = range(columns.stop, columns.stop + _repeats(cell))
            if len(cell) or any("value" in str(key) for key in cell.attrib):
                yield cell, rows, columns


def _repeats(element: xml.Element, ending: str = "-repeated") -> int:
    """ODS stores a run of equal rows, cells or spaces as one element with a count."""
    counts = (str(value) for key, value in element.items() if str(key).endswith(ending))
    return next((int(count[:12]) for count in counts if count.isdecimal()), 1)
