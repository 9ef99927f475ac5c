"""Tagged text in a table: CSV or a spreadsheet, with a word on each row."""

import re
from collections.abc import Iterable, Iterator
from contextlib import suppress
from itertools import pairwise

from baat.corpus import Corpus, Tagset, guesses
from baat.corpus.misc import keys_of
from baat.corpus.morphemes import WORD_GLOSS
from baat.corpus.tagsets.bio import are_span_tags
from baat.errors import InputError
from baat.formats import tables
from baat.formats.corpora.columns import build_corpus, columns_from_header, guess
from baat.formats.corpora.conllu import INTERNAL
from baat.formats.corpora.identifiers import details, identifiers
from baat.formats.corpora.tagged import NO_TAG, sentences
from baat.formats.tables.writing import (
    BYTE_ORDER_MARK,
    Cell,
    delimited,
    unescape_formula,
    write_table,
)
from baat.storage import InputFile, PathLike

HEADER = "sentence", "word", "tag"
NAMES = "document", "sentence name"
"""Further columns, for text that has document names, sentence ids or verse references."""
_MISC_COLUMNS = WORD_GLOSS, guesses.LAYER, guesses.GUESSED_LAYERS
"""The keys of MISC that get a column, beside those of BIO tags. Guesses must stay marked."""

# The quotation marks that a spreadsheet or R adds to a TSV file. The word """" is not used as
# evidence, because gold corpora contain it.
_QUOTED_CELL = re.compile(r'^","\t|"\t"\w', re.MULTILINE)


def matches(file: InputFile) -> bool:
    """Return whether the start of a file is a table of words and tags."""
    preview = file.preview()
    sample = "\n".join(preview.split("\n", tables.SAMPLE_ROWS)[: tables.SAMPLE_ROWS])
    rows: list[tables.Row] = []
    with suppress(InputError):  # The file may be prose, or the sample may end inside a cell.
        rows.extend(tables.split(sample, file))
    has_tabs = "\t" in sample
    if has_tabs and not _QUOTED_CELL.search(preview):  # Without a header, these are plain columns.
        return columns_from_header(rows) is not None
    return (columns_from_header(rows) or guess(rows, marked=has_tabs)) is not None


def read(file: InputFile) -> Iterator[Corpus]:
    raw_rows = tables.rows(file, columns_from_header)
    rows = [tables.Row(line, list(map(unescape_formula, cells))) for line, cells in raw_rows]
    if not (columns := columns_from_header(rows) or guess(rows, marked=True)):
        raise file.error("no tags or verses were found. Put 'word' and 'tag' above their columns.")
    for row in raw_rows:
        tables.check_intact(row.cell(columns.word), file, row.line)
    blank_lines = [
        next_row.line - 1 for row, next_row in pairwise(rows) if next_row.line > row.line + 1
    ]
    # A spreadsheet does not store the empty cell after an untagged word.
    for row in rows:
        if len(row.cells) == 1 and " " not in row.cells[0]:
            row.cells.append("")
    yield build_corpus(file, rows, columns, blank_lines)


def write(batches: Iterable[Corpus]) -> Iterator[str]:
    start = BYTE_ORDER_MARK
    for rows in _rows(batches):
        yield start + delimited(rows)
        start = ""


def write_workbook(batches: Iterable[Corpus], path: PathLike) -> None:
    """Write XLSX. If all tags are universal, the tag column gets a drop-down list of them."""
    titles, *rows = [row for batch in _rows(batches) for row in batch] or [HEADER]
    used_tags = {row[2] for row in rows} - {NO_TAG}
    upos = Tagset.built_in("upos")
    choices = {"tag": tag_choices(upos)} if used_tags and used_tags <= set(upos) else None
    write_table(path, [titles, *rows], choices)


def tag_choices(tagset: Tagset) -> dict[str, str]:
    """Return each tag's description and examples, to show beside a drop-down list."""
    return {
        tag: f"{tagset[tag].description} ({', '.join(tagset[tag].examples)})".removesuffix(" ()")
        for tag in tagset
    }


def _rows(batches: Iterable[Corpus]) -> Iterator[list[tuple[Cell, ...]]]:
    """Yield the header, and then the rows of each batch.

    The document name, the sentence id and comments such as the translation are written only on the
    row of a sentence's first word.
    """
    corpora = list(batches)  # Any of them may need a column that the first one does not.
    has_names = any(any(names) for corpus in corpora for names in identifiers(corpus))
    layers = list(dict.fromkeys(name for corpus in corpora for name in _further_layers(corpus)))
    keys = list({key: None for corpus in corpora for found in details(corpus) for key in found})
    if corpora:
        name_columns = NAMES if has_names else ()
        yield [HEADER + name_columns + tuple(layers) + tuple(f"# {key}" for key in keys)]
    sentence_number = 0
    for corpus in corpora:
        rows: list[tuple[Cell, ...]] = []
        further = [corpus.layer(name) for name in layers]
        tagged = sentences(corpus, corpus.forms, corpus.layer(_pos_layer(corpus)), *further)
        for names, found, words in zip(identifiers(corpus), details(corpus), tagged, strict=True):
            sentence_number += 1
            for position, (word, tag, *values) in enumerate(words):
                row: list[Cell] = [sentence_number, word, tag or NO_TAG]
                if has_names:
                    row += names if position == 0 else ("", "")
                row += values
                row += [found.get(key, "") if position == 0 else "" for key in keys]
                rows.append(tuple(row))
        yield rows


def _pos_layer(corpus: Corpus) -> str:
    """Return the layer for the column ``tag``. Other layers get columns with their own names."""
    return "upos" if corpus.has("upos") and corpus.tag_layer != "xpos" else "xpos"


def _further_layers(corpus: Corpus) -> list[str]:
    """List the other layers that get a column, among them some keys of MISC."""
    keys = [key for key in keys_of(corpus.layer("misc")) if key not in corpus.layers]
    wanted = (
        key for key in keys if key in _MISC_COLUMNS or are_span_tags(corpus.layer(key).values)
    )
    names = [*corpus.layers, *wanted]
    written = (_pos_layer(corpus), *INTERNAL)
    return [name for name in names if name not in written and corpus.has(name)]
