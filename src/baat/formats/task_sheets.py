"""Writing a translation task as a sheet to fill in, and reading the translations back from it."""

import re
import zlib
from collections.abc import Iterable, Iterator
from typing import NamedTuple

from baat.formats import tables
from baat.formats.tables.writing import unescape_formula, write_table
from baat.messages import Message
from baat.storage import InputFile, PathLike
from baat.text import has_letters

HEADER = ("id", "source", "translation", "comment")

_COLUMNS = {"id": ["identifiant"], "source": [], "translation": ["traduction", "target", "cible"]}
_COMMENT = {"comment": ["commentaire"]}
# An id is "s", the item's number, "x" and a checksum. The letters prevent a spreadsheet from
# converting it to a number or a date.
_ID = re.compile(r"s(\d{1,15})x([0-9a-f]{8})", re.IGNORECASE)
_LOST_LETTER = re.compile(r"\?[a-z]")


class TaskRow(NamedTuple):
    """One row of a task sheet. ``item`` is the number of the sentence to translate."""

    item: int
    base: str
    """The checksum of the translation at the time when the sheet was made."""
    source: str
    translation: str
    comment: str = ""
    line: int = 0


def checksum(translation: str) -> str:
    """Return a checksum that changes when the translation changes in more than its spacing."""
    return f"{zlib.crc32(' '.join(translation.split()).encode()):08x}"


def write_sheet(path: PathLike, lines: Iterable[TaskRow]) -> None:
    rows = [
        (f"s{line.item}x{line.base}", line.source, line.translation, line.comment) for line in lines
    ]
    write_table(path, [HEADER, *rows])


def read_sheet(file: InputFile) -> list[TaskRow]:
    """Read the rows that have a translation or a comment.

    Rows and columns may be in any order. Several rows for the same sentence are merged.
    """
    by_item: dict[int, TaskRow] = {}
    for row in _filled_rows(file):
        first = by_item.setdefault(row.item, row)
        if first.translation and row.translation not in ("", first.translation):
            cause = Message(
                "this sentence has another translation on line {line}. Keep one.", line=first.line
            )
            raise file.error(cause, row.line)
        comments = dict.fromkeys(filter(None, [first.comment, row.comment]))
        translated = first if first.translation else row
        by_item[row.item] = translated._replace(comment=" ".join(comments))
    return list(by_item.values())


def _filled_rows(file: InputFile) -> Iterator[TaskRow]:
    """Yield the filled rows of every sheet that has the header, and refuse damaged rows."""
    sheets = [(rows, header) for rows in tables.sheets(file) if (header := _find_header(rows))]
    if not sheets:
        raise file.error("no row names the columns id, source and translation. Put it back.")
    may_have_lost_letters = not tables.is_workbook(file) and (
        not file.encoding.startswith("utf") or file.read_text().isascii()
    )
    for rows, header in sheets:
        header_row = rows[header.row_index]
        comment_column = header.columns.get("comment")
        for row in rows:
            cells = (unescape_formula(row.cell(header.columns[name])) for name in _COLUMNS)
            row_id, source, translation = cells
            comment = (
                unescape_formula(row.cell(comment_column)) if comment_column is not None else ""
            )
            if not (translation or comment) or row.cells == header_row.cells:
                continue
            tables.check_intact(translation, file, row.line)
            if may_have_lost_letters and _LOST_LETTER.search(translation):
                raise file.error(
                    "saving turned some letters into question marks. Save the sheet as XLSX.",
                    row.line,
                )
            if id_match := _ID.fullmatch(row_id):
                translation = " ".join(translation.splitlines()).replace("\0", "")
                source, comment = source.replace("\0", ""), comment.replace("\0", "")
                item, base = int(id_match[1]), id_match[2].lower()
                yield TaskRow(item, base, source, translation, comment, row.line)
            elif translation and row.line > header_row.line:
                raise file.error("this translation has lost its id. Put it back.", row.line)


def _find_header(rows: list[tables.Row]) -> tables.Header | None:
    """Search all the rows for the header, because sorting the sheet can move it anywhere."""
    return tables.find_header(rows, _COLUMNS | _COMMENT, required=_COLUMNS, anywhere=True)


def same_source(cell: str, source: str) -> bool:
    """Return whether a cell still shows the source sentence, even if an encoding lost letters."""
    if not has_letters(source):  # A spreadsheet rewrites numbers and dates.
        return not has_letters(cell)
    cell_key, source_key = tables.normalise_names([cell.replace("\0", ""), source])
    return cell_key == source_key or (
        "?" in cell and _ascii_letters(cell) == _ascii_letters(source)
    )


def _ascii_letters(text: str) -> str:
    return re.sub(r"[^a-z0-9]", "", text.lower())
