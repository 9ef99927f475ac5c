"""Reading and writing lexicons: tables, word lists, and LIFT, Toolbox and Wiktionary dictionaries.

Each reader gives raw entries, with the category as the file spells it. The categories are then
converted to the tags of a tagset.
"""

import math
import re
from collections import Counter
from collections.abc import Iterator, Sequence
from functools import cache, partial
from pathlib import PurePath

from baat.corpus import Lexicon, Tagset
from baat.corpus.lexicon import KINDS, Entry, Kind
from baat.corpus.lexicon import lexicon_rows as lexicon_rows
from baat.errors import notes
from baat.formats import sfm, tables, xml
from baat.formats.bitexts import jsonl
from baat.formats.corpora import conllu
from baat.formats.folders import files_in
from baat.formats.lexicons import wiktionary
from baat.formats.lexicons.categories import categories_in, is_name, tag_of
from baat.formats.lexicons.dictionaries import RawEntry, glosses_in, lift_entries, toolbox_entries
from baat.formats.naming import TABLE, check_name, extensions, format_for
from baat.formats.reading import items_of
from baat.formats.registry import Holds
from baat.formats.tables.writing import unguarded, write_table
from baat.formats.tagsets import read_tagset
from baat.messages import Message, Technical
from baat.storage import InputFile, PathLike, atomic_write, extension

GivenLexicon = Lexicon | PathLike | Sequence[Lexicon | PathLike]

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
_YES_OR_NO = dict.fromkeys(["yes", "y", "oui", "o", "x", "ok", "true", "vrai", "1"], True)
_YES_OR_NO |= dict.fromkeys(["no", "n", "non", "false", "faux", "0"], False)
_GLOSS_HEADING = re.compile(r"(?i)(?:gloss|glosses|glose|gloses)(?: ?\(([\w-]+)\))?")
_NUMBER = re.compile(r"(\d+[.,]?\d*|[.,]\d+)(e[-+]?\d+)?\s*%?", re.IGNORECASE)


def read_lexicon(
    paths: GivenLexicon, tagset: Tagset | PathLike | None = None, encoding: str | None = None
) -> Lexicon:
    """Read words with their tags: tables, word lists, and LIFT, Toolbox or Wiktionary files.

    Args:
        paths: A file or folder, or a list of them. All their entries go into one lexicon.
        tagset: A tagset, its file or its built-in name. Every tag must belong to it.
            Without one, a table may have tags of its own, and other files give UPOS.
        encoding: As for baat.read.

    Returns:
        A ``Lexicon``.

    Example:
        >>> lexicon = baat.read_lexicon("words.tsv")
        >>> lexicon.readings("la")
        ('DET', 'PRON')
    """
    loaded_tagset = None if tagset is None else read_tagset(tagset)
    parts: list[Lexicon] = []
    for item in items_of(paths):
        if isinstance(item, Lexicon):
            parts.append(item)
        else:
            parts += [_read_file(file, loaded_tagset) for file in files_in(item, encoding)]
    return parts[0] if len(parts) == 1 else Lexicon.merge(parts)


def write_lexicon(lexicon: Lexicon, path: PathLike, language: str = "und") -> None:
    """Write a lexicon as LIFT if the extension says so, or else as a TSV, CSV or XLSX table."""
    check_name(path, (*TABLE, *extensions(Holds.LEXICON)))
    if extension(path) not in TABLE and (format := format_for(path, [Holds.LEXICON])):
        assert format.write
        with atomic_write(path) as stream:
            stream.write(format.write(lexicon, language))
    else:
        write_table(path, lexicon_rows(lexicon))


def verdict(file: InputFile, row: tables.Row, column: int) -> bool | None:
    """Return whether a proposed entry was accepted, or None if the cell is empty."""
    cell = row.cell(column).lower()
    if cell and cell not in _YES_OR_NO:
        raise file.error(
            Message("write yes or no under 'accept', not {cell!r}.", cell=cell[:40]), row.line
        )
    return _YES_OR_NO.get(cell)


def _read_file(file: InputFile, tagset: Tagset | None) -> Lexicon:
    """Read one file with the reader for its format."""
    target_tagset = tagset or Tagset.built_in("upos")
    workbook = tables.is_workbook(file)
    if not workbook and (root := xml.root_name(file)) and file.suffix not in (".tsv", ".csv"):
        if root != "lift":
            raise file.error(
                Message("this is XML of the kind {root!r}, not a LIFT dictionary.", root=root[:40])
            )
        return _from_dictionary(file, list(lift_entries(file)), target_tagset)
    if not workbook and sfm.is_toolbox(file):
        return _from_dictionary(file, list(toolbox_entries(file)), target_tagset)
    if not workbook and jsonl.matches(file.preview()):
        return _from_dictionary(file, list(wiktionary.entries(file)), target_tagset)
    if not workbook and conllu.matches(file.preview()):
        advice = Technical(
            "To make one of its words, use `baat.merge_lexicons` with `gold=`.",
            elsewhere=Message("Add it as tagged text instead."),
        )
        raise file.error(Message("this is tagged text, not a lexicon.") + advice)
    return _from_table(file, target_tagset, strict=bool(tagset))


def _from_table(file: InputFile, tagset: Tagset, *, strict: bool) -> Lexicon:
    """Make a lexicon from a table or a word list.

    If ``strict`` is set, every category must be a tag of the tagset. Otherwise, a table with many
    other categories is taken to have a tagset of its own.
    """
    entries = list(_table_entries(file, tagset))
    for entry in entries:
        tables.intact(entry.word, file, entry.line)
    if not entries:
        notes.warning(Message("{file} has no entries, or none that is accepted.", file=file.name))
    split_categories = cache(partial(categories_in, tagset=tagset))
    first_lines: dict[str, int] = {}
    for entry in entries:
        for category in split_categories(entry.category):
            first_lines.setdefault(category, entry.line)
    tags = {category: tag_of(category, tagset) or "" for category in first_lines}
    unknown = [(first_lines[category], category) for category, tag in tags.items() if not tag]
    if unknown:
        # A few typing mistakes must not turn a UPOS lexicon into one with a tagset of its own.
        n_in_tagset = sum(entry.category.upper() in tagset for entry in entries)
        if strict or n_in_tagset >= 0.9 * len(entries):
            line, category = min(unknown)
            raise file.error(tagset.refusal(category), line)
        if len(tags) > max(50, len(entries) // 2):
            raise file.error("these do not look like tags. Add a first row: word, tag.")
        tags = {category: category for category in tags}
    tagged = [
        (entry, tags[category])
        for entry in entries
        for category in split_categories(entry.category)
    ]
    return _build_lexicon(tagged, tagset)


def _build_lexicon(tagged: list[tuple[RawEntry, str]], tagset: Tagset) -> Lexicon:
    lexicon = Lexicon.of(_lexicon_entry(entry, tag, tagset) for entry, tag in tagged)
    return lexicon.with_glosses(((entry.word, tag), entry.glosses) for entry, tag in tagged)


def _lexicon_entry(entry: RawEntry, tag: str, tagset: Tagset) -> Entry:
    """Make an entry of the lexicon. Its kind is the one that the file states, or else a default."""
    is_proper_noun = entry.word[:1].isupper() and is_name(tag, tagset)
    default_kind: Kind = "name" if is_proper_noun else "complete"
    return Entry(entry.word, tag, entry.weight, entry.kind or default_kind)


def _from_dictionary(file: InputFile, entries: list[RawEntry], tagset: Tagset) -> Lexicon:
    """Make a lexicon from a dictionary's entries.

    Phrases, and senses whose category matches no tag, are left out and reported.
    """
    phrases = {entry.word for entry in entries if len(entry.word.split()) > 1}
    entries = [entry for entry in entries if len(entry.word.split()) == 1]
    counts = Counter(entry.category for entry in entries)
    tags = {category: category and tag_of(category, tagset) for category in counts}
    unknown = [
        f"{category[:40]} ({count})"
        for category, count in counts.most_common()
        if category and not tags[category]
    ]
    cause = Message(
        "no single tag of the tagset {tagset} stands for: {strays}.",
        tagset=tagset.name,
        strays=unknown,
    )
    advice = Message("Give a tag that name as its description, or rename the category.")
    if not any(tags.values()):
        raise file.error(
            cause + advice if unknown else Message("no word here has a part of speech.")
        )
    if unknown:
        notes.warning(file.error(cause + Message("Those senses were left out.") + advice).located)
    incomplete_words = {
        entry.word for entry in entries if entry.category and not tags[entry.category]
    }
    untagged = {entry.word for entry in entries} - {
        entry.word for entry in entries if entry.category
    }
    if phrases or untagged:
        message = Message(
            "entries that were left out: {untagged:,} with no part of speech, and {phrases:,} of "
            "several words.",
            untagged=len(untagged),
            phrases=len(phrases),
        )
        notes.info(file.error(message).located)
    # A word that lost a sense may have other tags too, so its entries are only examples.
    entries = [
        entry._replace(kind="example") if entry.word in incomplete_words else entry
        for entry in entries
    ]
    return _build_lexicon(
        [(entry, tag) for entry in entries if (tag := tags[entry.category])], tagset
    )


def _table_entries(file: InputFile, tagset: Tagset) -> Iterator[RawEntry]:
    """Read a table, a list such as "NOUN: xar, kër", or a list of words that have one tag."""
    rows = [row for row in tables.rows(file, _find_header) if not _is_comment(row.cells[0])]
    if not rows:
        raise file.error("this lexicon is empty.")
    if header := _find_header(rows):
        titles = rows[header.place].cells
        body = [row for row in rows[header.place + 1 :] if row.cells != titles]
        return _entries_with_header(file, header.columns, titles, _without_titles(file, body))
    rows = [tables.Row(row.line, [cell for cell in row.cells if cell]) for row in rows]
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
        if not _has_columns(words) or (tag and is_name(tag, tagset)):
            return _word_list(file, words, tag, tagset)
    return _entries_without_header(file, _without_titles(file, rows), tagset)


def _find_header(rows: list[tables.Row]) -> tables.Header | None:
    header = tables.find_header(rows, COLUMNS, ["word", "tag"])
    return header or tables.find_header(rows, COLUMNS, ["tag", "examples"])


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
    file: InputFile, columns: dict[str, int], titles: list[str], rows: list[tables.Row]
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
        if "accept" in columns and not verdict(file, row, columns["accept"]):
            continue
        tag = unguarded(row.cell(columns["tag"]))
        kind = row.cell(columns.get("kind")).lower()
        if not tag:
            untagged_lines.append(row.line)
        elif "word" not in columns:
            yield from _examples(row.line, tag, [row.cell(columns["examples"])])
        elif word := unguarded(row.cell(columns["word"])):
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
                (code, unguarded(row.cell(column))) for column, code in gloss_columns.items()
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

    @cache
    def holds_tags(column: int) -> bool:
        cells = [row.cell(column).rstrip(":") for row in rows if row.cell(column)]
        sample = cells[: tables.SAMPLE_ROWS]
        n_tags = 0
        for cell in sample:
            first_word = re.split(r"[\s|,;/]", cell)[0] or cell
            if first_word.isupper() or tag_of(first_word, tagset) or tag_of(cell, tagset):
                n_tags += 1
        return 2 * n_tags > len(sample)

    if holds_tags(0) and not holds_tags(1):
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
    columns = [column for column in range(1, width) if holds_tags(column)] or [1]
    for row in rows:
        if len(row.cells) <= columns[0]:
            raise file.error(Message("{word!r} has no tag.", word=row.cells[0][:40]), row.line)
        for column in columns:
            tag, after = row.cell(column), row.cell(column + 1)
            if tag and not _NUMBER.fullmatch(tag):
                weight = _parse_weight(file, row.line, after) if _NUMBER.fullmatch(after) else 1.0
                yield RawEntry(row.line, unguarded(row.cells[0]), tag, weight)


def _examples(line: int, tag: str, cells: list[str]) -> Iterator[RawEntry]:
    """Return an entry for each example word that the cells list for a tag."""
    text = re.sub(r"\s?\(\w[^()]*\)", "", " ".join(cells))  # Glosses stand in brackets.
    words = (word.strip(",;") or word[0] for word in re.sub(r"(?<=\w)[,;]", " ", text).split())
    return (RawEntry(line, unguarded(word), tag, kind="example") for word in words)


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
        RawEntry(row.line, unguarded(word), tag, kind=kind)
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
