"""Writing interview questions to a spreadsheet, and reading the speaker's answers from it."""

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

CONTEXT = ("sentence", "position", "before", "word", "after", "gloss")
HEADER = (*CONTEXT, "guess", "tag")
AGAIN = "(asked again)"
SETTLED = "settled"
"""The column that only a review has."""
TRANSLATION = "verse translation"
"""The last column of a sheet about Bible verses."""
SKIP = "?"

_SKIPS = {"", SKIP, "??", "skip", "passer"}
# The columns that are read, each with the other headings that are accepted for it.
_COLUMNS = {
    "sentence": ["phrase"],
    "position": [],
    "before": ["avant"],
    "word": ["mot"],
    "after": ["après"],
    "tag": ["étiquette", "answer", "réponse"],
    SETTLED: [],
}


def write_questions(path: PathLike, interview: Session, questions: Iterable[Question]) -> None:
    """Write a sheet with an empty ``tag`` column.

    An existing file is replaced only if it is empty, or a sheet of questions without answers.
    """
    if Path(path).is_file() and Path(path).stat().st_size:
        cause = "this file exists, and is not a sheet of questions."
        with suppress(InputError):
            filled = any(row["tag"] for _, row in _read_rows(InputFile.at(path)))
            cause = "this sheet already has answers." if filled else ""
        if cause:
            raise InputError(f"{cause} Choose another name.", str(path))
    _write(path, interview, [(question, "") for question in questions])


def write_answers(path: PathLike, interview: Session, asked: Iterable[Question]) -> None:
    """Write these questions with the answers that they got."""
    _write(
        path,
        interview,
        [(question, interview.answers.get(question.index, SKIP)) for question in asked],
    )


def read_answers(interview: Session, path: PathLike) -> list[int]:
    """Give the interview all the answers of a sheet, or none if any row is invalid.

    A row with no tag, or with ``?``, is a skip. It does not undo an answer from another sheet,
    except in a review, where somebody has removed that answer.
    Returns the indices of the words that the sheet is about.
    """
    file = InputFile.at(path)
    answers: dict[int, str] = {}
    answer_lines: dict[int, int] = {}
    words = []
    skips = []
    removed = set()
    rows = list(_read_rows(file))
    for line, row in rows:
        word = _locate_word(interview, row, file, line)
        words.append(word)
        tag = interview.tagset.resolve(row["tag"]) if row["tag"] else None
        if not tag and row["tag"].lower() in _SKIPS:
            skips.append(word)
            if row[SETTLED]:
                removed.add(word)
        elif not tag:
            message = interview.tagset.unknown_tag_message(row["tag"])
            if _has_other_tagset(interview, [cells["tag"] for _, cells in rows]):
                message += Technical(
                    "If the sheet was made with `tagset=` or `level=`, give that here too."
                )
            raise file.error(message, line)
        elif word not in answers:
            answers[word] = tag
            answer_lines[word] = line
        elif answers[word] != tag:
            other, other_line = answers[word], answer_lines[word]
            raise file.error(
                f"this word is {tag} here and {other} on line {other_line}. Keep one.", line
            )
    corrected = sum(interview.answers.get(word, tag) != tag for word, tag in answers.items())
    if corrected:
        notes.info("%s corrects %d earlier answers.", file.name, corrected)
    for word, tag in sorted(answers.items()):
        interview.answer(word, tag)
    for word in skips:
        if word not in interview.answers or (word in removed and word not in answers):
            interview.skip(word)
    return list(dict.fromkeys(words))


def resume(interview: Session, path: PathLike) -> list[Question]:
    """Read a sheet that ``write_answers`` will overwrite, and return its questions.

    It is an error if overwriting would lose unanswered questions or columns that the user added.
    """
    file = InputFile.at(path)
    has_open_questions = any(not row["tag"] for _, row in _read_rows(file))
    rows = [row.cells for sheet in tables.sheets(file) for row in sheet]
    width = len(HEADER) + 1 if [*HEADER, TRANSLATION] in rows else len(HEADER)
    if has_open_questions or any(any(cells[width:]) for cells in rows):
        cause = "this sheet has open questions or columns of your own, which saving would lose."
        raise file.error(
            Message(cause) + Technical("Give it with `answers=`, and name a new `sheet=`.")
        )
    return interview.questions_about(read_answers(interview, path))


def sheet_rows(filled: Sequence[tuple[Question, str]]) -> list[list[Cell]]:
    """The header, and a row for each question with its answer."""
    rows: list[list[Cell]] = [list(HEADER)]
    for question, tag in filled:
        *context, gloss = (getattr(question, name) for name in CONTEXT)
        # This is not a column of its own, because people's scripts know the columns by position.
        gloss = f"{AGAIN} {gloss}".strip() if question.again else gloss
        rows.append([*context, gloss, question.guess, tag])
    return with_translations(rows, [question for question, _ in filled])


def with_translations(rows: list[list[Cell]], questions: Sequence[Question]) -> list[list[Cell]]:
    """Add a last column to a header and the rows of these questions, if they are about verses."""
    translations = [question.translation for question in questions]
    if not any(translations):
        return rows
    return [[*row, cell] for row, cell in zip(rows, [TRANSLATION, *translations], strict=True)]


def write_rows(path: PathLike, interview: Session, rows: Sequence[Sequence[Cell]]) -> None:
    """Write a header and rows, with the tags of the interview as choices for the column ``tag``."""
    write_table(path, rows, {"tag": tag_choices(interview.tagset) | {SKIP: "I cannot say"}})


def _has_other_tagset(interview: Session, cells: Iterable[str]) -> bool:
    """Return whether the cells hold several different tags, of which most are unknown."""
    tags = {cell for cell in cells if cell.lower() not in _SKIPS}
    unknown = sum(not interview.tagset.resolve(tag) for tag in tags)
    return len(tags) > 1 and 2 * unknown > len(tags)


def _write(path: PathLike, interview: Session, filled: list[tuple[Question, str]]) -> None:
    write_rows(path, interview, sheet_rows(filled))


def _read_rows(file: InputFile) -> Iterator[tuple[int, dict[str, str]]]:
    """Yield the line number of each question row, and its cells by column name."""
    has_header = False
    for sheet in tables.sheets(file):
        required = ["sentence", "position", "word", "tag"]
        if header := tables.find_header(sheet, _COLUMNS, required, anywhere=True):
            has_header = True
            for row in sheet:
                cells = {name: row.cell(header.columns.get(name)) for name in _COLUMNS}
                is_numbered = tables.whole_number(cells["sentence"]) and cells["position"]
                # Sorting can move the header down, so numbered rows above it count too.
                is_below_header = (
                    row.line > sheet[header.row_index].line
                    and row.cells != sheet[header.row_index].cells
                )
                if is_numbered or (is_below_header and (cells["word"] or cells["tag"])):
                    yield row.line, cells
    if not has_header:
        raise file.error("no row names the columns sentence, position, word and tag. Put it back.")


def _locate_word(interview: Session, row: dict[str, str], file: InputFile, line: int) -> int:
    """Return the index of the word that a row is about, after checking it against the text."""
    sentence, position = map(tables.whole_number, (row["sentence"], row["position"]))
    if sentence is None or position is None:
        raise file.error("the sentence and position must be whole numbers, as they were.", line)
    text = interview.text
    actual = "no such word"
    if 0 < sentence <= len(text) and 0 < position <= len(text[sentence - 1]):
        word = int(text.offsets[sentence - 1]) + position - 1
        _, _, before, form, after = interview.context(word)
        if tables.cell_matches(row["word"], form):
            return word
        # Spreadsheets turn some words into dates or numbers, so a matching context is also enough.
        has_context = row["before"] or row["after"]
        if (
            has_context
            and tables.cell_matches(row["before"], before)
            and tables.cell_matches(row["after"], after)
        ):
            return word
        actual = repr(form)
    cause = Message(
        f"this sheet was made for another text: it has {row['word']!r} at sentence {sentence}, "
        f"position {position}, where {text.name or 'the text'} has {actual}."
    )
    advice = Technical("Give the same text, model and `pretokenized=` as when it was made.")
    raise file.error(cause + advice, line)
