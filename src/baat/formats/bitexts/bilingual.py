"""Documents in two languages: a table with a column for each, or paragraphs that alternate."""

import re
from collections.abc import Iterator, Sequence
from contextlib import suppress
from zlib import crc32

import numpy as np
from numpy.typing import NDArray

from baat.corpus.bitext import Languages
from baat.errors import InputError, notes
from baat.formats import documents
from baat.formats.bitexts import table
from baat.formats.bitexts.headers import is_header
from baat.formats.bitexts.units import SOURCE, TARGET, Unit
from baat.formats.documents import docx, odt, packages
from baat.formats.xml import Element
from baat.messages import Message, Technical
from baat.storage import InputFile

_IN_TABLE = 0.8
"""The share of a document's text that must be in its tables for it to be a table of pairs."""
_MIN_PARAGRAPHS, _SAMPLE = 8, 100
_BUCKETS = 4096
_MIN_CHANGES = 0.75
"""How often the language must change from one paragraph to the next."""
_MAX_LENGTH_RATIO = 2
_MAX_SIMILARITY = 0.55
"""Of paragraphs in different languages, as a share of that of paragraphs in the same language."""


def is_table(file: InputFile) -> bool:
    """Whether a Word or OpenDocument file is mostly a table with two columns of sentences."""
    with suppress(InputError):  # The document's own reader says what is wrong with it.
        rows, outside = _table(file)
        inside = sum(len(cell) for row in rows for cell in row)
        if rows and any(is_header(row, None) for row in rows[:1]):
            return inside >= sum(map(len, outside))
        if rows and inside >= _IN_TABLE * (inside + sum(map(len, outside))):
            return table.matches(_as_tsv(rows, file), phrases=True)
    return False


def read_table(file: InputFile, languages: Languages | None) -> Iterator[Unit]:
    """A unit for each row. Its line is the number of the row."""
    rows, outside = _table(file)
    if outside:
        notes.warning(
            Message(
                "{file}: paragraphs left out, as they are outside the table: {count:,}, the first "
                "{text!r}.",
                file=file.name,
                count=len(outside),
                text=outside[0][:40],
            )
        )
    # A table that runs over several pages may repeat its header.
    if rows and is_header(rows[0], languages):
        rows = [rows[0], *(row for row in rows[1:] if row != rows[0])]
    return table.read(_as_tsv(rows, file), languages)


def alternating(text: InputFile) -> list[Unit] | None:
    """Each paragraph with the next, if the lines of this text alternate between two languages."""
    if not (found := by_language(text)):
        return None
    numbers, paragraphs, second = found
    # A name or a number may look like the other language, but two paragraphs in a row do not.
    wrong = second != (np.arange(len(second)) % 2 == 1)
    slips = np.flatnonzero(wrong[:-1] & wrong[1:])
    if len(slips) or len(paragraphs) % 2:
        place = max(int(slips[0]) - 1, 0) if len(slips) else len(paragraphs) - 1
        cause = Message(
            "the two languages stop alternating near {text!r}. Give each paragraph one "
            "translation.",
            text=paragraphs[place][:40],
        )
        raise text.error(cause + Technical("`baat.align_documents` can pair them as they are."))
    return [
        Unit(numbers[place], {SOURCE: paragraphs[place], TARGET: paragraphs[place + 1]})
        for place in range(0, len(paragraphs), 2)
    ]


def by_language(text: InputFile) -> tuple[list[int], list[str], NDArray[np.bool_]] | None:
    """Each paragraph's line, its text, and whether it is in the second language.

    The paragraphs are clustered by the first principal component of their character trigrams. The
    result is None unless the two clusters alternate and differ as much as two languages do.
    """
    sample = [line for line in text.preview().split("\n") if line.strip()][:_SAMPLE]
    # Refrains and numbered headings repeat, and translations do not.
    distinct = {re.sub(r"\d+", "", paragraph) for paragraph in sample}
    if len(sample) < _MIN_PARAGRAPHS or len(distinct) < 0.8 * len(sample):
        return None
    vectors = np.array([_trigrams(paragraph) for paragraph in sample])
    centred = vectors - vectors.mean(axis=0)
    second = np.linalg.eigh(centred @ centred.T)[1][:, -1] > 0
    second = second != second[0]
    if np.mean(second[1:] != second[:-1]) < _MIN_CHANGES:
        return None
    # Headings and their paragraphs alternate too, but they differ in length.
    lengths = np.array([len(paragraph) for paragraph in sample])
    shorter, longer = sorted(np.median(lengths[side]) for side in (second, ~second))
    if longer > _MAX_LENGTH_RATIO * shorter:
        return None
    similarity, same = vectors @ vectors.T, second[:, None] == second
    within = [similarity[np.ix_(side, side)] for side in (second, ~second)]
    least = min((part.sum() - np.trace(part)) / (part.size - len(part)) for part in within)
    if similarity[~same].mean() >= _MAX_SIMILARITY * least:
        return None
    centroids = np.array([vectors[side].mean(axis=0) for side in (~second, second)])
    centroids /= np.linalg.norm(centroids, axis=1, keepdims=True)
    lines = enumerate(text.read_text().split("\n"), 1)
    numbered = {number: line.strip() for number, line in lines if line.strip()}
    labels = [np.argmax(centroids @ _trigrams(line)) == 1 for line in numbered.values()]
    return list(numbered), list(numbered.values()), np.array(labels)


def _trigrams(paragraph: str) -> NDArray[np.float64]:
    """Which trigrams of letters it has, as a hashed vector of length 1."""
    letters = " " + re.sub(r"[\s\d.,;:!?]+", " ", paragraph[:1000].lower()).strip() + " "
    vector = np.zeros(_BUCKETS)
    for start in range(len(letters) - 2):
        vector[crc32(letters[start : start + 3].encode()) % _BUCKETS] = 1
    return vector / max(float(np.linalg.norm(vector)), 1)


def _table(file: InputFile) -> tuple[list[list[str]], list[str]]:
    """The rows of a document's tables, and the paragraphs outside them."""
    format = documents.format_of(file)
    if format == "docx":
        part, names = "word/document.xml", ("tbl", "tr", "tc")
    elif format == "odt":
        part, names = "content.xml", ("table", "table-row", "table-cell")
    else:
        return [], []

    def paragraphs(parent: Element) -> list[str]:
        found = docx.paragraphs_in(parent) if format == "docx" else odt.paragraphs_in(parent, [])
        return [text.strip() for text in found if text.strip()]

    root, rows = packages.part(file, part), []
    while (grid := root.find(f".//{names[0]}")) is not None:
        for row in grid.iter(names[1]):
            if next(row.iterancestors(names[0])) is grid:
                rows.append([" ".join(paragraphs(cell)) for cell in row.iterfind(names[2])])
        grid.clear()
        grid.tag = "done"
    return [row for row in rows if any(row)], paragraphs(root) if rows else []


def _as_tsv(rows: Sequence[Sequence[str]], file: InputFile) -> InputFile:
    """Under the document's name, so that every table of pairs is read by the same rules."""
    width = max(map(len, rows), default=0)
    padded = ([*row, *[""] * (width - len(row))] for row in rows)
    lines = ("\t".join(re.sub(r"[\t\n]", " ", cell) for cell in row) + "\n" for row in padded)
    return InputFile.of(file.name, "".join(lines).encode(), "utf-8")
