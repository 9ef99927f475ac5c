"""The most-frequent-tag baseline."""

import numpy as np

from baat.array_types import Array
from baat.corpus import Corpus
from baat.storage.container import State
from baat.tagging.classic.base import Classic
from baat.tagging.classic.emissions import BackOff, Emissions
from baat.tagging.decoder import Transitions
from baat.tagging.evidence import Evidence

# With such small pseudo-counts, the more general estimates only break ties.
MINIMAL_SMOOTHING = BackOff(longest_suffix=None, word_pseudo_count=0.01, case_pseudo_count=0.01)


class Baseline(Classic):
    """Gives a word its most frequent tag, and an unknown word the most frequent tag overall."""

    method = "baseline"

    def _fit(self, evidence: Evidence, text: Corpus | None) -> None:
        self._set_emissions(Emissions.learn(evidence, MINIMAL_SMOOTHING))

    def _scores(self, corpus: Corpus) -> Array:
        return self._emissions.scores(corpus)

    def _state(self) -> State:
        return {"emissions": self._emissions.state()}

    def _restore(self, state: State) -> None:
        self._set_emissions(Emissions.from_state(state["emissions"], len(self.labels)))

    def _set_emissions(self, emissions: Emissions) -> None:
        """Set the word model. All transitions score zero, so the context has no effect."""
        self._emissions = emissions
        shape = (1, len(self.labels) + 1)
        self._transitions = Transitions(np.zeros(shape, np.float32), np.zeros(shape, np.int32))
