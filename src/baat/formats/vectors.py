"""Word vectors in word2vec's text format, and lists of word pairs to test them with."""

from collections.abc import Iterator, Sequence

import numpy as np

from baat.array_types import Array
from baat.errors import notes
from baat.formats import tables
from baat.formats.naming import VECTORS, check_name
from baat.messages import Message
from baat.storage import InputFile, PathLike, atomic_write

MAX_NUMBERS = 200_000_000
"""The largest matrix that is read, in numbers. It needs 800 MB of memory."""
PAIR_COLUMNS = {"word1": ["mot1", "word", "mot"], "word2": ["mot2", "related word", "mot lié"]}


def write_vectors(path: PathLike, words: Sequence[str], matrix: Array) -> None:
    """Write a line with the matrix's shape, and then each word with its row of the matrix."""
    check_name(path, VECTORS)
    row_format = "%s" + " %.5g" * matrix.shape[1] + "\n"
    with atomic_write(path) as stream:
        stream.write(b"%d %d\n" % matrix.shape)
        for word, vector in zip(words, matrix, strict=True):
            stream.write((row_format % (word.replace(" ", "_"), *vector.tolist())).encode())


def read_vectors(path: PathLike, encoding: str | None = None) -> tuple[list[str], Array]:
    """Return the words and their vectors, as a matrix with one row for each word.

    The first line may give the matrix's shape, as in word2vec, or be a vector, as in GloVe.
    """
    file = InputFile.at(path, encoding)
    if file.suffix in (".bin", ".baat", ".model") or file.is_collection:
        raise file.error("these are not vectors as text. Give the .vec or .txt file.")
    words: list[str] = []
    rows: list[Array] = []
    declared_count = width = 0
    for line, (word, *numbers) in _fields(file):
        if not width and len(numbers) == 1 and all(map(_is_size, [word, *numbers])):
            declared_count, width = int(word), int(numbers[0])
            continue
        width = width or len(numbers)
        if (row := _parse_vector(numbers)) is None or len(row) != width:
            shape = (
                Message("a word and then {count} numbers", count=width)
                if rows or declared_count
                else Message("a word and then its numbers")
            )
            raise file.error(
                Message("expected {shape}, with spaces between, as in: kër 0.1 -0.2", shape=shape),
                line,
            )
        words.append(word)
        rows.append(row)
        if max(declared_count, len(rows)) * width > MAX_NUMBERS:
            raise file.error(
                Message("keep only the first {limit:,} words' lines.", limit=MAX_NUMBERS // width)
            )
    if not rows:
        raise file.error("there are no vectors in this file.")
    if declared_count > len(rows):
        notes.warning(
            Message(
                "{file} has {count} of the {promised} words that its first line promises. It "
                "may be cut short.",
                file=file.name,
                count=len(rows),
                promised=declared_count,
            ),
        )
    return words, np.stack(rows)


def read_pairs(path: PathLike, encoding: str | None = None) -> list[tuple[str, str]]:
    """Read pairs of related words.

    They are in the columns word1 and word2 of a table, or in its first two columns, or separated by
    a space on each line.
    """
    file = InputFile.at(path, encoding)
    rows = tables.rows(file, lambda sheet: tables.find_header(sheet, PAIR_COLUMNS))
    rows = [tables.Row(row.line, _split_pair(row.cells)) for row in rows]
    first, second = 0, 1
    if header := tables.find_header(rows, PAIR_COLUMNS):
        rows = rows[header.row_index + 1 :]
        first, second = header.columns["word1"], header.columns["word2"]
    rows = [row for row in rows if not tables.is_heading(file, row)]
    for row in rows:
        if not (row.cell(first) and row.cell(second)):
            raise file.error("expected two related words, such as: yaay, baay", row.line)
    if not rows:
        raise file.error("there are no pairs of words in this file.")
    return [(row.cell(first), row.cell(second)) for row in rows]


def _split_pair(cells: list[str]) -> list[str]:
    """If the only filled cell holds two words, return them as two cells."""
    filled = list(filter(None, cells))
    return filled[0].split() if len(filled) == 1 and len(filled[0].split()) == 2 else cells


def _fields(file: InputFile) -> Iterator[tuple[int, list[str]]]:
    """Yield the number and the fields of each line that is not blank."""
    # Only spaces and tabs separate fields. Published vectors have words that contain other white
    # space, such as U+00A0.
    lines = (line for block in file.blocks() for line in block.removesuffix("\n").split("\n"))
    for number, line in enumerate(lines, 1):
        if line.strip():
            yield number, list(filter(None, line.replace("\t", " ").split(" ")))


def _is_size(field: str) -> bool:
    return field.isdecimal() and len(field) < 12


def _parse_vector(numbers: list[str]) -> Array | None:
    """Return the numbers as a vector, or None unless there are two or more, all of usable size."""
    try:
        row = np.array(numbers, np.float64)
    except ValueError:
        return None
    return row.astype(np.float32) if len(row) > 1 and (np.abs(row) < 1e15).all() else None
