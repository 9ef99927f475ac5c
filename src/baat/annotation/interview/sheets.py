"""Questions as a sheet for a speaker to fill in, and the answers read back from one."""

import re
from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from pathlib import Path

from baat.annotation.interview.session import Question, Session
from baat.errors import InputError, notes
from baat.formats import tables
from baat.formats.corpora.sheet import tag_choices
from baat.formats.tables.writing import Cell, write_table
from baat.messages import Message, Technical
from baat.storage import InputFile, PathLike
from baat.text import fold, plain

HEADER = ("sentence", "position", "before", "word", "after", "gloss", "guess", "tag")
SKIP = "?"

_SKIPS = {"", SKIP, "??", "skip", "passer"}
_COLUMNS = {
    "sentence": ["phrase"],
    "position": [],
    "before": ["avant"],
    "word": ["mot"],
    "after": ["après"],
    "tag": ["étiquette", "answer", "réponse"],
}
_NUMBER = re.compile(r"(\d{1,3}(?:[ ,.'’\u00a0\u202f]\d{3})+|\d{1,9})(?:[.,]00?)?")


def write_questions(path: PathLike, interview: Session, questions: Iterable[Question]) -> None:
    """Write a sheet with an empty ``tag`` column, over no file but an unfilled sheet."""
    if Path(path).is_file() and Path(path).stat().st_size:
        cause = "this file exists, and is not a sheet of questions."
        with suppress(InputError):
            filled = any(row["tag"] for _, row in _rows(InputFile.at(path)))
            cause = "this sheet already has answers." * filled
        if cause:
            raise InputError(f"{cause} Choose another name.", str(path))
    _write(path, interview, [(question, "") for question in questions])


def write_answers(path: PathLike, interview: Session, asked: Iterable[Question]) -> None:
    """Write these questions with the answers that they got."""
    _write(path, interview, [(it, interview.answers.get(it.index, SKIP)) for it in asked])


def read_answers(interview: Session, path: PathLike) -> list[int]:
    """Give the interview a sheet's answers: all of them, or none if any row is wrong.

    A row with no tag, or with ``?``, is a skip. It does not undo an answer from another sheet.
    Returns the words that the sheet is about.
    """
    file = InputFile.at(path)
    found: dict[int, tuple[str, int]] = {}
    words, skips = [], []
    rows = list(_rows(file))
    for line, row in rows:
        words.append(word := _word(interview, row, file, line))
        tag = interview.tagset.resolve(row["tag"]) if row["tag"] else None
        if not tag and row["tag"].lower() in _SKIPS:
            skips.append(word)
        elif not tag:
            typed = {cells["tag"] for _, cells in rows if cells["tag"].lower() not in _SKIPS}
            foreign = 2 * sum(not interview.tagset.resolve(it) for it in typed) > len(typed) > 1
            message = interview.tagset.refusal(row["tag"])
            if foreign:
                message += Technical(
                    "If the sheet was made with `tagset=` or `level=`, give that here too."
                )
            raise file.error(message, line)
        elif found.setdefault(word, (tag, line))[0] != tag:
            other, at = found[word]
            raise file.error(f"this word is {tag} here and {other} on line {at}. Keep one.", line)
    if corrected := sum(interview.answers.get(w, tag) != tag for w, (tag, _) in found.items()):
        notes.info("%s corrects %d earlier answers.", file.name, corrected)
    for word, (tag, _) in sorted(found.items()):
        interview.answer(word, tag)
    for word in skips:
        if word not in interview.answers:
            interview.skip(word)
    return list(dict.fromkeys(words))


def resume(interview: Session, path: PathLike) -> list[Question]:
    """Read a sheet that ``write_answers`` is to go on with, if nothing in it would be lost."""
    file = InputFile.at(path)
    if any(not row["tag"] for _, row in _rows(file)) or any(
        any(row.cells[len(HEADER) :]) for sheet in tables.sheets(file) for row in sheet
    ):
        cause = "this sheet has open questions or columns of your own, which saving would lose."
        raise file.error(
            Message(cause) + Technical("Give it with `answers=`, and name a new `sheet=`.")
        )
    return interview.about(read_answers(interview, path))


def sheet_rows(filled: Iterable[tuple[Question, str]]) -> list[Sequence[Cell]]:
    """The header, and a row for each question with its answer."""
    rows = [[*(getattr(question, name) for name in HEADER[:-1]), tag] for question, tag in filled]
    return [HEADER, *rows]


def _write(path: PathLike, interview: Session, filled: list[tuple[Question, str]]) -> None:
    choices = tag_choices(interview.tagset)
    write_table(path, sheet_rows(filled), {"tag": choices | {SKIP: "I cannot say"}})


def _rows(file: InputFile) -> Iterator[tuple[int, dict[str, str]]]:
    found = False
    for sheet in tables.sheets(file):
        if header := tables.find_header(sheet, _COLUMNS, ["sentence", "position", "word", "tag"]):
            found = True
            for row in sheet:
                cells = {name: row.cell(header.columns.get(name)) for name in _COLUMNS}
                numbered = _NUMBER.fullmatch(cells["sentence"]) and cells["position"]
                # Sorting can move the header down, so numbered rows above it count too.
                below = (
                    row.line > sheet[header.place].line and row.cells != sheet[header.place].cells
                )
                if numbered or (below and (cells["word"] or cells["tag"])):
                    yield row.line, cells
    if not found:
        raise file.error("no row names the columns sentence, position, word and tag. Put it back.")


def _word(interview: Session, row: dict[str, str], file: InputFile, line: int) -> int:
    """The word of the text that a row is about."""
    numbers = [_NUMBER.fullmatch(row[name]) for name in ("sentence", "position")]
    if not all(numbers):
        raise file.error("the sentence and position must be whole numbers, as they were.", line)
    sentence, position = (int(re.sub(r"\D", "", number[1])) for number in numbers if number)
    text, there = interview.text, "no such word"
    if 0 < sentence <= len(text) and 0 < position <= len(text[sentence - 1]):
        word = int(text.offsets[sentence - 1]) + position - 1
        written = interview.context(word)[2:]
        before, same, after = map(_same, (row["before"], row["word"], row["after"]), written)
        # Spreadsheets turn some words into dates and numbers. Then the neighbours vouch for it.
        if same or (before and after and (row["before"] or row["after"])):
            return word
        there = repr(written[1])
    cause = Message(
        f"this sheet was made for another text: it has {row['word']!r} at sentence {sentence}, "
        f"position {position}, where {text.name or 'the text'} has {there}."
    )
    advice = Technical("Give the same text, model and `pretokenized=` as when it was made.")
    raise file.error(cause + advice, line)


def _same(cell: str, text: str) -> bool:
    """Whether a cell holds that text, after any change of case and any guarding apostrophe.

    Saving in an old encoding leaves a question mark for each letter that it lacks.
    """
    ours, theirs = (it.lstrip("'").casefold() for it in plain(fold([cell, text])))
    if "?" not in ours:
        return ours == theirs
    lost = re.sub(r"[^\x00-\x7f]|\?", "", cell.lstrip("'")).lower()
    return lost == re.sub(r"[^\x00-\x7f]|\?", "", text.lstrip("'")).lower()
