"""Hidden Markov models, estimated by counting."""

from typing import ClassVar

from baat.corpus import Corpus
from baat.jit import Array
from baat.storage.container import State
from baat.tagging.classic.base import Classic
from baat.tagging.classic.counts import TagCounts
from baat.tagging.classic.emissions import BackOff, Emissions
from baat.tagging.classic.tapes import Tape
from baat.tagging.classic.trigrams import Trigrams
from baat.tagging.decoder import Transitions
from baat.tagging.evidence import Evidence


class Hmm(Classic):
    """A bigram HMM. Each state emits a word, and foreign tags on one more tape for each clue.

    ``clue_weight`` scales those tapes, which partly repeat what the word says.
    """

    method = "hmm"
    order: ClassVar[int] = 1

    def __init__(
        self, *, back_off: BackOff | None = None, clue_weight: float = 1.0, seed: int = 0
    ) -> None:
        super().__init__(seed=seed)
        self.back_off, self.clue_weight = back_off or BackOff(), clue_weight

    def _fit(self, evidence: Evidence, text: Corpus | None) -> None:
        self._emissions = Emissions.learn(evidence, self.back_off)
        self._tapes = [Tape.learn(evidence, clue) for clue in self.clues]
        self._learn(Trigrams.count(evidence))

    def _learn(self, trigrams: Trigrams) -> None:
        self._trigrams = trigrams
        self._transitions = self._estimate()

    def _estimate(self) -> Transitions:
        return self._trigrams.interpolated(self.order)

    def _scores(self, corpus: Corpus) -> Array:
        scores = self._emissions.scores(corpus)
        for tape in self._tapes:
            scores += self.clue_weight * tape.scores(corpus)
        return scores

    def _state(self) -> State:
        # With a large tagset the counts take far less room than the transitions.
        return {
            "emissions": self._emissions.state(),
            "tapes": {tape.clue: tape.counts.state() for tape in self._tapes},
            "clue_weight": self.clue_weight,
            "trigrams": {"tags": self._trigrams.tags, "counts": self._trigrams.counts},
        }

    def _restore(self, state: State) -> None:
        size = len(self.labels)
        self._emissions = Emissions.from_state(state["emissions"], size)
        self.back_off, self.clue_weight = self._emissions.back_off, float(state["clue_weight"])
        self._tapes = [Tape(c, TagCounts(size=size, **state["tapes"][c])) for c in self.clues]
        self._trigrams = Trigrams(size, **state["trigrams"])
        self._transitions = self._estimate()


class Tnt(Hmm):
    """A trigram HMM with deleted interpolation and a suffix model (Brants 2000)."""

    method = "tnt"
    order = 2
