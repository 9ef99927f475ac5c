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

_MIN_TEXT_IN_TABLES = 0.8
"""A document is a table of pairs if at least this proportion of its text is in tables."""
_MIN_PARAGRAPHS = 8
"""A shorter text gives too little evidence that its languages alternate."""
_SAMPLE_PARAGRAPHS = 100
"""How many paragraphs are clustered."""
_HASH_BUCKETS = 4096
"""The length of a paragraph's vector of hashed character trigrams."""
_MIN_CHANGE_RATE = 0.75
"""The language must change between at least this proportion of neighbouring paragraphs."""
_MAX_LENGTH_RATIO = 2
"""The median paragraph of one language may be at most this many times as long as the other's."""
_MAX_SIMILARITY = 0.55
"""The limit on similarity between the two clusters, divided by the similarity within one."""


def is_table(file: InputFile) -> bool:
    """Return whether a Word or OpenDocument file is mostly a table of sentence pairs."""
    with suppress(InputError):  # The document's own reader says what is wrong with it.
        rows, outside = _rows_and_paragraphs(file)
        inside = sum(len(cell) for row in rows for cell in row)
        if rows and is_header(rows[0], None):
            return inside >= sum(map(len, outside))
        if rows and inside >= _MIN_TEXT_IN_TABLES * (inside + sum(map(len, outside))):
            return table.matches(_as_tsv(rows, file), phrases=True)
    return False


def read_table(file: InputFile, languages: Languages | None) -> Iterator[Unit]:
    """Return a translation unit for each row. The number of the row serves as its line number."""
    rows, outside = _rows_and_paragraphs(file)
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
    """Pair each paragraph with the next, if the text alternates between two languages.

    Return None if it does not.
    """
    if not (clustered := by_language(text)):
        return None
    numbers, paragraphs, is_second_language = clustered
    # One name or number may be put in the wrong cluster by chance. Two unexpected paragraphs in a
    # row show that a paragraph is missing.
    is_unexpected = is_second_language != (np.arange(len(is_second_language)) % 2 == 1)
    shifts = np.flatnonzero(is_unexpected[:-1] & is_unexpected[1:])
    if len(shifts) or len(paragraphs) % 2:
        index = max(int(shifts[0]) - 1, 0) if len(shifts) else len(paragraphs) - 1
        cause = Message(
            "the two languages stop alternating near {text!r}. Give each paragraph one "
            "translation.",
            text=paragraphs[index][:40],
        )
        raise text.error(cause + Technical("`baat.align_sentences` can pair them as they are."))
    return [
        Unit(numbers[index], {SOURCE: paragraphs[index], TARGET: paragraphs[index + 1]})
        for index in range(0, len(paragraphs), 2)
    ]


def by_language(text: InputFile) -> tuple[list[int], list[str], NDArray[np.bool_]] | None:
    """Return each paragraph's line number, its text, and whether it is in the second language.

    The paragraphs are split into two clusters by the first principal component of their character
    trigrams. The result is None unless the clusters alternate and differ as much as two languages
    do.
    """
    sample = [line for line in text.preview().split("\n") if line.strip()][:_SAMPLE_PARAGRAPHS]
    # Refrains and numbered headings repeat, and translations do not.
    distinct = {re.sub(r"\d+", "", paragraph) for paragraph in sample}
    if len(sample) < _MIN_PARAGRAPHS or len(distinct) < 0.8 * len(sample):
        return None
    vectors = np.array([_trigrams(paragraph) for paragraph in sample])  # (paragraphs, buckets)
    centred = vectors - vectors.mean(axis=0)
    _, eigenvectors = np.linalg.eigh(centred @ centred.T)
    is_positive = eigenvectors[:, -1] > 0  # The last eigenvector has the largest eigenvalue.
    is_second = is_positive != is_positive[0]
    if not _look_like_two_languages(sample, vectors, is_second):
        return None
    # Every paragraph of the whole text goes to the nearest centroid.
    centroids = np.array([vectors[side].mean(axis=0) for side in (~is_second, is_second)])
    centroids /= np.linalg.norm(centroids, axis=1, keepdims=True)
    lines = enumerate(text.read_text().split("\n"), 1)
    numbered = {number: line.strip() for number, line in lines if line.strip()}
    labels = [np.argmax(centroids @ _trigrams(line)) == 1 for line in numbered.values()]
    return list(numbered), list(numbered.values()), np.array(labels)


def _look_like_two_languages(
    paragraphs: Sequence[str], vectors: NDArray[np.float64], is_second: NDArray[np.bool_]
) -> bool:
    """Return whether two clusters alternate, have similar lengths and have different trigrams."""
    if np.mean(is_second[1:] != is_second[:-1]) < _MIN_CHANGE_RATE:
        return False
    clusters = (is_second, ~is_second)
    # Headings and their paragraphs alternate too, but they differ in length.
    lengths = np.array([len(paragraph) for paragraph in paragraphs])
    shorter, longer = sorted(np.median(lengths[cluster]) for cluster in clusters)
    if longer > _MAX_LENGTH_RATIO * shorter:
        return False
    similarity = vectors @ vectors.T  # (paragraphs, paragraphs)
    blocks = [similarity[np.ix_(cluster, cluster)] for cluster in clusters]
    # The diagonal compares a paragraph with itself, so it is left out of the mean.
    within = min((block.sum() - np.trace(block)) / (block.size - len(block)) for block in blocks)
    between = similarity[is_second[:, None] != is_second].mean()
    return bool(between < _MAX_SIMILARITY * within)


def _trigrams(paragraph: str) -> NDArray[np.float64]:
    """Return the paragraph's character trigrams as a hashed binary vector, scaled to length 1."""
    letters = " " + re.sub(r"[\s\d.,;:!?]+", " ", paragraph[:1000].lower()).strip() + " "
    vector = np.zeros(_HASH_BUCKETS)
    for start in range(len(letters) - 2):
        vector[crc32(letters[start : start + 3].encode()) % _HASH_BUCKETS] = 1
    return vector / max(float(np.linalg.norm(vector)), 1)


def _rows_and_paragraphs(file: InputFile) -> tuple[list[list[str]], list[str]]:
    """Return the rows of a document's tables, and the paragraphs outside the tables."""
    format = documents.format_of(file)
    if format == "docx":
        part = "word/document.xml"
        table_tag, row_tag, cell_tag = "tbl", "tr", "tc"
    elif format == "odt":
        part = "content.xml"
        table_tag, row_tag, cell_tag = "table", "table-row", "table-cell"
    else:
        return [], []

    def paragraphs(parent: Element) -> list[str]:
        texts = docx.paragraphs_in(parent) if format == "docx" else odt.paragraphs_in(parent, [])
        return [text.strip() for text in texts if text.strip()]

    root = packages.part(file, part)
    rows = []
    while (table_element := root.find(f".//{table_tag}")) is not None:
        for row in table_element.iter(row_tag):
            # A table inside a cell is read as part of that cell's text.
            if next(row.iterancestors(table_tag)) is table_element:
                rows.append([" ".join(paragraphs(cell)) for cell in row.iterfind(cell_tag)])
        # Each table is emptied and renamed, so that only the other paragraphs remain at the end.
        table_element.clear()
        table_element.tag = "done"
    return [row for row in rows if any(row)], paragraphs(root) if rows else []


def _as_tsv(rows: Sequence[Sequence[str]], file: InputFile) -> InputFile:
    """Make a TSV file with the document's name, so that the reader of tables can be used."""
    width = max(map(len, rows), default=0)
    padded = ([*row, *[""] * (width - len(row))] for row in rows)
    lines = ("\t".join(re.sub(r"[\t\n]", " ", cell) for cell in row) + "\n" for row in padded)
    return InputFile.of(file.name, "".join(lines).encode(), "utf-8")
