"""Lexicons in files: tables, word lists, and LIFT, Toolbox and Wiktionary dictionaries."""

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
from baat.formats.lexicons.dictionaries import Listed, glosses_in, lift_entries, toolbox_entries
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
_VERDICTS = dict.fromkeys(["yes", "y", "oui", "o", "x", "ok", "true", "vrai", "1"], True)
_VERDICTS |= dict.fromkeys(["no", "n", "non", "false", "faux", "0"], False)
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
    scheme = None if tagset is None else read_tagset(tagset)
    parts: list[Lexicon] = []
    for item in items_of(paths):
        if isinstance(item, Lexicon):
            parts.append(item)
        else:
            parts += [_read(file, scheme) for file in files_in(item, encoding)]
    return parts[0] if len(parts) == 1 else Lexicon.merge(parts)


def write_lexicon(lexicon: Lexicon, path: PathLike, language: str = "und") -> None:
    """As LIFT if the name says so, or else as a TSV, CSV or XLSX table."""
    check_name(path, (*TABLE, *extensions(Holds.LEXICON)))
    if extension(path) not in TABLE and (format := format_for(path, [Holds.LEXICON])):
        assert format.write
        with atomic_write(path) as stream:
            stream.write(format.write(lexicon, language))
    else:
        write_table(path, lexicon_rows(lexicon))


def verdict(file: InputFile, row: tables.Row, column: int) -> bool | None:
    """Whether a proposed entry was accepted, or ``None`` if nobody has said."""
    cell = row.cell(column).lower()
    if cell and cell not in _VERDICTS:
        raise file.error(
            Message("write yes or no under 'accept', not {cell!r}.", cell=cell[:40]), row.line
        )
    return _VERDICTS.get(cell)


def _read(file: InputFile, tagset: Tagset | None) -> Lexicon:
    scheme, workbook = tagset or Tagset.built_in("upos"), tables.is_workbook(file)
    if not workbook and (root := xml.root_name(file)) and file.suffix not in (".tsv", ".csv"):
        if root != "lift":
            raise file.error(
                Message("this is XML of the kind {root!r}, not a LIFT dictionary.", root=root[:40])
            )
        return _from_dictionary(file, list(lift_entries(file)), scheme)
    if not workbook and sfm.is_toolbox(file):
        return _from_dictionary(file, list(toolbox_entries(file)), scheme)
    if not workbook and jsonl.matches(file.preview()):
        return _from_dictionary(file, list(wiktionary.entries(file)), scheme)
    if not workbook and conllu.matches(file.preview()):
        advice = Technical(
            "To make one of its words, use `baat.merge_lexicons` with `gold=`.",
            elsewhere=Message("Add it as tagged text instead."),
        )
        raise file.error(Message("this is tagged text, not a lexicon.") + advice)
    listed = list(_table_entries(file, scheme))
    for it in listed:
        tables.intact(it.word, file, it.line)
    if not listed:
        notes.warning(Message("{file} has no entries, or none that is accepted.", file=file.name))
    parts = cache(partial(categories_in, tagset=scheme))
    lines = {part: it.line for it in reversed(listed) for part in parts(it.category)}
    tags = {part: tag_of(part, scheme) or "" for part in lines}
    if strays := sorted((lines[part], part) for part, tag in tags.items() if not tag):
        # A few slips must not turn a UPOS lexicon into one with a tagset of its own.
        universal = sum(it.category.upper() in scheme for it in listed) >= 0.9 * len(listed)
        if tagset or universal:
            raise file.error(scheme.refusal(strays[0][1]), strays[0][0])
        if len(tags) > max(50, len(listed) // 2):
            raise file.error("these do not look like tags. Add a first row: word, tag.")
        tags = {part: part for part in tags}
    return _lexicon([(it, tags[part]) for it in listed for part in parts(it.category)], scheme)


def _lexicon(tagged: list[tuple[Listed, str]], tagset: Tagset) -> Lexicon:
    lexicon = Lexicon.of(_entry(listed, tag, tagset) for listed, tag in tagged)
    return lexicon.with_glosses(((listed.word, tag), listed.glosses) for listed, tag in tagged)


def _entry(listed: Listed, tag: str, tagset: Tagset) -> Entry:
    named = not listed.kind and listed.word[:1].isupper() and is_name(tag, tagset)
    return Entry(listed.word, tag, listed.weight, "name" if named else listed.kind or "complete")


def _from_dictionary(file: InputFile, listed: list[Listed], tagset: Tagset) -> Lexicon:
    phrases = {it.word for it in listed if len(it.word.split()) > 1}
    listed = [it for it in listed if len(it.word.split()) == 1]
    counts = Counter(it.category for it in listed)
    tags = {category: category and tag_of(category, tagset) for category in counts}
    strays = [f"{it[:40]} ({n})" for it, n in counts.most_common() if it and not tags[it]]
    cause = Message(
        "no single tag of the tagset {tagset} stands for: {strays}.",
        tagset=tagset.name,
        strays=strays,
    )
    advice = Message("Give a tag that name as its description, or rename the category.")
    if not any(tags.values()):
        raise file.error(
            cause + advice if strays else Message("no word here has a part of speech.")
        )
    if strays:
        notes.warning(file.error(cause + Message("Those senses were left out.") + advice).located)
    partly = {it.word for it in listed if it.category and not tags[it.category]}
    untagged = {it.word for it in listed} - {it.word for it in listed if it.category}
    if phrases or untagged:
        message = Message(
            "entries that were left out: {untagged:,} with no part of speech, and {phrases:,} of "
            "several words.",
            untagged=len(untagged),
            phrases=len(phrases),
        )
        notes.info(file.error(message).located)
    listed = [it._replace(kind="example") if it.word in partly else it for it in listed]
    return _lexicon([(it, tag) for it in listed if (tag := tags[it.category])], tagset)


def _table_entries(file: InputFile, tagset: Tagset) -> Iterator[Listed]:
    rows = [row for row in tables.rows(file, _header) if not _is_comment(row.cells[0])]
    if not rows:
        raise file.error("this lexicon is empty.")
    if header := _header(rows):
        titles = rows[header.place].cells
        body = [row for row in rows[header.place + 1 :] if row.cells != titles]
        return _under_header(file, header.columns, titles, _without_titles(file, body))
    rows = [tables.Row(row.line, [cell for cell in row.cells if cell]) for row in rows]
    labelled = 2 * sum(map(_is_labelled, rows)) > len(rows)
    rows = _unwrapped(file, rows) if labelled else rows
    if labelled or not _has_columns(rows):  # In "NOUN: xar, kër" commas part no columns.
        for row in rows:
            tables.check_unconverted(row.cells[0], file, row.line)
        rows = [
            tables.Row(row.line, " ".join(row.cells).replace(" : ", ": ").split()) for row in rows
        ]
        tag, words = _stated_tag(file, rows, tagset)
        if not _has_columns(words) or (tag and is_name(tag, tagset)):
            return _word_list(file, words, tag, tagset)
    return _without_header(file, _without_titles(file, rows), tagset)


def _header(rows: list[tables.Row]) -> tables.Header | None:
    header = tables.find_header(rows, COLUMNS, ["word", "tag"])
    return header or tables.find_header(rows, COLUMNS, ["tag", "examples"])


def _is_comment(cell: str) -> bool:
    return bool(re.match(r"#\s*\w|```", cell)) and not tables.is_error(cell)


def _is_labelled(row: tables.Row) -> bool:
    return bool(re.match(r"[^:]+:\s", row.cells[0]))


def _unwrapped(file: InputFile, rows: list[tables.Row]) -> list[tables.Row]:
    """In "NOUN: xar, kër", a line with no tag goes on with the list above it."""
    lists: list[tables.Row] = []
    for row in rows:
        if _is_labelled(row) or row.cells[0].endswith(":") or row.cells[0].split()[0].isupper():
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


def _under_header(
    file: InputFile, columns: dict[str, int], titles: list[str], rows: list[tables.Row]
) -> Iterator[Listed]:
    gloss_columns = {
        column: heading[1] or "und"
        for column, title in enumerate(titles)
        if (heading := _GLOSS_HEADING.fullmatch(title))
    }
    untagged = []
    for row in rows:
        if "accept" in columns and not verdict(file, row, columns["accept"]):
            continue
        tag, kind = unguarded(row.cell(columns["tag"])), row.cell(columns.get("kind")).lower()
        if not tag:
            untagged.append(row.line)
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
            usual: Kind | None = "example" if "accept" in columns else None
            weight = _weight(file, row.line, row.cell(columns.get("weight")))
            glosses = glosses_in(
                (code, unguarded(row.cell(column))) for column, code in gloss_columns.items()
            )
            stated = next((known for known in KINDS if known == kind), usual)
            yield Listed(row.line, word, tag, weight, stated, glosses)
    if untagged:
        message = Message("rows with no tag were left out ({count} in all).", count=len(untagged))
        notes.warning(file.error(message, untagged[0]).located)


def _without_header(file: InputFile, rows: list[tables.Row], tagset: Tagset) -> Iterator[Listed]:
    @cache
    def holds_tags(column: int) -> bool:
        cells = [row.cell(column).rstrip(":") for row in rows if row.cell(column)]
        firsts = [re.split(r"[\s|,;/]", it)[0] or it for it in cells[: tables.SAMPLE_ROWS]]
        found = (
            it.isupper() or tag_of(it, tagset) or tag_of(cell, tagset)
            for it, cell in zip(firsts, cells, strict=False)
        )
        return 2 * sum(map(bool, found)) > len(firsts)

    if holds_tags(0) and not holds_tags(1):
        for row in rows:
            tables.check_unconverted(row.cell(1), file, row.line)
        examples = [
            it for line, (tag, *words) in rows for it in _examples(line, tag.rstrip(":"), words)
        ]
        # With one word a row and tags that repeat, this is a dictionary with its columns swapped.
        swapped = len(examples) == len(rows) > len({it.category for it in examples})
        yield from (it._replace(kind=None) if swapped else it for it in examples)
        return
    # Other columns, such as glosses, are passed over. Tags in lower case cannot be told from them.
    width = min(MAX_COLUMNS, max(len(row.cells) for row in rows))
    columns = [column for column in range(1, width) if holds_tags(column)] or [1]
    for row in rows:
        if len(row.cells) <= columns[0]:
            raise file.error(Message("{word!r} has no tag.", word=row.cells[0][:40]), row.line)
        for column in columns:
            tag, after = row.cell(column), row.cell(column + 1)
            if tag and not _NUMBER.fullmatch(tag):
                weight = _weight(file, row.line, after) if _NUMBER.fullmatch(after) else 1.0
                yield Listed(row.line, unguarded(row.cells[0]), tag, weight)


def _examples(line: int, tag: str, cells: list[str]) -> Iterator[Listed]:
    text = re.sub(r"\s?\(\w[^()]*\)", "", " ".join(cells))  # Glosses stand in brackets.
    words = (word.strip(",;") or word[0] for word in re.sub(r"(?<=\w)[,;]", " ", text).split())
    return (Listed(line, unguarded(word), tag, kind="example") for word in words)


def _stated_tag(
    file: InputFile, rows: list[tables.Row], tagset: Tagset
) -> tuple[str | None, list[tables.Row]]:
    """The tag in a list's first line or file name, and the rows of its words."""
    name = PurePath(file.name).name.partition(".")[0]
    tags = {tag_of(name, tagset)} - {None}
    tags = tags or {tag_of(it, tagset) for it in re.split(r"[-_ ]", name) if it[1:]} - {None}
    named = tags.pop() if len(tags) == 1 else name if name.isupper() else None
    title = " ".join(rows[0].cells).rstrip(":")
    stated = tag_of(title, tagset)
    # The first word of a list of nouns may well be "art".
    if stated and (title.isupper() or (title[2:] and named in (None, stated))):
        return stated, rows[1:]
    return named, rows[bool(tables.find_header(rows[:1], {"word": COLUMNS["word"]})) :]


def _word_list(
    file: InputFile, rows: list[tables.Row], tag: str | None, tagset: Tagset
) -> Iterator[Listed]:
    if not tag:
        advice = Message("Put it on the first line, or name the file after it, as in PRON.txt.")
        raise file.error(Message("this list of words does not say what their tag is.") + advice)
    # That a word can be a noun does not rule out that it is also a verb.
    is_open = tag in tagset and tagset[tag].open
    kind: Kind = "name" if is_name(tag, tagset) else "example" if is_open else "complete"
    words = ((row.line, row.cells) for row in rows if len(row.cells) == 1 or kind == "name")
    return (Listed(line, unguarded(it), tag, kind=kind) for line, cells in words for it in cells)


def _weight(file: InputFile, line: int, cell: str) -> float:
    if not cell:
        return 1.0
    match = _NUMBER.fullmatch(cell)
    weight = float(match[1].replace(",", ".") + (match[2] or "")) if match else math.inf
    if math.isinf(weight):
        raise file.error(
            Message("a weight is a number, 0 or more, not {cell!r}.", cell=cell[:40]), line
        )
    return weight
