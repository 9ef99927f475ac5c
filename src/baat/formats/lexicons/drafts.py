"""Reading people's corrections from the sheet of a draft dictionary. Guesses are not read."""

import re
import zlib
from collections import Counter
from collections.abc import Iterable, Iterator, Mapping, Sequence
from typing import Any, NamedTuple
from unicodedata import normalize

from baat.corpus import Tagset
from baat.corpus.lexicon import Sense
from baat.formats import documents, tables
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
    guessed_tag: str = ""
    """If nobody confirmed a tag, the guess that this sense of the word keeps."""
    has_no_tag: bool = False
    """Whether people have deleted the guessed tag."""
    is_new: bool = False
    """Whether people have added the word."""
    spelling: str = ""
    """The right spelling, if people have corrected that of ``word``."""
    line: int = 0

    @property
    def shown_tag(self) -> str:
        """The tag that tells this sense from the word's others, whether confirmed or guessed."""
        return self.tag or self.guessed_tag

    def state(self) -> dict[str, Any]:
        """The values that are not the default, for JSON."""
        values = self._replace(line=0)._asdict()
        return {name: value for name, value in values.items() if value}

    @classmethod
    def from_state(cls, state: Mapping[str, Any]) -> "Correction":
        example = Example._make(state["example"]) if "example" in state else None
        return cls(**state)._replace(example=example)

    def sense(self) -> Sense:
        glosses = [(language, text) for language, texts in self.glosses.items() for text in texts]
        return Sense(self.word, self.lemma or self.word, self.tag, tuple(glosses), self.spelling)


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
    return draft_in(tables.named_sheets(file), file, tagset) if _may_be_draft(file) else None


def draft_in(
    sheets: tables.Sheets, file: InputFile, tagset: Tagset | None = None
) -> list[Correction] | None:
    """Do the same as ``read_draft``, for a table that has been parsed."""
    if not any(map(_find_header, sheets.values())):
        return None
    return list(corrections_in(tables.table_in(sheets, file, _find_header), file, tagset))


def is_projected(sheets: tables.Sheets) -> bool:
    """Whether this is the tag dictionary that bootstrapping wrote, with its own header."""
    return any(rows[0].cells[:4] == ["word", "tag", "share", "count"] for rows in sheets.values())


def _may_be_draft(file: InputFile) -> bool:
    """A quick test for text files, so that an ordinary lexicon is not parsed twice."""
    if tables.is_workbook(file):
        return True
    is_text = file.suffix in (*TABLE, *TEXT) and not documents.format_of(file)
    return is_text and MARKS in file.read_text().lower()


def confirmed(corrections: Iterable[Correction]) -> list[Correction]:
    """The corrections that add a word, or give its tag, lemma or glosses."""
    return [
        row
        for row in corrections
        if row.is_new or row.tag or row.lemma or any(row.glosses.values())
    ]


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
    first = next(number for number, row in enumerate(rows) if row.cells == titles)
    # Above the header, a row with one cell is a title.
    above = [row for row in rows[:first] if sum(map(bool, row.cells)) > 1]
    body = [row for row in [*above, *rows[first:]] if row.cells != titles]
    return Sheet(file, titles, columns, tagset).corrections(body)


class Sheet:
    """Compares the cells of each row with the marks of its guesses."""

    def __init__(
        self,
        file: InputFile,
        titles: Sequence[str],
        columns: Mapping[str, int],
        tagset: Tagset | None = None,
    ) -> None:
        self.file, self.columns, self.tagset = file, columns, tagset
        self.gloss_columns = gloss_columns(titles, columns.get("gloss"))
        self.translation_columns = _by_language(titles, "translation")

    def corrections(self, rows: Sequence[tables.Row]) -> Iterator[Correction]:
        counts = Counter(_cell(row, self.columns[WORD]) for row in rows)
        for row in rows:
            yield from self._of_row(row, counts)

    def _of_row(self, row: tables.Row, counts: Counter[str]) -> Iterator[Correction]:
        """``counts`` has the number of rows of each word."""
        tables.check_intact(row.cell(self.columns[WORD]), self.file, row.line)
        word = _cell(row, self.columns[WORD])
        guesses = from_marks(_cell(row, self.columns.get(MARKS)))
        original = guesses.get(WORD, "")
        accepted = is_accepted(self.file, row, self.columns.get("accept"))
        if accepted is False or not word:
            if word or original:
                yield Correction(word or original, omitted=True, line=row.line)
            return
        said = self._changed_values(row, guesses, accepted=bool(accepted))
        # A word whose lemma was deleted is its own lemma.
        lemma = (said[LEMMA] or word) if LEMMA in said else ""
        has_other_rows = counts[word] > 1
        spelling = ""
        if original and not counts[original]:  # It was respelled, and not copied for a new word.
            word, spelling = original, word
            if not lemma or fold([lemma]) == fold([original]):
                lemma = spelling
        is_new = word != original
        example = self._changed_example(row, guesses)
        if not (said or lemma or example or is_new or has_other_rows):
            return
        needs_guess = TAG not in said and (is_new or has_other_rows)
        for tag in _tags(said.get(TAG, ""), self.tagset, self.file, row.line):
            yield Correction(
                word,
                tag,
                lemma,
                {name: split_glosses(said[name]) for name in self.gloss_columns if name in said},
                example,
                guessed_tag=guesses.get(TAG, "") if needs_guess else "",
                has_no_tag=said.get(TAG) == "",
                is_new=is_new,
                spelling=spelling,
                line=row.line,
            )

    def _changed_values(
        self, row: tables.Row, guesses: Mapping[str, str], *, accepted: bool
    ) -> dict[str, str]:
        """The tag, lemma and glosses that are not guesses. In an accepted row, none is a guess."""
        columns = {name: self.columns[name] for name in (TAG, LEMMA) if name in self.columns}
        said = {}
        for name, column in (columns | self.gloss_columns).items():
            value, guess = _cell(row, column), guesses.get(name, "")
            if value == guess.upper() and name != TAG:  # Excel turns "true" into "TRUE".
                value = guess
            if value != guess or (accepted and value):
                tables.check_intact(row.cell(column), self.file, row.line)
                said[name] = value
        return said

    def _changed_example(self, row: tables.Row, guesses: Mapping[str, str]) -> Example | None:
        example = Example(
            _cell(row, self.columns.get(EXAMPLE)),
            {language: _cell(row, column) for language, column in self.translation_columns.items()},
            _cell(row, self.columns.get("reference")),
        )
        checksums = guesses.get(EXAMPLE, "").split()
        is_deleted = EXAMPLE in self.columns and checksums and not example.text
        return example if is_deleted or not set(example.checksums()) <= set(checksums) else None


def _cell(row: tables.Row, column: int | None) -> str:
    return unescape_formula(" ".join(row.cell(column).split()))


def _by_language(titles: Sequence[str], kind: str) -> dict[str, int]:
    """The columns with a title such as ``gloss (fr)``, by their language."""
    matches = (_WITH_LANGUAGE.fullmatch(normalize("NFKC", title).lower()) for title in titles)
    return {match[2]: column for column, match in enumerate(matches) if match and match[1] == kind}


def gloss_columns(titles: Sequence[str], first_column: int | None) -> dict[str, int]:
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
