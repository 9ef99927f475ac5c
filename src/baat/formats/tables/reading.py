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
from baat.formats import documents
from baat.formats.tables.workbooks import Converted, grids
from baat.formats.tables.workbooks import is_workbook as is_workbook
from baat.messages import Message
from baat.storage import InputFile
from baat.text import has_letters
from baat.text.normalise import fold, plain

SAMPLE_ROWS = 100
"""How far down a header is looked for, and how many rows decide the separator."""

_ERROR = re.compile(
    r"#[¿¡]?(?:NAME|NOM|NOME|NOMBRE|ИМЯ|VALUE|VALEUR|VALOR|REF|DIV/0|NUM|NULL?)[?!]|#N/A|Err:\d+"
)
# A question mark that starts or lies inside a word, or two words made only of them. One before
# "name=" belongs to a web address.
_LOST_LETTER = re.compile(r"\?(?:[a-zà-öø-ÿ](?![\w.-]*=)|\?+ \?\?)")
_ROWS_PER_TYPO = 200
"""Fewer than one row in so many with such a question mark is careless typing, and no loss."""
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
    file: InputFile, header: Callable[[list[Row]], object] | None = None, *, trim: bool = True
) -> list[Row]:
    """The rows that are not empty, with trimmed cells.

    Of a workbook, the sheet in which ``header`` finds anything, or else the first in use.
    """
    found = named_sheets(file, trim=trim)
    names = list(found)
    if len(names) > 1:
        # Without a header, a sheet as wide as the first may be the rest of the table.
        width = _width(found[names[0]])
        names = [name for name in found if header and header(found[name])] or [
            name for name in found if _width(found[name]) == width
        ]
    if len(names) > 1:
        raise file.error(
            Message(
                "several sheets could hold this table: {sheets}. Put all its rows on one sheet, "
                "and hide or delete the others.",
                sheets=names,
            )
        )
    note_other_sheets(file, found, names)
    table = found[names[0]] if names else []
    check_letters(table, file)
    return table


def sheets(file: InputFile, *, trim: bool = True) -> list[list[Row]]:
    """The rows of each visible sheet that has any. A text file is one sheet."""
    return list(named_sheets(file, trim=trim).values())


def named_sheets(file: InputFile, *, trim: bool = True) -> dict[str, list[Row]]:
    """The same by name, without the list behind a drop-down that baat's own workbooks have."""
    if is_workbook(file):
        found = {
            name: _parted(list(_filled(enumerate(grid, 1), trim)), file, trim)
            for name, grid in grids(file).items()
        }
        if len(found) > 1:
            found.pop("tag list", None)
    elif documents.format_of(file):
        raise file.error("this is a document. Save it as plain text, or as a table: XLSX or CSV.")
    else:
        found = {"": list(split(file.read_text(), file, trim=trim))}
    return {name: sheet for name, sheet in found.items() if sheet}


def note_other_sheets(
    file: InputFile, found: Mapping[str, list[Row]], used: Collection[str]
) -> None:
    """Account for the sheets that were not read."""
    for name, sheet in found.items():
        if name not in used:
            notes.warning(
                Message(
                    "{file}: the sheet {sheet!r} was left out, as it lacks the table's columns "
                    "(rows: {count}).",
                    file=file.name,
                    sheet=name,
                    count=len(sheet),
                )
            )


def _width(sheet: list[Row]) -> int:
    return max(sum(map(bool, row.cells)) for row in sheet[:SAMPLE_ROWS])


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
        notes.warning(
            Message(
                "{file}, line {line}: {text!r} was skipped as a heading.",
                file=file.name,
                line=row.line,
                text=first[:40],
            )
        )
    return heading


def is_error(cell: str) -> bool:
    """Whether a spreadsheet took the text for a formula, as it does one that starts with a dash."""
    return bool(_ERROR.fullmatch(cell))


def intact(cell: str, file: InputFile, line: int) -> str:
    """The cell, unless a spreadsheet has put an error, a date or the like in place of its text."""
    check_unconverted(cell, file, line)
    if is_error(cell):
        advice = Message("Type it again with ' before it.")
        raise file.error(
            Message("the spreadsheet took this text for a formula: {cell}", cell=cell) + advice,
            line,
        )
    return cell


def check_unconverted(cell: str, file: InputFile, line: int) -> None:
    if isinstance(cell, Converted):
        raise file.error(
            Message(
                "the spreadsheet turned the text of cell {cell} into a date, a number or a "
                "truth value: {value}. Type it again with ' before it.",
                cell=cell.cell,
                value=str(cell),
            ),
            line,
        )


def check_letters(rows: Sequence[Row], file: InputFile) -> None:
    """Refuse a table whose letters Excel replaced with question marks.

    Its plain CSV and text formats do that to each letter that the computer's code page lacks.
    """
    if is_workbook(file):
        return
    # If no accented letter is left, the file is ASCII. Excel ends its lines with CR LF.
    if file.encoding.startswith("utf") and (
        file.stated_encoding or not (file.head.isascii() and b"\r\n" in file.head)
    ):
        return
    damaged = [(row.line, cell) for row in rows for cell in row.cells if _LOST_LETTER.search(cell)]
    if damaged and _ROWS_PER_TYPO * len(damaged) >= len(rows):
        line, cell = damaged[0]
        raise file.error(
            Message(
                "saving turned some letters into question marks, as in {text!r}. Open the "
                "original spreadsheet and save it as XLSX or as CSV UTF-8.",
                text=cell[:60],
            ),
            line,
        )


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
        or not has_letters(rest)  # R quotes all text.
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
        raise file.error(
            "a cell's quotation marks do not match, the cell is huge, or the file is cut short. "
            "Save the table as XLSX or TSV.",
            line,
        ) from None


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
