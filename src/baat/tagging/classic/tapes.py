"""The further output tapes of a multi-tape HMM (Dione, Kuhn and Zarrieß 2010, section 6.2)."""

from dataclasses import dataclass

import numpy as np

from baat.corpus import Corpus, Layer
from baat.corpus.aligned_tags import translated
from baat.corpus.corpus import offsets_of, spans
from baat.jit import Array
from baat.tagging.classic.counts import TagCounts, shares
from baat.tagging.evidence import Evidence

DOUBT = 10.0  # A foreign tag must be met about this often to say much.


@dataclass(frozen=True, eq=False)
class Tape:
    """A state emits the tags of the words aligned to its word one by one, or "" for none.

    A sentence without a single link counts as untranslated, and emits nothing.
    """

    clue: str
    counts: TagCounts

    @classmethod
    def learn(cls, evidence: Evidence, clue: str) -> "Tape":
        layer = evidence.corpus.layer(clue)
        symbols, offsets = _symbols(layer)
        used = translated(evidence.corpus, clue)[evidence.words]
        values = layer.ids[evidence.words[used]]
        emitted = symbols.take(spans(offsets[values], offsets[values + 1]))
        times = np.diff(offsets)[values]
        labels, weights = evidence.labels[used].repeat(times), evidence.weights[used].repeat(times)
        return cls(clue, TagCounts.of(emitted, labels, weights, len(evidence.tags)))

    def scores(self, corpus: Corpus) -> Array:
        """Log P(foreign tags | tag) for each word, less a term that is the same for every tag."""
        counts, layer = self.counts, corpus.layer(self.clue)
        prior = shares(np.bincount(counts.cells % counts.size, counts.counts, counts.size))
        symbols, offsets = _symbols(layer)
        ratios = np.log(counts.refine(prior, symbols.values, DOUBT) / prior)
        scores = np.add.reduceat(ratios[symbols.ids], offsets[:-1])[layer.ids]
        return scores * translated(corpus, self.clue)[:, None]


def _symbols(layer: Layer) -> tuple[Layer, Array]:
    """The foreign tags of all the layer's values in a row, and where each value's tags start."""
    parts = [value.split("+") for value in layer.values]
    return Layer.of(tag for part in parts for tag in part), offsets_of(list(map(len, parts)))
