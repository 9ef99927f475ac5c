"""What a sentence's free translation says about the glosses of its words.

There are two clues. The translation may contain the gloss itself, or a word that begins like it.
And IBM Model 1 learns which glosses go with which words, such as ``PL`` with *they*.
"""

from collections.abc import Sequence
from dataclasses import dataclass, fields
from functools import cached_property
from itertools import chain
from typing import Any

import numpy as np
import regex

from baat.array_types import Array
from baat.corpus import Layer
from baat.corpus.arrays import distinct, offsets_of, spans
from baat.corpus.morphemes import is_grammatical
from baat.storage.container import State
from baat.tagging.analysis.glossing.ngrams import contains, look_up
from baat.tagging.analysis.glossing.ranker import keys_of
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

    strings: Sequence[str]
    words: Layer
    offsets: Array

    @classmethod
    def of(cls, strings: Sequence[str]) -> "Texts":
        lists = [_WORD.findall(string)[:MAX_WORDS] for string in strings]
        return cls(strings, Layer.of(chain.from_iterable(lists)), offsets_of(list(map(len, lists))))

    @cached_property
    def keys(self) -> Array:
        """A hash of each whole text."""
        return keys_of(self.strings)

    @cached_property
    def types(self) -> Layer:
        """The words without capitals and diacritics."""
        return self.words.recode(plain(fold(self.words.values)))

    @cached_property
    def type_keys(self) -> Array:
        return keys_of(self.types.values)[self.types.ids]

    @cached_property
    def beginnings(self) -> Array:
        """A hash of the beginning of each word."""
        return keys_of(word[:BEGINNING] for word in self.types.values)[self.types.ids]

    @cached_property
    def is_lexical(self) -> Array:
        """For each word of a gloss, whether it is more than a label such as ``PST``."""
        return self.words.where(lambda word: word.isdigit() or not is_grammatical(word))

    def words_of(self, texts: Array) -> tuple[Array, Array]:
        """For each word of these texts: its position in ``texts``, and its index."""
        starts, stops = self.offsets[texts], self.offsets[texts + 1]
        return np.repeat(np.arange(len(texts)), stops - starts), spans(starts, stops)


def overlaps(glosses: Texts, ids: Array, translations: Texts, sentences: Array) -> Array:
    """For pairs of a gloss and a sentence, how much of the gloss is in the translation.

    The two rows have the proportion of its words that are there, and that of their beginnings.
    """
    pairs, words = glosses.words_of(ids)
    pairs, words = pairs[glosses.is_lexical[words]], words[glosses.is_lexical[words]]
    lengths = np.maximum(np.bincount(pairs, minlength=len(ids)), 1)
    used = distinct(sentences)
    owners, positions = translations.words_of(used)
    rows = []
    for own, other in (
        (glosses.type_keys, translations.type_keys),
        (glosses.beginnings, translations.beginnings),
    ):
        # The hashes have 32 bits. Keys in the order of the sentences are quick to search.
        found = contains(used[owners] << 32 | other[positions], sentences[pairs] << 32 | own[words])
        rows.append(np.bincount(pairs, found, len(ids)) / lengths)
    return np.array(rows)


@dataclass(frozen=True)
class TranslationTable:
    """IBM Model 1: the probability of a gloss, given the beginning of a word of the translation."""

    words: Array
    """The hashes of the beginnings, in order."""
    word_counts: Array
    glosses: Sequence[str]
    """In the order of their hashes."""
    gloss_counts: Array
    """How often each gloss occurs in sentences that have a translation."""
    match_counts: Array
    """How often the translation then contains it."""
    pairs: Array
    """Two rows: indices of ``words``, and of ``glosses``."""
    probabilities: Array

    @classmethod
    def train(
        cls, glosses: Texts, ids: Array, translations: Texts, sentences: Array
    ) -> "TranslationTable":
        """Learn from the gloss of each morpheme of a text, and the sentence that it is in."""
        is_translated = np.diff(translations.offsets)[sentences] > 0
        ids, sentences = ids[is_translated], sentences[is_translated]
        matches = overlaps(glosses, ids, translations, sentences)[1]
        _, firsts, own, gloss_counts = np.unique(glosses.keys[ids], True, True, True)
        used = translations.words_of(distinct(sentences))[1]
        words, word_counts = np.unique(translations.beginnings[used], return_counts=True)

        morphemes, positions = translations.words_of(sentences)
        word_ids = np.searchsorted(words, translations.beginnings)[positions]
        pairs, links = np.unique(word_ids << 32 | own[morphemes], return_inverse=True)
        pair_words, pair_glosses = np.divmod(pairs, 2**32)
        # The null word gives each gloss in proportion to its frequency.
        null = gloss_counts[own] / max(len(own), 1)
        probabilities = np.full(len(pairs), 1 / len(glosses.strings))
        for _ in range(ITERATIONS):
            weights = probabilities[links]
            weights /= (np.bincount(morphemes, weights, len(own)) + null)[morphemes]
            counts = np.bincount(links, weights, len(pairs))
            probabilities = counts / (np.bincount(pair_words, counts)[pair_words] + 1)
        kept = probabilities >= MIN_PROBABILITY
        return cls(
            words,
            word_counts,
            [glosses.strings[gloss] for gloss in ids[firsts].tolist()],
            gloss_counts,
            np.bincount(own, matches),
            np.array([pair_words[kept], pair_glosses[kept]], np.int32),
            probabilities[kept].astype(np.float32),
        )

    def state(self) -> State:
        return {field.name: getattr(self, field.name) for field in fields(self)}

    def associations(
        self, glosses: Array, translations: Texts, sentences: Array
    ) -> tuple[Array, Array]:
        """Two numbers for each pair of a sentence and the hash of a gloss.

        The first is the log of how much likelier the translation makes the gloss. The second is
        how often a translation contains that gloss when it is right.
        """
        ids = _indices(self._gloss_keys, glosses)
        counts, matches = np.append(self.gloss_counts, 0)[ids], np.append(self.match_counts, 0)[ids]
        used, of_pair = np.unique(sentences, return_inverse=True)
        owners, positions = translations.words_of(used)
        words = _indices(self.words, translations.beginnings[positions])
        sums = _counts(owners, words, len(used), len(self.words) + 1) @ self._matrix
        sums.sort_indices()
        given = sums[of_pair, ids] if len(ids) else np.empty(0)
        given = given / np.maximum(np.diff(translations.offsets), 1)[sentences]
        prior = (counts + 1) / (self.gloss_counts.sum() + 1)
        return np.log(0.7 * given / prior + 0.3), (matches + 0.5) / (counts + 1)

    def support(self, words: Array, owners: Array, glosses: Array, gloss_owners: Array) -> Array:
        """For each word, the total probability of the glosses that have the same owner."""
        n_owners = max(owners.max(initial=0), gloss_owners.max(initial=0)) + 1
        ids = _indices(self._gloss_keys, glosses)
        present = _counts(gloss_owners, ids, n_owners, len(self.glosses) + 1) > 0
        rows = self._matrix[_indices(self.words, words)]
        sums: Array = rows.multiply(present[owners]).sum(axis=1)
        return sums

    @cached_property
    def gloss_words(self) -> dict[str, str]:
        """The glosses that are one word, by their plain spelling. The most frequent is last."""
        glosses = [self.glosses[gloss] for gloss in np.argsort(self.gloss_counts, kind="stable")]
        glosses = [gloss for gloss in glosses if gloss.isalpha() and not is_grammatical(gloss)]
        return dict(zip(plain(fold(glosses)), glosses, strict=True))

    @cached_property
    def gloss_like(self) -> dict[str, str]:
        """For the beginning of a word, the most frequent gloss that begins so."""
        return {word[:BEGINNING]: gloss for word, gloss in self.gloss_words.items()}

    @cached_property
    def _gloss_keys(self) -> Array:
        return keys_of(self.glosses)

    @cached_property
    def _matrix(self) -> Any:
        """The added last row and column are empty, for the words and glosses that are not known."""
        words, glosses = self.pairs
        return _counts(
            words, glosses, len(self.words) + 1, len(self.glosses) + 1, self.probabilities
        )


def _indices(keys: Array, wanted: Array) -> Array:
    """The index of each wanted key, or else the index after the last."""
    return look_up(keys, np.arange(len(keys)), wanted, len(keys))


def _counts(rows: Array, columns: Array, height: int, width: int, weights: Any = 1.0) -> Any:
    """A sparse matrix with the total weight of each pair of a row and a column."""
    from scipy import sparse  # Imported here because it is slow to load.

    values = np.broadcast_to(weights, len(rows))
    return sparse.csr_array((values, (rows, columns)), shape=(height, width))
