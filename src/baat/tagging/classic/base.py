"""The base class of the classic taggers, and checks on the arrays of their saved models."""

from abc import abstractmethod
from typing import ClassVar

from baat.array_types import Array
from baat.corpus import Corpus
from baat.tagging.decoder import Beam, Lattice, Transitions
from baat.tagging.tagger import Tagger


class Classic(Tagger):
    """A tagger that scores each label of each word, and decodes with transition scores.

    A subclass implements ``_scores``, and sets ``_transitions`` when it is trained or loaded.
    """

    beam: ClassVar[Beam] = Beam(width=12, margin=9)

    _transitions: Transitions

    def __init__(self, *, seed: int = 0) -> None:
        self.seed = seed

    @abstractmethod
    def _scores(self, corpus: Corpus) -> Array:
        """Return a new array of log scores, with a row per word and a column per label."""

    def _best(self, corpus: Corpus) -> Array:
        return self._lattice(corpus).best_path()

    def _probabilities(self, corpus: Corpus) -> Array:
        return self._by_main_tag(self._lattice(corpus).marginals())

    def _lattice(self, corpus: Corpus) -> Lattice:
        return Lattice(
            self._constrained_scores(corpus), corpus.offsets, self._transitions, self.beam
        )

    def _constrained_scores(self, corpus: Corpus) -> Array:
        """Return the scores minus the lexicon's penalties."""
        scores = self._scores(corpus)
        penalties = self._penalties(corpus)
        return scores - penalties.of() if penalties else scores


def require(condition: object, array_name: str) -> None:
    """Raise an error if the condition is false, which means that a model file is damaged."""
    if not condition:
        raise ValueError(f"the {array_name} do not fit the model")


def within(ids: Array, size: int) -> bool:
    """Whether ``ids`` are valid indices into an array of this size."""
    return ids.dtype.kind in "iu" and bool(((ids >= 0) & (ids < size)).all())
