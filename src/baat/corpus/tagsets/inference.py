"""Inferring a tagset from a tagged corpus.

Many tagsets build a tag from a main class and sub-tags. Three heuristics look for such a structure:
by position (``NNN-3SN--``), by separator (``PRON_DEM``) and by single letters (``NBS``). The corpus
also gives each tag its examples and its UPOS, and shows whether its class is open.
"""

from collections import Counter, defaultdict
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace
from pathlib import PurePath
from typing import NamedTuple

import numpy as np

from baat.corpus.arrays import UPOS, file_and_line
from baat.corpus.corpus import Corpus
from baat.corpus.layer import Layer
from baat.corpus.tagsets.codes import MAX_LENGTH
from baat.corpus.tagsets.schema import EXAMPLES, FILLER, MAX_SLOTS, Tag, TagsetDefinition
from baat.errors import InputError
from baat.messages import Message

MAX_TAGS = 2_000
"""A column with more distinct values than this is assumed not to hold tags."""
SEPARATORS = "._-:+|/"
MIN_SIMILAR_TAGS = 3
"""How many tags must have the same structure before we accept that structure."""
MIN_OPEN_TYPES = 3
"""An open word class has at least this many word types."""
MIN_OPEN_VOCABULARY = 0.02
"""An open word class has at least this proportion of all the word types in the corpus."""
MIN_OPEN_HAPAXES = 0.05
"""At least this proportion of an open class's tokens are words that occur only once."""


class Structure(NamedTuple):
    """How the tags of a tagset are built from main classes and sub-tags."""

    pieces: dict[str, list[str]]
    """For each tag that has parts, its main class followed by its sub-tags."""
    takes: dict[str, tuple[str, ...]]
    """Each main class's slots: one for each position, or a single one that repeats."""
    separator: str = ""


def infer(corpus: Corpus, layer: str, described: Mapping[str, Tag]) -> TagsetDefinition:
    """The tagset that a layer uses. ``described`` has any tags whose descriptions are known."""
    tags = corpus.layer(layer).compact()
    used_tags = sorted(filter(None, tags.values))
    check_plausible(corpus, tags)
    pieces, takes, separator = (
        _by_position(used_tags)
        or _by_separator(used_tags)
        or _by_letters(used_tags)
        or Structure({}, {})
    )
    main_classes = tags.recode(pieces.get(tag, [tag])[0] for tag in tags.values)
    tag_entries = _describe_tags(corpus, tags, described)
    class_entries = _describe_tags(corpus, main_classes, described) if pieces else tag_entries

    entries = {
        main: replace(class_entries[main], takes=takes.get(main, ())) for main in class_entries
    }
    subtags: dict[str, dict[str, str]] = defaultdict(dict)
    for tag, (main, *codes) in pieces.items():
        entries[tag] = replace(tag_entries[tag], main=main, open=None)
        slots = takes[main]
        for position, code in enumerate(codes):
            slot = slots[min(position, len(slots) - 1)]  # The last slot may repeat.
            subtags[slot.removesuffix("*")][code] = ""
    first_file = corpus.name.partition(", ")[0]
    name = PurePath(first_file).name.partition(".")[0] or "inferred"
    groups = {group: dict(sorted(subtags[group].items())) for group in sorted(subtags)}
    return TagsetDefinition(
        name, dict(sorted(entries.items())), subtags=groups, separator=separator
    )


def check_plausible(corpus: Corpus, tags: Layer) -> None:
    """Raise an ``InputError`` if a column seems to hold something other than tags."""
    used_tags = [tag for tag in tags.compact().values if tag]
    if not used_tags:
        raise InputError("there are no tagged words here.", corpus.name)
    advice = Message("Are the tags in another column?")
    if len(used_tags) > MAX_TAGS:
        problem = Message(
            "there are {count:,} different tags, such as {tag!r}, and a tagset may have {limit:,}.",
            count=len(used_tags),
            tag=used_tags[-1][:MAX_LENGTH],
            limit=MAX_TAGS,
        )
        raise InputError(problem + advice, corpus.name)
    longest = max(used_tags, key=len)
    if len(longest) > MAX_LENGTH:
        file, line = file_and_line(corpus, int(tags.where(lambda tag: tag == longest).argmax()))
        problem = Message("{tag!r}... is too long for a tag.", tag=longest[:20])
        raise InputError(problem + advice, file, line)


def _describe_tags(corpus: Corpus, tags: Layer, described: Mapping[str, Tag]) -> dict[str, Tag]:
    """An entry for each tag, with its most frequent words and UPOS, and whether it is open."""
    words_by_tag = _cooccurrences(tags, corpus.forms)
    upos_by_tag = _cooccurrences(tags, corpus.layer("upos"))
    vocabulary_size = sum(len(counts) for _, counts in words_by_tag.values())

    def entry(tag: str) -> Tag:
        examples, counts = words_by_tag[tag]
        is_large = len(counts) >= max(MIN_OPEN_TYPES, MIN_OPEN_VOCABULARY * vocabulary_size)
        is_open = is_large and counts.count(1) >= MIN_OPEN_HAPAXES * sum(counts)
        frequent_upos, _ = upos_by_tag[tag]
        upos = [value for value in frequent_upos if value in UPOS]
        levels = {"upos": upos[0]} if upos else {}
        return Tag(described.get(tag, Tag()).description, examples, is_open, levels)

    return {tag: entry(tag) for tag in words_by_tag if tag}


def _cooccurrences(tags: Layer, other: Layer) -> dict[str, tuple[tuple[str, ...], list[int]]]:
    """For each tag, the values of ``other`` that occur with it most often, and all the counts.

    There is one count for each distinct value that occurs with the tag, with the highest first.
    """
    size = len(other.values)
    # Each pair of ids is packed into one integer, as these are much quicker to count.
    pairs, counts = np.unique(tags.ids.astype(np.int64) * size + other.ids, return_counts=True)
    tag_ids, value_ids = np.divmod(pairs, size)
    order = np.lexsort((-counts, tag_ids))
    rows = np.split(order, np.searchsorted(tag_ids, np.arange(1, len(tags.values))))
    return {
        tag: (
            tuple(other.values[value_id] for value_id in value_ids[row[:EXAMPLES]]),
            counts[row].tolist(),
        )
        for tag, row in zip(tags.values, rows, strict=True)
    }


def _by_position(tags: Sequence[str]) -> Structure | None:
    """The structure of positional tags, which have one length and are padded: ``NNN-3SN--``."""
    length = Counter(map(len, tags)).most_common(1)[0][0]
    same_length = [tag for tag in tags if len(tag) == length and " " not in tag]
    padded = sum(tag.endswith(FILLER) or 2 * FILLER in tag for tag in same_length)
    if (
        len(same_length) < 0.9 * len(tags)
        or padded < MIN_SIMILAR_TAGS
        or not 2 < length <= MAX_SLOTS
    ):
        return None
    # The second letter is a subclass of the first, so each main class has its own group for it.
    later_slots = [f"position{position}" for position in range(3, length + 1)]
    takes = {
        tag[0]: (_group_name(tag[0]), *later_slots) for tag in same_length if tag[0] not in tags
    }
    return Structure({tag: list(tag) for tag in same_length if tag[0] in takes}, takes)


def _by_separator(tags: Sequence[str]) -> Structure | None:
    """The structure of tags whose parts have a separator, as in ``ATDs.b.P`` or ``PRON_DEM``."""

    def split_at(separator: str) -> dict[str, list[str]]:
        split = {tag: tag.split(separator) for tag in tags if separator in tag}
        return {tag: parts for tag, parts in split.items() if all(map(str.strip, parts))}

    separator = max(SEPARATORS, key=lambda candidate: len(split_at(candidate)))
    pieces = split_at(separator)
    # Parts must recur. Otherwise these are only a few names that happen to contain a hyphen.
    counts = Counter(part for tag in tags for part in pieces.get(tag, [tag]))
    recurring = {part for part, count in counts.items() if count > 1}
    if sum(not recurring.isdisjoint(parts) for parts in pieces.values()) < MIN_SIMILAR_TAGS:
        return None
    takes = _repeating_slots(parts[0] for parts in pieces.values())
    # A sub-tag such as DEF means the same after every main class, but a single letter seldom
    # does. So if most sub-tags are longer than a letter, all main classes share one group.
    subtags = [subtag for parts in pieces.values() for subtag in parts[1:]]
    if 2 * sum(len(subtag) > 1 for subtag in subtags) > len(subtags):
        takes = dict.fromkeys(takes, ("sub*",))
    return Structure(pieces, takes, separator)


def _by_letters(tags: Sequence[str]) -> Structure | None:
    """The structure of tags in which each sub-tag is one letter, as in ``NBS``.

    A main class is the shortest prefix after which single letters combine freely.
    """
    suffixes_by_prefix: dict[str, set[str]] = defaultdict(set)
    for tag in filter(str.isalnum, tags):
        for position in range(1, len(tag)):
            suffixes_by_prefix[tag[:position]].add(tag[position:])
    pieces: dict[str, list[str]] = {}
    for main in sorted(suffixes_by_prefix, key=len):
        suffixes = suffixes_by_prefix[main]
        single_letters = {suffix for suffix in suffixes if len(suffix) == 1}
        if len(single_letters) < MIN_SIMILAR_TAGS or main in pieces:
            continue
        # A sub-tag must stand alone or be in several tags, so that NEG is not N with E and G.
        counts = Counter(letter for suffix in suffixes for letter in set(suffix))
        subtags = single_letters | {letter for letter, count in counts.items() if count > 1}
        combinations = sorted(
            suffix for suffix in suffixes if set(suffix) <= subtags and main + suffix not in pieces
        )
        combine_freely = len(combinations) >= len(single_letters) + MIN_SIMILAR_TAGS
        if combine_freely or (len(main) > 1 and main in tags):
            pieces |= {main + suffix: [main, *suffix] for suffix in combinations}
    if not pieces:
        return None
    return Structure(pieces, _repeating_slots(parts[0] for parts in pieces.values()))


def _repeating_slots(mains: Iterable[str]) -> dict[str, tuple[str, ...]]:
    """Give each main class one slot, which takes any number of sub-tags from its own group."""
    return {main: (_group_name(main) + "*",) for main in mains}


def _group_name(main: str) -> str:
    """The name of a main class's own group, which must not end like a slot's ``?`` or ``*``."""
    return f"{main}_" if main.endswith(("?", "*")) else main
