"""What a tagger learns from. Gold tags, votes, answers and lexicon entries all take this shape."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace

import numpy as np

from baat.corpus import Corpus, Layer, offsets_of
from baat.corpus.tagsets.inference import check_plausible
from baat.jit import Array

SEPARATOR = "\t"
"""Joins the values of several layers into one tag."""


@dataclass(frozen=True, eq=False)
class Evidence:
    """Weighted tags for some words: ``corpus`` word ``words[i]`` is ``tags[labels[i]]``.

    A word's weights sum to the trust put in it, which is 1 for gold. Words that have none still
    serve as context. ``layers`` says where the tags belong in a corpus.
    """

    corpus: Corpus
    tags: Sequence[str]
    layers: tuple[str, ...]
    words: Array
    labels: Array
    weights: Array

    @classmethod
    def gold(cls, corpus: Corpus, layers: Sequence[str] | None = None) -> "Evidence":
        """The tags in ``layers``, or the main ones, at full trust."""
        layers = tuple(layers or [corpus.tag_layer])
        check_plausible(corpus, corpus.layer(layers[0]))
        words = np.flatnonzero(corpus.layer(layers[0]).where(bool))
        joint = joined(corpus, layers).take(words).compact()
        tags = sorted(joint.values)
        return cls(corpus, tags, layers, words, joint.index_in(tags), np.ones(len(words), "f4"))

    @classmethod
    def soft(cls, corpus: Corpus, tags: Sequence[str], layer: str, weights: Array) -> "Evidence":
        """From a matrix with a row for each word and a column for each tag."""
        words, labels = np.nonzero(weights > 1e-3)
        return cls(corpus, tags, (layer,), words, labels, weights[words, labels].astype("f4"))

    @classmethod
    def concatenate(cls, parts: Sequence["Evidence"]) -> "Evidence":
        tags = sorted({tag for part in parts for tag in part.tags})
        starts = offsets_of([part.corpus.size for part in parts])
        return cls(
            Corpus.concatenate([part.corpus for part in parts]),
            tags,
            parts[0].layers,
            np.concatenate([part.words + at for part, at in zip(parts, starts, strict=False)]),
            np.concatenate([Layer(part.tags, part.labels).index_in(tags) for part in parts]),
            np.concatenate([part.weights for part in parts]),
        )

    def including(self, mains: Iterable[str]) -> "Evidence":
        """With these main tags among those to choose from, though no word has them."""
        missing = sorted(set(mains) - {tag.partition(SEPARATOR)[0] for tag in self.tags})
        blanks = SEPARATOR * (len(self.layers) - 1)
        return replace(self, tags=[*self.tags, *(tag + blanks for tag in missing)])

    def totals(self, groups: Array, size: int) -> Array:
        """The weight of each tag in each group; word ``w`` is in group ``groups[w]``."""
        cells = groups[self.words].astype(np.int64) * len(self.tags) + self.labels
        totals = np.bincount(cells, self.weights, size * len(self.tags))
        return totals.astype(np.float32).reshape(size, len(self.tags))

    def matrix(self) -> Array:
        """A row of tag weights for each word."""
        matrix = np.zeros((self.corpus.size, len(self.tags)), np.float32)
        np.add.at(matrix.reshape(-1), self.words * len(self.tags) + self.labels, self.weights)
        return matrix


def joined(corpus: Corpus, layers: Sequence[str]) -> Layer:
    """Several layers as one."""
    joint = corpus.layer(layers[0])
    for layer in map(corpus.layer, layers[1:]):
        size = len(layer.values)
        pairs, ids = np.unique(joint.ids.astype(np.int64) * size + layer.ids, return_inverse=True)
        values = [joint.values[p // size] + SEPARATOR + layer.values[p % size] for p in pairs]
        joint = Layer(values, ids.astype(np.int32))
    return joint
