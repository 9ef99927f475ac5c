"""``Glosser``: segments words into morphemes and glosses them, by reranking candidates.

A word's candidates are its analyses in the gold, and the best paths through a lattice of known
morphemes (``candidates``, ``lattice``). A log-linear model (``ranker``) chooses among them by their
counts, the neighbouring words and the free translation (``context``). The same model may find the
gloss of an unknown stem in the translation (``unknown_stems``).
"""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from operator import itemgetter
from typing import Self

import numpy as np

from baat.array_types import Array
from baat.corpus import Corpus, Layer
from baat.corpus.morphemes import CATEGORIES, GLOSSES, LAYERS, SEGMENTS, Morpheme, split
from baat.corpus.tokenisation.edges import edge_letters
from baat.storage.container import State
from baat.tagging.analysis.analyser import Analyser, Analysis, AnalysisData, Predictions
from baat.tagging.analysis.glossing import learning, ranker
from baat.tagging.analysis.glossing.candidates import CandidateModel, Candidates
from baat.tagging.analysis.glossing.context import choices_in_context
from baat.tagging.analysis.glossing.dictionary import dictionary_morphemes
from baat.tagging.analysis.glossing.inventory import Inventory, Values
from baat.tagging.analysis.glossing.translations import TranslationTable
from baat.tagging.analysis.glossing.words import Words
from baat.tagging.analysis.glossing.writer import Writer
from baat.tagging.analysis.softmax import best_rows

MAX_ALTERNATIVES = 8
MAX_STEM_GLOSSES = 3
BATCH_WORDS = 50_000
"""Words are ranked in batches of this size, to limit the memory used."""


@dataclass(frozen=True, eq=False)
class Glosser(Analyser):
    """Gives each word its morphemes, with their glosses and categories."""

    name = "morphemes"
    confidence_layer = "glossconf"

    layers: tuple[str, ...]
    letters: str
    """The marks that belong to a word even at its edge."""
    inventory: Inventory
    table: TranslationTable
    weights: Array

    @classmethod
    def train(cls, data: AnalysisData, start: Self | None = None) -> Self | None:
        gold = data.gold
        known_glosses = {part for gloss in gold.layer(GLOSSES).values for part in split(gloss)}
        known_glosses.update(start.inventory.glosses if start else ())
        entries = dictionary_morphemes(data.senses, known_glosses)
        layers = _layers_to_learn(gold, entries, start)
        if not layers:
            return None
        letters = "".join(sorted({*edge_letters(gold), *(start.letters if start else "")}))
        words = Words.of(gold, letters)
        counts, analyses = _count_analyses(gold, words, GLOSSES if GLOSSES in layers else SEGMENTS)
        if start:
            # The larger count is kept, because the start may have learned from the same text.
            counts |= Counter(dict(start.inventory.analyses()))
            entries += start.inventory.entries()
        inventory = Inventory.of(counts, entries if GLOSSES in layers else [])
        examples = list(learning.examples(gold, words, analyses, inventory, letters))
        weights = ranker.fit(examples, start.weights if start else learning.default_weights())
        table = learning.translation_table(
            inventory, analyses, words.sentence_ids, words.translations
        )
        if start and start.table.gloss_counts.sum() > table.gloss_counts.sum():
            table = start.table
        return cls(layers, letters, inventory, table, weights.astype(np.float32))

    def analyse(self, corpus: Corpus, labels: Layer) -> Predictions:
        words = Words.of(corpus, self.letters)
        candidates = self._model.candidates(words.types.values)
        writer = Writer(words, candidates, self.inventory, self.table, self.weights)
        best, confidence = np.zeros(corpus.size, np.int64), np.zeros(corpus.size, np.float32)
        values: list[Values] = []
        for first in range(0, corpus.size, BATCH_WORDS):
            chosen = np.arange(first, min(first + BATCH_WORDS, corpus.size))
            choices, probabilities = self._rank(words, chosen, candidates)
            rows = best_rows(probabilities, choices.offsets)
            best[chosen], confidence[chosen] = choices.candidates[rows], probabilities[rows]
            # A complete candidate is written out once. The others depend on the word's sentence.
            is_open = candidates.stem_lengths[best[chosen]] > 0
            complete, incomplete = chosen[~is_open], chosen[is_open]
            options = writer.options(incomplete, best[incomplete], 1)
            distinct_candidates, ids = np.unique(best[complete], return_inverse=True)
            best[complete] = len(values) + ids
            values += map(writer.values, distinct_candidates.tolist())
            best[incomplete] = len(values) + np.arange(len(incomplete))
            values += (option[0][0] for option in options)
            confidence[incomplete] *= [option[0][1] for option in options]
        layers = {
            name: Layer.of(map(itemgetter(LAYERS.index(name)), values)).take(best)
            for name in self.layers
        }
        return Predictions(layers, confidence)

    def alternatives(
        self, corpus: Corpus, labels: Layer, words: Sequence[int]
    ) -> list[list[Analysis]]:
        text, chosen = Words.of(corpus, self.letters), np.array(words, np.int64)
        candidates = self._model.candidates(text.types.values)
        choices, probabilities = self._rank(text, chosen, candidates)
        owners = np.repeat(np.arange(len(chosen)), np.diff(choices.offsets))
        rows = np.lexsort([-probabilities, owners])
        is_likely = np.arange(len(rows)) - choices.offsets[owners] < MAX_ALTERNATIVES
        rows = rows[is_likely & (probabilities[rows] >= 0)]
        writer = Writer(text, candidates, self.inventory, self.table, self.weights)
        options = writer.options(chosen[owners[rows]], choices.candidates[rows], MAX_STEM_GLOSSES)
        found: list[dict[Values, float]] = [{} for _ in words]
        for row, option in zip(rows, options, strict=True):
            for values, probability in option:
                found[owners[row]].setdefault(values, float(probabilities[row] * probability))
        return list(map(self._best_first, found))

    def _best_first(self, confidences: dict[Values, float]) -> list[Analysis]:
        """The first analysis is that of ``analyse``. The others are sorted, and never exceed it."""
        first, *others = confidences
        others.sort(key=lambda values: -confidences[values])
        return [
            Analysis(
                {name: values[LAYERS.index(name)] for name in self.layers},
                min(confidences[values], confidences[first]),
            )
            for values in [first, *others][:MAX_ALTERNATIVES]
        ]

    def state(self) -> State:
        slots = np.flatnonzero(self.weights).astype(np.int32)
        return {
            "layers": self.layers,
            "letters": self.letters,
            "inventory": self.inventory.state(),
            "translations": self.table.state(),
            "slots": slots,
            "weights": self.weights[slots],
        }

    @classmethod
    def from_state(cls, state: State) -> Self:
        weights = np.zeros(2**ranker.BITS, np.float32)
        weights[state["slots"]] = state["weights"]
        return cls(
            tuple(state["layers"]),
            state["letters"],
            Inventory(**state["inventory"]),
            TranslationTable(**state["translations"]),
            weights,
        )

    @cached_property
    def _model(self) -> CandidateModel:
        return CandidateModel(self.inventory, self.inventory.counts)

    def _rank(
        self, words: Words, chosen: Array, candidates: Candidates
    ) -> tuple[ranker.Choices, Array]:
        """The candidates of some words, and the probability of each.

        NONE gets -1, so that it is not chosen, unless it is the word's only candidate.
        """
        choices = choices_in_context(words, chosen, candidates, self.inventory, self.table)
        probabilities = choices.probabilities(self.weights)
        probabilities[choices.offsets[1:][np.diff(choices.offsets) > 1] - 1] = -1
        return choices, probabilities


def _layers_to_learn(
    gold: Corpus, entries: list[Morpheme], start: Glosser | None
) -> tuple[str, ...]:
    """The layers of the glosser, or none if there is nothing new to learn them from."""
    layers = set(start.layers if start else ())
    if gold.has(SEGMENTS) or gold.has(GLOSSES):
        layers.update(filter(gold.has, LAYERS))
    elif not start and any(len(split(entry.form)) > 1 for entry in entries):
        # A dictionary is enough if it has affixes. A list of whole words is not.
        layers = {SEGMENTS, GLOSSES}
        layers.update(CATEGORIES for entry in entries if entry.category)
    elif not entries:
        return ()
    return tuple(name for name in LAYERS if name in layers)


def _count_analyses(
    gold: Corpus, words: Words, required: str
) -> tuple[Counter[tuple[str, Values]], Array]:
    """Count the analyses of each word type, and give each word the index of its own, or -1.

    Analyses that differ only in their categories are one, with the most frequent categories.
    """
    columns = [words.types.tolist(), *(gold.layer(name).tolist() for name in LAYERS)]
    has_analysis = gold.layer(required).where(bool)
    rows = [row for row, kept in zip(zip(*columns, strict=True), has_analysis, strict=True) if kept]
    categories = {row[:3]: row[3] for row, _ in reversed(Counter(rows).most_common()) if row[3]}
    counts = Counter(row[:3] for row in rows)
    ids = {key: index for index, key in enumerate(counts)}
    analyses = np.full(gold.size, -1)
    analyses[has_analysis] = [ids[row[:3]] for row in rows]
    analysed = {(key[0], (*key[1:], categories.get(key, ""))): counts[key] for key in counts}
    return Counter(analysed), analyses
