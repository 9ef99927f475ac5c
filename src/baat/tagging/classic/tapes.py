"""The extra output tapes of a multi-tape HMM (Dione, Kuhn and Zarrieß 2010, section 6.2).

Besides its word, each state emits the tags of the words that are aligned to it in a translation.
"""

from dataclasses import dataclass

import numpy as np

from baat.array_types import Array
from baat.corpus import Corpus, Layer
from baat.corpus.aligned_tags import in_aligned_sentence
from baat.corpus.arrays import offsets_of, spans
from baat.tagging.classic.counts import TagCounts, to_probabilities
from baat.tagging.evidence import Evidence

PSEUDO_COUNT = 10.0
"""Smoothing: the counts of each aligned tag include this many observations of the prior."""


@dataclass(frozen=True, eq=False)
class Tape:
    """The emission model for one layer of aligned tags.

    A state emits its aligned tags one by one, or the empty string if the word is unaligned. A
    sentence without any links is treated as untranslated, and emits nothing.
    """

    layer_name: str
    counts: TagCounts

    @classmethod
    def learn(cls, evidence: Evidence, layer_name: str) -> "Tape":
        layer = evidence.corpus.layer(layer_name)
        symbols, offsets = _split_tags(layer)
        used = in_aligned_sentence(evidence.corpus, layer_name)[evidence.words]
        values = layer.ids[evidence.words[used]]
        emitted = symbols.take(spans(offsets[values], offsets[values + 1]))
        n_emitted = np.diff(offsets)[values]
        labels = evidence.labels[used].repeat(n_emitted)
        weights = evidence.weights[used].repeat(n_emitted)
        return cls(layer_name, TagCounts.of(emitted, labels, weights, len(evidence.tags)))

    def scores(self, corpus: Corpus) -> Array:
        """Return log P(aligned tags | tag) for each word, up to a term that all tags share."""
        counts = self.counts
        layer = corpus.layer(self.layer_name)
        prior = to_probabilities(
            np.bincount(counts.cells % counts.n_tags, counts.counts, counts.n_tags)
        )
        symbols, offsets = _split_tags(layer)
        log_ratios = np.log(counts.smoothed(prior, symbols.values, PSEUDO_COUNT) / prior)
        scores = np.add.reduceat(log_ratios[symbols.ids], offsets[:-1])[layer.ids]
        return scores * in_aligned_sentence(corpus, self.layer_name)[:, None]


def _split_tags(layer: Layer) -> tuple[Layer, Array]:
    """Split values such as ``ADP+DET``. Return all the tags, and where each value's tags start."""
    tag_lists = [value.split("+") for value in layer.values]
    offsets = offsets_of([len(tags) for tags in tag_lists])
    return Layer.of(tag for tags in tag_lists for tag in tags), offsets
