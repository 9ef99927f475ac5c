"""Reading and writing lexicons: tables, word lists, and LIFT, Toolbox and Wiktionary dictionaries.

Each reader gives raw entries, with the category as the file spells it. The categories are then
converted to the tags of a tagset.
"""

from collections import Counter
from collections.abc import Collection, Iterable, Mapping, Sequence
from dataclasses import replace
from functools import cache, partial

from baat.corpus import Lexicon, Tagset
from baat.corpus.lexicon import Entry, Kind, Sense, lexicon_rows
from baat.errors import notes
from baat.formats import sfm, tables, xml
from baat.formats.bitexts import jsonl
from baat.formats.corpora import conllu
from baat.formats.folders import files_in, is_folder
from baat.formats.lexicons import drafts, ranges, senses, untagged, wiktionary
from baat.formats.lexicons.categories import categories_in, is_name, tag_of
from baat.formats.lexicons.dictionaries import RawEntry, lift_entries, toolbox_entries
from baat.formats.lexicons.matching import TaggedWords, match_categories, new_tags
from baat.formats.lexicons.table import ADD_HEADER, table_entries
from baat.formats.naming import TABLE, check_name, extensions, format_for
from baat.formats.reading import items_of
from baat.formats.registry import ContentType
from baat.formats.tables.writing import write_table
from baat.formats.tagsets import read_tagset
from baat.messages import Message, Technical
from baat.storage import InputFile, PathLike, atomic_write, extension

LexiconLike = Lexicon | PathLike | Sequence[Lexicon | PathLike]
_BESIDE_LIFT = (ranges.ROOT, "ldml", "WritingSystemChangeLog")
"""The roots of the other XML files that FLEx exports with a LIFT file. They have no entries."""
_NO_TAGS = Message("no word here has a part of speech.")


def read_lexicon(
    paths: LexiconLike, tagset: Tagset | PathLike | None = None, encoding: str | None = None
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
    return read_for_tags(paths, None if tagset is None else read_tagset(tagset), encoding)


def read_for_tags(
    paths: LexiconLike,
    tagset: Tagset | None,
    encoding: str | None = None,
    *,
    tagged_words: Iterable[tuple[str, str]] = (),
    may_add_tags: bool = False,
) -> Lexicon:
    """Read as ``read_lexicon`` does, for use with a tagged text or a tagger.

    ``tagged_words`` are its words, each with a tag. They help to find the tags for a dictionary's
    categories. With ``may_add_tags``, the text's own dictionary may bring tags that it lacks.
    """
    items = [
        part
        for item in items_of(paths)
        for part in ([item] if isinstance(item, Lexicon) else files_in(item, encoding))
    ]
    files = [item for item in items if isinstance(item, InputFile)]
    roots = {file: xml.root_name(file) for file in files if not tables.is_workbook(file)}
    companions = _BESIDE_LIFT if "lift" in roots.values() else ()
    ranges_files = [file for file, root in roots.items() if root == ranges.ROOT]
    pairs = list(tagged_words) if files else []
    parts = [
        item
        if isinstance(item, Lexicon)
        else _read_file(item, tagset, ranges_files, pairs, may_add_tags)
        for item in items
        if isinstance(item, Lexicon) or roots.get(item) not in companions
    ]
    return parts[0] if len(parts) == 1 else Lexicon.merge(parts)


def read_senses(
    paths: LexiconLike,
    encoding: str | None = None,
    *,
    text_words: Collection[str] = (),
    keep_untagged: bool = False,
) -> list[Sense]:
    """Read the headwords and morphemes of lexicons, with their categories and glosses.

    They need no parts of speech, and a LIFT or Toolbox dictionary gives its affixes too. The folded
    ``text_words`` show which column of a table has the words. With ``keep_untagged``, a word list
    need not state a tag, and a table's rows that lack one are kept.
    """
    found: list[Sense] = []
    for item in items_of(paths):
        for part in [item] if isinstance(item, Lexicon) else files_in(item, encoding):
            if isinstance(part, InputFile) and is_table(part):
                sheets = tables.named_sheets(part)
                found += senses_in(sheets, part, text_words, keep_untagged=keep_untagged)
            else:
                found += _senses_of(part)
    return found


def is_table(file: InputFile) -> bool:
    """Whether a lexicon is a table or a word list, because it has none of the other formats."""
    if tables.is_workbook(file):
        return True
    if is_folder(file) or _xml_root(file) or sfm.is_toolbox(file):
        return False
    return not jsonl.matches(file.preview()) and not conllu.matches(file.preview())


def senses_in(
    sheets: tables.Sheets,
    file: InputFile,
    text_words: Collection[str],
    tagset: Tagset | None = None,
    *,
    keep_untagged: bool = False,
) -> list[Sense]:
    """Read as ``read_senses`` does, from a table that has been parsed. Any tag is right."""
    found = untagged.with_header(sheets, file)
    if found is None:
        found = untagged.without_header(sheets, file, text_words, tagset)
    if found is None:
        lexicon = _from_sheets(sheets, file, None, checks_tags=False, keep_untagged=keep_untagged)
        found = list(_senses_of(lexicon))
    return found


def _xml_root(file: InputFile) -> str | None:
    return None if file.suffix in (".tsv", ".csv") else xml.root_name(file)


def _senses_of(source: Lexicon | InputFile) -> Iterable[Sense]:
    if isinstance(source, InputFile):
        if _xml_root(source) in ("lift", *_BESIDE_LIFT):
            return senses.of_lift(xml.parse(source))
        if not _xml_root(source) and sfm.is_toolbox(source):
            return senses.of_toolbox(source)
        source = _read_file(source, None, [], [], may_add_tags=False)
    listed = {sense.form.lower() for sense in source.senses}
    words = [
        Sense(word, word, entry.tag, tuple(source.glosses.get((entry.word, entry.tag), ())))
        for entry in source
        if (word := source.spelling(entry.word)).lower() not in listed
    ]
    return [*source.senses, *words]


def write_lexicon(lexicon: Lexicon, path: PathLike, language: str = "und") -> None:
    """Write a lexicon as LIFT if the extension says so, or else as a TSV, CSV or XLSX table."""
    check_name(path, (*TABLE, *extensions(ContentType.LEXICON)))
    if extension(path) not in TABLE and (format := format_for(path, [ContentType.LEXICON])):
        assert format.write
        with atomic_write(path) as stream:
            stream.write(format.write(lexicon, language))
    else:
        write_table(path, lexicon_rows(lexicon))


def _read_file(
    file: InputFile,
    tagset: Tagset | None,
    ranges_files: list[InputFile],
    tagged_words: TaggedWords,
    may_add_tags: bool,
) -> Lexicon:
    """Read one file with the reader for its format."""
    if is_table(file):
        sheets = tables.named_sheets(file)
        if untagged.with_header(sheets, file) is not None:
            raise file.error(_NO_TAGS + Message("If a column has them, name it 'tag'."))
        return _from_sheets(sheets, file, tagset)
    from_dictionary = partial(
        _from_dictionary,
        file,
        tagset=tagset or Tagset.built_in("upos"),
        tagged_words=tagged_words,
        may_add_tags=may_add_tags,
    )
    if root := _xml_root(file):
        if root != "lift":
            raise file.error(
                Message("this is XML of the kind {root!r}, not a LIFT dictionary.", root=root[:40])
            )
        lift = xml.parse(file)
        definitions = map(xml.parse, [*ranges_files, *ranges.beside(file, lift)])
        declared = ranges.categories_of([*definitions, lift])
        lexicon = from_dictionary(list(lift_entries(file, lift)), declared)
        return replace(lexicon, senses=list(senses.of_lift(lift)))
    if sfm.is_toolbox(file):
        lexicon = from_dictionary(list(toolbox_entries(file)), {})
        return replace(lexicon, senses=list(senses.of_toolbox(file)))
    if jsonl.matches(file.preview()):
        return from_dictionary(list(wiktionary.entries(file)), {})
    advice = Technical(
        "To make one of its words, use `baat.merge_lexicons` with `gold=`.",
        elsewhere=Message("Add it as tagged text instead."),
    )
    raise file.error(Message("this is tagged text, not a lexicon.") + advice)


def _from_sheets(
    sheets: tables.Sheets,
    file: InputFile,
    tagset: Tagset | None,
    *,
    checks_tags: bool = True,
    keep_untagged: bool = False,
) -> Lexicon:
    """Read a table, a word list or a draft's sheet. Without ``checks_tags``, any tag is right."""
    target_tagset = tagset or Tagset.built_in("upos")
    corrections = drafts.draft_in(sheets, file)
    if corrections is None:
        entries = list(table_entries(sheets, file, target_tagset, keep_untagged=keep_untagged))
        confirmed = [
            Sense(entry.word, entry.word, glosses=entry.glosses)
            for entry in entries
            if not entry.category
        ]
    else:
        confirmed = [row.sense() for row in drafts.confirmed(corrections)]
        # People who confirm one tag of a word do not say that it has no others.
        entries = [
            RawEntry(row.line, row.word, row.tag, kind="example", glosses=row.sense().glosses)
            for row in corrections
            if row.tag
        ]
    if not entries and not confirmed:
        notes.warning(Message("{file} has no entries, or none that is accepted.", file=file.name))
    lexicon = _from_table(
        file, entries, target_tagset, strict=bool(tagset), checks_tags=checks_tags
    )
    return replace(lexicon, senses=confirmed)


def _from_table(
    file: InputFile, entries: list[RawEntry], tagset: Tagset, *, strict: bool, checks_tags: bool
) -> Lexicon:
    """Make a lexicon from the entries of a table or a word list.

    If ``strict`` is set, every category must be a tag of the tagset. Otherwise, a table with many
    other categories is taken to have a tagset of its own.
    """
    for entry in entries:
        tables.check_intact(entry.word, file, entry.line)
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
        if checks_tags and (strict or n_in_tagset >= 0.9 * len(entries)):
            line, category = min(unknown)
            raise file.error(tagset.unknown_tag_message(category), line)
        if len(tags) > max(50, len(entries) // 2):
            raise file.error(Message("these do not look like tags.") + ADD_HEADER)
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


def _from_dictionary(
    file: InputFile,
    entries: list[RawEntry],
    declared: Mapping[str, ranges.Category],
    *,
    tagset: Tagset,
    tagged_words: TaggedWords,
    may_add_tags: bool,
) -> Lexicon:
    """Make a lexicon from a dictionary's entries.

    Phrases, and senses whose category matches no tag, are left out and reported.
    """
    phrases = {entry.word for entry in entries if len(entry.word.split()) > 1}
    entries = [entry for entry in entries if len(entry.word.split()) == 1]
    counts = Counter(entry.category for entry in entries)
    matched = match_categories(entries, tagset, declared, tagged_words)
    if may_add_tags and "NOUN" not in tagset:  # Nothing is added to the universal tags.
        matched |= new_tags(list(counts), matched, declared)
    tags = {category: matched.get(category) for category in counts}
    if inferred := [
        f"{category[:40]} = {tag}"
        for category, tag in matched.items()
        if tag not in (category, tag_of(category, tagset))
    ]:
        message = Message("categories were matched to tags: {pairs}.", pairs=inferred)
        notes.info(file.error(message).located)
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
    if file.suffix == ".lift" and not declared:
        advice += Message("FLEx's .lift-ranges file may help. Keep it with the LIFT file.")
    if not any(tags.values()):
        raise file.error(cause + advice if unknown else _NO_TAGS)
    if unknown:
        notes.warning(file.error(cause + Message("Those senses were left out.") + advice).located)
    incomplete_words = {
        entry.word for entry in entries if entry.category and not tags[entry.category]
    }
    without_tag = {entry.word for entry in entries} - {
        entry.word for entry in entries if entry.category
    }
    if phrases or without_tag:
        message = Message(
            "entries that were left out: {untagged:,} with no part of speech, and {phrases:,} of "
            "several words.",
            untagged=len(without_tag),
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
