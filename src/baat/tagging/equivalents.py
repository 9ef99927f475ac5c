"""The tags of a tagset that stand for each UPOS, to convert lexicons and affixes to that tagset."""

from collections.abc import Iterable, Sequence

from baat.corpus import UPOS, Corpus, Lexicon, Tag, Tagset
from baat.corpus.lexicon import Entry
from baat.corpus.tagsets.examples import example_lexicon, is_punctuation, punctuation_tags
from baat.corpus.tagsets.mapping import upos_of
from baat.corpus.tagsets.schema import EXAMPLES
from baat.corpus.word_types import word_types
from baat.formats.lexicons.categories import extend_tagset, tag_of
from baat.formats.lexicons.reading import LexiconLike, read_lexicon


def default_tag(tagset: Tagset, tags: Sequence[str], upos: str) -> str:
    """Which of ``tags``, that all have this UPOS, a word gets if nothing else is known about it.

    We prefer a tag without sub-tags, then an open class, then a tag whose code or description is
    the name of the part of speech, and then the first in the tagset.
    """

    def preference(tag: str) -> tuple[bool, int, bool, bool]:
        entry = tagset[tag]
        openness = {True: 2, None: 1, False: 0}[entry.open]
        is_named = tag_of(entry.description, Tagset.built_in("upos")) == upos
        return not entry.main, openness, tag == upos, is_named

    return max(tags, key=preference)


def stated_upos(tagset: Tagset, tag: str) -> str | None:
    """The UPOS of a tag by the tagset's mapping, or else by its code or description."""
    universal = Tagset.built_in("upos")
    entry = tagset[tag]
    names = filter(None, [entry.description, entry.main or tag])
    by_name = (tag_of(name, universal) for name in names if len(name) > 2 or not entry.examples)
    return upos_of(tagset, tag) or next(filter(None, by_name), None)


def tags_by_upos(tagset: Tagset) -> dict[str, list[str]]:
    """The tags that stand for each UPOS, with the default tag first."""
    members: dict[str, list[str]] = {}
    for tag in tagset:
        if upos := stated_upos(tagset, tag):
            members.setdefault(upos, []).append(tag)
    return {
        upos: list(dict.fromkeys([default_tag(tagset, tags, upos), *tags]))
        for upos, tags in members.items()
    }


def accepting_upos(tagset: Tagset) -> Tagset:
    """The tagset with every UPOS that it can convert, for reading a lexicon or affixes."""
    return tagset if tagset.layer == "upos" else extend_tagset(tags_by_upos(tagset), tagset)


def upos_among(tags: Iterable[str], tagset: Tagset) -> set[str]:
    """Which of the tags of a lexicon or an affix file are UPOS, and not tags of the tagset.

    A code such as ADV may be both. It is taken as UPOS if all the other tags are UPOS too.
    """
    tags = set(tags)
    foreign = {tag for tag in tags if tag in UPOS and tag not in tagset}
    return tags if foreign and tags <= set(UPOS) else foreign


def lexicon_in_tagset(lexicon: Lexicon, tagset: Tagset) -> Lexicon:
    """Convert the entries of a lexicon that are in UPOS to the tags of the tagset.

    A word gets the tags of that UPOS of which it is an example. Any other word gets the default tag
    if that is an open class, and otherwise all the tags of that UPOS, with the default first.
    """
    universal = upos_among(lexicon.tags, tagset)
    if not universal:
        return lexicon
    members = tags_by_upos(tagset)
    examples = example_lexicon(tagset)
    marks = punctuation_tags(tagset, (entry.word for entry in lexicon if entry.tag == "PUNCT"))
    entries = []
    for entry in lexicon:
        if entry.tag not in universal:
            entries.append(entry)
        elif entry.tag == "PUNCT" and marks:
            entries.append(entry._replace(tag=marks[entry.word]))
        elif tags := members.get(nearest_class(entry.tag, list(members)) or ""):
            listed = [tag for tag in examples.readings(entry.word) if tag in tags]
            chosen = listed or (tags[:1] if tagset[tags[0]].open else tags)
            for tag in chosen:
                weight = entry.weight if tag == chosen[0] or listed else entry.weight / 2
                entries.append(Entry(entry.word, tag, weight, entry.kind))
    return Lexicon.of(entries)


def implied_entries(
    lexicon: Lexicon, text: Corpus, tagset: Tagset | None, other_tags: Iterable[str] = ()
) -> Lexicon:
    """The entries that a lexicon need not list: the tagset's examples, and the text's punctuation.

    Without a tagset, a mark gets the tag that the lexicon gives to similar marks, or else PUNCT.
    """
    examples = example_lexicon(tagset) if tagset else Lexicon()
    if not tagset:
        words: dict[str, list[str]] = {tag: [] for tag in other_tags}
        for entry in lexicon:
            listed = words.setdefault(entry.tag, [])
            if len(listed) < EXAMPLES:
                listed.append(entry.word)
        tagset = Tagset("", {tag: Tag(examples=tuple(listed)) for tag, listed in words.items()})
        if not punctuation_tags(tagset, "."):
            tagset = Tagset.built_in("upos")
    marks = punctuation_tags(tagset, filter(is_punctuation, word_types(text).values))
    entries = [
        *examples,
        *(Entry(*pair) for pair in marks.items() if not examples.readings(pair[0])),
    ]
    listed_words = set(lexicon.words)
    return Lexicon.of(entry for entry in entries if entry.word not in listed_words)


def read_in_tagset(files: LexiconLike, tagset: Tagset | None, encoding: str | None) -> Lexicon:
    """Read a lexicon that is in the tagset or in UPOS, and return it in the tagset."""
    if not tagset:
        return read_lexicon(files, None, encoding)
    return lexicon_in_tagset(read_lexicon(files, accepting_upos(tagset), encoding), tagset)


def nearest_class(name: str, names: Sequence[str]) -> str | None:
    """The same class if the tagset has it. Otherwise a similar one, such as NOUN for PROPN."""
    if name in names:
        return name
    universal = Tagset.built_in("upos")
    if name not in universal:
        return None
    group = universal.to_level(name, "universal")
    similar = [tag for tag in universal if universal.to_level(tag, "universal") == group]
    similar = ["PUNCT"] if name == "SYM" else [] if group == "X" else similar
    return next((tag for tag in similar if tag in names), None)
