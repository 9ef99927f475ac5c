"""Sentence pairs as TSV, CSV, a spreadsheet, or lines with ``|||`` between the two sides."""

import re
from collections import Counter
from collections.abc import Collection, Iterable, Iterator, Sequence
from copy import copy
from itertools import islice, product

from baat.corpus.bitext import Languages, Pair
from baat.corpus.verses import parse
from baat.errors import InputError, notes
from baat.formats import tables
from baat.formats.bibles.collect import warn
from baat.formats.bitexts.controls import IN_CELL, IN_LINE, pictured
from baat.formats.bitexts.headers import (
    Columns,
    find_columns,
    is_header,
    language_named,
    names_both_sides,
    with_header,
)
from baat.formats.bitexts.order import in_same_order
from baat.formats.bitexts.units import SOURCE, TARGET, Unit
from baat.formats.tables.reading import SAMPLE_ROWS, Row
from baat.formats.tables.writing import MARK, delimited, unguarded
from baat.messages import Message, Technical, at_line
from baat.storage import InputFile
from baat.text.shapes import is_stop

_TITLE_ROWS = 5
_KEY = re.compile(r"[\W\d]*|\S*\d\S*")
_ADVICE = Message("Put one tab or ||| between a sentence and its translation, or give two files.")


def matches(file: InputFile, *, phrases: bool = False) -> bool:
    """Whether two columns hold text or, if ``phrases`` is set, more than single words."""
    try:
        text = None if tables.is_workbook(file) else file.preview()
        rows = _rows(file, text or None, None, sample=True)
    except InputError:
        return False
    wide = [row for row in rows if len(row.cells) > 1]
    has_pairs = len(_phrase_columns(rows)) > 1 if phrases else _has_pairs(rows)
    return 2 * len(wide) > len(rows) and has_pairs


def read(file: InputFile, wanted: Languages | None, *, blanks: bool = False) -> Iterator[Unit]:
    """With ``blanks``, a blank line gives an empty pair."""
    if tables.is_workbook(file):
        return _read_sheets(file, wanted)
    text = file.read_text()
    if not text.strip():
        raise file.error("this file is empty.")
    rows = _rows(file, text, wanted)
    tables.check_letters(rows, file)
    return _units(rows, file, wanted, text, blanks=blanks)


def _read_sheets(file: InputFile, wanted: Languages | None) -> Iterator[Unit]:
    """The pairs of every sheet that has two columns of text."""
    sheets = tables.named_sheets(file, trim=False)
    names = [name for name, rows in sheets.items() if _has_pairs(rows, wanted)] or list(sheets)[:1]
    if not names:
        raise file.error("there are no sentences in here.")
    tables.note_other_sheets(file, sheets, names)
    units: list[Unit] = []
    all_have_headers = True
    for name in names:
        # An error must name the sheet, as each has its own row numbers.
        sheet = copy(file)
        if len(names) > 1:
            sheet.name = f"{file.name} [{name}]"
        found = list(_units(sheets[name], sheet, wanted))
        if units and (SOURCE in units[0].texts) != (SOURCE in found[0].texts):
            raise file.error(
                Message(
                    "only one of the sheets {first!r} and {other!r} names its languages. Give "
                    "both the same first row, or hide or delete one.",
                    first=names[0],
                    other=name,
                )
            )
        all_have_headers &= _header(sheets[name], wanted)[0] is not None
        if units and not all_have_headers and not in_same_order(units, found):
            raise file.error(
                Message(
                    "the sheet {other!r} may have its languages in another order than {first!r}. "
                    "Give each sheet a first row that names the language of each column.",
                    first=names[0],
                    other=name,
                )
            )
        units += found
    return iter(units)


def _units(
    rows: list[Row],
    file: InputFile,
    wanted: Languages | None,
    text: str | None = None,
    *,
    blanks: bool = False,
) -> Iterator[Unit]:
    """The pairs in the rows of one sheet, or in the rows that ``text`` was split into."""
    header, body = _header(rows, wanted)
    if not body:
        raise file.error("there are no sentences in here.")
    if not header:
        body = _below_titles(body, file)
    elif not names_both_sides(header.cells):
        notes.info(
            Message("{file}, line {line} was read as the header.", file=file.name, line=header.line)
        )
    if text is not None:
        _check_widths([header, *body] if header else body, file, padded=bool(header))
    columns = _named(header, body) if header else _unnamed(body, _text_columns(body), file)
    _note_errors(body, columns.texts.values(), file)
    if text is None:
        for row, column in product(body, columns.texts.values()):
            tables.check_unconverted(row.cell(column), file, row.line)
    cells = {row.line: row.cells for row in body}
    lines: Iterable[int] = cells
    if blanks and text is not None and not header:
        count = text.removesuffix("\n").count("\n") + 1
        lines = (
            range(1, count + 1) if not any("\n" in "".join(it) for it in cells.values()) else cells
        )
    return (columns.unit(line, cells.get(line, [])) for line in lines)


def _rows(
    file: InputFile, text: str | None, wanted: Languages | None, *, sample: bool = False
) -> list[Row]:
    if text is None and tables.is_workbook(file):
        sheets = tables.sheets(file, trim=False) or [[]]
        return next(filter(_has_pairs, sheets), sheets[0])
    text = file.preview() if text is None else text
    lines = text.split("\n")
    top = list(islice(filter(str.strip, lines), SAMPLE_ROWS))
    bars, tabs = (2 * sum(mark in line for line in top) >= len(top) for mark in ("|||", "\t"))
    if bars:
        cells = ([cell.strip() for cell in line.split("|||")] for line in lines)
        return [Row(number, row) for number, row in enumerate(cells, 1) if any(row)]
    # Prose has commas too, so they separate only in a file that says it is a table.
    named = any(
        is_header(re.split("[,;|]", it.replace('"', "")), wanted) for it in top[:_TITLE_ROWS]
    )
    if not tabs and not named and file.suffix != ".csv":
        return [Row(number, it.split("\t")) for number, it in enumerate(lines, 1) if it.strip()]
    rows = list(islice(tables.split(text, file, trim=False), SAMPLE_ROWS if sample else None))
    return rows if tabs else [Row(line, list(map(unguarded, cells))) for line, cells in rows]


def _has_pairs(rows: list[Row], wanted: Languages | None = None) -> bool:
    if len(_text_columns(rows)) > 1:
        return True
    header, body = _header(rows, wanted)
    return bool(header and body and len(_named(header, body).texts) > 1)


def _note_errors(rows: list[Row], texts: Collection[int], file: InputFile) -> None:
    """Published corpora have them, so a few are no reason to refuse the rest."""
    lines = [row.line for row in rows for at in texts if tables.is_error(row.cell(at))]
    problem = Message("a spreadsheet took this text for a formula. Type it again with ' before it.")
    warn([at_line(file.name, line) for line in lines], problem)


def _header(rows: list[Row], wanted: Languages | None) -> tuple[Row | None, list[Row]]:
    """The header, which only titles may precede, and the rows below it."""
    for place, row in enumerate(rows[:_TITLE_ROWS]):
        if is_header(row.cells, wanted):
            return Row(row.line, [cell.strip() for cell in row.cells]), rows[place + 1 :]
        if sum(map(bool, row.cells)) > 1:
            break
    return None, rows


def _below_titles(rows: list[Row], file: InputFile) -> list[Row]:
    """A spreadsheet pads a title with empty cells, so that it looks like an untranslated sentence.

    It is taken for one if it ends like a sentence, or if any row further down is untranslated.
    """
    alone = [not any(map(str.strip, row.cells[1:])) for row in rows]
    titles = alone.index(False) if not all(alone) else 0
    if titles > _TITLE_ROWS or len(rows) - titles < 2:
        return rows
    for place, row in enumerate(rows[:titles]):
        is_pair = len(row.cells) > 1 and (any(alone[titles:]) or is_stop(row.cells[0].strip()[-1:]))
        if is_pair or not tables.is_heading(file, row):
            return rows[place:]
    return rows[titles:]


def _columns(rows: Sequence[Row]) -> list[list[str]]:
    """The filled cells of each column, in rows from all over the table."""
    sample = rows[:: 1 + len(rows) // (10 * SAMPLE_ROWS)]
    width = max((len(row.cells) for row in sample), default=0)
    return [[cell for row in sample if (cell := row.cell(at).strip())] for at in range(width)]


def _is_key(cell: str) -> bool:
    return bool(_KEY.fullmatch(cell) or (len(cell) < 40 and parse(cell)))


def _text_columns(rows: Sequence[Row]) -> list[int]:
    """Not numbers, ids or references, nor labels such as a domain if two columns hold phrases."""
    if len(phrases := _phrase_columns(rows)) > 1:
        return phrases
    return [at for at, it in enumerate(_columns(rows)) if 2 * sum(map(_is_key, it)) < len(it)]


def _phrase_columns(rows: Sequence[Row]) -> list[int]:
    return [
        column
        for column, cells in enumerate(_columns(rows))
        if 4 * len({it for it in cells if " " in it and not _is_key(it)}) > len(set(cells))
        and 20 * len(set(cells)) > len(cells)
    ]


def _named(header: Row, rows: Sequence[Row]) -> Columns:
    """A column under the name of a language is read, even if its cells do not look like text."""
    texts, cells = _text_columns(rows), _columns(rows)
    found = set(find_columns(header.cells, texts).texts.values())
    others = (at for at, filled in enumerate(cells) if filled and at not in found)
    codes = {at: code for at in others if (code := language_named(header.cell(at)))}
    # Titles such as "nr" and "pos" are language codes too, so no more are taken than is safe.
    with_words = [at for at in codes if not all(map(_is_key, cells[at]))]
    if len(found) > 1:
        trusted = [at for at in with_words if len(codes[at]) == 2]
    else:
        trusted = with_words if len(found) + len(with_words) > 1 else list(codes)
    return find_columns(header.cells, sorted({*texts, *trusted}))


def _unnamed(rows: Sequence[Row], texts: Sequence[int], file: InputFile) -> Columns:
    cells = _columns(rows)
    references = (at for at, it in enumerate(cells) if it and all(map(parse, it)))
    reference = next(references, None)
    if len(texts) < 2 and reference is not None:
        raise file.error("these verses are in one language. Give their translation after them.")
    if len(texts) < 2 and len(cells) == 1 and tables.is_workbook(file):
        raise file.error("this has one column. Put each translation beside its sentence.")
    source, target, *others = texts if len(texts) > 1 else (0, 1)
    if others:
        advice = Technical(
            "To choose others, put a language code over each and use `languages=`.",
            elsewhere=Message("To choose others, put a language code over each."),
        )
        notes.warning(
            Message(
                "{file}: columns {source} and {target} were read.",
                file=file.name,
                source=source + 1,
                target=target + 1,
            )
            + advice
        )
    return Columns({SOURCE: source, TARGET: target}, reference=reference)


def _check_widths(rows: Sequence[Row], file: InputFile, *, padded: bool) -> None:
    """A stray separator would shift a sentence into the wrong column."""
    widths = Counter(len(row.cells) for row in rows)
    width = max(2, len(rows[0].cells) if padded else widths.most_common(1)[0][0])
    for row in rows:
        if len(row.cells) < 2 or any(map(str.strip, row.cells[width:])):
            found = Message(
                "expected {width} columns but found {count}.", width=width, count=len(row.cells)
            )
            raise file.error(found + _ADVICE, row.line)


def write_tsv(pairs: Iterable[Pair], languages: Languages) -> Iterator[str]:
    """A line for each pair and nothing else: no header, no quoting."""
    for pair in pairs:
        yield f"{pictured(pair.source, IN_LINE)}\t{pictured(pair.target, IN_LINE)}\n"


def write_csv(pairs: Iterable[Pair], languages: Languages) -> Iterator[str]:
    yield MARK
    rows = with_header(iter(pairs), languages)
    while batch := list(islice(rows, 5)):
        yield delimited(
            ([pictured(it, IN_CELL) if isinstance(it, str) else it for it in row] for row in batch),
            quote_all=True,
        )
