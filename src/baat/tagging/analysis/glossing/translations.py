"""What a sentence's free translation says about the glosses of its words.

There are two clues. The translation may contain the gloss itself, or a word that begins like it.
And IBM Model 1 learns which glosses go with which words, such as ``PL`` with *they*.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np
import regex

from baat.corpus import Layer
from baat.corpus.arrays import offsets_of, spans
from baat.corpus.morphemes import is_grammatical
from baat.jit import Array
from baat.storage.container import State
from baat.tagging.analysis.glossing.ngrams import look_up
from baat.text import fold
from baat.text.normalisation import plain

BEGINNING = 4
"""Words that share this many first letters are taken to be forms of one word."""
MAX_WORDS = 100
"""Only so many words of a translation are used."""
ITERATIONS = 4
MIN_PROBABILITY = 0.005
_WORD = regex.compile(r"[\p{L}\p{M}\p{N}]+")


@dataclass(frozen=True)
class Texts:
    """Translations or glosses as words. Text ``t`` has the words ``offsets[t]:offsets[t + 1]``."""

    words: Layer
    offsets: Array

    @classmethod
    def of(cls, texts: Sequence[str]) -> "Texts":
        lists = [_WORD.findall(text)[:MAX_WORDS] for text in texts]
        words = Layer.of(word for words in lists for word in words)
        return cls(words, offsets_of(list(map(len, lists))))

    @cached_property
    def types(self) -> Layer:
        """The words without capitals and diacritics."""
        return self.words.recode(plain(fold(self.words.values)))

    @cached_property
    def beginnings(self) -> Layer:
        return self.types.recode(word[:BEGINNING] for word in self.types.values)

    @cached_property
    def owners(self) -> Array:
        """The text that each word is in."""
        return np.repeat(np.arange(len(self.offsets) - 1), np.diff(self.offsets))

    def words_of(self, texts: Array) -> tuple[Array, Array]:
        """For each word of these texts: its position in ``texts``, and its index."""
        starts, stops = self.offsets[texts], self.offsets[texts + 1]
        return np.repeat(np.arange(len(texts)), stops - starts), spans(starts, stops)


def overlaps(glosses: Texts, gloss_ids: Array, translations: Texts, sentences: Array) -> Array:
    """For pairs of a gloss and a sentence, how much of the gloss is in the translation.

    The two rows have the proportion of its words that are there, and that of their beginnings.
    """
    pairs, words = glosses.words_of(gloss_ids)
    is_lexical = ~glosses.words.where(is_grammatical) | glosses.words.where(str.isdigit)
    lengths = np.maximum(np.bincount(pairs, is_lexical[words], len(gloss_ids)), 1)
    rows = []
    for own, other in (
        (glosses.types, translations.types),
        (glosses.beginnings, translations.beginnings),
    ):
        size = len(other.values) + 1
        present = np.sort(translations.owners * size + other.ids)
        wanted = sentences[pairs] * size + own.index_in(other.values)[words]
        found = look_up(present, np.ones(len(present)), wanted, 0) * is_lexical[words]
        rows.append(np.bincount(pairs, found, len(gloss_ids)) / lengths)
    return np.array(rows)


@dataclass(frozen=True)
class TranslationTable:
    """IBM Model 1: the probability of a gloss, given the beginning of a word of the translation."""

    words: Sequence[str]
    glosses: Sequence[str]
    pairs: Array
    """Two rows: indices of ``words``, and of ``glosses``."""
    probabilities: Array
    word_counts: Array
    gloss_counts: Array
    """How often each gloss occurs in sentences that have a translation."""
    match_counts: Array
    """How often the translation then contains it."""

    @classmethod
    def train(cls, glosses: Layer, sentences: Array, translations: Texts) -> "TranslationTable":
        """Learn from the gloss of each morpheme of a text, and the sentence that it is in."""
        is_translated = np.diff(translations.offsets)[sentences] > 0
        glosses, sentences = glosses.take(is_translated), sentences[is_translated]
        size, words = len(glosses.values), translations.beginnings
        morphemes, positions = translations.words_of(sentences)
        keys = words.ids[positions] * np.int64(size) + glosses.ids[morphemes]
        pairs, links = np.unique(keys, return_inverse=True)
        pair_words, pair_glosses = np.divmod(pairs, size)
        # The null word gives each gloss in proportion to its frequency.
        null = (glosses.counts() / max(len(glosses), 1))[glosses.ids]
        probabilities = np.full(len(pairs), 1 / size)
        for _ in range(ITERATIONS):
            weights = probabilities[links]
            weights /= (np.bincount(morphemes, weights, len(glosses)) + null)[morphemes]
            counts = np.bincount(links, weights, len(pairs))
            probabilities = counts / (np.bincount(pair_words, counts)[pair_words] + 1)
        kept = probabilities >= MIN_PROBABILITY
        matches = overlaps(Texts.of(glosses.values), glosses.ids, translations, sentences)[1]
        return cls(
            words.values,
            glosses.values,
            np.array([pair_words[kept], pair_glosses[kept]], np.int32),
            probabilities[kept].astype(np.float32),
            words.counts(),
            glosses.counts(),
            np.bincount(glosses.ids, matches, size),
        )

    def state(self) -> State:
        return {name: getattr(self, name) for name in self.__dataclass_fields__}

    def clues(self, glosses: Layer, translations: Texts, sentences: Array) -> tuple[Array, Array]:
        """Two numbers for each pair of a gloss and a sentence.

        The first is the log of how much likelier the translation makes the gloss. The second is
        how often a translation contains that gloss when it is right.
        """
        from scipy import sparse

        # A gloss or word that is not known has the index -1, which is an added, empty place.
        ids = glosses.index_in(self.glosses)
        counts, matches = np.append(self.gloss_counts, 0)[ids], np.append(self.match_counts, 0)[ids]
        words = translations.beginnings.index_in(self.words) % (len(self.words) + 1)
        shape = len(translations.offsets) - 1, len(self.words) + 1
        bags = sparse.csr_array((np.ones(len(words)), words, translations.offsets), shape=shape)
        sums = bags @ self._matrix
        sums.sort_indices()
        given = sums[sentences, ids % (len(self.glosses) + 1)] if len(ids) else np.empty(0)
        given = given / np.maximum(np.diff(translations.offsets), 1)[sentences]
        prior = (counts + 1) / (self.gloss_counts.sum() + 1)
        return np.log(0.7 * given / prior + 0.3), (matches + 0.5) / (counts + 1)

    def support(self, words: Layer, owners: Array, glosses: Layer, gloss_owners: Array) -> Array:
        """For each word, the total probability of the glosses that have the same owner."""
        from scipy import sparse

        ids = glosses.index_in(self.glosses) % self._matrix.shape[1]
        shape = max(owners.max(initial=0), gloss_owners.max(initial=0)) + 1, self._matrix.shape[1]
        present = sparse.csr_array((np.ones(len(ids), bool), (gloss_owners, ids)), shape=shape)
        rows = self._matrix[words.index_in(self.words) % self._matrix.shape[0]]
        sums: Array = rows.multiply(present[owners]).sum(axis=1)
        return sums

    @cached_property
    def gloss_words(self) -> dict[str, str]:
        """The glosses that are one word, by their plain spelling. The most frequent is last."""
        rarest_first = np.argsort(self.gloss_counts, kind="stable")
        glosses = [self.glosses[it] for it in rarest_first[self.gloss_counts[rarest_first] > 0]]
        glosses = [gloss for gloss in glosses if gloss.isalpha() and not is_grammatical(gloss)]
        return dict(zip(plain(fold(glosses)), glosses, strict=True))

    @cached_property
    def gloss_like(self) -> dict[str, str]:
        """For the beginning of a word, the most frequent gloss that begins so."""
        return {word[:BEGINNING]: gloss for word, gloss in self.gloss_words.items()}

    @cached_property
    def _matrix(self) -> Any:
        from scipy import sparse

        shape = len(self.words) + 1, len(self.glosses) + 1
        return sparse.csr_array((self.probabilities, tuple(self.pairs)), shape=shape)
