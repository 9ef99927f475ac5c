"""What the classic taggers have in common: a score for each word and tag, and transitions."""

from abc import abstractmethod
from typing import ClassVar

from baat.corpus import Corpus
from baat.jit import Array
from baat.tagging.decoder import Beam, Lattice, Transitions
from baat.tagging.tagger import Tagger


class Classic(Tagger):
    beam: ClassVar[Beam] = Beam(12, 9)

    _transitions: Transitions

    def __init__(self, *, seed: int = 0) -> None:
        self.seed = seed

    @abstractmethod
    def _scores(self, corpus: Corpus) -> Array:
        """A new array of log scores, with a row for each word and a column for each label."""

    def _best(self, corpus: Corpus) -> Array:
        return self._lattice(corpus).best_path()

    def _probabilities(self, corpus: Corpus) -> Array:
        return self._by_main_tag(self._lattice(corpus).marginals())

    def _lattice(self, corpus: Corpus) -> Lattice:
        return Lattice(self._constrained(corpus), corpus.offsets, self._transitions, self.beam)

    def _constrained(self, corpus: Corpus) -> Array:
        scores, penalties = self._scores(corpus), self._penalties(corpus)
        return scores - penalties.of() if penalties else scores


def require(condition: object, what: str) -> None:
    """Refuse arrays that do not fit together, as those of a damaged model file."""
    if not condition:
        raise ValueError(f"the {what} do not fit the model")


def within(ids: Array, size: int) -> bool:
    """Whether these can index something of that size."""
    return ids.dtype.kind in "iu" and bool(((ids >= 0) & (ids < size)).all())
