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
from baat.formats.bibles.verses import warn_once
from baat.formats.bitexts.column_order import in_same_order
from baat.formats.bitexts.control_characters import IN_CELL, IN_LINE, to_control_pictures
from baat.formats.bitexts.headers import (
    Columns,
    find_columns,
    is_header,
    language_named,
    names_both_sides,
    names_two_languages,
    with_header,
)
from baat.formats.bitexts.units import SOURCE, TARGET, Unit
from baat.formats.tables.reading import SAMPLE_ROWS, Row
from baat.formats.tables.writing import BYTE_ORDER_MARK, delimited, unescape_formula
from baat.messages import Message, Technical, at_line
from baat.storage import InputFile
from baat.text.shapes import is_stop

_TITLE_ROWS = 5
"""How many rows of titles may stand above the header or the first pair."""
_IDENTIFIER = re.compile(r"[\W\d]*|\S*\d\S*")
"""A cell with no letters, or a single word with a digit in it."""
_SEPARATOR_ADVICE = Message(
    "Put one tab or ||| between a sentence and its translation, or give two files."
)


def matches(file: InputFile, *, phrases: bool = False) -> bool:
    """Return whether two columns hold text. With ``phrases``, single words are not enough."""
    try:
        text = None if tables.is_workbook(file) else file.preview()
        rows = _split_rows(file, text or None, None, sample=True)
    except InputError:
        return False
    wide_rows = [row for row in rows if len(row.cells) > 1]
    has_pairs = len(_phrase_columns(rows)) > 1 if phrases else _has_pairs(rows)
    return 2 * len(wide_rows) > len(rows) and has_pairs


def read(file: InputFile, wanted: Languages | None, *, blanks: bool = False) -> Iterator[Unit]:
    """Return a translation unit for each row. With ``blanks``, a blank line gives an empty one."""
    if tables.is_workbook(file):
        return _read_sheets(file, wanted)
    text = file.read_text()
    if not text.strip():
        raise file.error("this file is empty.")
    rows = _split_rows(file, text, wanted)
    tables.check_letters(rows, file)
    return _units(rows, file, wanted, text, blanks=blanks)


def _read_sheets(file: InputFile, wanted: Languages | None) -> Iterator[Unit]:
    """Read the pairs of every sheet that has two columns of text."""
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
        sheet_units = list(_units(sheets[name], sheet, wanted))
        if units and (SOURCE in units[0].texts) != (SOURCE in sheet_units[0].texts):
            raise file.error(
                Message(
                    "only one of the sheets {first!r} and {other!r} names its languages. Give "
                    "both the same first row, or hide or delete one.",
                    first=names[0],
                    other=name,
                )
            )
        all_have_headers &= _split_header(sheets[name], wanted)[0] is not None
        if units and not all_have_headers and not in_same_order(units, sheet_units):
            raise file.error(
                Message(
                    "the sheet {other!r} may have its languages in another order than {first!r}. "
                    "Give each sheet a first row that names the language of each column.",
                    first=names[0],
                    other=name,
                )
            )
        units += sheet_units
    return iter(units)


def _units(
    rows: list[Row],
    file: InputFile,
    wanted: Languages | None,
    text: str | None = None,
    *,
    blanks: bool = False,
) -> Iterator[Unit]:
    """Return the translation units in the rows of one table.

    ``text`` is the text that was split into these rows, or None for a sheet of a workbook.
    """
    header, body = _split_header(rows, wanted)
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
    columns = (
        _columns_with_header(header, body)
        if header
        else _columns_without_header(body, _text_columns(body), file)
    )
    _warn_of_formula_errors(body, columns.texts.values(), file)
    if text is None:
        for row, column in product(body, columns.texts.values()):
            tables.check_unconverted(row.cell(column), file, row.line)
    cells = {row.line: row.cells for row in body}
    lines: Iterable[int] = cells
    if blanks and text is not None and not header:
        # If a cell spans several lines, rows no longer correspond to lines.
        has_multiline_cell = any("\n" in "".join(row.cells) for row in body)
        if not has_multiline_cell:
            n_lines = text.removesuffix("\n").count("\n") + 1
            lines = range(1, n_lines + 1)
    return (columns.unit(line, cells.get(line, [])) for line in lines)


def _split_rows(
    file: InputFile, text: str | None, wanted: Languages | None, *, sample: bool = False
) -> list[Row]:
    """Split text into rows and cells.

    Without ``text``, use a sheet or the start of the file. With ``sample``, the rows after the
    first ``SAMPLE_ROWS`` may be left out.
    """
    if text is None and tables.is_workbook(file):
        sheets = tables.sheets(file, trim=False) or [[]]
        return next(filter(_has_pairs, sheets), sheets[0])
    text = file.preview() if text is None else text
    lines = text.split("\n")
    first_lines = list(islice(filter(str.strip, lines), SAMPLE_ROWS))
    has_bars = 2 * sum("|||" in line for line in first_lines) >= len(first_lines)
    has_tabs = 2 * sum("\t" in line for line in first_lines) >= len(first_lines)
    if has_bars:
        cells = ([cell.strip() for cell in line.split("|||")] for line in lines)
        return [Row(number, row) for number, row in enumerate(cells, 1) if any(row)]
    # Prose has commas too, so commas separate cells only under a header or in a .csv file.
    has_header = any(
        is_header(re.split("[,;|]", line.replace('"', "")), wanted)
        for line in first_lines[:_TITLE_ROWS]
    )
    if not has_tabs and not has_header and file.suffix != ".csv":
        return [
            Row(number, line.split("\t")) for number, line in enumerate(lines, 1) if line.strip()
        ]
    rows = list(islice(tables.split(text, file, trim=False), SAMPLE_ROWS if sample else None))
    return (
        rows
        if has_tabs
        else [Row(line, list(map(unescape_formula, cells))) for line, cells in rows]
    )


def _has_pairs(rows: list[Row], wanted: Languages | None = None) -> bool:
    if len(_text_columns(rows)) > 1:
        return True
    header, body = _split_header(rows, wanted)
    return bool(header and body and len(_columns_with_header(header, body).texts) > 1)


def _warn_of_formula_errors(
    rows: list[Row], text_columns: Collection[int], file: InputFile
) -> None:
    """Warn of cells such as ``#NAME?``.

    Published corpora have a few, so the file is not refused.
    """
    lines = [
        row.line for row in rows for column in text_columns if tables.is_error(row.cell(column))
    ]
    problem = Message("a spreadsheet took this text for a formula. Type it again with ' before it.")
    warn_once([at_line(file.name, line) for line in lines], problem)


def _split_header(rows: list[Row], wanted: Languages | None) -> tuple[Row | None, list[Row]]:
    """Return the header, or None, and the rows below it. Only titles may stand above a header."""
    for index, row in enumerate(rows[:_TITLE_ROWS]):
        # In a list of words, two words may be the names of languages by chance.
        if is_header(row.cells, wanted) or (
            names_two_languages(row.cells) and len(_phrase_columns(rows[index + 1 :])) > 1
        ):
            return Row(row.line, [cell.strip() for cell in row.cells]), rows[index + 1 :]
        if sum(map(bool, row.cells)) > 1:
            break
    return None, rows


def _below_titles(rows: list[Row], file: InputFile) -> list[Row]:
    """Return the rows below the titles at the top of a table without a header.

    A spreadsheet pads a title with empty cells, so it looks like an untranslated sentence. Such a
    row is kept as a sentence if it ends like one, or if any row further down is untranslated.
    """
    has_one_cell = [not any(map(str.strip, row.cells[1:])) for row in rows]
    n_titles = has_one_cell.index(False) if not all(has_one_cell) else 0
    if n_titles > _TITLE_ROWS or len(rows) - n_titles < 2:
        return rows
    for index, row in enumerate(rows[:n_titles]):
        is_pair = len(row.cells) > 1 and (
            any(has_one_cell[n_titles:]) or is_stop(row.cells[0].strip()[-1:])
        )
        if is_pair or not tables.is_heading(file, row):
            return rows[index:]
    return rows[n_titles:]


def _sample_columns(rows: Sequence[Row]) -> list[list[str]]:
    """Return the filled cells of each column, from a sample of rows spread over the whole table."""
    sample = rows[:: 1 + len(rows) // (10 * SAMPLE_ROWS)]
    width = max((len(row.cells) for row in sample), default=0)
    return [
        [cell for row in sample if (cell := row.cell(column).strip())] for column in range(width)
    ]


def _is_identifier(cell: str) -> bool:
    """Return whether a cell holds a number, an id or a verse reference."""
    return bool(_IDENTIFIER.fullmatch(cell) or (len(cell) < 40 and parse(cell)))


def _text_columns(rows: Sequence[Row]) -> list[int]:
    """List the columns that hold text, and not numbers, ids or references.

    If two columns hold phrases, columns of single words are taken to be labels and are left out.
    """
    if len(phrase_columns := _phrase_columns(rows)) > 1:
        return phrase_columns
    return [
        column
        for column, cells in enumerate(_sample_columns(rows))
        if 2 * sum(map(_is_identifier, cells)) < len(cells)
    ]


def _phrase_columns(rows: Sequence[Row]) -> list[int]:
    """List the columns whose cells often have several words and seldom repeat."""
    columns = []
    for column, cells in enumerate(_sample_columns(rows)):
        distinct = set(cells)
        n_phrases = sum(" " in cell and not _is_identifier(cell) for cell in distinct)
        if 4 * n_phrases > len(distinct) and 20 * len(distinct) > len(cells):
            columns.append(column)
    return columns


def _columns_with_header(header: Row, rows: Sequence[Row]) -> Columns:
    """Find the columns of a table that has a header.

    A column under the name of a language is read even if its cells do not look like text.
    """
    texts, cells = _text_columns(rows), _sample_columns(rows)
    recognised = set(find_columns(header.cells, texts).texts.values())
    others = (column for column, filled in enumerate(cells) if filled and column not in recognised)
    codes = {column: code for column in others if (code := language_named(header.cell(column)))}
    # Headings such as "nr" and "pos" are also language codes. So if two text columns are already
    # known, only columns of words in a language with a two-letter code are added.
    with_words = [column for column in codes if not all(map(_is_identifier, cells[column]))]
    if len(recognised) > 1:
        additional = [column for column in with_words if len(codes[column]) == 2]
    else:
        additional = with_words if len(recognised) + len(with_words) > 1 else list(codes)
    return find_columns(header.cells, sorted({*texts, *additional}))


def _columns_without_header(rows: Sequence[Row], texts: Sequence[int], file: InputFile) -> Columns:
    """Choose the first two text columns as source and target, and find any column of references."""
    cells = _sample_columns(rows)
    references = (
        column for column, filled in enumerate(cells) if filled and all(map(parse, filled))
    )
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
    """Refuse a row with too many or too few cells, which would put text in the wrong column.

    If ``padded`` is set, the first row gives the width. Otherwise the most frequent width is used.
    """
    widths = Counter(len(row.cells) for row in rows)
    width = max(2, len(rows[0].cells) if padded else widths.most_common(1)[0][0])
    for row in rows:
        if len(row.cells) < 2 or any(map(str.strip, row.cells[width:])):
            problem = Message(
                "expected {width} columns but found {count}.", width=width, count=len(row.cells)
            )
            raise file.error(problem + _SEPARATOR_ADVICE, row.line)


def write_tsv(pairs: Iterable[Pair], languages: Languages) -> Iterator[str]:
    """Yield a line for each pair, with no header and no quoting."""
    for pair in pairs:
        source = to_control_pictures(pair.source, IN_LINE)
        target = to_control_pictures(pair.target, IN_LINE)
        yield f"{source}\t{target}\n"


def write_csv(pairs: Iterable[Pair], languages: Languages) -> Iterator[str]:
    """Yield CSV for a spreadsheet: a byte order mark, a header, and every cell quoted."""
    yield BYTE_ORDER_MARK
    rows = with_header(iter(pairs), languages)
    while batch := list(islice(rows, 5)):
        yield delimited(
            (
                [
                    to_control_pictures(cell, IN_CELL) if isinstance(cell, str) else cell
                    for cell in row
                ]
                for row in batch
            ),
            quote_all=True,
        )
