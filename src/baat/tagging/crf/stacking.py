"""Stacking: using the predictions of a base tagger as features of a new tagger.

The weights of these features are initialised so that the new tagger copies the base tagger.
Training then corrects its errors.
"""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from baat.array_types import Array
from baat.corpus import Corpus, Tagset
from baat.tagging.tagger import Tagger

PROBABILITY_FLOOR = 0.02
"""Added to each probability of the base tagger, so that no tag becomes impossible.

The base tagger may follow other annotation conventions than the new training data.
"""
INITIAL_WEIGHT = 1.0
"""The initial weight of the base tagger's log probabilities in the new tagger's scores."""
SCALE = 0.25
"""Scales the features to about 1, which is the size that the learning rates were tuned for."""


@dataclass(frozen=True)
class Stacking:
    """Turns the predictions of a base tagger into stacking features, and maps its tags."""

    tagger: Tagger

    def features(self, corpus: Corpus) -> Array:
        """Return the stacking features of a corpus, with the shape (words, base tags).

        They are scaled logarithms of the probabilities, shifted so that 0 becomes 0.
        """
        probabilities = self.tagger.probabilities(corpus, threads=1)
        return SCALE * np.log1p(probabilities / np.float32(PROBABILITY_FLOOR))

    def has_tags_within(self, tagset: Tagset) -> bool:
        """Whether ``tagset`` has all the tags of the base tagger."""
        return all(tag in tagset for tag in self.tagger.tags)

    def candidate_tags(self, tagset: Tagset, preferred: Sequence[str] = ()) -> list[str]:
        """List the tags that the base tags may be mapped to, in order of preference.

        They include the base tags that ``tagset`` accepts but does not list, such as combined tags.
        """
        shared = (tag for tag in self.tagger.tags if tag in tagset)
        return list(dict.fromkeys([*preferred, *tagset, *shared]))

    def equivalent_tags(self, tagset: Tagset, preferred: Sequence[str] = ()) -> list[str]:
        """Return the equivalent in ``tagset`` of each base tag that has one.

        Among several equivalents, a tag in ``preferred`` is chosen first.
        """
        if self.has_tags_within(tagset):
            return list(self.tagger.tags)
        tags = self.candidate_tags(tagset, preferred)
        return [tags[row.argmax()] for row in self.weights(tags, tagset) if row.any()]

    def weights(self, tags: Sequence[str], tagset: Tagset | None) -> Array:
        """Return the initial weights of the stacking features, with the shape (base tags, tags).

        A weight is zero unless the two tags are the same, or the base tag is the UPOS of the other.
        """
        if tagset and self.tagger.layers[0] == "upos":
            tags = [(tag in tagset and tagset[tag].upos) or tag for tag in tags]
        same = np.array(self.tagger.tags, object)[:, None] == np.array(tags, object)
        return same.astype(np.float32) * (INITIAL_WEIGHT / SCALE)
