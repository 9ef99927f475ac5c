"""Tagged text in a table: CSV or a spreadsheet, with a word on each row."""

import re
from collections.abc import Iterable, Iterator
from contextlib import suppress
from itertools import pairwise

from baat.corpus import Corpus
from baat.errors import InputError
from baat.formats import tables
from baat.formats.columns import gather, guess, header
from baat.formats.spreadsheets import MARK, delimited, unguarded
from baat.formats.tagged import NO_TAG, sentences
from baat.storage import InputFile

# What a spreadsheet or R does to a TSV file. A word """" alone is no sign: gold corpora have it.
_QUOTED = re.compile(r'^","\t|"\t"\w', re.MULTILINE)


def matches(file: InputFile) -> bool:
    preview = file.preview()
    sample = "\n".join(preview.split("\n", tables.SAMPLE_ROWS)[: tables.SAMPLE_ROWS])
    rows: list[tables.Row] = []
    with suppress(InputError):  # Prose is no table, and the sample may end inside a cell.
        rows.extend(tables.split(sample, file))
    tabbed = "\t" in sample
    if tabbed and not _QUOTED.search(preview):  # Without a header, these are plain columns.
        return header(rows) is not None
    return (header(rows) or guess(rows, marked=tabbed)) is not None


def read(file: InputFile) -> Iterator[Corpus]:
    found = tables.rows(file, header)
    rows = [tables.Row(line, list(map(unguarded, cells))) for line, cells in found]
    if not (columns := header(rows) or guess(rows, marked=True)):
        raise file.error("no tags or verses were found. Put 'word' and 'tag' above their columns.")
    for row in found:
        tables.intact(row.cell(columns.word), file, row.line)
    blanks = [after.line - 1 for row, after in pairwise(rows) if after.line > row.line + 1]
    yield gather(file, rows, columns, blanks)


def write(batches: Iterable[Corpus]) -> Iterator[str]:
    done, start = 0, MARK + "sentence,word,tag\n"
    for corpus in batches:
        rows: list[tuple[int, str, str]] = []
        for sentence in sentences(corpus, corpus.forms, corpus.tags):
            done += 1
            rows += [(done, word, tag or NO_TAG) for word, tag in sentence]
        yield start + delimited(rows)
        start = ""
