"""Reading people's corrections from the sheet of a draft dictionary. Guesses are not read."""

import re
import zlib
from collections.abc import Iterable, Iterator, Mapping, Sequence
from typing import NamedTuple
from unicodedata import normalize

from baat.corpus import Tagset
from baat.corpus.lexicon import Sense
from baat.formats import tables
from baat.formats.lexicons.categories import categories_in, tag_of
from baat.formats.lexicons.guesses import LEMMA, TAG, from_marks
from baat.formats.lexicons.table import is_accepted
from baat.formats.naming import TABLE, TEXT
from baat.formats.tables.writing import unescape_formula
from baat.storage import InputFile
from baat.text import fold

WORD = "word"
EXAMPLE = "example"
MARKS = "guessed"
"""The column that holds the marks of the guesses."""
_COLUMNS: dict[str, list[str]] = {
    name: [] for name in (WORD, TAG, LEMMA, "gloss", "accept", EXAMPLE, "reference", MARKS)
}
_WITH_LANGUAGE = re.compile(r"(gloss|confidence|translation) ?\(([\w-]+)\)")


class Example(NamedTuple):
    text: str = ""
    translations: Mapping[str, str] = {}
    """By language, such as ``en``."""
    reference: str = ""
    """The verse, if it is from a Bible."""

    def checksums(self) -> list[str]:
        """The marks of a guessed example, which is too long to repeat: one for each text.

        They ignore punctuation and spaces, which a spreadsheet may change by itself.
        """
        texts = fold([self.text, *self.translations.values()])
        letters = ("".join(filter(str.isalnum, text)) for text in texts if text)
        return [f"{zlib.crc32(text.encode()):08x}"[:6] for text in letters]


class Correction(NamedTuple):
    """What people say about a form. An empty value says nothing."""

    word: str
    tag: str = ""
    lemma: str = ""
    glosses: Mapping[str, Sequence[str]] = {}
    """By language. An empty list says that the guesses are wrong."""
    example: Example | None = None
    omitted: bool = False
    """Whether the word does not belong in the dictionary."""
    line: int = 0

    def sense(self) -> Sense:
        glosses = [(language, text) for language, texts in self.glosses.items() for text in texts]
        return Sense(self.word, self.lemma or self.word, self.tag, tuple(glosses))


def split_glosses(text: str) -> list[str]:
    """
    >>> split_glosses("go  out; leave, leave,")
    ['go out', 'leave']
    """
    parts = (" ".join(part.split()) for part in re.split("[,;]", text))
    return list(dict.fromkeys(filter(None, parts)))


def read_draft(file: InputFile, tagset: Tagset | None = None) -> list[Correction] | None:
    """Read what people changed, added or accepted. Return None if the file is not such a sheet.

    A tag that people typed must be in ``tagset``.
    """
    if not any(map(_find_header, _sheets(file))):
        return None
    return list(corrections_in(tables.rows(file, _find_header), file, tagset))


def is_projected(file: InputFile) -> bool:
    """Whether this is the tag dictionary that bootstrapping wrote, with its own header."""
    header = ["word", "tag", "share", "count"]
    return any(rows[0].cells[:4] == header for rows in _sheets(file))


def _sheets(file: InputFile) -> list[list[tables.Row]]:
    is_table = file.suffix in (*TABLE, *TEXT) or tables.is_workbook(file)
    return tables.sheets(file) if is_table else []


def confirmed(corrections: Iterable[Correction]) -> list[Correction]:
    """The corrections that give a word's tag, lemma or glosses."""
    return [row for row in corrections if row.tag or row.lemma or any(row.glosses.values())]


def _find_header(rows: Sequence[tables.Row]) -> tuple[list[str], dict[str, int]] | None:
    """The titles and the numbers of the columns. Sorting may have moved them to any row."""
    candidates = [row for row in rows if MARKS in map(str.lower, row.cells)]
    header = tables.find_header(candidates, _COLUMNS, [WORD, "accept", MARKS])
    return header and (candidates[header.row_index].cells, header.columns)


def corrections_in(
    rows: Sequence[tables.Row], file: InputFile, tagset: Tagset | None = None
) -> Iterator[Correction]:
    header = _find_header(rows)
    assert header
    titles, columns = header
    gloss_columns = _gloss_columns(titles, columns.get("gloss"))
    translation_columns = _by_language(titles, "translation")
    value_columns = {name: columns[name] for name in (TAG, LEMMA) if name in columns}
    value_columns |= gloss_columns
    # A row with one cell is a title, or a word that nobody has said anything about.
    body = [row for row in rows if row.cells != titles and sum(map(bool, row.cells)) > 1]
    words = {_cell(row, columns[WORD]) for row in body}
    for row in body:
        guesses = from_marks(_cell(row, columns[MARKS]))
        tables.check_intact(row.cell(columns[WORD]), file, row.line)
        word = _cell(row, columns[WORD])
        accepted = is_accepted(file, row, columns["accept"])
        original = guesses.get(WORD, word)
        if accepted is False or (original and not word):
            yield Correction(word or original, omitted=True, line=row.line)
            continue
        said = {}
        for name, column in value_columns.items():
            value, guess = _cell(row, column), guesses.get(name, "")
            if value == guess.upper() and name != TAG:  # Excel turns "true" into "TRUE".
                value = guess
            if value != guess or (accepted and value):
                tables.check_intact(row.cell(column), file, row.line)
                said[name] = value
        # A word whose lemma was deleted is its own lemma.
        lemma = said[LEMMA] or word if LEMMA in said else ""
        if original not in words:  # It was respelled. Otherwise the row is a copy, for a new word.
            word, lemma = original, lemma or word
        example = Example(
            _cell(row, columns.get(EXAMPLE)),
            {language: _cell(row, column) for language, column in translation_columns.items()},
            _cell(row, columns.get("reference")),
        )
        checksums = guesses.get(EXAMPLE, "").split()
        is_deleted = EXAMPLE in columns and checksums and not example.text
        is_own_example = is_deleted or not set(example.checksums()) <= set(checksums)
        if word and (said or lemma or is_own_example):
            glosses = {name: split_glosses(said[name]) for name in gloss_columns if name in said}
            own_example = example if is_own_example else None
            for tag in _tags(said.get(TAG, ""), tagset, file, row.line):
                yield Correction(word, tag, lemma, glosses, own_example, line=row.line)


def _cell(row: tables.Row, column: int | None) -> str:
    return unescape_formula(" ".join(row.cell(column).split()))


def _by_language(titles: Sequence[str], kind: str) -> dict[str, int]:
    """The columns with a title such as ``gloss (fr)``, by their language."""
    matches = (_WITH_LANGUAGE.fullmatch(normalize("NFKC", title).lower()) for title in titles)
    return {match[2]: column for column, match in enumerate(matches) if match and match[1] == kind}


def _gloss_columns(titles: Sequence[str], first_column: int | None) -> dict[str, int]:
    """The title ``gloss`` names no language, but those of its confidence and translation do."""
    others = _by_language(titles, "gloss")
    if first_column is None:
        return others
    named = [*_by_language(titles, "confidence"), *_by_language(titles, "translation")]
    return {next((name for name in named if name not in others), "und"): first_column} | others


def _tags(cell: str, tagset: Tagset | None, file: InputFile, line: int) -> list[str]:
    if not cell or not tagset:
        return [cell]
    tags = [tag_of(category, tagset) or "" for category in categories_in(cell, tagset=tagset)]
    if not all(tags):
        raise file.error(tagset.unknown_tag_message(cell), line)
    return tags
