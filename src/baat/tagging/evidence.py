"""Training data as weighted tags, also called soft labels.

Gold tags, projected tags, a speaker's answers and lexicon entries are all converted to
``Evidence``, so that every method can learn from any of them.
"""

from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from functools import cache

import numpy as np

from baat.array_types import Array
from baat.corpus import Corpus, Layer, offsets_of
from baat.corpus.guesses import without_guesses
from baat.corpus.tagsets.inference import check_plausible
from baat.corpus.word_types import word_types
from baat.errors import notes

SEPARATOR = "\t"
"""Joins the values of several layers into one tag."""
MIN_WEIGHT = 1e-3
"""Soft labels with less weight than this are dropped, to save memory."""
MAX_COMPLETIONS = 5
"""A word that lacks UPOS or XPOS shares its weight among at most this many labels."""


@dataclass(frozen=True, eq=False)
class Evidence:
    """Weighted tags for some of the words of a corpus.

    ``words``, ``labels`` and ``weights`` are arrays of equal length. Entry ``i`` says that the word
    at position ``words[i]`` of ``corpus`` has the tag ``tags[labels[i]]``, with the weight
    ``weights[i]``.

    A word may have several entries. Their weights sum to 1 for gold, and to less for a less
    reliable source. A word without entries is used only as context. ``layers`` names the layers of
    a corpus that the tags belong to.
    """

    corpus: Corpus
    tags: Sequence[str]
    layers: tuple[str, ...]
    words: Array
    labels: Array
    weights: Array
    is_gold: bool = False
    """Whether a person gave the tags. A method may then infer the missing ones from them."""

    @classmethod
    def gold(cls, corpus: Corpus, layers: Sequence[str] | None = None) -> "Evidence":
        """Make evidence from the tags in ``layers``, or else from the main tags.

        Each tagged word has the weight 1. If it has only one of UPOS and XPOS, that weight is
        shared among the full labels that agree with it. If some XPOS never occurs with a UPOS, and
        XPOS is the main layer, only XPOS is learned.
        """
        corpus = without_guesses(corpus)
        layers = tuple(layers or [corpus.tag_layer])
        check_plausible(corpus, corpus.layer(layers[0]))
        words = np.flatnonzero(corpus.layer(layers[0]).where(bool))
        joint = join_layers(corpus, layers).take(words)
        weights = np.ones(len(words), np.float32)
        has_upos, has_xpos = (corpus.layer(name).where(bool) for name in ("upos", "xpos"))
        if {"upos", "xpos"} <= set(layers) and (has_upos != has_xpos).any():
            words, joint, weights = _completed_labels(corpus, layers)
            if layers[0] == "xpos" and not np.isin(np.flatnonzero(has_xpos), words).all():
                notes.warning("Some XPOS tags never have a UPOS here, so only XPOS is learned.")
                return cls.gold(corpus, ["xpos"])
        joint = joint.compact()
        tags = sorted(joint.values)
        return cls(corpus, tags, layers, words, joint.index_in(tags), weights, is_gold=True)

    @classmethod
    def soft(cls, corpus: Corpus, tags: Sequence[str], layer: str, weights: Array) -> "Evidence":
        """Make evidence from a matrix of weights, with a row per word and a column per tag."""
        words, labels = np.nonzero(weights > MIN_WEIGHT)
        return cls(corpus, tags, (layer,), words, labels, weights[words, labels].astype(np.float32))

    @classmethod
    def concatenate(cls, parts: Sequence["Evidence"]) -> "Evidence":
        """Join the corpora of several parts, and merge their lists of tags."""
        tags = sorted({tag for part in parts for tag in part.tags})
        starts = offsets_of([part.corpus.size for part in parts])
        return cls(
            Corpus.concatenate([part.corpus for part in parts]),
            tags,
            parts[0].layers,
            np.concatenate(
                [part.words + start for part, start in zip(parts, starts, strict=False)]
            ),
            np.concatenate([Layer(part.tags, part.labels).index_in(tags) for part in parts]),
            np.concatenate([part.weights for part in parts]),
            parts[0].is_gold,
        )

    def including(self, main_tags: Iterable[str]) -> "Evidence":
        """Return a copy that also lists these main tags, even if no word has them."""
        missing = sorted(set(main_tags) - {tag.partition(SEPARATOR)[0] for tag in self.tags})
        blanks = SEPARATOR * (len(self.layers) - 1)
        return replace(self, tags=[*self.tags, *(tag + blanks for tag in missing)])

    def totals(self, groups: Array, n_groups: int) -> Array:
        """Sum the weights by group and tag, into a matrix of the shape (n_groups, tags).

        Word ``w`` of the corpus is in the group ``groups[w]``.
        """
        cells = groups[self.words].astype(np.int64) * len(self.tags) + self.labels
        totals = np.bincount(cells, self.weights, n_groups * len(self.tags))
        return totals.astype(np.float32).reshape(n_groups, len(self.tags))

    def matrix(self) -> Array:
        """Return the weights as a dense matrix of the shape (words, tags)."""
        matrix = np.zeros((self.corpus.size, len(self.tags)), np.float32)
        np.add.at(matrix.reshape(-1), self.words * len(self.tags) + self.labels, self.weights)
        return matrix


def _completed_labels(corpus: Corpus, layers: Sequence[str]) -> tuple[Array, Layer, Array]:
    """Return words, labels and weights for gold in which some words lack UPOS or XPOS.

    Such a word gets the full labels that have its one tag, in proportion to their counts: on the
    same word type if there are any, and otherwise on all words. If there is no such label, a UPOS
    stands alone, as some tagsets have no XPOS for punctuation. An XPOS is then left out.
    """
    columns = [corpus.layer("upos"), corpus.layer("xpos"), word_types(corpus)]
    rows = list(
        zip(*(layer.tolist() for layer in [*columns, join_layers(corpus, layers)]), strict=True)
    )
    # The keys are (UPOS, XPOS, word type). An empty string stands for any value.
    counts: dict[tuple[str, str, str], Counter[str]] = defaultdict(Counter)
    for (upos, xpos, word_type, label), count in Counter(rows).items():
        if upos and xpos:
            for key in word_type, "":
                counts[upos, "", key][label] += count
                counts["", xpos, key][label] += count

    @cache
    def options(upos: str, xpos: str, word_type: str, label: str) -> list[tuple[str, float]]:
        if matches := counts.get((upos, xpos, word_type)) or counts.get((upos, xpos, "")):
            likeliest = matches.most_common(MAX_COMPLETIONS)
            total = sum(count for _, count in likeliest)
            return [(match, count / total) for match, count in likeliest]
        return [(label, 1.0)] if upos else []

    entries = [(word, *option) for word, row in enumerate(rows) for option in options(*row)]
    words, labels, weights = zip(*entries, strict=True)
    return np.array(words), Layer.of(labels), np.array(weights, np.float32)


def join_layers(corpus: Corpus, layers: Sequence[str]) -> Layer:
    """Join several layers into one, with ``SEPARATOR`` between the values of each word."""
    joint = corpus.layer(layers[0])
    for layer in map(corpus.layer, layers[1:]):
        n_values = len(layer.values)
        pairs, ids = np.unique(
            joint.ids.astype(np.int64) * n_values + layer.ids, return_inverse=True
        )
        values = [
            joint.values[pair // n_values] + SEPARATOR + layer.values[pair % n_values]
            for pair in pairs
        ]
        joint = Layer(values, ids.astype(np.int32))
    return joint
