"""Finding the tagset that a corpus uses: its tags, how they are built, and what they go with."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace
from pathlib import PurePath
from typing import NamedTuple

import numpy as np

from baat.corpus.arrays import UPOS, place_of
from baat.corpus.corpus import Corpus
from baat.corpus.layer import Layer
from baat.corpus.tagsets.codes import MAX_LENGTH
from baat.corpus.tagsets.schema import EXAMPLES, FILLER, MAX_SLOTS, Tag, TagsetDefinition
from baat.errors import InputError
from baat.messages import Message

MAX_TAGS = 2_000
SEPARATORS = "._-:+|/"
PATTERN = 3
"""How many tags must be built alike before it counts as a pattern."""
OPEN_VOCABULARY, OPEN_NOVELTY = 0.02, 0.05
"""An open class has this share of all word types, and this share of its words occur only once."""


class Structure(NamedTuple):
    pieces: dict[str, list[str]]
    """Each combination's main class and sub-tags."""
    takes: dict[str, tuple[str, ...]]
    """Each main class's slots: one for each position, or a single one that repeats."""
    separator: str = ""


def infer(corpus: Corpus, layer: str, described: Mapping[str, Tag]) -> TagsetDefinition:
    """A tag that is among the ``described`` gets its description from there."""
    tags = corpus.layer(layer).compact()
    used = sorted(filter(None, tags.values))
    check_plausible(corpus, tags)
    pieces, takes, separator = (
        _by_position(used) or _by_separator(used) or _by_letters(used) or Structure({}, {})
    )
    mains = tags.recode(pieces.get(tag, [tag])[0] for tag in tags.values)
    own = _describe(corpus, tags, described)
    classes = _describe(corpus, mains, described) if pieces else own

    entries = {main: replace(classes[main], takes=takes.get(main, ())) for main in classes}
    subtags: dict[str, dict[str, str]] = defaultdict(dict)
    for tag, (main, *others) in pieces.items():
        entries[tag] = replace(own[tag], main=main, open=None)
        for place, code in enumerate(others):
            subtags[takes[main][min(place, len(takes[main]) - 1)].removesuffix("*")][code] = ""
    name = PurePath(corpus.name.partition(", ")[0]).name.partition(".")[0] or "inferred"
    groups = {group: dict(sorted(subtags[group].items())) for group in sorted(subtags)}
    return TagsetDefinition(
        name, dict(sorted(entries.items())), subtags=groups, separator=separator
    )


def check_plausible(corpus: Corpus, tags: Layer) -> None:
    """Refuse a column that holds something other than tags."""
    used = [tag for tag in tags.compact().values if tag]
    if not used:
        raise InputError("there are no tagged words here.", corpus.name)
    advice = Message("Are the tags in another column?")
    if len(used) > MAX_TAGS:
        found = Message(
            "there are {count:,} different tags, such as {tag!r}, and a tagset may have {limit:,}.",
            count=len(used),
            tag=used[-1][:MAX_LENGTH],
            limit=MAX_TAGS,
        )
        raise InputError(found + advice, corpus.name)
    if len(longest := max(used, key=len)) > MAX_LENGTH:
        place = place_of(corpus, int(tags.where(longest.__eq__).argmax()))
        raise InputError(
            Message("{tag!r}... is too long for a tag.", tag=longest[:20]) + advice, *place
        )


def _describe(corpus: Corpus, tags: Layer, described: Mapping[str, Tag]) -> dict[str, Tag]:
    words = _commonest(tags, corpus.forms)
    universal = _commonest(tags, corpus.layer("upos"))
    vocabulary = sum(len(counts) for _, counts in words.values())

    def entry(tag: str) -> Tag:
        examples, counts = words[tag]
        large = len(counts) >= max(PATTERN, OPEN_VOCABULARY * vocabulary)
        is_open = large and counts.count(1) >= OPEN_NOVELTY * sum(counts)
        upos = [it for it in universal[tag][0] if it in UPOS]
        levels = {"upos": upos[0]} if upos else {}
        return Tag(described.get(tag, Tag()).description, examples, is_open, levels)

    return {tag: entry(tag) for tag in words if tag}


def _commonest(tags: Layer, other: Layer) -> dict[str, tuple[tuple[str, ...], list[int]]]:
    """For each tag: the values of ``other`` that it has most often, and the counts of all."""
    size = len(other.values)
    pairs, counts = np.unique(tags.ids.astype(np.int64) * size + other.ids, return_counts=True)
    owners, values = np.divmod(pairs, size)
    order = np.lexsort((-counts, owners))
    rows = np.split(order, np.searchsorted(owners, np.arange(1, len(tags.values))))
    return {
        tag: (tuple(other.values[it] for it in values[row[:EXAMPLES]]), counts[row].tolist())
        for tag, row in zip(tags.values, rows, strict=True)
    }


def _by_position(tags: Sequence[str]) -> Structure | None:
    """Tags of one length, padded with a filler: ``NNN-3SN--``."""
    length = Counter(map(len, tags)).most_common(1)[0][0]
    regular = [tag for tag in tags if len(tag) == length and " " not in tag]
    padded = sum(tag.endswith(FILLER) or 2 * FILLER in tag for tag in regular)
    if len(regular) < 0.9 * len(tags) or padded < PATTERN or not 2 < length <= MAX_SLOTS:
        return None
    # The second letter narrows the first, and so means something else after each.
    later = [f"position{place}" for place in range(3, length + 1)]
    takes = {tag[0]: (_group(tag[0]), *later) for tag in regular if tag[0] not in tags}
    return Structure({tag: list(tag) for tag in regular if tag[0] in takes}, takes)


def _by_separator(tags: Sequence[str]) -> Structure | None:
    """``ATDs.b.P`` or ``PRON_DEM``, but not a few names that happen to have a hyphen."""

    def cut(separator: str) -> dict[str, list[str]]:
        split = {tag: tag.split(separator) for tag in tags if separator in tag}
        return {tag: pieces for tag, pieces in split.items() if all(map(str.strip, pieces))}

    separator = max(SEPARATORS, key=lambda it: len(cut(it)))
    pieces = cut(separator)
    uses = Counter(piece for tag in tags for piece in pieces.get(tag, [tag]))
    if sum(any(uses[piece] > 1 for piece in it) for it in pieces.values()) < PATTERN:
        return None
    # DEF means the same wherever it stands, but a mere letter seldom does.
    subtags = [piece for it in pieces.values() for piece in it[1:]]
    shared = 2 * sum(len(piece) > 1 for piece in subtags) > len(subtags)
    takes = _repeating(main for main, *_ in pieces.values())
    return Structure(pieces, dict.fromkeys(takes, ("sub*",)) if shared else takes, separator)


def _by_letters(tags: Sequence[str]) -> Structure | None:
    """``NBS``: a main class is the shortest start after which single letters combine freely."""
    tails: dict[str, set[str]] = defaultdict(set)
    for tag in filter(str.isalnum, tags):
        for at in range(1, len(tag)):
            tails[tag[:at]].add(tag[at:])
    pieces: dict[str, list[str]] = {}
    for main in sorted(tails, key=len):
        single = {tail for tail in tails[main] if len(tail) == 1}
        if len(single) < PATTERN or main in pieces:
            continue
        # Asking for a letter that is in several tags keeps NEG from being N with E and G.
        uses = Counter(letter for tail in tails[main] for letter in set(tail))
        letters = single | {letter for letter, count in uses.items() if count > 1}
        built = sorted(it for it in tails[main] if letters >= set(it) and main + it not in pieces)
        if len(built) >= len(single) + PATTERN or (len(main) > 1 and main in tags):
            pieces |= {main + tail: [main, *tail] for tail in built}
    return Structure(pieces, _repeating(it[0] for it in pieces.values())) if pieces else None


def _repeating(mains: Iterable[str]) -> dict[str, tuple[str, ...]]:
    return {main: (_group(main) + "*",) for main in mains}


def _group(main: str) -> str:
    """The name of a main class's own group, which must not end like a slot's ``?`` or ``*``."""
    return main + "_" * main.endswith(("?", "*"))
