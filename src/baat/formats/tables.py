"""Rows of text from TSV, CSV and spreadsheets, however they were saved."""

import csv
import io
import re
from collections import Counter
from collections.abc import Callable, Collection, Iterable, Iterator, Mapping, Sequence
from contextlib import suppress
from itertools import islice
from typing import NamedTuple

from baat.errors import InputError, notes
from baat.formats import documents, xml
from baat.formats.documents.packages import attribute
from baat.storage import InputFile
from baat.text.normalise import fold, plain

SAMPLE_ROWS = 100
"""How far down a header is looked for, and how many rows decide the separator."""
MAX_CELLS = 20_000_000

_XLS = b"\xd0\xcf\x11\xe0"
_ODS = b"application/vnd.oasis.opendocument.spreadsheet"
_XLSX_LINKS = "xl/_rels/workbook.xml.rels"
_ERROR = re.compile(
    r"#[¿¡]?(?:NAME|NOM|NOME|NOMBRE|ИМЯ|VALUE|VALEUR|VALOR|REF|DIV/0|NUM|NULL?)[?!]|#N/A|Err:\d+"
)
_CSV_HEADER = re.compile(r"\w++(?: \w++)?(?:([,;])\w++(?: \w++)?)+")
_QUOTED_CELL = re.compile(r'(?<![^\t\n])"((?:[^"\t]|"")*+)"(?![^\t\n])')


class Row(NamedTuple):
    line: int
    """The line of the file on which the row starts, or its number in the spreadsheet."""
    cells: list[str]

    def cell(self, column: int | None) -> str:
        """The text in that column; empty if the row is shorter or there is no such column."""
        return self.cells[column] if column is not None and column < len(self.cells) else ""


class Header(NamedTuple):
    place: int
    """Where the header is among the rows: the data is ``rows[place + 1:]``."""
    columns: dict[str, int]


def rows(
    file: InputFile, header: Callable[[list[Row]], object] = bool, *, trim: bool = True
) -> list[Row]:
    """The rows that are not empty, with trimmed cells.

    Of a workbook, the first sheet in which ``header`` finds anything, or else the first in use.
    """
    found = sheets(file, trim=trim) or [[]]
    if len(found) == 1:
        return found[0]
    place = next((place for place, sheet in enumerate(found) if header(sheet)), 0)
    which = f"sheet {place + 1}" if place else "the first"
    notes.warning("%s has %d sheets; only %s was read.", file.name, len(found), which)
    return found[place]


def sheets(file: InputFile, *, trim: bool = True) -> list[list[Row]]:
    """The rows of each visible sheet that has any. A text file is one sheet."""
    if is_workbook(file):
        found = [_parted(sheet, file, trim) for sheet in _workbook(file, trim)]
    elif documents.format_of(file):
        raise file.error("this is a document. Save it as plain text, or as a table: XLSX or CSV.")
    else:
        found = [list(split(file.read_text(), file, trim=trim))]
    return [sheet for sheet in found if sheet]


def is_workbook(file: InputFile) -> bool:
    if file.folder:
        return False
    if file.head.startswith(_XLS):
        return file.suffix != ".doc"  # Word's old format has the same container.
    if not file.is_collection:
        return False
    names = file.members
    return "xl/workbook.xml" in names or ("mimetype" in names and names["mimetype"].head == _ODS)


def find_header(
    rows: Sequence[Row], names: Mapping[str, Iterable[str]], required: Collection[str] | None = None
) -> Header | None:
    """The first row that names every ``required`` column (by default, all of ``names``).

    ``names`` gives each column's synonyms. Its own name counts first, then these in order. Case,
    accents, spaces and punctuation do not matter.
    """
    wanted = {name: keys([name, *synonyms]) for name, synonyms in names.items()}
    for place, row in enumerate(rows[:SAMPLE_ROWS]):
        found = keys(row.cells)
        columns = {
            name: found.index(key)
            for name, synonyms in wanted.items()
            for key in reversed(synonyms)
            if key in found
        }
        if columns and all(name in columns for name in (names if required is None else required)):
            return Header(place, columns)
    return None


def is_heading(file: InputFile, row: Row) -> bool:
    first, *others = filter(None, row.cells)
    if heading := not others and (" " in first or first.startswith("```")):
        notes.warning("%s, line %d: %r was skipped as a heading.", file.name, row.line, first[:40])
    return heading


def is_error(cell: str) -> bool:
    """Whether a spreadsheet took the text for a formula, as it does one that starts with a dash."""
    return bool(_ERROR.fullmatch(cell))


def intact(cell: str, file: InputFile, line: int) -> str:
    """The cell, unless a spreadsheet has put an error in place of its text."""
    if is_error(cell):
        advice = "Type it again with ' before it."
        raise file.error(f"the spreadsheet took this text for a formula: {cell} {advice}", line)
    return cell


def split(text: str, file: InputFile, *, trim: bool = True) -> Iterator[Row]:
    """The rows in some text of ``file``."""
    declared = re.match(r'"?sep=(.)"?[^\w\n]*\n', text, re.IGNORECASE)
    if declared:
        text = text[declared.end() - 1 :]
    separator = declared[1] if declared else _separator(text)
    if separator == "\t" and not _tabs_are_quoted(text):
        lines = (line.split("\t") for line in text.split("\n"))
        yield from _filled(enumerate(lines, 1), trim)
    else:
        yield from _filled(_unquoted(text, separator, file), trim)


def keys(names: Sequence[str]) -> list[str]:
    """Names without their case, accents, spaces and punctuation."""
    return [re.sub(r"[\W_]", "", name) for name in plain(fold(names))]


def _filled(numbered: Iterable[tuple[int, Iterable[str]]], trim: bool) -> Iterator[Row]:
    for line, cells in numbered:
        kept = [cell.strip() for cell in cells] if trim else list(cells)
        if any(map(str.strip, kept)):
            yield Row(line, kept)


def _separator(text: str) -> str:
    """The separator that gives the most rows the same number of columns."""
    sample = list(islice(filter(str.strip, io.StringIO(text[: 1 << 18])), SAMPLE_ROWS))

    def regular_rows(separator: str) -> int:
        widths: Counter[int] = Counter()
        with suppress(csv.Error):
            widths.update(map(len, csv.reader(sample, delimiter=separator, skipinitialspace=True)))
        return max((count for width, count in widths.items() if width > 1), default=0)

    # Tabs are never punctuation, so they need not be regular to count.
    if 2 * sum("\t" in line for line in sample) >= len(sample):
        return "\t"
    return max("\t;|,", key=regular_rows)


def _tabs_are_quoted(text: str) -> bool:
    """Whether the quotation marks of a TSV file were put there by a spreadsheet."""
    if '"' not in text:
        return False
    quoted, rest = _QUOTED_CELL.findall(text), _QUOTED_CELL.sub("", text)
    if '"' in rest:
        return False
    return (
        any('""' in cell or "\n" in cell for cell in quoted)
        or not any(map(str.isalpha, rest))  # R quotes all text.
        or ("," not in rest and all("," in cell for cell in quoted))  # Excel quotes for a comma.
    )


def _unquoted(text: str, separator: str, file: InputFile) -> Iterator[tuple[int, list[str]]]:
    reader = csv.reader(io.StringIO(text), delimiter=separator, skipinitialspace=True, strict=True)
    line = 1
    try:
        for cells in reader:
            yield line, cells
            line = reader.line_num + 1
    except csv.Error:
        cause = "a cell's quotation marks do not match, the cell is huge, or the file is cut short"
        raise file.error(f"{cause}. Save the table as XLSX or TSV.", line) from None


def _parted(sheet: list[Row], file: InputFile, trim: bool) -> list[Row]:
    """Where Excel expects the other separator, it puts each line of a CSV file in one cell."""
    header = _CSV_HEADER.fullmatch(sheet[0].cells[0]) if sheet else None
    if not header or any(any(row.cells[1:]) for row in sheet):
        return sheet
    lines = ((it.line, _unquoted(it.cells[0], header[1], file)) for it in sheet)
    with suppress(InputError):
        found = list(_filled(((line, next(cells)[1]) for line, cells in lines), trim))
        if len({len(row.cells) for row in found}) == 1:
            return found
    return sheet


def _workbook(file: InputFile, trim: bool) -> list[list[Row]]:
    from python_calamine import CalamineError, CalamineWorkbook, SheetVisibleEnum

    # A sheet is loaded as a full grid, so one far-off cell in a tiny file could fill memory.
    if file.is_collection and sum(_extents(file)) > MAX_CELLS:
        raise file.error(f"this spans more than {MAX_CELLS:,} cells. Copy the table to a new file.")
    try:
        data = io.BytesIO(file.read_bytes())
        workbook = CalamineWorkbook.from_filelike(data)
        grids = {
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
            grids[name][row - 1][column - 1] = shown
    numbered = (enumerate((map(_text, row) for row in grid), 1) for grid in grids.values())
    return [list(_filled(sheet, trim)) for sheet in numbered]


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
