"""A log-linear model that ranks the candidate lemmas of a word, as in Lemming (Müller et al. 2015).

It is for unknown words with predicted labels, so training imitates both. The counts that describe a
word's candidates leave out the fold of that word, and some words get the label of a similar word.
"""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import NamedTuple, Self

import numpy as np

from baat.array_types import Array
from baat.corpus import Layer, offsets_of
from baat.storage.container import State
from baat.tagging.analysis.lemmas import features
from baat.tagging.analysis.lemmas.candidates import COLUMNS, CandidateGenerator, Candidates
from baat.tagging.analysis.lemmas.counts import encode, hashes_of
from baat.tagging.analysis.lemmas.statistics import Statistics
from baat.tagging.analysis.softmax import best_rows, softmax
from baat.tagging.evidence import SEPARATOR
from baat.tagging.linear import SparseAdaGrad, add_rows, dequantise, quantise

FOLDS = 20
EPOCHS = 8
LABEL_NOISE = 0.3
"""The proportion of words that get the label of a random word with the same last letter."""
RATE = 0.1
L2 = 0.1
BATCH_WORDS = 32
CHUNK_WORDS = 768
"""How many words are scored at once. Their features should fit into the processor's cache."""
MAX_EPOCH_WORDS = 50_000
PRIOR = 0.5
"""The score that a candidate has before training for being known, and for a known suffix."""
_PRIOR_COLUMNS = [COLUMNS.index(f"{name}_count") for name in ("suffix", "lemma", "headword")]


class Words(NamedTuple):
    """Lower-case words, each with its label and a number for the case that it was written in."""

    words: Sequence[str]
    labels: Layer
    shapes: Array


@dataclass(frozen=True, eq=False)
class Ranker:
    generator: CandidateGenerator
    tags: Sequence[str]
    """The main tags. The number of a tag is its index plus 1, and 0 is any other tag."""
    templates: Sequence[str]
    weights: Array

    @classmethod
    def train(
        cls,
        examples: Words,
        lemmas: Sequence[str],
        text: Iterable[str] = (),
        headwords: Sequence[tuple[str, str]] = (),
    ) -> Self:
        """Train on words and their lemmas. ``headwords`` has a lexicon's words with their tags."""
        words = examples.words
        tags = sorted(set(map(main_tag, examples.labels.values)))
        labels = _label_rows(examples, tags)
        headword_tags = Layer.of(tag for _, tag in headwords).index_in(tags) + 1
        statistics = Statistics(
            zip(words, labels[:, 0].tolist(), lemmas, strict=True),
            text,
            zip((word for word, _ in headwords), headword_tags.tolist(), strict=True),
        )
        weights = np.zeros((2**features.BITS, 1), np.float32)
        ranker = cls(statistics.generator, tags, features.TEMPLATES, weights)
        optimiser = SparseAdaGrad(weights)
        random = np.random.default_rng(0)
        gold, types = hashes_of(lemmas), Layer.of(words).index_in(statistics.words)
        endings = Layer.of(word[-1:] for word in words)
        for _ in range(EPOCHS):
            folds = random.integers(FOLDS, size=len(statistics.words))
            order = random.permutation(len(words))[:MAX_EPOCH_WORDS]
            noisy = labels.copy()
            is_noisy = random.random(len(words)) < LABEL_NOISE
            noisy[is_noisy, :2] = labels[_random_members(endings, random)[is_noisy], :2]
            for fold in range(FOLDS):
                members = order[folds[types[order]] == fold]
                if len(members):
                    held_out = replace(ranker, generator=statistics.without(folds == fold))
                    spellings = [words[word] for word in members.tolist()]
                    held_out._learn(spellings, noisy[members], gold[members], optimiser)
            optimiser.shrink(L2)
        return replace(ranker, weights=dequantise(quantise(weights)))

    def best(self, examples: Words) -> tuple[list[str], list[float]]:
        """Return the best lemma of each word, and its probability."""
        labels = _label_rows(examples, self.tags)
        lemmas: list[str] = []
        confidences: list[float] = []
        for start in range(0, len(labels), CHUNK_WORDS):
            chunk = slice(start, start + CHUNK_WORDS)
            found, odds = self._probabilities(examples.words[chunk], labels[chunk])
            starts, sizes = found.offsets[:-1], np.diff(found.offsets)
            best = best_rows(odds, found.offsets)
            is_best = found.hashes == found.hashes[best].repeat(sizes)
            lemmas += self.generator.lemmas(examples.words[chunk], found.scripts[best])
            confidences += np.add.reduceat(odds * is_best, starts).tolist()
        return lemmas, confidences

    def distributions(self, examples: Words) -> list[dict[str, float]]:
        """Return, for each word, the probability of each of its candidates."""
        if not examples.words:
            return []
        found, odds = self._probabilities(examples.words, _label_rows(examples, self.tags))
        owners = np.repeat(np.arange(len(examples.words)), np.diff(found.offsets)).tolist()
        lemmas = self.generator.lemmas([examples.words[word] for word in owners], found.scripts)
        result: list[dict[str, float]] = [{} for _ in examples.words]
        for word, lemma, probability in zip(owners, lemmas, odds.tolist(), strict=True):
            result[word][lemma] = result[word].get(lemma, 0) + probability
        return result

    def state(self) -> State:
        return {
            "additions": self.generator.additions,
            "rules": self.generator.rules,
            "counts": self.generator.entries,
            "tags": self.tags,
            "templates": self.templates,
            "weights": quantise(self.weights),
        }

    @classmethod
    def from_state(cls, state: State) -> Self:
        rules, entries = state["rules"].astype(np.int64), state["counts"].astype(np.uint64)
        generator = CandidateGenerator(state["additions"], rules, entries.ravel())
        weights = dequantise(state["weights"]).reshape(2**features.BITS, 1)
        return cls(generator, state["tags"], state["templates"], weights)

    @cached_property
    def _template_table(self) -> Array:
        return features.template_table(self.templates)

    def _describe(self, words: Sequence[str], labels: Array) -> tuple[Candidates, Array, Array]:
        """Return the candidates of the words, their feature ids, and their scores untrained."""
        encoded = encode(words)
        found = self.generator.propose(encoded)
        ids = features.feature_ids(encoded, labels, found, self.generator, self._template_table)
        priors = sum(found.scripts[:, [column]].clip(0, 2) for column in _PRIOR_COLUMNS)
        return found, ids, np.multiply(priors, PRIOR, dtype=np.float32)

    def _probabilities(self, words: Sequence[str], labels: Array) -> tuple[Candidates, Array]:
        found, ids, priors = self._describe(words, labels)
        return found, softmax(add_rows(self.weights, ids, priors)[:, 0], found.offsets)

    def _learn(
        self, words: Sequence[str], labels: Array, gold: Array, optimiser: SparseAdaGrad
    ) -> None:
        """Raise the total probability of the candidates whose hashes are ``gold``."""
        found, ids, priors = self._describe(words, labels)
        sizes = np.diff(found.offsets)
        is_correct = found.hashes == gold.repeat(sizes)
        is_possible = np.logical_or.reduceat(is_correct, found.offsets[:-1]).repeat(sizes)
        # A word whose lemma is not among its candidates then has no gradient.
        penalties = np.where(is_correct | ~is_possible, 0, -np.inf).astype(np.float32)
        for start in range(0, len(words), BATCH_WORDS):
            offsets = found.offsets[start : start + BATCH_WORDS + 1]
            rows = slice(offsets[0], offsets[-1])
            offsets = offsets - offsets[0]
            scores = add_rows(self.weights, ids[rows], priors[rows])[:, 0]
            gradient = softmax(scores, offsets) - softmax(scores + penalties[rows], offsets)
            optimiser.step(ids[rows], gradient.reshape(-1, 1), RATE)


def main_tag(label: str) -> str:
    return label.partition(SEPARATOR)[0]


def _label_rows(examples: Words, tags: Sequence[str]) -> Array:
    """Return a row for each word: the number of its main tag, its label's hash and its shape."""
    labels = examples.labels.compact()
    numbers = labels.recode(map(main_tag, labels.values)).index_in(tags) + 1
    columns = numbers, hashes_of(labels.values)[labels.ids], examples.shapes
    return np.stack([column.astype(np.uint64) for column in columns], axis=1)


def _random_members(groups: Layer, random: np.random.Generator) -> Array:
    """For each word, choose a random word that has the same value."""
    order, counts = np.argsort(groups.ids, kind="stable"), groups.counts()
    return order[offsets_of(counts)[groups.ids] + random.integers(counts[groups.ids])]
