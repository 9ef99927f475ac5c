"""The parts of a ``Comparison``. Accuracies and their differences are proportions, from 0 to 1."""

from dataclasses import dataclass

from baat.evaluation.score import Score


@dataclass(frozen=True)
class System:
    """A tagging method, and the translations whose aligned tags it may use."""

    method: str
    clues: tuple[str, ...] = ()
    """The names of those translations."""

    def __str__(self) -> str:
        return " + ".join([self.method, *self.clues])


@dataclass(frozen=True)
class SystemScore:
    """The result of one system at one level."""

    system: System
    score: Score
    """The score on the test words of all folds together."""
    folds: list[float]
    """The accuracy on each fold."""


@dataclass(frozen=True)
class Difference:
    """The difference in accuracy between two systems, and its p-value."""

    better: System
    worse: System
    gain: float
    p: float
    corrected_p: float
    """The p-value after Holm's correction for all the pairs of systems at this level."""


@dataclass(frozen=True)
class CurvePoint:
    """A point on a system's learning curve."""

    system: System
    size: int
    """The number of training words that was asked for."""
    words: int
    """The mean size of the samples. It differs from ``size``, as they are whole sentences."""
    accuracy: float
    interval: tuple[float, float]
    runs: list[float]
    """The accuracy on each sample. All systems learn from the same samples."""


@dataclass(frozen=True)
class LevelResults:
    """The results of all systems at one level of tags."""

    name: str
    tags: int
    """The number of distinct gold tags."""
    tags_per_word: float
    """How many tags a word type has in the gold, averaged over tokens."""
    tags_per_type: float
    """The same, averaged over word types."""
    results: list[SystemScore]
    differences: list[Difference]
    curve: list[CurvePoint]

    @property
    def best(self) -> SystemScore:
        return max(self.results, key=lambda result: result.score.accuracy)
