"""A character n-gram model of words, with Witten-Bell smoothing, for language identification."""

import math
from collections import Counter
from collections.abc import Mapping
from functools import lru_cache

import regex

EDGE = " "
"""The symbol that marks the beginning and the end of a word."""
WORD = regex.compile(r"[\p{L}\p{M}]{1,40}")
_ADDRESS = regex.compile(r"(?:://|www\.|[@#])\S+")


def words_of(text: str) -> list[str]:
    """Return the words that show a text's language: those that are not names or web addresses.

    Words with capitals are taken for names, unless they are more than two thirds of the text.
    """
    words = WORD.findall(_ADDRESS.sub(" ", text))
    lower_case = [word for word in words if word == word.lower()]
    return lower_case if 3 * len(lower_case) >= len(words) else words


class CharacterModel:
    """An interpolated Witten-Bell model of the letters in a word.

    ``words`` maps each training word to its weight, and ``order`` is the longest n-gram.
    """

    def __init__(self, words: Mapping[str, float], order: int) -> None:
        self.order = order
        self.counts: dict[str, float] = {}
        for word, weight in words.items():
            padded = f"{EDGE}{word}{EDGE}"
            for stop in range(2, len(padded) + 1):
                for start in range(max(stop - order, 0), stop):
                    ngram = padded[start:stop]
                    self.counts[ngram] = self.counts.get(ngram, 0) + weight
        self.totals: dict[str, float] = {}
        for ngram, count in self.counts.items():
            self.totals[ngram[:-1]] = self.totals.get(ngram[:-1], 0) + count
        # For each history, the number of different letters that follow it.
        self.follower_types = Counter(ngram[:-1] for ngram in self.counts)
        self._cached_log_probability = lru_cache(1 << 16)(self._letter_log_probability)

    def log_probability(self, word: str, order: int | None = None) -> float:
        """Return the log probability of a word and its end, from n-grams up to ``order``."""
        padded = f"{EDGE}{word}{EDGE}"
        order = order or self.order
        ngrams = [padded[:stop] for stop in range(2, min(order, len(padded) + 1))]
        ngrams += [padded[stop - order : stop] for stop in range(max(order, 2), len(padded) + 1)]
        return sum(map(self._cached_log_probability, ngrams))

    def gain(self, word: str) -> float:
        """Return the log likelihood ratio of the word under this model and under a unigram model.

        It is in nats for each letter. It is at least -1, so that one loan word does not outweigh
        its sentence. A word in another script gets -1.
        """
        if self.counts.keys().isdisjoint(word):
            return -1.0
        gain = self.log_probability(word) - self.log_probability(word, 1)
        return max(gain / (len(word) + 1), -1.0)

    def _letter_log_probability(self, ngram: str) -> float:
        """Return the log probability of an n-gram's last letter, given the letters before it."""
        probability = 1 / (self.follower_types[""] + 1)
        for start in reversed(range(len(ngram))):
            history = ngram[start:-1]
            follower_types = self.follower_types.get(history)
            if not follower_types:
                break
            count = self.counts.get(ngram[start:], 0)
            probability = (count + follower_types * probability) / (
                self.totals[history] + follower_types
            )
        return math.log(probability)
