"""Comparative analysis of induced word classes.

Each class is mapped to its most frequent gold tag (many-to-one). For each tag, we then compare the
words that have that gold tag with the words in its classes: first the words themselves, then their
left neighbours (bigrams), and then both their neighbours (trigrams).
"""

from collections import Counter
from dataclasses import dataclass

import numpy as np

from baat.array_types import Array
from baat.corpus import Corpus, Layer, Lexicon
from baat.corpus.word_types import word_types
from baat.errors import InputError
from baat.evaluation.assessment.utility import contingency

MAX_LISTED = 10
"""How many of the most frequent words or contexts are kept."""
EDGE = "¶"
"""In a context, this stands for the start or the end of the sentence."""


@dataclass(frozen=True)
class FrequentItems:
    """The most frequent words or contexts of a gold tag, and of the classes that map to it."""

    manual: list[str]
    """Those of the gold tag."""
    found: list[str]
    """Those of the classes."""
    overlap: float
    """The histogram intersection of the two whole distributions, from 0 to 1."""


@dataclass(frozen=True)
class TagAnalysis:
    """The comparison for one gold tag."""

    classes: list[str]
    """The classes that map to this tag. If there are none, the tag was not discovered."""
    instances: FrequentItems
    bigrams: FrequentItems
    trigrams: FrequentItems


@dataclass(frozen=True)
class Analysis:
    """The comparison for all gold tags, with the most frequent tag first."""

    discovered: float
    """The proportion of the gold tags that some class maps to."""
    tags: dict[str, TagAnalysis]


def from_exemplars(corpus: Corpus, exemplars: Lexicon) -> Layer:
    """Make gold tags from lists of example words. A word with several tags is left untagged."""
    readings = map(exemplars.readings, corpus.forms.values)
    tags = corpus.forms.recode(
        word_tags[0] if len(word_tags) == 1 else "" for word_tags in readings
    )
    if not tags.where(bool).any():
        raise InputError("no word of this text is listed as an example of one tag.", corpus.name)
    return tags


def analyse(corpus: Corpus, predicted: Layer, gold: Layer) -> Analysis:
    """Compare the ``predicted`` classes of a corpus's words with their ``gold`` tags."""
    counts = contingency(predicted, gold)  # (classes, tags)
    tag_of_class = np.where(counts.any(axis=1), counts.argmax(axis=1), -1)
    words, bigrams, trigrams = _words_and_contexts(corpus)
    tag_counts = counts.sum(axis=0)
    most_frequent_first = np.argsort(-tag_counts, kind="stable")[: np.count_nonzero(tag_counts)]
    tags = {}
    for tag in most_frequent_first.tolist():
        class_ids = np.flatnonzero(tag_of_class == tag).tolist()
        has_tag = gold.ids == tag
        in_classes = tag_of_class[predicted.ids] == tag
        tags[gold.values[tag]] = TagAnalysis(
            classes=sorted(predicted.values[class_id] for class_id in class_ids),
            instances=_compare_items(words[has_tag], words[in_classes]),
            bigrams=_compare_items(bigrams[has_tag], bigrams[in_classes]),
            trigrams=_compare_items(trigrams[has_tag], trigrams[in_classes]),
        )
    discovered = sum(bool(analysis.classes) for analysis in tags.values())
    return Analysis(discovered / len(tags), tags)


def _words_and_contexts(corpus: Corpus) -> tuple[Array, Array, Array]:
    """Three strings for each word, such as ``cat``, ``the _`` and ``the _ sat``."""
    words = np.array(word_types(corpus).tolist(), object)
    before, after = np.roll(words, 1), np.roll(words, -1)
    has_words = corpus.lengths > 0
    before[corpus.offsets[:-1][has_words]] = EDGE
    after[corpus.offsets[1:][has_words] - 1] = EDGE
    return words, before + " _", before + " _ " + after


def _compare_items(gold: Array, predicted: Array) -> FrequentItems:
    gold_counts = Counter(gold.tolist())
    predicted_counts = Counter(predicted.tolist())
    overlap = sum(
        min(count / len(gold), predicted_counts[item] / max(len(predicted), 1))
        for item, count in gold_counts.items()
    )
    return FrequentItems(
        manual=[item for item, _ in gold_counts.most_common(MAX_LISTED)],
        found=[item for item, _ in predicted_counts.most_common(MAX_LISTED)],
        overlap=overlap,
    )
