"""Writing a draft dictionary as a sheet, with a row for each form.

``formats.lexicons.drafts`` reads people's corrections from it.
"""

from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path

from baat.errors import InputError, without_notes
from baat.formats import replacing, tables
from baat.formats.lexicons.drafts import (
    EXAMPLE,
    MARKS,
    WORD,
    Example,
    corrections_in,
    read_draft,
)
from baat.formats.lexicons.guesses import LEMMA, TAG, to_marks
from baat.formats.tables.writing import Cell, escape_formula, write_table
from baat.messages import Message
from baat.sharing.dictionary.entries import Entry
from baat.storage import InputFile

DELETED = "(deleted)"
"""The mark of a value that people have deleted. The empty cell then stays a correction."""


def sheet_rows(
    entries: Sequence[Entry], languages: Sequence[str], omitted: Sequence[str]
) -> list[Sequence[Cell]]:
    """Return a header and the rows. The column ``gloss`` is in the first language."""
    header = [WORD, TAG, "count"]
    for number, language in enumerate(languages):
        header += [f"gloss ({language})" if number else "gloss", f"confidence ({language})"]
    header += [LEMMA, "accept", EXAMPLE, *(f"translation ({name})" for name in languages)]
    header += ["reference", MARKS]
    rows: list[Sequence[Cell]] = [header, *(_row(entry, languages) for entry in entries)]
    for word in omitted:
        rows.append([{WORD: word, "accept": "no"}.get(name, "") for name in header])
    return rows


def _row(entry: Entry, languages: Sequence[str]) -> list[Cell]:
    row: list[Cell] = [entry.spelling or entry.word, entry.tag, entry.count]
    guesses = entry.guesses()
    is_added = WORD in entry.confirmed and not entry.spelling
    marks = ({} if is_added else {WORD: entry.word}) | guesses
    if TAG in entry.confirmed and not entry.tag:
        marks[TAG] = DELETED
    for language in languages:
        confidence = entry.confidence(language)
        row += [entry.gloss(language), "" if confidence is None else confidence]
        if language in entry.confirmed and not entry.gloss(language):
            marks[language] = DELETED
    example = entry.examples[0] if entry.examples else Example()
    translations = {name: example.translations.get(name, "") for name in languages}
    if EXAMPLE not in entry.confirmed:
        marks[EXAMPLE] = " ".join(Example(example.text, translations).checksums())
    elif not example.text:
        marks[EXAMPLE] = DELETED
    row += [entry.lemma, "yes" if entry.confirmed and not guesses else "", example.text]
    return [*row, *translations.values(), example.reference, to_marks(marks)]


def write_sheet(path: Path, rows: Sequence[Sequence[Cell]]) -> None:
    """Write the rows, unless that would replace corrections that they do not have."""
    replacing.check_replaceable(path, replacing.DICTIONARY)
    if path.is_file() and _has_other_corrections(InputFile.at(path), rows):
        raise InputError(replacing.ANSWERS_LOST + Message("Choose another name."), str(path))
    write_table(path, rows, {"accept": {"yes": "", "no": ""}})


def _has_other_corrections(file: InputFile, rows: Sequence[Sequence[Cell]]) -> bool:
    old = None
    with suppress(InputError), without_notes():  # An unreadable file needs no protection.
        old = read_draft(file)
    if not old:
        return False
    new_rows = [tables.Row(0, [str(escape_formula(cell)) for cell in row]) for row in rows]
    new = set(map(repr, corrections_in(new_rows, file)))
    return any(repr(correction._replace(line=0)) not in new for correction in old)
