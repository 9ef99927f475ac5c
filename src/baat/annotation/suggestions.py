"""What a reviewer is offered: likely tags, ways to finish a tag, and letters hard to type."""

import unicodedata
from collections import Counter
from collections.abc import Iterator, Sequence
from typing import NamedTuple

import numpy as np
import regex

from baat.corpus import Corpus, Layer, Tagset
from baat.corpus.tagsets import codes
from baat.tagging import Tagger
from baat.tagging.crf.stacking import FLOOR
from baat.text.scripts import direction_of

DOUBTFUL = 0.8
"""A guess that is less likely than this deserves a look."""
LIKELY_TAGS, COMPLETIONS, LETTERS = 5, 40, 40
UNLIKELY = 0.005

Likely = list[tuple[str, float]]


class Completion(NamedTuple):
    tag: str
    description: str
    complete: bool
    """Whether it is a valid tag as it stands."""


def likely_tags(tagger: Tagger, corpus: Corpus) -> list[Likely]:
    """For each word, tags with their probabilities: the one that ``tag`` gives, then the likeliest.

    The tag on the best path through a sentence is not always the likeliest for its word alone.
    """
    probabilities, chosen = tagger.probabilities(corpus, threads=1), best_tags(tagger, corpus)
    # A tagger built on another begins with some probability for every tag. Until it has learned
    # from enough gold, that would make every word look doubtful.
    least = np.minimum(probabilities.min(axis=1, keepdims=True), FLOOR)
    probabilities = probabilities - 0.99 * least  # Not all of it, as the tags may be all alike.
    probabilities /= probabilities.sum(axis=1, keepdims=True)
    ranks = -probabilities
    ranks[np.arange(corpus.size), chosen.index_in(tagger.tags)] = -np.inf
    best = np.argsort(ranks, axis=1, kind="stable")[:, :LIKELY_TAGS]
    shown = np.take_along_axis(ranks, best, axis=1) <= -UNLIKELY
    chances = np.take_along_axis(probabilities, best, axis=1).tolist()
    return [
        [(tagger.tags[tag], round(p, 3)) for tag, p in zip(row[:count], ps, strict=False)]
        for row, ps, count in zip(best.tolist(), chances, shown.sum(axis=1).tolist(), strict=True)
    ]


def best_tags(tagger: Tagger, corpus: Corpus) -> Layer:
    """The main tags that ``tag`` gives."""
    return tagger.tag(corpus, threads=1).layer(tagger.layers[0])


def usual_tags(tagset: Tagset) -> list[str]:
    """What to offer when nothing is known of a word: nouns and verbs, then other open classes."""

    def rank(tag: str) -> tuple[bool, bool]:
        return (tagset[tag].upos or tag) not in ("NOUN", "VERB"), not tagset[tag].open

    return sorted(tagset, key=rank)[:LIKELY_TAGS]


def completions(tagset: Tagset, typed: str) -> list[Completion]:
    """Tags that begin as typed, a sub-tag at a time, and then those described with that word."""
    key = codes.loose(typed[: codes.MAX_LENGTH])
    found = {tag: "" for tag in tagset.tags if codes.loose(tag).startswith(key)}
    for main, entry in tagset.tags.items():
        if entry.takes and key.startswith(codes.loose(main)):
            found |= _extended(tagset, key, main, entry.description or main, entry.takes)
    ranked = sorted(found, key=lambda tag: (tag != typed, codes.loose(tag) != key))
    wanted = typed.strip().casefold()
    ranked += [
        tag
        for tag, entry in tagset.tags.items()
        if tag not in found and wanted in entry.description.casefold()
    ]
    return [
        Completion(tag, tagset.explain(tag), True)
        if tag in tagset
        else Completion(tag, found.get(tag) or tagset.tags[tag].description, False)
        for tag in ranked[:COMPLETIONS]
    ]


def _extended(
    tagset: Tagset, key: str, main: str, meaning: str, slots: Sequence[str]
) -> Iterator[tuple[str, str]]:
    """Each way of reading ``key`` as the beginning of a tag, and one sub-tag further."""
    queue, seen = [(main, meaning, 0)], set()
    for tag, words, place in queue:
        if (tag, place) in seen:
            continue
        seen.add((tag, place))
        if codes.loose(tag).startswith(key):
            yield tag, words
        if place < len(slots) and key.startswith(codes.loose(tag)):
            slot, group = slots[place], codes.group_of(slots[place])
            for code, about in tagset.subtags[group].items():
                longer = tag + tagset.separator + code
                queue.append((longer, f"{words} + {about or code}", place + (slot[-1] != "*")))
            if slot != group:
                queue.append((tag, words, place + 1))


def special_letters(corpus: Corpus) -> list[str]:
    """The letters beyond ASCII that a text uses most, in alphabetical order."""
    counts = _letter_counts(corpus)
    return sorted([it for it, _ in counts.most_common() if not it.isascii()][:LETTERS])


def direction(corpus: Corpus) -> str:
    return direction_of(corpus.forms.values)


def _letter_counts(corpus: Corpus) -> Counter[str]:
    """In word types. A mark that has no composed form stays with its letter."""
    text = unicodedata.normalize("NFC", " ".join(corpus.forms.values).lower())
    return Counter(regex.findall(r"\p{Latin}\p{M}*|[\p{L}\p{M}]", text))
