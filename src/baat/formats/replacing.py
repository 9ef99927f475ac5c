"""What an output must not replace: a model of another kind, or a sheet that somebody filled in.

The existing file is judged by its content, whatever its name.
"""

import re
from collections.abc import Iterator, Mapping
from contextlib import contextmanager, suppress
from pathlib import Path

from baat.errors import InputError, notes
from baat.formats import tables
from baat.messages import Message
from baat.storage import InputFile, container

TAGGED, ANSWERS, VECTORS, BACKUP = "tagged text", "answers", "word vectors", "backup"

_TAG = {"tag": ["étiquette", "answer", "réponse"]}
_WORD, _SENTENCE = {"word": ["mot"]}, {"sentence": ["phrase"]}
# Each sheet's columns, of which people fill in the last, and the kind that may replace it.
_SHEETS: list[tuple[Mapping[str, list[str]], str | None]] = [
    (_SENTENCE | {"position": []} | _WORD | _TAG, ANSWERS),  # Of ask, audit and agree.
    ({"class": ["classe"], "words": ["mots"]} | _TAG, None),
    (_WORD | {"accept": []}, None),
    ({"affix": []} | _TAG, None),
    ({"id": ["identifiant"], "source": [], "translation": ["traduction"]}, None),
    (_SENTENCE | _WORD | _TAG, TAGGED),
]
_VECTORS = re.compile(rb"\d+ (\d+)\r?\n\S+((?: -?\d[\d.e+-]*)+) ?\r?\n")


def check_replaceable(path: Path, kind: str | None) -> None:
    """Refuse to write something of this ``kind`` over a model or a filled sheet of another."""
    if not path.is_file() or not path.stat().st_size:
        return
    objection = None
    with suppress(InputError), _without_notes():  # What cannot be read is neither of the two.
        objection = _objection(InputFile.at(path), kind)
    if objection:
        raise InputError(objection + Message("Choose another name."), str(path))


def _objection(file: InputFile, kind: str | None) -> Message | None:
    if found := _kind_of_model(file):
        message = Message("this file holds baat's {kind}, which would be lost.", kind=found)
        return None if found == kind else message
    for sheet in _sheets_to_fill(file):
        for columns, replacement in _SHEETS:
            if header := tables.find_header(sheet, columns):
                column = header.columns[list(columns)[-1]]
                answers = {row.cell(column) for row in sheet if row is not sheet[header.place]}
                if answers - {"", "_"} and not (kind and kind == replacement):
                    return Message("this sheet already has answers, which would be lost.")
                break
    return None


def _kind_of_model(file: InputFile) -> str | None:
    if file.is_collection and container.MANIFEST in file.members:
        with suppress(InputError), container.manifest_of(file) as manifest:
            return str(manifest["kind"])
        # A backup's manifest names no kind. A damaged model is not worth keeping.
        return BACKUP if b'"kind"' not in file.members[container.MANIFEST].head else None
    first = _VECTORS.match(file.head)
    return VECTORS if first and len(first[2].split()) == int(first[1]) else None


def _sheets_to_fill(file: InputFile) -> list[list[tables.Row]]:
    """A large text is not read whole, unless it begins with the header of such a sheet."""
    if not tables.is_workbook(file):
        start = "\n".join(file.preview().split("\n", tables.SAMPLE_ROWS)[: tables.SAMPLE_ROWS])
        rows: list[tables.Row] = []
        with suppress(InputError):  # The sample may end inside a cell.
            rows.extend(tables.split(start, file))
        if not any(tables.find_header(rows, columns) for columns, _ in _SHEETS):
            return []
    return tables.sheets(file)


@contextmanager
def _without_notes() -> Iterator[None]:
    """Remarks on how a file was read would puzzle a user who only asked to write it."""
    was_disabled, notes.disabled = notes.disabled, True
    try:
        yield
    finally:
        notes.disabled = was_disabled
