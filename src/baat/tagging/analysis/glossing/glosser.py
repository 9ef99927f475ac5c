"""``Glosser``: segments words into morphemes and glosses them, by reranking candidates.

A word's candidates are its analyses in the gold, and the best paths through a lattice of known
morphemes (``candidates``, ``lattice``). A log-linear model (``ranker``) chooses among them by their
counts, the neighbouring words and the free translation (``context``). The same model may find the
gloss of an unknown stem in the translation (``unknown_stems``).
"""

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import pairwise
from typing import Self

import numpy as np

from baat.corpus import Corpus, Layer
from baat.corpus.morphemes import CATEGORIES, GLOSSES, LAYERS, SEGMENTS, UNKNOWN, join, split
from baat.jit import Array
from baat.storage.container import State
from baat.tagging.analysis.analyser import Analyser, Analysis, AnalysisData, Predictions
from baat.tagging.analysis.glossing import learning, ranker
from baat.tagging.analysis.glossing.candidates import NONE, CandidateModel, Candidates
from baat.tagging.analysis.glossing.context import choices_in_context
from baat.tagging.analysis.glossing.dictionary import dictionary_morphemes
from baat.tagging.analysis.glossing.inventory import STEM, UNKNOWN_STEM, Inventory, Values
from baat.tagging.analysis.glossing.translations import TranslationTable
from baat.tagging.analysis.glossing.unknown_stems import stem_glosses
from baat.tagging.analysis.glossing.words import Words, edge_letters, has_letters

MAX_ALTERNATIVES = 8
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
    copies_marks: bool
    """Whether punctuation is its own morpheme and gloss. If not, it has no analysis."""
    inventory: Inventory
    table: TranslationTable
    weights: Array

    @classmethod
    def train(cls, data: AnalysisData, start: Self | None = None) -> Self | None:
        gold = data.gold
        layers = {*filter(gold.has, LAYERS), *(start.layers if start else ())}
        glosses = {*(part for it in gold.layer(GLOSSES).values for part in split(it))}
        glosses.update(start.inventory.glosses if start else ())
        entries = dictionary_morphemes(data.senses, glosses)
        # A list of words with their meanings is not enough to start glossing.
        has_affixes = any(len(split(entry.form)) > 1 for entry in entries)
        is_new = gold.has(SEGMENTS) or gold.has(GLOSSES)
        if not (is_new or has_affixes or (start and entries)):
            return None
        if not layers & {SEGMENTS, GLOSSES}:
            layers = {
                SEGMENTS,
                GLOSSES,
                *([CATEGORIES] if any(it.category for it in entries) else []),
            }
        letters = "".join(sorted({*edge_letters(gold), *(start.letters if start else "")}))
        words = Words.of(gold, letters)
        counts, analyses = _count_analyses(gold, words, GLOSSES if GLOSSES in layers else SEGMENTS)
        if start:
            for analysis, count in start.inventory.analyses():
                counts[analysis] = counts.get(analysis, 0) + count
            entries += start.inventory.entries()
        inventory = Inventory.of(counts, entries if GLOSSES in layers else [])
        examples = list(learning.examples(gold, words, analyses, inventory, letters))
        weights = ranker.fit(examples, start.weights if start else learning.default_weights())
        table = learning.translation_table(
            inventory, analyses, words.sentence_ids, words.translations
        )
        if start and start.table.gloss_counts.sum() > table.gloss_counts.sum():
            table = start.table
        return cls(
            tuple(name for name in LAYERS if name in layers),
            letters,
            any(not any(map(str.isalnum, word)) for word in inventory.words),
            inventory,
            table,
            weights.astype(np.float32),
        )

    def analyse(self, corpus: Corpus, labels: Layer) -> Predictions:
        words = Words.of(corpus, self.letters)
        candidates = self._model.candidates(words.types.values)
        best, confidence = np.zeros(corpus.size, np.int64), np.zeros(corpus.size, np.float32)
        for first in range(0, corpus.size, BATCH_WORDS):
            chosen = np.arange(first, min(first + BATCH_WORDS, corpus.size))
            choices, probabilities = self._rank(words, chosen, candidates)
            rows = ranker.best_rows(probabilities, choices.offsets)
            best[chosen], confidence[chosen] = choices.candidates[rows], probabilities[rows].clip(0)
        # Most words have the values of their candidate. The others depend on the word's sentence.
        is_open = (candidates.stem_lengths[best] > 0) | (candidates.analyses[best] == NONE)
        closed, ids = np.unique(best[~is_open], return_inverse=True)
        values = [self._values(candidates, candidate) for candidate in closed.tolist()]
        chosen = np.flatnonzero(is_open)
        for word, options in zip(
            chosen, self._completed(words, chosen, best[chosen], candidates, 1), strict=True
        ):
            values.append(options[0][0])
            confidence[word] = options[0][1] * (confidence[word] or 1)
        best[~is_open], best[is_open] = ids, len(closed) + np.arange(len(chosen))
        layers = {
            name: Layer.of(row[LAYERS.index(name)] for row in values).take(best)
            for name in self.layers
        }
        return Predictions(layers, confidence)

    def alternatives(
        self, corpus: Corpus, labels: Layer, words: Sequence[int]
    ) -> list[list[Analysis]]:
        text, chosen = Words.of(corpus, self.letters), np.array(words, np.int64)
        candidates = self._model.candidates(text.types.values)
        choices, probabilities = self._rank(text, chosen, candidates)
        results = []
        for word, (first, stop) in zip(words, pairwise(choices.offsets.tolist()), strict=True):
            order = np.argsort(-probabilities[first:stop], kind="stable")
            rows = first + order[: min(max(stop - first - 1, 1), MAX_ALTERNATIVES)]
            results.append(rows)
        rows = np.concatenate([np.empty(0, np.int64), *results])
        owners = np.repeat(np.arange(len(chosen)), list(map(len, results)))
        completed = self._completed(text, chosen[owners], choices.candidates[rows], candidates, 3)
        found: list[dict[Values, float]] = [{} for _ in words]
        for owner, row, options in zip(owners, rows, completed, strict=True):
            for values, probability in options:
                weight = probabilities[row] if probabilities[row] >= 0 else 1
                found[owner].setdefault(values, float(weight * probability))
        return [
            [
                Analysis({name: values[LAYERS.index(name)] for name in self.layers}, confidence)
                for values, confidence in sorted(it.items(), key=lambda pair: -pair[1])
            ][:MAX_ALTERNATIVES]
            for it in found
        ]

    def state(self) -> State:
        slots = np.flatnonzero(self.weights).astype(np.int32)
        return {
            "layers": self.layers,
            "letters": self.letters,
            "copies marks": self.copies_marks,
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
            state["copies marks"],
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
        """The candidates of some words, and the probability of each, which is -1 for NONE."""
        choices = choices_in_context(words, chosen, candidates, self.inventory, self.table)
        is_none = candidates.analyses[choices.candidates] == NONE
        return choices, np.where(is_none, -1, choices.probabilities(self.weights))

    def _completed(
        self, words: Words, chosen: Array, analyses: Array, candidates: Candidates, limit: int
    ) -> Iterator[list[tuple[Values, float]]]:
        """For each word and its candidate, the likeliest ways to fill in what is unknown."""
        is_none = candidates.analyses[analyses] == NONE
        has_stem = (candidates.stem_lengths[analyses] > 0) & ~is_none
        guesses = stem_glosses(
            words, chosen[has_stem], analyses[has_stem], candidates, self.inventory, self.table
        )
        probabilities = guesses.choices.probabilities(self.weights).tolist()
        bounds = pairwise(guesses.choices.offsets.tolist())
        for index, (word, candidate) in enumerate(
            zip(chosen.tolist(), analyses.tolist(), strict=True)
        ):
            spelling = words.spellings[word]
            if is_none[index]:
                yield [self._unsegmented(spelling)]
            elif not has_stem[index]:
                yield [(self._values(candidates, candidate), 1.0)]
            else:
                totals: Counter[str] = Counter()
                for row in range(*next(bounds)):
                    totals[guesses.glosses[row]] += probabilities[row]
                start = candidates.stem_starts[candidate]
                # Folding may change the length, and then only the folded letters can be cut.
                written = spelling if len(spelling) == len(words.types[word]) else words.types[word]
                stem = written[start : start + candidates.stem_lengths[candidate]]
                is_first = word == words.offsets[words.sentence_ids[word]]
                yield [
                    (
                        self._values(
                            candidates,
                            candidate,
                            stem.lower() if is_first and not gloss[:1].isupper() else stem,
                            gloss,
                        ),
                        probability,
                    )
                    for gloss, probability in totals.most_common(limit)
                ]

    def _unsegmented(self, spelling: str) -> tuple[Values, float]:
        """The analysis of a word that has no candidates. A number or a mark is its own gloss."""
        if has_letters(spelling):
            return (spelling, UNKNOWN, UNKNOWN), 0.0
        if self.copies_marks or any(map(str.isalnum, spelling)):
            return (spelling, spelling, ""), 1.0
        return ("", "", ""), 1.0

    def _values(self, candidates: Candidates, row: int, stem: str = "", gloss: str = "") -> Values:
        """Write out a candidate. ``stem`` and ``gloss`` are those of its unknown stem."""
        inventory, paths = self.inventory, candidates.paths
        if (analysis := candidates.analyses[row]) >= 0:
            segments, glosses, categories = inventory.values[analysis]
            return segments, glosses, categories
        allomorphs = paths.allomorphs[paths.offsets[row] : paths.offsets[row + 1]]
        ids = inventory.morphemes[allomorphs].tolist()
        roles, is_clitic = inventory.roles, inventory.is_clitic
        signs = [
            "="
            if (is_clitic[left] and roles[left] < STEM)
            or (is_clitic[right] and roles[right] > STEM)
            else "-"
            for left, right in pairwise(ids)
        ]
        return (
            join([inventory.forms[it] or stem for it in ids], signs),
            join(
                [gloss if gloss and it == UNKNOWN_STEM else inventory.glosses[it] for it in ids],
                signs,
            ),
            join([inventory.categories[it] or UNKNOWN for it in ids], signs),
        )


def _count_analyses(
    gold: Corpus, words: Words, required: str
) -> tuple[dict[tuple[str, Values], int], Array]:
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
    return {
        (key[0], (key[1], key[2], categories.get(key, ""))): count for key, count in counts.items()
    }, analyses
