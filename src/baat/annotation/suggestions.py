"""What a reviewer is offered: likely tags, ways to finish a tag, and letters hard to type."""

import unicodedata
from collections import Counter
from collections.abc import Iterator, Sequence
from functools import lru_cache
from typing import NamedTuple

import numpy as np
import regex

from baat.corpus import Corpus, Layer, Tagset, codes
from baat.kernels import Array
from baat.tagging import Tagger
from baat.tagging.prior import Prior
from baat.text.scripts import direction_of

DOUBTFUL = 0.8
"""A guess that is less likely than this deserves a look."""
LIKELY_TAGS, COMPLETIONS, LETTERS = 5, 40, 40
UNLIKELY, SENTENCES_AT_ONCE = 0.005, 4000

Likely = list[tuple[str, float]]


class Completion(NamedTuple):
    tag: str
    description: str
    complete: bool
    """Whether it is a valid tag as it stands."""


def likely_tags(tagger: Tagger, tagset: Tagset, corpus: Corpus) -> list[Likely]:
    """For each word, tags of ``tagset`` with their probabilities, the likeliest first."""
    tags, links = _shared_out(tagger, tagset)
    probabilities = tagger.probabilities(corpus, threads=1)
    if links is not None:
        probabilities = probabilities @ links
    best = np.argsort(-probabilities, axis=1, kind="stable")[:, :LIKELY_TAGS]
    chances = np.take_along_axis(probabilities, best, axis=1).tolist()
    return [
        [(tags[tag], round(p, 3)) for tag, p in zip(row, ps, strict=True) if p >= UNLIKELY]
        for row, ps in zip(best.tolist(), chances, strict=True)
    ]


def best_tags(tagger: Tagger, tagset: Tagset, corpus: Corpus) -> Layer:
    """The first of each word's ``likely_tags``, in bounded memory. Empty where there is none."""
    (tags, links), best = _shared_out(tagger, tagset), []
    for sentences in np.array_split(np.arange(len(corpus)), 1 + len(corpus) // SENTENCES_AT_ONCE):
        chances = tagger.probabilities(corpus.select(sentences), threads=1)
        chances = chances if links is None else chances @ links
        best.append(np.where(chances.max(axis=1) >= UNLIKELY, chances.argmax(axis=1), len(tags)))
    return Layer([*tags, ""], np.concatenate(best).astype(np.int32))


def usual_tags(tagset: Tagset) -> list[str]:
    """What to offer when nothing is known of a word: nouns and verbs, then other open classes."""

    def rank(tag: str) -> tuple[bool, bool]:
        return (tagset[tag].upos or tag) not in ("NOUN", "VERB"), not tagset[tag].open

    return sorted(tagset, key=rank)[:LIKELY_TAGS]


@lru_cache(maxsize=4)
def _shared_out(tagger: Tagger, tagset: Tagset) -> tuple[Sequence[str], Array | None]:
    """The tags that stand for a tagger's, and their shares of each unless they are the same."""
    if (prior := Prior(tagger)).fits(tagset):
        return tagger.tags, None
    tags = prior.candidates(tagset)
    links = prior.weights(tags, tagset)
    return tags, links / np.maximum(links.sum(axis=1, keepdims=True), 1e-9)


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
