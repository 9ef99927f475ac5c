"""The lemmatiser: the most frequent lemma of each word and label."""

from collections import Counter, defaultdict
from collections.abc import Sequence
from typing import Self

import numpy as np

from baat.corpus import Corpus, Layer
from baat.storage.container import State
from baat.tagging.analysis.analyser import Analyser, Analysis, AnalysisData, Predictions


class Lemmatiser(Analyser):
    """Gives each word a lemma, from its spelling and its label."""

    name = "lemma"
    confidence_layer = "lemmaconf"
    layers = ("lemma",)

    def __init__(self, counts: Counter[tuple[str, str, str]]) -> None:
        self._counts = counts
        self._lemmas: dict[tuple[str, str | None], Counter[str]] = defaultdict(Counter)
        for (form, label, lemma), count in counts.items():
            self._lemmas[form, label][lemma] += count
            self._lemmas[form.lower(), None][lemma] += count

    @classmethod
    def train(cls, data: AnalysisData, start: Self | None = None) -> Self | None:
        columns = data.gold.forms, data.labels, data.gold.layer("lemma")
        rows = zip(*(column.tolist() for column in columns), strict=True)
        counts = Counter((form, label, lemma) for form, label, lemma in rows if lemma)
        return cls(counts + start._counts if start else counts) if counts else None

    def analyse(self, corpus: Corpus, labels: Layer) -> Predictions:
        best = [options[0] for options in self.alternatives(corpus, labels, range(corpus.size))]
        lemmas = Layer.of(analysis.values["lemma"] for analysis in best)
        return Predictions({"lemma": lemmas}, np.array([option.confidence for option in best]))

    def alternatives(
        self, corpus: Corpus, labels: Layer, words: Sequence[int]
    ) -> list[list[Analysis]]:
        result = []
        for word in words:
            form = corpus.forms[word]
            seen = self._lemmas.get((form, labels[word])) or self._lemmas.get((form.lower(), None))
            lemmas = seen or Counter([form])
            total = lemmas.total() + 1
            result.append([Analysis({"lemma": key}, n / total) for key, n in lemmas.most_common()])
        return result

    def state(self) -> State:
        return {"counts": [[*key, count] for key, count in self._counts.items()]}

    @classmethod
    def from_state(cls, state: State) -> Self:
        return cls(Counter({tuple(key): count for *key, count in state["counts"]}))
