"""Bibles as tables, and as plain text in which each line starts with a reference.

A table has either one reference column, or separate columns for book, chapter and verse. The
columns are found from the header if there is one, and otherwise from the contents of the cells.
"""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from contextlib import suppress
from itertools import islice, pairwise
from typing import NamedTuple

from baat.corpus import Corpus
from baat.corpus.books import CHAPTERS, CODES, NEW_TESTAMENT
from baat.corpus.verses import BOOK, REFERENCE, label, parse, split
from baat.errors import InputError, notes
from baat.formats import tables
from baat.formats.bibles.verses import Verse, verse_rows, warn_once
from baat.formats.corpora.columns import columns_from_header
from baat.formats.tables.reading import SAMPLE_ROWS, Row
from baat.messages import Message, at_line
from baat.storage import InputFile
from baat.text import has_letters

_COLUMN_NAMES = {
    "book": ["livre", "book name", "book code", "book id", "book number", "book no", "bk", "b"],
    "chapter": ["chapitre", "chapter number", "chapter no", "chap", "ch", "c"],
    "verse": ["verset", "verse number", "verse no", "vs", "v"],
    "text": ["texte", "verse text", "texte du verset", "scripture", "content", "contenu", "t"],
}
_NOTE_COLUMN_NAMES = {
    "note": ["notes", "comment", "comments", "remarks", "remarque", "commentaire"]
}
_LINE = re.compile(rf"\s*({REFERENCE.pattern}|\d{{7,8}})(?:[.:]?\s+(?P<text>.*))?")
_MAX_COLUMNS = 12
"""References are searched for only in this many columns from the left."""


class _Layout(NamedTuple):
    """Where the references are in a table."""

    reference_columns: Sequence[int]
    """The columns whose cells, joined by spaces, form a reference."""
    start: int
    """The index of the first row that holds a verse."""


def detect(file: InputFile) -> bool:
    """Return whether the file is a table of verses."""
    # A table of tagged words may also have a reference column, so its header rules it out.
    return any(
        _find_layout(rows) and not columns_from_header(rows) for rows in _sample_sheets(file)
    )


def has_translation(file: InputFile) -> bool:
    """Return whether at least two columns hold sentences, not counting columns of notes."""
    for rows in _sample_sheets(file):
        if layout := _find_layout(rows):
            titles = tables.find_header(rows[: layout.start][-1:], _NOTE_COLUMN_NAMES)
            skipped = {*layout.reference_columns, *(titles.columns.values() if titles else ())}
            body = rows[layout.start : layout.start + SAMPLE_ROWS]
            cells = {(column, cell) for row in body for column, cell in enumerate(row.cells)}
            counts = Counter(column for column, cell in cells if " " in cell)
            # A column holds sentences if over a quarter of its rows have several words.
            candidates = counts.keys() - skipped
            if sum(4 * counts[column] > len(body) for column in candidates) > 1:
                return True
    return False


def _sample_sheets(file: InputFile) -> list[list[Row]]:
    """Return the rows of each sheet of a workbook, or the first rows of a text file."""
    if tables.is_workbook(file):
        return tables.sheets(file)
    sample: list[Row] = []
    # Binary files and prose cannot be parsed as tables. They give an empty sample.
    with suppress(InputError):
        text = "\n".join(file.preview().lstrip("\n").split("\n", SAMPLE_ROWS)[:SAMPLE_ROWS])
        sample.extend(
            _rows_from_lines(text) if _has_reference_lines(text) else tables.split(text, file)
        )
    return [sample]


def read(file: InputFile) -> list[Verse]:
    """Read the verses of every sheet that has references."""
    if not tables.is_workbook(file) and _has_reference_lines(file.preview()):
        sheets = [list(_rows_from_lines(file.read_text()))]
    else:
        sheets = tables.sheets(file)
    verse_sheets = [(sheet, layout) for sheet in sheets if (layout := _find_layout(sheet))]
    if sheets and not verse_sheets:
        raise file.error(
            "no column holds references such as MAT 1:1, and none are named book, chapter, verse."
        )
    if len(verse_sheets) < len(sheets):
        notes.warning(Message("{file}: sheets without verses were left out.", file=file.name))
    for sheet, _ in verse_sheets:
        tables.check_letters(sheet, file)
    verses = [verse for sheet, layout in verse_sheets for verse in _read_rows(sheet, layout, file)]
    if not any(_has_book_names(sheet[layout.start], layout) for sheet, layout in verse_sheets):
        return _renumber_books(verses, file)
    return verses


def write(bible: Corpus) -> Iterator[str]:
    for first, last, text in verse_rows(bible):
        yield f"{label(first, last)}\t{text}\n"


def _rows_from_lines(text: str) -> Iterator[Row]:
    """Split each line into its reference and its text. A line without a reference is one cell."""
    for number, line in enumerate(text.split("\n"), 1):
        if match := _LINE.fullmatch(line):
            yield Row(number, [match[1], match["text"] or ""])
        elif line.strip():
            yield Row(number, [line.strip()])


def _has_reference_lines(text: str) -> bool:
    """Return whether the lines are a reference, a space and a text, with no tabs.

    At least three such lines are needed, because prose may have one or two by chance.
    """
    sample = list(islice(_rows_from_lines(text), SAMPLE_ROWS))
    verses = [row for row in sample if len(row.cells) == 2 and parse(row.cells[0])]
    tabs = "\t" in text[:65536].strip()
    return not tabs and len(verses) > 2 and _find_layout(sample) is not None


def _reference_text(row: Row, columns: Sequence[int]) -> str:
    # Data frames write whole numbers as 3.0.
    return " ".join([re.sub(r"^(\d+)[.,]0+$", r"\1", row.cell(column)) for column in columns])


def _find_layout(rows: Sequence[Row]) -> _Layout | None:
    """Find the reference columns from the header, or else from the contents of the cells."""
    rows = rows[:SAMPLE_ROWS]
    if header := tables.find_header(rows, _COLUMN_NAMES, ["book", "chapter", "verse"]):
        columns = [header.columns[name] for name in ("book", "chapter", "verse")]
        if any(row.cell(columns[2])[:1].isdecimal() for row in rows[header.row_index + 1 :]):
            return _Layout(columns, header.row_index + 1)
    return _guess_layout(rows)


def _guess_layout(rows: Sequence[Row]) -> _Layout | None:
    """Try every group of one, two or three neighbouring columns, and return the best.

    A group scores a point for each valid reference, and another if it follows the one above it.
    """
    width = min(_MAX_COLUMNS, max((len(row.cells) for row in rows), default=0))
    groups = [range(left, left + size) for size in (1, 2, 3) for left in range(width - size + 1)]
    best, best_score = None, 0
    for columns in groups:
        references = [parse(_reference_text(row, columns)) for row in rows]
        verses = [span for span in references if span]
        start = references.index(verses[0]) if verses else 0
        consecutive = sum(before[1] + 1 == after[0] for before, after in pairwise(verses))
        score = len(verses) + consecutive
        layout = _Layout(columns, start)
        body = [row for row in rows[start:] if any(row.cell(column) for column in columns)]
        if score <= best_score or len(verses) < max(0.6 * len(body), start / 10):
            continue
        # Three columns of numbers could also number documents, sentences and words. So without
        # book names, most rows must be consecutive and hold more than one word.
        sentence_rows = sum(any(" " in cell for cell in row.cells) for row in body)
        looks_like_verses = 2 * min(consecutive + 1, sentence_rows) > len(body)
        if _has_book_names(rows[start], layout) or looks_like_verses:
            best, best_score = layout, score
    return best


def _has_book_names(row: Row, layout: _Layout) -> bool:
    return has_letters(row.cell(layout.reference_columns[0]))


def _text_column(rows: Sequence[Row], layout: _Layout, file: InputFile) -> int:
    """Return the column of verse text: the one headed "text", or else the one with most text."""
    header = tables.find_header(rows[: layout.start][-1:], _COLUMN_NAMES, ["text"])
    if header and header.columns["text"] not in layout.reference_columns:
        return header.columns["text"]
    sizes: Counter[int] = Counter()
    for column in range(max(len(row.cells) for row in rows)):
        cells = {row.cell(column) for row in rows[layout.start :]}
        constant = len(cells) == 1 and len(rows) - layout.start > 2  # Such as the edition's name.
        if column not in layout.reference_columns and not constant:
            sizes[column] = sum(len(cell) for cell in cells if not cell.isdecimal())
    largest = [*sizes.most_common(2), (0, 0), (0, 0)]  # Padded, as there may be fewer than two.
    column, size = largest[0]
    other, other_size = largest[1]
    if not size:
        raise file.error("this lists references but has no verse text. Give the file of text.")
    if other_size > 0.3 * size:
        raise file.error(
            Message(
                "columns {first} and {last} both hold text. Put the header 'text' over the "
                "one to read, or quote cells that hold the separator.",
                first=min(column, other) + 1,
                last=max(column, other) + 1,
            )
        )
    return column


def _read_rows(rows: Sequence[Row], layout: _Layout, file: InputFile) -> Iterator[Verse]:
    """Yield the verses of a sheet.

    A row with an invalid reference is an error. A row with no reference is left out, with a
    warning.
    """
    column = _text_column(rows, layout, file)
    above, body = rows[: layout.start], rows[layout.start :]
    header = above[-1].cells if above else []
    usual_width = Counter(len(row.cells) for row in body).most_common(1)[0][0]
    width = max(len(header), usual_width)
    unreferenced_lines = []
    invalid = [row for row in above if _looks_like_verse(row, layout) and row.cell(column)]
    for row in _filled_down(body, layout):
        written = _reference_text(row, layout.reference_columns)
        span = parse(written)
        if span and any(row.cells[max(width, column + 1) :]):
            cause = Message(
                "this row has more cells than the others. Quote text that holds the separator."
            )
            raise file.error(cause, row.line)
        if span:
            text = tables.check_intact(row.cell(column), file, row.line)
            yield Verse(*span, text, file.name, row.line, written[-1].isalpha())
        elif _looks_like_verse(row, layout) and row.cell(column):
            invalid.append(row)
        elif row.cells != header:
            unreferenced_lines.append(row.line)
    if invalid:
        raise file.error(
            Message(
                "{text!r} is not a reference. Write it like MAT 1:1 or MAT 1:1-2, with the "
                "book's USFM code or English or French name.",
                text=_reference_text(invalid[0], layout.reference_columns)[:40],
            ),
            invalid[0].line,
        )
    places = [at_line(file.name, line) for line in unreferenced_lines]
    warn_once(places, Message("this row has no reference and was left out."))


def _filled_down(rows: Sequence[Row], layout: _Layout) -> Iterator[Row]:
    """Fill empty book and chapter cells from the row above.

    People often write the book or the chapter only where it changes, or merge its cells.
    """
    *book_and_chapter, verse_column = layout.reference_columns
    latest: dict[int, str] = {}  # The last value in each of those columns.
    for row in rows:
        if not row.cell(verse_column)[:1].isdecimal():
            # A book or chapter on a row of its own ends the one before.
            if any(row.cell(column) for column in book_and_chapter):
                latest = {}
        else:
            # Only leading empty cells are filled, so a new book never gets the old chapter.
            is_leading_blank = True
            for column in book_and_chapter:
                is_leading_blank = is_leading_blank and not row.cell(column)
                latest[column] = latest.get(column, "") if is_leading_blank else row.cell(column)
            if book_and_chapter and not row.cell(book_and_chapter[0]):
                cells = [latest.get(column, cell) for column, cell in enumerate(row.cells)]
                row = Row(row.line, cells)
        yield row


def _looks_like_verse(row: Row, layout: _Layout) -> bool:
    """Return whether the reference cells hold two numbers, and the row is not a comment."""
    written = _reference_text(row, layout.reference_columns)
    return not written.startswith("#") and bool(re.search(r"\d\D+\d", written))


def _renumber_books(verses: list[Verse], file: InputFile) -> list[Verse]:
    """Convert book numbers to the usual numbering, in which Matthew is book 40.

    Matthew is 41 in Paratext, and 1 in some New Testaments. The numbering is chosen under which
    the books' chapter counts are most often right.
    """
    references = sorted(split(verse.first) for verse in verses)
    last_chapters = {book: chapter for book, chapter, _ in references}
    matthew = NEW_TESTAMENT.start

    def score(first: int) -> int:
        """Count books of the right length, less those too long, if Matthew is book ``first``."""
        total = 0
        for book, last_chapter in last_chapters.items():
            renumbered = book + matthew - first if book >= first else book
            expected = CHAPTERS.get(renumbered, 0)
            if last_chapter > expected:
                total -= 1
            elif last_chapter == expected and expected > 1:
                total += 1
        return total

    candidates = [matthew, matthew + 1]
    if max(last_chapters, default=0) <= 27:  # The New Testament has 27 books.
        candidates.append(1)
    first = max(candidates, key=score)
    if first == matthew:
        return verses
    notes.warning(
        Message(
            "{file}: book {first} was read as {book}, going by its chapters.",
            file=file.name,
            first=first,
            book=CODES[40],
        )
    )
    shift = (matthew - first) * BOOK
    return [
        verse._replace(first=verse.first + shift, last=verse.last + shift)
        if verse.first >= first * BOOK
        else verse
        for verse in verses
    ]
