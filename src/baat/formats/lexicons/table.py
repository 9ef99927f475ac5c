"""Reading the entries of a lexicon from a table or a word list, in the layouts that people use."""

import math
import re
from collections.abc import Iterator
from pathlib import PurePath

from baat.corpus import Tagset
from baat.corpus.lexicon import KINDS, Kind
from baat.errors import notes
from baat.formats import tables
from baat.formats.lexicons.categories import is_name, tag_of
from baat.formats.lexicons.dictionaries import RawEntry, glosses_in
from baat.formats.tables.writing import unescape_formula
from baat.messages import Message
from baat.storage import InputFile

TAG_HEADINGS = ["tags", "pos", "upos", "xpos", "part of speech", "category", "étiquette"]
TAG_HEADINGS += ["étiquettes", "catégorie", "nature"]
COLUMNS = {
    "word": ["words", "form", "headword", "lexeme", "lemma", "mot", "mots", "forme", "lemme"],
    "tag": TAG_HEADINGS,
    "examples": ["example", "exemples", "exemple"],
    "weight": ["share", "probability", "poids", "count", "frequency", "fréquence"],
    "kind": [],
    "accept": ["accepted", "accepter", "accepté"],
}
MAX_COLUMNS = 200
"""How many columns of a table without a header are searched for tags."""
ADD_HEADER = Message("Add a first row that names the columns: word, and tag or gloss.")
_YES_OR_NO = dict.fromkeys(["yes", "y", "oui", "o", "x", "ok", "true", "vrai", "1"], True)
_YES_OR_NO |= dict.fromkeys(["no", "n", "non", "false", "faux", "0"], False)
_GLOSS_HEADING = re.compile(r"(?i)(?:gloss|glosses|glose|gloses)(?: ?\(([\w-]+)\))?")
_NUMBER = re.compile(r"(\d+[.,]?\d*|[.,]\d+)(e[-+]?\d+)?\s*%?", re.IGNORECASE)


def is_accepted(file: InputFile, row: tables.Row, column: int | None) -> bool | None:
    """Return whether a proposed entry was accepted, or None if the cell is empty."""
    cell = row.cell(column).lower()
    if cell and cell not in _YES_OR_NO:
        raise file.error(
            Message("write yes or no under 'accept', not {cell!r}.", cell=cell[:40]), row.line
        )
    return _YES_OR_NO.get(cell)


def table_entries(
    sheets: tables.Sheets, file: InputFile, tagset: Tagset, *, keep_untagged: bool = False
) -> Iterator[RawEntry]:
    """Read a table, a list such as "NOUN: xar, kër", or a list of words that have one tag.

    With ``keep_untagged``, an entry needs no tag.
    """
    rows = without_comments(tables.table_in(sheets, file, find_lexicon_header))
    if not rows:
        raise file.error("this lexicon is empty.")
    if header := find_lexicon_header(rows):
        titles = rows[header.row_index].cells
        body = [row for row in rows[header.row_index + 1 :] if row.cells != titles]
        body = _without_titles(file, body)
        return _entries_with_header(file, header.columns, titles, body, keep_untagged=keep_untagged)
    rows = [tables.Row(row.line, [cell for cell in row.cells if cell]) for row in rows]
    rows = _without_counts(rows) if keep_untagged else rows
    has_labels = 2 * sum(map(_starts_with_label, rows)) > len(rows)
    rows = _join_continued_lines(file, rows) if has_labels else rows
    # In "NOUN: xar, kër", the commas do not separate columns, so the cells are joined again.
    if has_labels or not _has_columns(rows):
        for row in rows:
            tables.check_unconverted(row.cells[0], file, row.line)
        rows = [
            tables.Row(row.line, " ".join(row.cells).replace(" : ", ": ").split()) for row in rows
        ]
        tag, words = _stated_tag(file, rows, tagset)
        if keep_untagged and not tag and not _has_columns(words):
            return (RawEntry(row.line, word, "") for row in words for word in row.cells)
        if not _has_columns(words) or (tag and is_name(tag, tagset)):
            return _word_list(file, words, tag, tagset)
    return _entries_without_header(file, _without_titles(file, rows), tagset)


def find_lexicon_header(rows: list[tables.Row]) -> tables.Header | None:
    header = tables.find_header(rows, COLUMNS, ["word", "tag"])
    return header or tables.find_header(rows, COLUMNS, ["tag", "examples"])


def without_comments(rows: list[tables.Row]) -> list[tables.Row]:
    return [row for row in rows if not _is_comment(row.cells[0])]


def _without_counts(rows: list[tables.Row]) -> list[tables.Row]:
    """Keep only the words of a frequency list, whose rows have a word and then only numbers."""
    body = rows[1:] if tables.find_header(rows[:1], COLUMNS, ["word", "weight"]) else rows
    cells = [" ".join(row.cells).split() for row in body]
    if not body or not all(len(row) > 1 and all(map(_NUMBER.fullmatch, row[1:])) for row in cells):
        return rows
    return [tables.Row(row.line, row.cells[0].split()[:1]) for row in body]


def _is_comment(cell: str) -> bool:
    return bool(re.match(r"#\s*\w|```", cell)) and not tables.is_error(cell)


def _starts_with_label(row: tables.Row) -> bool:
    """Return whether a row starts with a label and a colon, as "NOUN: xar, kër" does."""
    return bool(re.match(r"[^:]+:\s", row.cells[0]))


def _join_continued_lines(file: InputFile, rows: list[tables.Row]) -> list[tables.Row]:
    """In lists such as "NOUN: xar, kër", add a line without a tag to the list above it."""
    lists: list[tables.Row] = []
    for row in rows:
        if (
            _starts_with_label(row)
            or row.cells[0].endswith(":")
            or row.cells[0].split()[0].isupper()
        ):
            lists.append(row)
        elif lists:
            lists[-1].cells.extend(row.cells)
        elif not tables.is_heading(file, row):
            raise file.error(Message("{word!r} has no tag.", word=row.cells[0][:40]), row.line)
    return lists


def _has_columns(rows: list[tables.Row]) -> bool:
    return 2 * sum(len(row.cells) > 1 for row in rows) > len(rows)


def _without_titles(file: InputFile, rows: list[tables.Row]) -> list[tables.Row]:
    return [row for row in rows if not tables.is_heading(file, row)]


def _entries_with_header(
    file: InputFile,
    columns: dict[str, int],
    titles: list[str],
    rows: list[tables.Row],
    *,
    keep_untagged: bool,
) -> Iterator[RawEntry]:
    """Yield the entries of a table with a header.

    If it has a column "accept", only the accepted rows are read.
    """
    gloss_columns = {
        column: heading[1] or "und"
        for column, title in enumerate(titles)
        if (heading := _GLOSS_HEADING.fullmatch(title))
    }
    untagged_lines = []
    for row in rows:
        if "accept" in columns and not is_accepted(file, row, columns["accept"]):
            continue
        tag = unescape_formula(row.cell(columns["tag"]))
        kind = row.cell(columns.get("kind")).lower()
        if not tag and not keep_untagged:
            untagged_lines.append(row.line)
        elif "word" not in columns:
            yield from _examples(row.line, tag, [row.cell(columns["examples"])])
        elif word := unescape_formula(row.cell(columns["word"])):
            if kind and kind not in KINDS:
                raise file.error(
                    Message(
                        "the kind is one of {choices}, not {kind!r}.", choices=KINDS, kind=kind
                    ),
                    row.line,
                )
            default_kind: Kind | None = "example" if "accept" in columns else None
            weight = _parse_weight(file, row.line, row.cell(columns.get("weight")))
            glosses = glosses_in(
                (code, unescape_formula(row.cell(column))) for column, code in gloss_columns.items()
            )
            entry_kind = next((known for known in KINDS if known == kind), default_kind)
            yield RawEntry(row.line, word, tag, weight, entry_kind, glosses)
    if untagged_lines:
        message = Message(
            "rows with no tag were left out ({count} in all).", count=len(untagged_lines)
        )
        notes.warning(file.error(message, untagged_lines[0]).located)


def _entries_without_header(
    file: InputFile, rows: list[tables.Row], tagset: Tagset
) -> Iterator[RawEntry]:
    """Yield the entries of a table without a header.

    A row is either a tag and its example words, or a word and its tags, each of which may be
    followed by a weight.
    """
    if holds_tags(rows, 0, tagset) and not holds_tags(rows, 1, tagset):
        for row in rows:
            tables.check_unconverted(row.cell(1), file, row.line)
        examples: list[RawEntry] = []
        for line, (tag, *words) in rows:
            examples += _examples(line, tag.rstrip(":"), words)
        # If each row has one word and tags repeat, this is a dictionary with its columns swapped.
        n_categories = len({entry.category for entry in examples})
        is_swapped = len(examples) == len(rows) and n_categories < len(rows)
        yield from (entry._replace(kind=None) if is_swapped else entry for entry in examples)
        return
    # Other columns, such as glosses, are ignored. Unknown tags in lower case cannot be
    # distinguished from them.
    width = min(MAX_COLUMNS, max(len(row.cells) for row in rows))
    columns = [column for column in range(1, width) if holds_tags(rows, column, tagset)] or [1]
    for row in rows:
        if len(row.cells) <= columns[0]:
            raise file.error(Message("{word!r} has no tag.", word=row.cells[0][:40]), row.line)
        for column in columns:
            tag, after = row.cell(column), row.cell(column + 1)
            if tag and not _NUMBER.fullmatch(tag):
                weight = _parse_weight(file, row.line, after) if _NUMBER.fullmatch(after) else 1.0
                yield RawEntry(row.line, unescape_formula(row.cells[0]), tag, weight)


def holds_tags(rows: list[tables.Row], column: int, tagset: Tagset) -> bool:
    """Whether most cells of a column start with a tag of the tagset, or a word in capitals."""
    cells = [row.cell(column).rstrip(":") for row in rows if row.cell(column)]
    sample = cells[: tables.SAMPLE_ROWS]
    n_tags = 0
    for cell in sample:
        first_word = re.split(r"[\s|,;/]", cell)[0] or cell
        if first_word.isupper() or tag_of(first_word, tagset) or tag_of(cell, tagset):
            n_tags += 1
    return 2 * n_tags > len(sample)


def _examples(line: int, tag: str, cells: list[str]) -> Iterator[RawEntry]:
    """Return an entry for each example word that the cells list for a tag."""
    text = re.sub(r"\s?\(\w[^()]*\)", "", " ".join(cells))  # Glosses stand in brackets.
    words = (word.strip(",;") or word[0] for word in re.sub(r"(?<=\w)[,;]", " ", text).split())
    return (RawEntry(line, unescape_formula(word), tag, kind="example") for word in words)


def _stated_tag(
    file: InputFile, rows: list[tables.Row], tagset: Tagset
) -> tuple[str | None, list[tables.Row]]:
    """Return the tag in a word list's first line or file name, and the rows that hold its words."""
    file_tag = _tag_in_file_name(file, tagset)
    title = " ".join(rows[0].cells).rstrip(":")
    title_tag = tag_of(title, tagset)
    # A first line in lower case may be a word of the list, such as "art" in a list of nouns.
    if title_tag and (title.isupper() or (len(title) > 2 and file_tag in (None, title_tag))):
        return title_tag, rows[1:]
    if tables.find_header(rows[:1], {"word": COLUMNS["word"]}):
        return file_tag, rows[1:]
    return file_tag, rows


def _tag_in_file_name(file: InputFile, tagset: Tagset) -> str | None:
    """Return the tag in a name such as ``PRON.txt`` or ``wolof-nouns.txt``, or None."""
    name = PurePath(file.name).name.partition(".")[0]
    if tag := tag_of(name, tagset):
        return tag
    tags = {tag_of(part, tagset) for part in re.split(r"[-_ ]", name) if len(part) > 1} - {None}
    if len(tags) == 1:
        return tags.pop()
    return name if name.isupper() else None


def _word_list(
    file: InputFile, rows: list[tables.Row], tag: str | None, tagset: Tagset
) -> Iterator[RawEntry]:
    """Return an entry with this tag for each word. Only names may be several on one line."""
    if not tag:
        advice = Message("Put it on the first line, or name the file after it, as in PRON.txt.")
        raise file.error(Message("this list of words does not say what their tag is.") + advice)
    kind: Kind = "complete"
    if is_name(tag, tagset):
        kind = "name"
    elif tag in tagset and tagset[tag].open:
        kind = "example"  # A word in a list of nouns may also be a verb.
    word_rows = [row for row in rows if len(row.cells) == 1 or kind == "name"]
    return (
        RawEntry(row.line, unescape_formula(word), tag, kind=kind)
        for row in word_rows
        for word in row.cells
    )


def _parse_weight(file: InputFile, line: int, cell: str) -> float:
    """Parse a weight such as ``3``, ``0,5`` or ``20%``. An empty cell has the weight 1."""
    if not cell:
        return 1.0
    match = _NUMBER.fullmatch(cell)
    weight = float(match[1].replace(",", ".") + (match[2] or "")) if match else math.inf
    if math.isinf(weight):
        raise file.error(
            Message("a weight is a number, 0 or more, not {cell!r}.", cell=cell[:40]), line
        )
    return weight
