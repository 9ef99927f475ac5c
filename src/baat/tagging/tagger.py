"""The protocol that every tagging method follows: ``fit``, ``tag``, ``probabilities``, ``save``."""

from abc import ABC, abstractmethod
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from functools import cached_property
from itertools import pairwise
from typing import Any, ClassVar, Self

import numpy as np

from baat.corpus import Corpus, Layer, Tagset
from baat.corpus.clues import CLUE, clue_layers
from baat.corpus.types import word_types
from baat.errors import notes
from baat.kernels import Array, in_threads
from baat.storage import PathLike, container
from baat.storage.container import State
from baat.tagging.decoder import Lattice
from baat.tagging.evidence import SEPARATOR, Evidence
from baat.text import Tokeniser, fold

Text = Corpus | str | Sequence[str] | Sequence[Sequence[str]]
"""A corpus, raw text, the words of one sentence, or the words of several."""

METHODS: dict[str, type["Tagger"]] = {}
"""Every subclass that names its ``method``."""


class Tagger(ABC):
    """A method's constructor takes its settings; ``fit`` starts afresh and returns the tagger."""

    method: ClassVar[str]
    batch_cells: ClassVar[int] = 2_000_000  # Words times tags scored at once, to bound memory.

    layers: tuple[str, ...]
    """The layers that ``tag`` fills, the main one first."""
    labels: Sequence[str]
    """The combinations of values for those layers that the tagger can choose from."""
    vocabulary: Sequence[str]
    """The folded words that it had evidence for."""
    clues: tuple[str, ...]
    """The layers of parallel text that it was trained to consult."""
    _missed: frozenset[str] = frozenset()
    tagset: Tagset | None
    tokeniser: Tokeniser
    glosses: Mapping[str, Mapping[str, str]]
    """For each of some languages, the likely translations of folded words."""
    provenance: dict[str, Any]

    def __init_subclass__(cls) -> None:
        if "method" in vars(cls):
            METHODS[cls.method] = cls

    def fit(
        self, evidence: Evidence | Corpus, text: Corpus | None = None, tagset: Tagset | None = None
    ) -> Self:
        """Learn from evidence or a gold corpus, and from raw ``text`` if the method can."""
        if isinstance(evidence, Corpus):
            evidence = Evidence.gold(evidence)
        self.__dict__.pop("_values", None)
        self.layers, self.labels = evidence.layers, list(evidence.tags)
        self.clues, self.tagset = clue_layers(evidence.corpus), tagset
        taught = evidence.corpus.forms.take(evidence.words).compact()
        self.vocabulary = sorted(set(fold(taught.values)))
        self.tokeniser, self.glosses, self.provenance = Tokeniser(), {}, {}
        self._fit(evidence, text)
        return self

    @property
    def tags(self) -> Sequence[str]:
        """The main layer's tags, in the order of the columns of ``probabilities``."""
        return self._values[0].values

    def tag(self, text: Text, *, confidence: bool = False, threads: int | None = None) -> Corpus:
        """``text`` as a corpus with tags, and if asked the probability of each main tag."""
        corpus = self._corpus(text)
        if isinstance(text, Corpus | str):
            self._note_missing_clues(corpus)

        def work(batch: Corpus) -> tuple[Array, Array]:
            labels = self._best(batch)
            if not confidence:
                return labels, np.empty(0, np.float32)
            chosen = self._values[0].ids[labels]
            return labels, self._probabilities(batch)[np.arange(batch.size), chosen]

        results = in_threads(work, list(self._batches(corpus)), threads)
        labels, certainty = map(np.concatenate, zip(*results, strict=True))
        layers = {n: layer.take(labels) for n, layer in zip(self.layers, self._values, strict=True)}
        return replace(corpus.with_layers(**layers), confidence=certainty if confidence else None)

    def probabilities(self, text: Text, *, threads: int | None = None) -> Array:
        """A row for each word and a column for each of ``tags``. Rows sum to 1."""
        batches = list(self._batches(self._corpus(text)))
        return np.concatenate(list(in_threads(self._probabilities, batches, threads)))

    def knows(self, corpus: Corpus) -> Array:
        """Which words of the corpus the tagger had evidence for."""
        folded = word_types(corpus)
        return folded.where(set(self.vocabulary).__contains__)

    def save(self, path: PathLike) -> None:
        container.save(path, "tagger", self.state())

    def state(self) -> State:
        return {
            "method": self.method,
            "provenance": self.provenance,
            "layers": self.layers,
            "labels": self.labels,
            "vocabulary": self.vocabulary,
            "tokeniser": self.tokeniser.state(),
            "clues": self.clues,
            "tagset": self.tagset and self.tagset.state(),
            "glosses": self.glosses,
            "model": self._state(),
        }

    @staticmethod
    def from_state(state: State) -> "Tagger":
        tagger = METHODS[state["method"]]()
        tagger.clues = tuple(state["clues"])
        tagger.tagset = state["tagset"] and Tagset.from_state(state["tagset"])
        tagger.layers, tagger.labels = tuple(state["layers"]), state["labels"]
        tagger.vocabulary, tagger.provenance = state["vocabulary"], state["provenance"]
        tagger.tokeniser = Tokeniser.from_state(state["tokeniser"])
        tagger.glosses = state["glosses"]
        tagger._restore(state["model"])
        return tagger

    @abstractmethod
    def _fit(self, evidence: Evidence, text: Corpus | None) -> None: ...

    @abstractmethod
    def _lattice(self, corpus: Corpus) -> Lattice: ...

    @abstractmethod
    def _state(self) -> State: ...

    @abstractmethod
    def _restore(self, state: State) -> None: ...

    def _best(self, corpus: Corpus) -> Array:
        """Each word's place in ``labels``."""
        return self._lattice(corpus).best_path()

    def _probabilities(self, corpus: Corpus) -> Array:
        return self._by_main_tag(self._lattice(corpus).marginals())

    def _by_main_tag(self, probabilities: Array) -> Array:
        if len(self.layers) == 1:
            return probabilities
        return probabilities @ np.eye(len(self.tags), dtype=np.float32)[self._values[0].ids]

    @property
    def _width(self) -> int:
        """How many scores the method holds for a word while tagging."""
        return len(self.labels)

    @cached_property
    def _values(self) -> list[Layer]:
        """For each layer, its value in each label."""
        rows = [label.split(SEPARATOR, len(self.layers) - 1) for label in self.labels]
        return [Layer.of(column) for column in zip(*rows, strict=True)]

    def _corpus(self, text: Text) -> Corpus:
        if isinstance(text, Corpus):
            return text
        if isinstance(text, str):
            return Corpus.from_text(text, self.tokeniser)
        items: list[Any] = list(text)
        return Corpus.from_sentences([items] if items and isinstance(items[0], str) else items)

    def _note_missing_clues(self, corpus: Corpus) -> None:
        """Once only, since a long text comes in many parts."""
        for clue in sorted(set(self.clues) - set(corpus.layers) - self._missed):
            self._missed |= {clue}
            notes.warning(
                "The tagger learned with clues from a translation (%s), which this text lacks. "
                "`baat align tags` adds them.",
                clue.removeprefix(CLUE),
            )

    def _batches(self, corpus: Corpus) -> Iterator[Corpus]:
        size = self.batch_cells // max(self._width, 16)
        if corpus.size <= size and len(corpus.forms.values) <= size:
            yield corpus
            return
        cuts = np.searchsorted(corpus.offsets, np.arange(size, corpus.size, size))
        for start, stop in pairwise(np.unique([0, *cuts, len(corpus)])):
            words = slice(corpus.offsets[start], corpus.offsets[stop])
            offsets = corpus.offsets[start : stop + 1] - words.start
            clues = {name: corpus.layers[name].take(words) for name in clue_layers(corpus)}
            yield Corpus(corpus.forms.take(words).compact(), offsets, clues)
