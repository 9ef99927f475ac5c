"""Help for a reviewer: likely tags and analyses, autocompletion, and special letters."""

import unicodedata
from collections import Counter, defaultdict
from collections.abc import Callable, Collection, Iterator, Sequence
from typing import NamedTuple

import numpy as np
import regex

from baat.annotation.editing import Word
from baat.annotation.interlinear import FEATURES, needs_analysis
from baat.corpus import Corpus, Layer, Tagset
from baat.corpus.tagsets import codes
from baat.tagging import Tagger
from baat.tagging.analysis.analyser import Analysis
from baat.tagging.crf.stacking import PROBABILITY_FLOOR
from baat.tagging.crf.tagger import Crf
from baat.tagging.evidence import SEPARATOR
from baat.text.scripts import direction_of

DOUBTFUL = 0.8
"""A reviewer should check a guess whose probability is below this."""
LIKELY_TAGS, MAX_COMPLETIONS, MAX_LETTERS = 5, 40, 40
MIN_PROBABILITY = 0.005
MIN_FEATURES_PROBABILITY = 0.02

LikelyTags = list[tuple[str, float]]
"""The likely tags of one word, with their probabilities."""


class Completion(NamedTuple):
    tag: str
    description: str
    complete: bool
    """Whether it is a valid tag without further sub-tags."""


def likely_tags(tagger: Tagger, corpus: Corpus) -> list[LikelyTags]:
    """For each word, the tag that the tagger chooses, and then the other likely tags.

    The tag on the Viterbi path does not always have the highest marginal probability.
    """
    probabilities, chosen = tagger.probabilities(corpus, threads=1), best_tags(tagger, corpus)
    # A stacked tagger starts with a small probability for every tag. We subtract it, because
    # with little gold it would make every word look doubtful.
    least = np.minimum(probabilities.min(axis=1, keepdims=True), PROBABILITY_FLOOR)
    probabilities = probabilities - 0.99 * least  # 1.0 would give 0 / 0 if all tags are equal.
    probabilities /= probabilities.sum(axis=1, keepdims=True)
    ranks = -probabilities
    ranks[np.arange(corpus.size), chosen.index_in(tagger.tags)] = -np.inf
    best = np.argsort(ranks, axis=1, kind="stable")[:, :LIKELY_TAGS]
    counts = (np.take_along_axis(ranks, best, axis=1) <= -MIN_PROBABILITY).sum(axis=1).tolist()
    best_probabilities = np.take_along_axis(probabilities, best, axis=1).tolist()
    return [
        [(tagger.tags[tags[rank]], round(values[rank], 3)) for rank in range(count)]
        for tags, values, count in zip(best.tolist(), best_probabilities, counts, strict=True)
    ]


def best_tags(tagger: Tagger, corpus: Corpus) -> Layer:
    """The tags that the tagger chooses, in its main layer."""
    return tagger.tag(corpus, analyse=False, threads=1).layer(tagger.layers[0])


def likely_analyses(tagger: Tagger, corpus: Corpus, lines: Collection[str]) -> list[list[Analysis]]:
    """For each word, the likely values of these interlinear lines. Those of a line are best first.

    Morphemes, glosses and categories come together. Features come with the ``tag`` that they need.
    """
    result: list[list[Analysis]] = [[] for _ in range(corpus.size)]
    words = np.flatnonzero(corpus.forms.where(needs_analysis)).tolist()
    if words and not set(lines).isdisjoint(tagger.analysis_layers):
        for word, by_analyser in zip(words, tagger.analyses(corpus, words), strict=True):
            for analyses in by_analyser.values():
                result[word] += _in_lines(analyses, lines)
    if FEATURES in lines and tagger.gives_tags:
        own_tags, likely = corpus.layer(tagger.layers[0]).tolist(), likely_tags(tagger, corpus)
        features_of = _features_given_tag(tagger, corpus)
        for word in words:
            for tag in sorted({own_tags[word], *dict(likely[word][:3])} - {""}):
                result[word] += [
                    Analysis({"tag": tag, FEATURES: features}, probability)
                    for features, probability in features_of(word, tag)
                ]
    return result


def _features_given_tag(tagger: Tagger, corpus: Corpus) -> Callable[[int, str], LikelyTags]:
    """A function that gives a word's likely features if it has some tag, with P(features | tag).

    If the tagger has not learned features, they are those that its tagset implies.
    """
    if not (isinstance(tagger, Crf) and tagger.layers[1:] == (FEATURES,)):
        tagset = tagger.tagset
        return lambda _word, tag: [(tagset.feats(tag), 1.0)] if tagset and tag in tagset else []
    probabilities = tagger.label_probabilities(corpus).astype(float) + 1e-30
    tags, features = zip(*(label.split(SEPARATOR) for label in tagger.labels), strict=True)
    labels_of = {tag: np.flatnonzero(np.array(tags) == tag) for tag in tagger.tags}

    def likely_features(word: int, tag: str) -> LikelyTags:
        if tag not in labels_of:
            return []
        labels = labels_of[tag]
        within_tag = probabilities[word, labels] / probabilities[word, labels].sum()
        return [
            (features[labels[best]], within_tag[best].item())
            for best in np.argsort(-within_tag, kind="stable")[:LIKELY_TAGS]
            if within_tag[best] >= MIN_FEATURES_PROBABILITY
        ]

    return likely_features


def _in_lines(analyses: Sequence[Analysis], lines: Collection[str]) -> list[Analysis]:
    """The analyses without their other lines. Those that then look the same become one."""
    totals: defaultdict[tuple[tuple[str, str], ...], float] = defaultdict(float)
    for analysis in analyses:
        values = tuple(item for item in analysis.values.items() if item[0] in lines)
        totals[values] += float(analysis.confidence)
    best_first = sorted(totals.items(), key=lambda item: -item[1])
    return [Analysis(dict(values), total) for values, total in best_first if values]


def first_analysis(word: Word, analyses: Sequence[Analysis]) -> dict[str, str]:
    """For the lines that a word lacks, the best values that agree with those that it has."""
    guess: dict[str, str] = {}
    for analysis in reversed(analyses):
        if all(word.get(line, value) == value for line, value in analysis.values.items()):
            guess |= analysis.values
    return {line: value for line, value in guess.items() if value and line not in word}


def usual_tags(tagset: Tagset) -> list[str]:
    """What to offer when nothing is known of a word: nouns and verbs, then other open classes."""

    def rank(tag: str) -> tuple[bool, bool]:
        return (tagset[tag].upos or tag) not in ("NOUN", "VERB"), not tagset[tag].open

    return sorted(tagset, key=rank)[:LIKELY_TAGS]


def completions(tagset: Tagset, typed: str) -> list[Completion]:
    """The tags that begin with ``typed``, and then those whose description contains it."""
    key = codes.fold_tag(typed[: codes.MAX_LENGTH])
    found = {tag: "" for tag in tagset.tags if codes.fold_tag(tag).startswith(key)}
    for main, entry in tagset.tags.items():
        if entry.takes and key.startswith(codes.fold_tag(main)):
            found |= _subtag_completions(tagset, key, main, entry.description or main, entry.takes)
    ranked = sorted(found, key=lambda tag: (tag != typed, codes.fold_tag(tag) != key))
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
        for tag in ranked[:MAX_COMPLETIONS]
    ]


def _subtag_completions(
    tagset: Tagset, key: str, main: str, meaning: str, slots: Sequence[str]
) -> Iterator[tuple[str, str]]:
    """Tags with their meanings that begin with ``key``, and add at most one sub-tag to it.

    This is a breadth-first search through the ``slots`` for sub-tags after the ``main`` tag.
    """
    queue, seen = [(main, meaning, 0)], set()
    for tag, words, place in queue:
        if (tag, place) in seen:
            continue
        seen.add((tag, place))
        if codes.fold_tag(tag).startswith(key):
            yield tag, words
        if place < len(slots) and key.startswith(codes.fold_tag(tag)):
            slot, group = slots[place], codes.group_of(slots[place])
            for code, about in tagset.subtags[group].items():
                longer = tag + tagset.separator + code
                next_place = place if slot.endswith("*") else place + 1  # A * slot repeats.
                queue.append((longer, f"{words} + {about or code}", next_place))
            if slot != group:  # The slot is optional.
                queue.append((tag, words, place + 1))


def special_letters(corpus: Corpus) -> list[str]:
    """The letters beyond ASCII that a text uses most, in alphabetical order."""
    commonest = _letter_counts(corpus).most_common()
    return sorted([letter for letter, _ in commonest if not letter.isascii()][:MAX_LETTERS])


def direction(corpus: Corpus) -> str:
    """Whether the text is written from left to right or from right to left."""
    return direction_of(corpus.forms.values)


def _letter_counts(corpus: Corpus) -> Counter[str]:
    """Counted over word types. A Latin letter and its combining marks count as one letter."""
    text = unicodedata.normalize("NFC", " ".join(corpus.forms.values).lower())
    return Counter(regex.findall(r"\p{Latin}\p{M}*|[\p{L}\p{M}]", text))
