"""Comparative analysis: each tag's words and contexts, beside those of the classes that match."""

from collections import Counter
from dataclasses import dataclass

import numpy as np

from baat.corpus import Corpus, Layer, Lexicon
from baat.corpus.word_types import word_types
from baat.errors import InputError
from baat.evaluation.assessment.utility import contingency
from baat.jit import Array

LISTED = 10
EDGE = "¶"


@dataclass(frozen=True)
class Lists:
    """The commonest items by hand and in the classes, and how much the two distributions share."""

    manual: list[str]
    found: list[str]
    overlap: float


@dataclass(frozen=True)
class TagAnalysis:
    classes: list[str]
    """Those in which this is the commonest tag. With none, the tag was not discovered."""
    instances: Lists
    bigrams: Lists
    trigrams: Lists


@dataclass(frozen=True)
class Analysis:
    discovered: float
    tags: dict[str, TagAnalysis]


def from_exemplars(corpus: Corpus, exemplars: Lexicon) -> Layer:
    """The tag of every word that is an example of just one."""
    readings = map(exemplars.readings, corpus.forms.values)
    tags = corpus.forms.recode(it[0] if len(it) == 1 else "" for it in readings)
    if not tags.where(bool).any():
        raise InputError("no word of this text is listed as an example of one tag.", corpus.name)
    return tags


def analyse(corpus: Corpus, found: Layer, manual: Layer) -> Analysis:
    counts, types = contingency(found, manual), word_types(corpus)
    names = np.where(counts.any(axis=1), counts.argmax(axis=1), -1)
    words = np.array(types.tolist(), object)
    before, after, filled = np.roll(words, 1), np.roll(words, -1), corpus.lengths > 0
    before[corpus.offsets[:-1][filled]] = after[corpus.offsets[1:][filled] - 1] = EDGE
    views = words, before + " _", before + " _ " + after
    tags = {}
    for tag in np.argsort(-counts.sum(axis=0), kind="stable")[: counts.any(axis=0).sum()]:
        classes = [found.values[it] for it in np.flatnonzero(names == tag).tolist()]
        ours, theirs = manual.ids == tag, names[found.ids] == tag
        lists = (_compared(view[ours], view[theirs]) for view in views)
        tags[manual.values[int(tag)]] = TagAnalysis(sorted(classes), *lists)
    return Analysis(sum(bool(it.classes) for it in tags.values()) / len(tags), tags)


def _compared(manual: Array, found: Array) -> Lists:
    ours, theirs = Counter(manual.tolist()), Counter(found.tolist())
    shared = (min(n / len(manual), theirs[it] / max(len(found), 1)) for it, n in ours.items())
    commonest = ([it for it, _ in side.most_common(LISTED)] for side in (ours, theirs))
    return Lists(next(commonest), next(commonest), sum(shared))
