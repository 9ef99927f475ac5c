"""``Tagless``: the tagger of a text that has lemmas, morphemes or glosses, but no tags."""

from collections.abc import Iterable

import numpy as np

from baat.array_types import Array
from baat.corpus import Corpus
from baat.corpus.morphemes import ANALYSIS_LAYERS
from baat.storage.container import State
from baat.tagging.evidence import Evidence
from baat.tagging.tagger import Tagger


class Tagless(Tagger):
    """A tagger that only carries analysers. Its one label is empty, and is never written."""

    method = "tagless"
    gives_tags = False

    @staticmethod
    def evidence(gold: Corpus) -> Evidence:
        """The empty label for each word that has an analysis, so that the tagger knows the word."""
        analysed = [gold.layer(name).where(bool) for name in ANALYSIS_LAYERS]
        words = np.flatnonzero(np.any(analysed, axis=0))
        labels, weights = np.zeros(len(words), np.int32), np.ones(len(words), np.float32)
        return Evidence(gold, [""], ("xpos",), words, labels, weights)

    def _fit(self, evidence: Evidence, text: Corpus | None) -> None:
        """There are no tags to learn."""

    def _best(self, corpus: Corpus) -> Array:
        return np.zeros(corpus.size, np.int32)

    def _probabilities(self, corpus: Corpus) -> Array:
        return np.ones((corpus.size, 1), np.float32)

    def _state(self) -> State:
        return {}

    def _restore(self, state: State) -> None:
        """There is no model of tags."""


def has_only_analyses(gold: Corpus, layers: Iterable[str] = ANALYSIS_LAYERS) -> bool:
    """Whether the gold has no tags, but has one of these layers."""
    return not gold.has(gold.tag_layer) and any(map(gold.has, layers))
