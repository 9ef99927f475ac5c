"""Tagged text in a table: CSV or a spreadsheet, with a word on each row."""

import csv
import io
from collections.abc import Iterable, Iterator
from contextlib import suppress
from itertools import pairwise

from baat.corpus import Corpus
from baat.errors import InputError
from baat.formats import tables
from baat.formats.columns import gather, guess, header
from baat.formats.tagged import NO_TAG, sentences
from baat.storage import InputFile


def matches(file: InputFile) -> bool:
    sample = "\n".join(file.preview().split("\n", tables.SAMPLE_ROWS)[: tables.SAMPLE_ROWS])
    rows: list[tables.Row] = []
    with suppress(InputError):  # Prose is no table, and the sample may end inside a cell.
        rows.extend(tables.split(sample, file))
    return bool(header(rows) or ("\t" not in sample and guess(rows, marked=False)))


def read(file: InputFile) -> Iterator[Corpus]:
    rows = tables.rows(file)
    if not (columns := header(rows) or guess(rows, marked=True)):
        raise file.error("no tags or verses were found. Put 'word' and 'tag' above their columns.")
    blanks = [after.line - 1 for row, after in pairwise(rows) if after.line > row.line + 1]
    yield gather(file, rows, columns, blanks)


def write(batches: Iterable[Corpus]) -> Iterator[str]:
    done, start = 0, "\ufeffsentence,word,tag\n"  # Excel needs the mark to see UTF-8.
    for corpus in batches:
        buffer = io.StringIO()
        writer = csv.writer(buffer, lineterminator="\n")
        for sentence in sentences(corpus, corpus.forms, corpus.tags):
            done += 1
            writer.writerows((done, word, tag or NO_TAG) for word, tag in sentence)
        yield start + buffer.getvalue()
        start = ""
