"""Protecting files that an output must not replace: other models, and sheets with answers.

The existing file is judged by its content, whatever its name.
"""

import re
from collections.abc import Mapping
from contextlib import suppress
from pathlib import Path

from baat.errors import InputError, without_notes
from baat.formats import tables
from baat.formats.naming import TABLE
from baat.messages import Message
from baat.storage import InputFile, container

# Kinds of output, besides the kinds of model.
TAGGED = "tagged text"
ANSWERS = "answers"
VECTORS = "word vectors"
BACKUP = "backup"
DICTIONARY = "dictionary"

ANSWERS_LOST = Message("this sheet already has answers, which would be lost.")

_TAG = {"tag": ["étiquette", "answer", "réponse"]}
_WORD = {"word": ["mot"]}
_SENTENCE = {"sentence": ["phrase"]}
# The sheets that people fill in. Each has its columns with their synonyms, and the kind of output
# that may replace it. The answers are in the last column.
_SHEETS: list[tuple[Mapping[str, list[str]], str | None]] = [
    ({"current": ["tags"]} | _TAG, None),  # Written by search, audit, agree and tagset check.
    (_SENTENCE | {"position": []} | _WORD | _TAG, ANSWERS),  # Written by ask.
    ({"class": ["classe"], "words": ["mots"]} | _TAG, None),
    (_WORD | {"accept": []}, None),
    ({"affix": []} | _TAG, None),
    ({"id": ["identifiant"], "source": [], "translation": ["traduction"]}, None),
    (_SENTENCE | _WORD | _TAG, TAGGED),
]
_PLACE_HEADER = re.compile(r"sentence\W{1,3}position|position\W{1,3}sentence")
_WORD2VEC_START = re.compile(rb"\d+ (\d+)\r?\n\S+((?: -?\d[\d.e+-]*)+) ?\r?\n")


def check_replaceable(path: Path, kind: str | None) -> None:
    """Refuse to write output of this ``kind`` over a model or a filled sheet of another kind."""
    if not path.is_file() or not path.stat().st_size:
        return
    reason = None
    with suppress(InputError), without_notes():  # An unreadable file needs no protection.
        reason = _reason_to_keep(InputFile.at(path), kind)
    if reason:
        raise InputError(reason + Message("Choose another name."), str(path))


def _reason_to_keep(file: InputFile, kind: str | None) -> Message | None:
    """Return why the file must not be replaced by output of this kind, or None if it may be."""
    from baat.formats.lexicons import drafts  # Here, as it loads NumPy.

    if model_kind := _kind_of_model(file):
        message = Message("this file holds baat's {kind}, which would be lost.", kind=model_kind)
        return None if model_kind == kind else message
    sheets = _candidate_sheets(file)
    if sheets and (corrections := drafts.read_draft(file)) is not None:
        # A new dictionary may hold the same corrections. It checks that when it is saved.
        return ANSWERS_LOST if corrections and kind != DICTIONARY else None
    for sheet in sheets:
        # Sorting can move the header down.
        sheet.sort(key=lambda row: "position" not in row.cells)
        for columns, replacement in _SHEETS:
            if header := tables.find_header(sheet, columns):
                column = header.columns[list(columns)[-1]]
                answers = {row.cell(column) for row in sheet if row is not sheet[header.row_index]}
                may_replace = kind and kind == replacement
                if answers - {"", "_"} and not may_replace:
                    return ANSWERS_LOST
                break
    return None


def _kind_of_model(file: InputFile) -> str | None:
    """Return the kind of model, backup or vectors in the file, or None for any other file."""
    if file.is_collection and container.MANIFEST in file.members:
        with suppress(InputError), container.manifest_of(file) as manifest:
            return str(manifest["kind"])
        # A backup's manifest names no kind. A damaged model is not worth keeping.
        return BACKUP if b'"kind"' not in file.members[container.MANIFEST].head else None
    start = _WORD2VEC_START.match(file.head)
    return VECTORS if start and len(start[2].split()) == int(start[1]) else None


def _candidate_sheets(file: InputFile) -> list[list[tables.Row]]:
    """Return the sheets that may hold answers.

    A text file may be large, so it is read whole only if it has the header of such a sheet.
    """
    if not tables.is_workbook(file):
        start = "\n".join(file.preview().split("\n", tables.SAMPLE_ROWS)[: tables.SAMPLE_ROWS])
        rows: list[tables.Row] = []
        with suppress(InputError):  # The sample may end inside a cell.
            rows.extend(tables.split(start, file))
        has_header = any(tables.find_header(rows, columns) for columns, _ in _SHEETS)
        if not has_header and not (
            file.suffix in TABLE and any(map(_PLACE_HEADER.search, file.blocks()))
        ):
            return []
    return tables.sheets(file)
