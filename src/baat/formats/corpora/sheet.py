"""Tagged text in a table: CSV or a spreadsheet, with a word on each row."""

import re
from collections.abc import Iterable, Iterator
from contextlib import suppress
from itertools import pairwise

from baat.corpus import Corpus, Tagset
from baat.corpus.corpus import are_span_tags
from baat.corpus.misc import keys_of
from baat.errors import InputError
from baat.formats import tables
from baat.formats.corpora.columns import gather, guess, header
from baat.formats.corpora.conllu import INTERNAL
from baat.formats.corpora.identifiers import identifiers
from baat.formats.corpora.tagged import NO_TAG, sentences
from baat.formats.tables.writing import MARK, Cell, delimited, unguarded, write_table
from baat.storage import InputFile, PathLike

HEADER = "sentence", "word", "tag"
NAMES = "document", "sentence name"
"""Further columns, for text that has document names, sentence ids or verse references."""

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
    start = MARK
    for rows in _rows(batches):
        yield start + delimited(rows)
        start = ""


def write_workbook(batches: Iterable[Corpus], path: PathLike) -> None:
    """Tags that are all universal get a drop-down, for whoever corrects them."""
    titles, *rows = [row for batch in _rows(batches) for row in batch] or [HEADER]
    used, upos = {row[2] for row in rows} - {NO_TAG}, Tagset.built_in("upos")
    choices = {"tag": tag_choices(upos)} if used and used <= set(upos) else None
    write_table(path, [titles, *rows], choices)


def tag_choices(tagset: Tagset) -> dict[str, str]:
    """Each tag's description and examples, to list beside a drop-down."""
    return {
        tag: f"{tagset[tag].description} ({', '.join(tagset[tag].examples)})".removesuffix(" ()")
        for tag in tagset
    }


def _rows(batches: Iterable[Corpus]) -> Iterator[list[tuple[Cell, ...]]]:
    """The header and then the words. Names stand at first words."""
    corpora = list(batches)  # Any of them may need a column that the first one does not.
    has_names = any(any(names) for corpus in corpora for names in identifiers(corpus))
    layers = list(dict.fromkeys(name for corpus in corpora for name in _further_layers(corpus)))
    if corpora:
        yield [(*HEADER, *(NAMES if has_names else ()), *layers)]
    done = 0
    for corpus in corpora:
        rows: list[tuple[Cell, ...]] = []
        found = sentences(corpus, corpus.forms, *map(corpus.layer, [_pos_layer(corpus), *layers]))
        for names, words in zip(identifiers(corpus), found, strict=True):
            done += 1
            for position, (word, tag, *values) in enumerate(words):
                named = ("", "") if position else names
                rows.append((done, word, tag or NO_TAG, *(named if has_names else ()), *values))
        yield rows


def _pos_layer(corpus: Corpus) -> str:
    """What goes under ``tag``. Any other layer keeps its name, in a column of its own."""
    return "upos" if corpus.has("upos") else "xpos"


def _further_layers(corpus: Corpus) -> list[str]:
    """Of the keys that are only in MISC, those with BIO tags get a column."""
    keys = [key for key in keys_of(corpus.layer("misc")) if key not in corpus.layers]
    names = [*corpus.layers, *(key for key in keys if are_span_tags(corpus.layer(key).values))]
    written = (_pos_layer(corpus), *INTERNAL)
    return [name for name in names if name not in written and corpus.has(name)]
