"""Reading the correction sheets that ``search``, ``audit``, ``agree`` and ``tagset check`` write.

A row says where a word is, what was seen there, and the new tag. A sheet without places is a
mapping: a row then stands for every word that has its ``current`` tag.
"""

import re
import unicodedata
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from baat.errors import InputError
from baat.formats import tables
from baat.formats.tables.writing import Cell, unescape_formula
from baat.messages import Message
from baat.storage import InputFile

PLACE_COLUMNS = ("file", "sentence", "position", "before", "word", "after", "current")
"""The columns that name a word and what was seen. ``tag`` and ``level`` follow them."""

# The columns that are read, each with the other headings that are accepted for it.
_COLUMNS = {
    "file": ["fichier"],
    "sentence": ["phrase"],
    "position": [],
    "before": ["avant"],
    "word": ["match", "form", "token", "mot", "forme"],
    "after": ["après"],
    "current": ["tags"],
    "tag": ["étiquette"],
    "level": ["niveau"],
}
_TAG_OF, _PLACE_IN = "tag of ", "place in "
_PLACE = re.compile(r"(?:(.*), )?sentence (\d{1,9}), word (\d{1,9})")


class Place(NamedTuple):
    """A word of a file, and the tag that it had. The numbers count from 1."""

    file: str
    sentence: int
    position: int
    current: str


class Correction(NamedTuple):
    """A row whose column ``tag`` is filled in."""

    sheet: str
    line: int
    places: list[Place]
    """The same word in each annotator's file. A row of a mapping has no places."""
    before: str
    word: str
    after: str
    current: str
    tag: str
    level: str
    """The layer that holds the tags, or several layers joined by ``|``. It may be empty."""

    def error(self, message: Message) -> InputError:
        return InputError(message, self.sheet, self.line)


def annotator_columns(names: Sequence[str]) -> tuple[list[str], list[str]]:
    """The headings of each annotator's tag, and of the place of the word in their files."""
    return [_TAG_OF + name for name in names], [_PLACE_IN + name for name in names]


def place_cell(file: str, sentence: int, position: int) -> Cell:
    """A place as one cell, for the columns of an annotator."""
    return f"{file}, sentence {sentence}, word {position}".removeprefix(", ")


def read_corrections(file: InputFile) -> list[Correction]:
    """Read the filled rows. Rows and columns may be in any order, and some may be deleted."""
    sheets = tables.named_sheets(file)
    headers = {
        name: header
        for name, rows in sheets.items()
        if (header := tables.find_header(rows, _COLUMNS, ["current", "tag"], anywhere=True))
    }
    if not headers:
        raise file.error(
            "no row names the columns current and tag. Give a sheet from search, audit, agree or "
            "tagset check, with its header."
        )
    tables.note_other_sheets(file, sheets, headers)
    return [row for name in headers for row in _filled_rows(file, sheets[name], headers[name])]


def _filled_rows(
    file: InputFile, rows: list[tables.Row], header: tables.Header
) -> Iterator[Correction]:
    titles = rows[header.row_index]
    has_places = bool(header.columns.keys() & {"file", "sentence", "position", "before", "after"})
    # Without this check, a row would change every word that has its tag.
    if has_places and not header.columns.keys() >= {"sentence", "position", "word"}:
        cause = "the column sentence, position or word is missing. Put it back."
        raise file.error(cause, titles.line)
    if not has_places:  # A word that has lost letters would match nothing.
        tables.check_letters(rows, file)
    for row in rows:
        cells = {name: unescape_formula(row.cell(header.columns.get(name))) for name in _COLUMNS}
        is_title = row.line < titles.line and sum(map(bool, row.cells)) == 1
        if not cells["tag"] or row.cells == titles.cells or is_title:
            continue
        if not has_places and not cells["current"]:
            cause = "this row has no current tag. Write _ for the words that have no tag."
            raise file.error(cause, row.line)
        tables.check_intact(row.cell(header.columns["tag"]), file, row.line)
        yield Correction(
            file.name,
            row.line,
            _places(file, row, titles, cells) if has_places else [],
            cells["before"],
            cells["word"],
            cells["after"],
            cells["current"],
            unicodedata.normalize("NFC", cells["tag"]),
            cells["level"],
        )


def _places(
    file: InputFile, row: tables.Row, titles: tables.Row, cells: dict[str, str]
) -> list[Place]:
    """The row's own place, and then that of each annotator in a sheet from ``agree``."""
    sentence, position = map(tables.whole_number, (cells["sentence"], cells["position"]))
    if sentence is None or position is None:
        raise file.error("the sentence and position must be whole numbers, as they were.", row.line)
    places = [Place(cells["file"], sentence, position, cells["current"])]
    by_title = dict(zip(titles.cells, map(unescape_formula, row.cells), strict=False))
    for title, cell in by_title.items():
        if title.startswith(_PLACE_IN) and (match := _PLACE.fullmatch(cell)):
            current = by_title.get(_TAG_OF + title.removeprefix(_PLACE_IN), "")
            places.append(Place(match[1] or "", int(match[2]), int(match[3]), current))
    return places
