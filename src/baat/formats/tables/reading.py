"""Reading rows of text from TSV, CSV and spreadsheets, and finding damage done by saving them."""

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
from baat.formats.tables.workbooks import ConvertedCell, grids
from baat.formats.tables.workbooks import is_workbook as is_workbook
from baat.messages import Message
from baat.storage import InputFile
from baat.text import has_letters
from baat.text.normalisation import fold, plain

SAMPLE_ROWS = 100
"""How many rows are searched for a header, and how many are used to detect the separator."""

_FORMULA_ERROR = re.compile(
    r"#[¿¡]?(?:NAME|NOM|NOME|NOMBRE|ИМЯ|VALUE|VALEUR|VALOR|REF|DIV/0|NUM|NULL?)[?!]|#N/A|Err:\d+"
)
# A question mark at the start of a word or inside it, or two words made only of question marks. A
# question mark before "name=" is part of a web address and does not count.
_LOST_LETTER = re.compile(r"\?(?:[a-zà-öø-ÿ](?![\w.-]*=)|\?+ \?\?)")
_ROWS_PER_TYPO = 200
"""Less than one such question mark in this many rows is a typing mistake, not a lost letter."""
# A whole number, also with the thousands separators or decimal zeros that a spreadsheet may add.
_NUMBER = re.compile(r"(\d{1,3}(?:[ ,.'’\u00a0\u202f]\d{3})+|\d{1,9})(?:[.,]00?)?")
_CSV_HEADER = re.compile(r"\w++(?: \w++)?(?:([,;])\w++(?: \w++)?)+")
_QUOTED_CELL = re.compile(r'(?<![^\t\n])"((?:[^"\t]|"")*+)"(?![^\t\n])')


class Row(NamedTuple):
    """One row of a table."""

    line: int
    """The line of the file on which the row starts, or its number in the spreadsheet."""
    cells: list[str]

    def cell(self, column: int | None) -> str:
        """Return the text in that column, or "" if the row is shorter or the column is None."""
        return self.cells[column] if column is not None and column < len(self.cells) else ""


class Header(NamedTuple):
    """The position of a table's header, and the number of each column that it names."""

    row_index: int
    """The index of the header among the rows. The data is in the rows after it."""
    columns: dict[str, int]


Sheets = Mapping[str, list[Row]]
"""The rows of each sheet, by its name."""


def rows(
    file: InputFile, header: Callable[[list[Row]], object] | None = None, *, trim: bool = True
) -> list[Row]:
    """Return the table's rows that are not empty. With ``trim``, spaces around cells are removed.

    See ``table_in`` for ``header``.
    """
    return table_in(named_sheets(file, trim=trim), file, header)


def table_in(
    all_sheets: Sheets, file: InputFile, header: Callable[[list[Row]], object] | None
) -> list[Row]:
    """Return the sheet for which the function ``header`` finds a header, or else the first sheet.

    It is an error if several sheets could be the table.
    """
    names = list(all_sheets)
    if len(names) > 1:
        names = [name for name in all_sheets if header and header(all_sheets[name])]
        if not names:
            # Without a header, a sheet as wide as the first may be the rest of the table.
            widths = {name: _width(sheet) for name, sheet in all_sheets.items()}
            first_width = next(iter(widths.values()))
            names = [name for name, width in widths.items() if width == first_width]
    if len(names) > 1:
        raise file.error(
            Message(
                "several sheets could hold this table: {sheets}. Put all its rows on one sheet, "
                "and hide or delete the others.",
                sheets=names,
            )
        )
    note_other_sheets(file, all_sheets, names)
    table = all_sheets[names[0]] if names else []
    check_letters(table, file)
    return table


def sheets(file: InputFile, *, trim: bool = True) -> list[list[Row]]:
    """Return the rows of each visible sheet that has any. A text file counts as one sheet."""
    return list(named_sheets(file, trim=trim).values())


def named_sheets(file: InputFile, *, trim: bool = True) -> dict[str, list[Row]]:
    """Return the rows of each visible sheet by its name.

    The sheets "tag list" and "accept list" are left out, because baat adds them to its own
    workbooks for the drop-down lists.
    """
    if is_workbook(file):
        by_name = {
            name: _split_single_column(list(_nonempty_rows(enumerate(grid, 1), trim)), file, trim)
            for name, grid in grids(file).items()
        }
        if len(by_name) > 1:
            by_name.pop("tag list", None)
            by_name.pop("accept list", None)
    elif documents.format_of(file):
        raise file.error("this is a document. Save it as plain text, or as a table: XLSX or CSV.")
    else:
        by_name = {"": list(split(file.read_text(), file, trim=trim))}
    return {name: sheet for name, sheet in by_name.items() if sheet}


def note_other_sheets(file: InputFile, all_sheets: Sheets, used: Collection[str]) -> None:
    """Warn about each sheet that is not among those ``used``."""
    for name, sheet in all_sheets.items():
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
    rows: Sequence[Row],
    names: Mapping[str, Iterable[str]],
    required: Collection[str] | None = None,
    *,
    anywhere: bool = False,
) -> Header | None:
    """Find the first row that names every ``required`` column (by default, all of ``names``).

    ``names`` gives each column's synonyms. A column's own name is preferred, and then its synonyms
    in order. Case, accents, spaces and punctuation do not matter. With ``anywhere``, all the rows
    are searched, because sorting a sheet can move its header.
    """
    wanted = {name: normalise_names([name, *synonyms]) for name, synonyms in names.items()}
    required = names if required is None else required
    for index, row in enumerate(rows if anywhere else rows[:SAMPLE_ROWS]):
        cell_keys = normalise_names(row.cells)
        columns = {}
        for name, synonyms in wanted.items():
            for key in synonyms:
                if key in cell_keys:
                    columns[name] = cell_keys.index(key)
                    break
        if columns and all(name in columns for name in required):
            return Header(index, columns)
    return None


def is_heading(file: InputFile, row: Row) -> bool:
    """Return whether a row is a title, and warn that it is skipped if so.

    A title is a single cell with several words, or a Markdown code fence.
    """
    first, *others = filter(None, row.cells)
    heading = not others and (" " in first or first.startswith("```"))
    if heading:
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
    """Return whether a cell holds a formula error, such as ``#NAME?``.

    A spreadsheet gives one for text that starts with a dash, for example.
    """
    return bool(_FORMULA_ERROR.fullmatch(cell))


def whole_number(cell: str) -> int | None:
    """Return the number in a cell, however a spreadsheet has formatted it, or None."""
    match = _NUMBER.fullmatch(cell)
    return int(re.sub(r"\D", "", match[1])) if match else None


def cell_matches(cell: str, text: str) -> bool:
    """Return whether a cell holds this text, ignoring case, diacritics and a leading apostrophe.

    Saving in an old encoding turns some letters into question marks. If the cell has any, only its
    ASCII characters are compared.
    """
    if cell == text:
        return True
    plain_cell, plain_text = (string.lstrip("'").casefold() for string in plain(fold([cell, text])))
    if "?" not in plain_cell:
        return plain_cell == plain_text
    ascii_cell = re.sub(r"[^\x00-\x7f]|\?", "", cell.lstrip("'")).lower()
    return ascii_cell == re.sub(r"[^\x00-\x7f]|\?", "", text.lstrip("'")).lower()


def may_be_converted(cell: str, text: str) -> bool:
    """Return whether a spreadsheet may have made this cell from the text, as a number or a date."""
    are_numbers = all(re.search(r"\d", string) for string in (cell, text)) and not has_letters(text)
    return are_numbers or isinstance(cell, ConvertedCell) or is_error(cell)


def check_intact(cell: str, file: InputFile, line: int) -> str:
    """Return the cell, or raise an error if a spreadsheet replaced its text with another value."""
    check_unconverted(cell, file, line)
    if is_error(cell):
        advice = Message("Type it again with ' before it.")
        raise file.error(
            Message("the spreadsheet took this text for a formula: {cell}", cell=cell) + advice,
            line,
        )
    return cell


def check_unconverted(cell: str, file: InputFile, line: int) -> None:
    """Refuse a cell that a spreadsheet converted to a date, a number or a truth value."""
    if isinstance(cell, ConvertedCell):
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

    When Excel saves plain CSV or text, it does that to each letter that the computer's code page
    lacks.
    """
    if is_workbook(file):
        return
    # If every accented letter was lost, the file is ASCII and is detected as UTF-8. It may still
    # come from Excel if its lines end with CR LF.
    may_be_from_excel = not file.stated_encoding and file.head.isascii() and b"\r\n" in file.head
    if file.encoding.startswith("utf") and not may_be_from_excel:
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
    """Split some text of ``file`` into rows.

    The separator is detected, unless the first line declares it as Excel does, with ``sep=;``.
    """
    declaration = re.match(r'"?sep=(.)"?[^\w\n]*\n', text, re.IGNORECASE)
    if declaration:
        text = text[declaration.end() - 1 :]
    separator = declaration[1] if declaration else _detect_separator(text)
    if separator == "\t" and not _uses_csv_quoting(text):
        lines = (line.split("\t") for line in text.split("\n"))
        yield from _nonempty_rows(enumerate(lines, 1), trim)
    else:
        yield from _nonempty_rows(_parse_csv(text, separator, file), trim)


def normalise_names(names: Sequence[str]) -> list[str]:
    """Remove case, accents, spaces and punctuation from names, so that they can be compared."""
    return [re.sub(r"[\W_]", "", name) for name in plain(fold(names))]


def _nonempty_rows(numbered: Iterable[tuple[int, Iterable[str]]], trim: bool) -> Iterator[Row]:
    for line, cells in numbered:
        row_cells = [cell.strip() for cell in cells] if trim else list(cells)
        if any(map(str.strip, row_cells)):
            yield Row(line, row_cells)


def _detect_separator(text: str) -> str:
    """Return the separator that gives the most rows the same number of columns."""
    sample = list(islice(filter(str.strip, io.StringIO(text[: 1 << 18])), SAMPLE_ROWS))

    def regularity(separator: str) -> float:
        widths: Counter[int] = Counter()
        with suppress(csv.Error):
            widths.update(map(len, csv.reader(sample, delimiter=separator, skipinitialspace=True)))
        regular = max((count for width, count in widths.items() if width > 1), default=0)
        # A proportion, because a wrong separator makes several rows of a cell with line breaks.
        return regular / max(widths.total(), 1)

    # Tabs do not occur as punctuation, so they are the separator even if rows differ in width.
    if 2 * sum("\t" in line for line in sample) >= len(sample):
        return "\t"
    return max("\t;|,", key=regularity)


def _uses_csv_quoting(text: str) -> bool:
    """Return whether the quotation marks in a TSV file were added by a spreadsheet."""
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


def _parse_csv(text: str, separator: str, file: InputFile) -> Iterator[tuple[int, list[str]]]:
    """Yield the number of the first line and the cells of each CSV record."""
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


def _split_single_column(sheet: list[Row], file: InputFile, trim: bool) -> list[Row]:
    """Split the cells of a sheet that holds one line of CSV in each cell of its first column.

    Excel makes such a sheet when it opens a CSV file and expects another separator.
    """
    header = _CSV_HEADER.fullmatch(sheet[0].cells[0]) if sheet else None
    if not header or any(any(row.cells[1:]) for row in sheet):
        return sheet
    lines = ((row.line, _parse_csv(row.cells[0], header[1], file)) for row in sheet)
    with suppress(InputError):
        split_rows = list(_nonempty_rows(((line, next(cells)[1]) for line, cells in lines), trim))
        if len({len(row.cells) for row in split_rows}) == 1:
            return split_rows
    return sheet
