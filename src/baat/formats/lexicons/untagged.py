"""Reading a table of words and their glosses, which has no tags."""

from collections.abc import Collection, Sequence

from baat.corpus import Tagset
from baat.corpus.lexicon import Sense
from baat.formats import tables
from baat.formats.lexicons import drafts
from baat.formats.lexicons.table import (
    ADD_HEADER,
    COLUMNS,
    find_lexicon_header,
    holds_tags,
    without_comments,
)
from baat.messages import Message
from baat.storage import InputFile
from baat.text import fold, has_letters

_COLUMNS = COLUMNS | {"gloss": ["glose"]}
MIN_KNOWN_SHARE = 0.1
"""Without a header, the texts must have this proportion of the cells in the column of words."""


def with_header(sheets: tables.Sheets, file: InputFile) -> list[Sense] | None:
    """Read the columns ``word`` and ``gloss``. Return None if the table has other content."""
    if any(map(find_lexicon_header, sheets.values())):
        return None
    for rows in map(without_comments, sheets.values()):
        header = tables.find_header(rows, _COLUMNS, [drafts.WORD])
        if header and "accept" not in header.columns:
            titles = rows[header.row_index].cells
            columns = {
                name: column
                for name, column in header.columns.items()
                if name in (drafts.WORD, "gloss")
            }
            if drafts.gloss_columns(titles, columns.get("gloss")):
                return _senses(rows[header.row_index + 1 :], file, titles, columns)
    return None


def without_header(
    sheets: tables.Sheets, file: InputFile, text_words: Collection[str], tagset: Tagset | None
) -> list[Sense] | None:
    """Read two columns, of words and of glosses, in either order. Return None for another table.

    The words are in the column that has more of the folded ``text_words``. If that is unclear, the
    glosses might be the user's own tags, unless ``tagset`` shows that they are not.
    """
    if len(sheets) != 1:
        return None
    (rows,) = map(without_comments, sheets.values())
    if not _has_two_columns_of_words(rows, tagset or Tagset.built_in("upos")):
        return None
    known = [
        sum(word in text_words for word in fold([row.cell(column) for row in rows]))
        for column in (0, 1)
    ]
    if max(known) > 2 * min(known) and max(known) >= MIN_KNOWN_SHARE * len(rows):
        tables.check_letters(rows, file)
        words = known.index(max(known))
        return _senses(rows, file, [], {drafts.WORD: words, "gloss": 1 - words})
    if tagset:
        cause = Message("neither column has tags, and it is not clear which has the words.")
        raise file.error(cause + ADD_HEADER)
    return None


def _has_two_columns_of_words(rows: list[tables.Row], tagset: Tagset) -> bool:
    """Tags repeat, but words and glosses rarely do."""
    if any(any(row.cells[2:]) for row in rows) or find_lexicon_header(rows):
        return False
    return all(
        2 * len({row.cell(column) for row in rows if has_letters(row.cell(column))}) > len(rows)
        and not holds_tags(rows, column, tagset)
        for column in (0, 1)
    )


def _senses(
    rows: Sequence[tables.Row], file: InputFile, titles: Sequence[str], columns: dict[str, int]
) -> list[Sense]:
    return [row.sense() for row in drafts.Sheet(file, titles, columns).corrections(rows)]
