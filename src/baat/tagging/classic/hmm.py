"""Supervised hidden Markov model (HMM) taggers, of the first and the second order.

``emissions`` estimates the word model, and ``trigrams`` estimates the transitions.
"""

from typing import ClassVar

from baat.array_types import Array
from baat.corpus import Corpus
from baat.storage.container import State
from baat.tagging.classic.base import Classic
from baat.tagging.classic.counts import TagCounts
from baat.tagging.classic.emissions import BackOff, Emissions
from baat.tagging.classic.tapes import Tape
from baat.tagging.classic.trigrams import Trigrams
from baat.tagging.decoder import Transitions
from baat.tagging.evidence import Evidence


class Hmm(Classic):
    """A bigram HMM.

    Each state emits a word. If the text has aligned tags, it emits those too (see ``tapes``).

    Args:
        back_off: The smoothing settings of the word model.
        clue_weight: The weight of the aligned tags. They are not independent of the word, so a
            weight below 1 may be better.
        seed: The seed for random choices.
    """

    method = "hmm"
    order: ClassVar[int] = 1

    def __init__(
        self, *, back_off: BackOff | None = None, clue_weight: float = 1.0, seed: int = 0
    ) -> None:
        super().__init__(seed=seed)
        self.back_off = back_off or BackOff()
        self.clue_weight = clue_weight

    def _fit(self, evidence: Evidence, text: Corpus | None) -> None:
        self._emissions = Emissions.learn(evidence, self.back_off)
        self._tapes = [Tape.learn(evidence, layer) for layer in self.aligned_layers]
        self._set_trigrams(Trigrams.count(evidence))

    def _set_trigrams(self, trigrams: Trigrams) -> None:
        """Store the trigram counts, and estimate the transitions from them."""
        self._trigrams = trigrams
        self._transitions = self._estimate_transitions()

    def _estimate_transitions(self) -> Transitions:
        return self._trigrams.interpolated(self.order)

    def _scores(self, corpus: Corpus) -> Array:
        scores = self._emissions.scores(corpus)
        for tape in self._tapes:
            scores += self.clue_weight * tape.scores(corpus)
        return scores

    def _state(self) -> State:
        # With a large tagset the counts make a much smaller file than the transitions.
        return {
            "emissions": self._emissions.state(),
            "tapes": {tape.layer_name: tape.counts.state() for tape in self._tapes},
            "clue_weight": self.clue_weight,
            "trigrams": {"tags": self._trigrams.tags, "counts": self._trigrams.counts},
        }

    def _restore(self, state: State) -> None:
        n_tags = len(self.labels)
        self._emissions = Emissions.from_state(state["emissions"], n_tags)
        self.back_off = self._emissions.back_off
        self.clue_weight = float(state["clue_weight"])
        self._tapes = [
            Tape(layer, TagCounts(n_tags=n_tags, **state["tapes"][layer]))
            for layer in self.aligned_layers
        ]
        self._trigrams = Trigrams(n_tags, **state["trigrams"])
        self._transitions = self._estimate_transitions()


class Tnt(Hmm):
    """A trigram HMM with deleted interpolation and a suffix model (Brants 2000)."""

    method = "tnt"
    order = 2
