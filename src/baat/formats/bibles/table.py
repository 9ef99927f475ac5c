"""Bibles as tables, with a reference column or book, chapter and verse columns, and as lines
that start with a reference."""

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
from baat.formats.bibles.collect import Verse, labelled, warn
from baat.formats.corpora.columns import header
from baat.formats.tables.reading import SAMPLE_ROWS, Row
from baat.messages import Message, at_line
from baat.storage import InputFile
from baat.text import has_letters

_NAMES = {
    "book": ["livre", "book name", "book code", "book id", "book number", "book no", "bk", "b"],
    "chapter": ["chapitre", "chapter number", "chapter no", "chap", "ch", "c"],
    "verse": ["verset", "verse number", "verse no", "vs", "v"],
    "text": ["texte", "verse text", "texte du verset", "scripture", "content", "contenu", "t"],
}
_NOTES = {"note": ["notes", "comment", "comments", "remarks", "remarque", "commentaire"]}
_LINE = re.compile(rf"\s*({REFERENCE.pattern}|\d{{7,8}})(?:[.:]?\s+(?P<text>.*))?")
_MAX_COLUMNS = 12


class _Layout(NamedTuple):
    reference: Sequence[int]
    """The columns that spell a reference between them."""
    start: int
    """The first row of verses."""


def detect(file: InputFile) -> bool:
    # A table of tagged words may say which verse each sentence is.
    return any(_layout(rows) and not header(rows) for rows in _samples(file))


def has_translation(file: InputFile) -> bool:
    """Whether the verses have two columns of sentences beside them. Notes do not count."""
    for rows in _samples(file):
        if layout := _layout(rows):
            titles = tables.find_header(rows[: layout.start][-1:], _NOTES)
            skipped = {*layout.reference, *(titles.columns.values() if titles else ())}
            body = rows[layout.start : layout.start + SAMPLE_ROWS]
            cells = {(column, cell) for row in body for column, cell in enumerate(row.cells)}
            counts = Counter(column for column, cell in cells if " " in cell)
            if sum(4 * counts[column] > len(body) for column in counts.keys() - skipped) > 1:
                return True
    return False


def _samples(file: InputFile) -> list[list[Row]]:
    """The rows of each sheet, or the first rows of a text."""
    if tables.is_workbook(file):
        return tables.sheets(file)
    sample: list[Row] = []
    with suppress(InputError):  # Binary files and prose fail as tables, and are simply not ours.
        text = "\n".join(file.preview().lstrip("\n").split("\n", SAMPLE_ROWS)[:SAMPLE_ROWS])
        sample.extend(_lines(text) if _is_lines(text) else tables.split(text, file))
    return [sample]


def read(file: InputFile) -> list[Verse]:
    if not tables.is_workbook(file) and _is_lines(file.preview()):
        sheets = [list(_lines(file.read_text()))]
    else:
        sheets = tables.sheets(file)
    found = [(sheet, layout) for sheet in sheets if (layout := _layout(sheet))]
    if sheets and not found:
        raise file.error(
            "no column holds references such as MAT 1:1, and none are named book, chapter, verse."
        )
    if len(found) < len(sheets):
        notes.warning(Message("{file}: sheets without verses were left out.", file=file.name))
    for sheet, _ in found:
        tables.check_letters(sheet, file)
    verses = [verse for sheet, layout in found for verse in _verses(sheet, layout, file)]
    if not any(_has_book_names(sheet[layout.start], layout) for sheet, layout in found):
        return _renumber_books(verses, file)
    return verses


def write(bible: Corpus) -> Iterator[str]:
    for first, last, text in labelled(bible):
        yield f"{label(first, last)}\t{text}\n"


def _lines(text: str) -> Iterator[Row]:
    for number, line in enumerate(text.split("\n"), 1):
        if match := _LINE.fullmatch(line):
            yield Row(number, [match[1], match["text"] or ""])
        elif line.strip():
            yield Row(number, [line.strip()])


def _is_lines(text: str) -> bool:
    """Whether only a space parts reference from text. One or two such lines may well be prose."""
    sample = list(islice(_lines(text), SAMPLE_ROWS))
    verses = [row for row in sample if len(row.cells) == 2 and parse(row.cells[0])]
    tabs = "\t" in text[:65536].strip()
    return not tabs and len(verses) > 2 and _layout(sample) is not None


def _reference(row: Row, columns: Sequence[int]) -> str:
    # Data frames write whole numbers as 3.0.
    return " ".join([re.sub(r"^(\d+)[.,]0+$", r"\1", row.cell(column)) for column in columns])


def _layout(rows: Sequence[Row]) -> _Layout | None:
    """Where the references are: as a header says, or in the columns that count verses best."""
    rows = rows[:SAMPLE_ROWS]
    if header := tables.find_header(rows, _NAMES, ["book", "chapter", "verse"]):
        columns = [header.columns[name] for name in ("book", "chapter", "verse")]
        if any(row.cell(columns[2])[:1].isdecimal() for row in rows[header.place + 1 :]):
            return _Layout(columns, header.place + 1)
    width = min(_MAX_COLUMNS, max((len(row.cells) for row in rows), default=0))
    best, best_score = None, 0
    for run in (range(at, at + size) for size in (1, 2, 3) for at in range(width - size + 1)):
        references = [parse(_reference(row, run)) for row in rows]
        verses = [span for span in references if span]
        start = references.index(verses[0]) if verses else 0
        steps = sum(before[1] + 1 == after[0] for before, after in pairwise(verses))
        layout = _Layout(run, start)
        body = [row for row in rows[start:] if any(row.cell(column) for column in run)]
        if len(verses) + steps <= best_score or len(verses) < max(0.6 * len(body), start / 10):
            continue
        # Bare numbers also count documents, sentences and words, but those rows hold one word.
        phrases = sum(any(" " in cell for cell in row.cells) for row in body)
        if _has_book_names(rows[start], layout) or 2 * min(steps + 1, phrases) > len(body):
            best, best_score = layout, len(verses) + steps
    return best


def _has_book_names(row: Row, layout: _Layout) -> bool:
    return has_letters(row.cell(layout.reference[0]))


def _text_column(rows: Sequence[Row], layout: _Layout, file: InputFile) -> int:
    header = tables.find_header(rows[: layout.start][-1:], _NAMES, ["text"])
    if header and header.columns["text"] not in layout.reference:
        return header.columns["text"]
    sizes: Counter[int] = Counter()
    for column in range(max(len(row.cells) for row in rows)):
        cells = {row.cell(column) for row in rows[layout.start :]}
        constant = len(cells) == 1 and len(rows) - layout.start > 2  # Such as the edition's name.
        if column not in layout.reference and not constant:
            sizes[column] = sum(len(cell) for cell in cells if not cell.isdecimal())
    (column, size), (other, other_size), *_ = [*sizes.most_common(), (0, 0), (0, 0)]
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


def _verses(rows: Sequence[Row], layout: _Layout, file: InputFile) -> Iterator[Verse]:
    column = _text_column(rows, layout, file)
    above, body = rows[: layout.start], rows[layout.start :]
    header = above[-1].cells if above else []
    width = max(len(header), Counter(len(row.cells) for row in body).most_common(1)[0][0])
    skipped = [row for row in above if _looks_like_verse(row, layout) and row.cell(column)]
    for row in _filled_down(body, layout):
        written = _reference(row, layout.reference)
        span = parse(written)
        if span and any(row.cells[max(width, column + 1) :]):
            cause = Message(
                "this row has more cells than the others. Quote text that holds the separator."
            )
            raise file.error(cause, row.line)
        if span:
            text = tables.intact(row.cell(column), file, row.line)
            yield Verse(*span, text, file.name, row.line, written[-1].isalpha())
        elif _looks_like_verse(row, layout) and row.cell(column):
            skipped.append(row)
        elif row.cells != header:
            skipped.append(Row(row.line, []))
    for row in skipped:
        if row.cells:
            raise file.error(
                Message(
                    "{text!r} is not a reference. Write it like MAT 1:1 or MAT 1:1-2, with the "
                    "book's USFM code or English or French name.",
                    text=_reference(row, layout.reference)[:40],
                ),
                row.line,
            )
    places = [at_line(file.name, row.line) for row in skipped]
    warn(places, Message("this row has no reference and was left out."))


def _filled_down(rows: Sequence[Row], layout: _Layout) -> Iterator[Row]:
    """People write a book or a chapter only where it changes, or merge its cells."""
    *outer, verse = layout.reference
    latest: dict[int, str] = {}
    for row in rows:
        if not row.cell(verse)[:1].isdecimal():
            # A book or chapter on a row of its own ends the one before.
            latest = {} if any(map(row.cell, outer)) else latest
        elif outer:
            blank = outer[: [*(bool(row.cell(at)) for at in outer), True].index(True)]
            latest = {at: latest.get(at, "") if at in blank else row.cell(at) for at in outer}
            if blank:
                row = Row(row.line, [latest.get(at, cell) for at, cell in enumerate(row.cells)])
        yield row


def _looks_like_verse(row: Row, layout: _Layout) -> bool:
    written = _reference(row, layout.reference)
    return not written.startswith("#") and bool(re.search(r"\d\D+\d", written))


def _renumber_books(verses: list[Verse], file: InputFile) -> list[Verse]:
    """Matthew is usually book 40, but 41 in Paratext and 1 in some New Testaments."""
    ends = {book: chapter for book, chapter, _ in sorted(split(verse.first) for verse in verses)}
    matthew = NEW_TESTAMENT.start

    def fit(first: int) -> int:
        moves = {book: book + matthew - first if book >= first else book for book in ends}
        chapters = [(end, CHAPTERS.get(moves[book], 0)) for book, end in ends.items()]
        return sum((end == count > 1) - (end > count) for end, count in chapters)

    first = max([matthew, matthew + 1, *([1] if max(ends, default=0) <= 27 else [])], key=fit)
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
