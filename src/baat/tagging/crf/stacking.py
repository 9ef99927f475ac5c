"""Another tagger's opinion, as inputs that a new one starts by trusting and learns to correct."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from baat.corpus import Corpus, Tagset
from baat.jit import Array
from baat.tagging.tagger import Tagger

FLOOR = 0.02  # No tag is ruled out: the other tagger may follow other conventions.
TRUST = 1.0
SCALE = 0.25  # Keeps the inputs near 1, as the step sizes expect.


@dataclass(frozen=True)
class Prior:
    tagger: Tagger

    def hints(self, corpus: Corpus) -> Array:
        return self.encoded(self.tagger.probabilities(corpus, threads=1))

    @staticmethod
    def encoded(probabilities: Array) -> Array:
        """Log-probabilities, raised so that the least is 0."""
        return SCALE * np.log1p(probabilities / np.float32(FLOOR))

    def fits(self, tagset: Tagset) -> bool:
        return all(tag in tagset for tag in self.tagger.tags)

    def candidates(self, tagset: Tagset, preferred: Sequence[str] = ()) -> list[str]:
        """The tags of ``tagset`` that may stand for the tagger's, with combinations that it has."""
        shared = (tag for tag in self.tagger.tags if tag in tagset)
        return list(dict.fromkeys([*preferred, *tagset, *shared]))

    def stand_ins(self, tagset: Tagset, preferred: Sequence[str] = ()) -> list[str]:
        """For each of the tagger's tags, the first of ``tagset`` that stands for it, if any."""
        if self.fits(tagset):
            return list(self.tagger.tags)
        tags = self.candidates(tagset, preferred)
        return [tags[row.argmax()] for row in self.weights(tags, tagset) if row.any()]

    def weights(self, tags: Sequence[str], tagset: Tagset | None) -> Array:
        """From hints to the scores of ``tags``: the same tag, or one that it maps to in UPOS."""
        if tagset and self.tagger.layers[0] == "upos":
            tags = [(tag in tagset and tagset[tag].upos) or tag for tag in tags]
        same = np.array(self.tagger.tags, object)[:, None] == np.array(tags, object)
        return same.astype(np.float32) * (TRUST / SCALE)
