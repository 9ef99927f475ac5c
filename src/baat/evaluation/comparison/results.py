"""What an experiment finds. Shares run from 0 to 1."""

from dataclasses import dataclass

from baat.evaluation.score import Score


@dataclass(frozen=True)
class System:
    method: str
    clues: tuple[str, ...] = ()
    """The names of the translations that it may consult."""

    def __str__(self) -> str:
        return " + ".join([self.method, *self.clues])


@dataclass(frozen=True)
class SystemScore:
    system: System
    score: Score
    """Over the test words of all folds together."""
    folds: list[float]


@dataclass(frozen=True)
class Difference:
    better: System
    worse: System
    gain: float
    p: float
    corrected_p: float
    """By Holm's method, for all the pairs of systems at this level."""


@dataclass(frozen=True)
class Point:
    """On a learning curve. Every system learns from the same samples, so ``runs`` are paired."""

    system: System
    size: int
    words: int
    """The mean size of the samples, which are whole sentences."""
    accuracy: float
    interval: tuple[float, float]
    runs: list[float]


@dataclass(frozen=True)
class Level:
    name: str
    tags: int
    tags_per_word: float
    """How many tags a running word's spelling has in the gold, on average."""
    tags_per_type: float
    results: list[SystemScore]
    differences: list[Difference]
    curve: list[Point]

    @property
    def best(self) -> SystemScore:
        return max(self.results, key=lambda result: result.score.accuracy)
