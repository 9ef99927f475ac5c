"""``Analyser``, the base class of the lemmatiser and the glosser."""

from abc import ABC, abstractmethod
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import ClassVar, NamedTuple, Self

from baat.array_types import Array
from baat.corpus import Corpus, Layer, Lexicon
from baat.corpus.lexicon import Sense
from baat.storage.container import State


@dataclass(frozen=True)
class Analysis:
    """One way to analyse a word: a value for each layer, and its probability."""

    values: Mapping[str, str]
    confidence: float


class Predictions(NamedTuple):
    """The best analysis of each word of a corpus, and its probability."""

    layers: Mapping[str, Layer]
    confidence: Array


@dataclass(frozen=True, eq=False)
class AnalysisData:
    """What an analyser may learn from."""

    gold: Corpus
    """Annotated text, without any guesses. Some words may have no analysis."""
    labels: Layer
    """The label of each word of ``gold``, as in ``Tagger.labels``. A word may have none."""
    text: Corpus | None = None
    """Raw text."""
    lexicon: Lexicon | None = None
    senses: Sequence[Sense] = ()
    """The words and affixes of the user's dictionaries, with their glosses."""


class Analyser(ABC):
    """A part of a tagger that analyses words after they are tagged.

    Its methods take a corpus and the label of each word. They may run in several threads at once.
    They must not read the corpus's own analyses, which may be the gold that they are scored on.
    """

    name: ClassVar[str]
    """What it gives: ``lemma`` or ``morphemes``. Model files store this name."""
    confidence_layer: ClassVar[str]
    """The layer for the probability of each analysis, if the user asks for it."""
    layers: tuple[str, ...]
    """The layers that it fills."""

    @classmethod
    @abstractmethod
    def train(cls, data: AnalysisData, start: Self | None = None) -> Self | None:
        """Learn from ``data``, and from what ``start`` knows. Return None without any data."""

    @abstractmethod
    def analyse(self, corpus: Corpus, labels: Layer) -> Predictions:
        """Return the best analysis of every word."""

    @abstractmethod
    def alternatives(
        self, corpus: Corpus, labels: Layer, words: Sequence[int]
    ) -> list[list[Analysis]]:
        """Return a few analyses for each of these words, the best first."""

    @abstractmethod
    def state(self) -> State:
        """Return everything that is saved in a model file."""

    @classmethod
    @abstractmethod
    def from_state(cls, state: State) -> Self:
        """The reverse of ``state``."""
