"""A translation task as a sheet to fill in, and the translations read back from one."""

import re
import zlib
from collections.abc import Iterable, Iterator
from typing import NamedTuple

from baat.formats import tables
from baat.formats.tables.writing import unguarded, write_table
from baat.messages import Message
from baat.storage import InputFile, PathLike
from baat.text import has_letters

HEADER = ("id", "source", "translation", "comment")

_COLUMNS = {"id": ["identifiant"], "source": [], "translation": ["traduction", "target", "cible"]}
_COMMENT = {"comment": ["commentaire"]}
# The letters keep a spreadsheet from taking it for a number or a date.
_ID = re.compile(r"s(\d{1,15})x([0-9a-f]{8})", re.IGNORECASE)
_LOST = re.compile(r"\?[a-z]")


class Line(NamedTuple):
    item: int
    base: str
    """The ``stamp`` of the translation when the sheet was made."""
    source: str
    translation: str
    comment: str = ""
    line: int = 0


def stamp(translation: str) -> str:
    """Tells whether a translation has changed, in more than its spacing."""
    return f"{zlib.crc32(' '.join(translation.split()).encode()):08x}"


def write_sheet(path: PathLike, lines: Iterable[Line]) -> None:
    rows = [(f"s{it.item}x{it.base}", it.source, it.translation, it.comment) for it in lines]
    write_table(path, [HEADER, *rows])


def read_sheet(file: InputFile) -> list[Line]:
    """The rows that have a translation or a comment, in any order of rows and columns."""
    found: dict[int, Line] = {}
    for row in _lines(file):
        first = found.setdefault(row.item, row)
        if first.translation and row.translation not in ("", first.translation):
            cause = Message(
                "this sentence has another translation on line {line}. Keep one.", line=first.line
            )
            raise file.error(cause, row.line)
        comments = dict.fromkeys(filter(None, [first.comment, row.comment]))
        found[row.item] = (first if first.translation else row)._replace(comment=" ".join(comments))
    return list(found.values())


def _lines(file: InputFile) -> Iterator[Line]:
    headed = [(rows, it) for rows in tables.sheets(file) if (it := _header(rows))]
    if not headed:
        raise file.error("no row names the columns id, source and translation. Put it back.")
    lossy = not tables.is_workbook(file) and (
        not file.encoding.startswith("utf") or file.read_text().isascii()
    )
    for rows, header in headed:
        named, comments = rows[header.place], header.columns.get("comment")
        for row in rows:
            cells = (unguarded(row.cell(header.columns[name])) for name in _COLUMNS)
            key, source, translation = cells
            comment = unguarded(row.cell(comments)) if comments is not None else ""
            if not (translation or comment) or row.cells == named.cells:
                continue
            tables.intact(translation, file, row.line)
            if lossy and _LOST.search(translation):
                raise file.error(
                    "saving turned some letters into question marks. Save the sheet as XLSX.",
                    row.line,
                )
            if numbers := _ID.fullmatch(key):
                translation = " ".join(translation.splitlines()).replace("\0", "")
                source, comment = source.replace("\0", ""), comment.replace("\0", "")
                item, base = int(numbers[1]), numbers[2].lower()
                yield Line(item, base, source, translation, comment, row.line)
            elif translation and row.line > named.line:
                raise file.error("this translation has lost its id. Put it back.", row.line)


def _header(rows: list[tables.Row]) -> tables.Header | None:
    """Sorting can move it anywhere."""
    for start in range(0, len(rows), tables.SAMPLE_ROWS):
        sample = rows[start : start + tables.SAMPLE_ROWS]
        if header := tables.find_header(sample, _COLUMNS | _COMMENT, required=_COLUMNS):
            return header._replace(place=start + header.place)
    return None


def same_source(cell: str, source: str) -> bool:
    """Whether a row still shows that sentence, whatever an old encoding did to its letters."""
    if not has_letters(source):  # A spreadsheet rewrites numbers and dates.
        return not has_letters(cell)
    ours, theirs = tables.keys([cell.replace("\0", ""), source])
    return ours == theirs or ("?" in cell and _ascii(cell) == _ascii(source))


def _ascii(text: str) -> str:
    return re.sub(r"[^a-z0-9]", "", text.lower())
