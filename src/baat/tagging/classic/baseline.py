"""The tagger that every other must beat."""

import numpy as np

from baat.corpus import Corpus
from baat.jit import Array
from baat.storage.container import State
from baat.tagging.classic.base import Classic
from baat.tagging.classic.emissions import BackOff, Emissions
from baat.tagging.decoder import Transitions
from baat.tagging.evidence import Evidence

# Doubts so small that the more general counts only break ties.
COUNTS_ALONE = BackOff(longest_suffix=None, word_doubt=0.01, case_doubt=0.01)


class Baseline(Classic):
    """Each word's most frequent tag, and the most frequent tag of all for an unknown word."""

    method = "baseline"

    def _fit(self, evidence: Evidence, text: Corpus | None) -> None:
        self._use(Emissions.learn(evidence, COUNTS_ALONE))

    def _scores(self, corpus: Corpus) -> Array:
        return self._emissions.scores(corpus)

    def _state(self) -> State:
        return {"emissions": self._emissions.state()}

    def _restore(self, state: State) -> None:
        self._use(Emissions.from_state(state["emissions"], len(self.labels)))

    def _use(self, emissions: Emissions) -> None:
        self._emissions = emissions
        shape = (1, len(self.labels) + 1)
        self._transitions = Transitions(np.zeros(shape, np.float32), np.zeros(shape, np.int32))
