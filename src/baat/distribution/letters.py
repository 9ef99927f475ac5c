"""A character n-gram model of words."""

import math
from collections import Counter
from collections.abc import Mapping
from functools import lru_cache

import regex

EDGE = " "
WORD = regex.compile(r"[\p{L}\p{M}]{1,40}")
_ADDRESS = regex.compile(r"(?:://|www\.|[@#])\S+")


def words_of(text: str) -> list[str]:
    """The words that tell a language: without names and web addresses."""
    words = WORD.findall(_ADDRESS.sub(" ", text))
    common = [word for word in words if word == word.lower()]
    return common if 3 * len(common) >= len(words) else words


class LetterModel:
    """Interpolated n-grams with Witten-Bell weights, from words and how much each counts."""

    def __init__(self, words: Mapping[str, float], order: int) -> None:
        self.order = order
        self.counts: dict[str, float] = {}
        for word, weight in words.items():
            padded = f"{EDGE}{word}{EDGE}"
            for stop in range(2, len(padded) + 1):
                for start in range(max(stop - order, 0), stop):
                    gram = padded[start:stop]
                    self.counts[gram] = self.counts.get(gram, 0) + weight
        self.totals: dict[str, float] = {}
        for gram, count in self.counts.items():
            self.totals[gram[:-1]] = self.totals.get(gram[:-1], 0) + count
        self.kinds = Counter(gram[:-1] for gram in self.counts)
        self._log = lru_cache(1 << 16)(self._last_letter)

    def log_probability(self, word: str, order: int | None = None) -> float:
        """Of the word's letters and its end, from n-grams up to ``order``."""
        padded, order = f"{EDGE}{word}{EDGE}", order or self.order
        grams = [padded[:stop] for stop in range(2, min(order, len(padded) + 1))]
        grams += [padded[stop - order : stop] for stop in range(max(order, 2), len(padded) + 1)]
        return sum(map(self._log, grams))

    def gain(self, word: str) -> float:
        """How much better the order of letters predicts the word than their frequency does.

        It is in nats for each letter, and at least -1, so that a loan word does not outweigh its
        sentence. A word in another script gets -1.
        """
        if self.counts.keys().isdisjoint(word):
            return -1.0
        gain = self.log_probability(word) - self.log_probability(word, 1)
        return max(gain / (len(word) + 1), -1.0)

    def _last_letter(self, gram: str) -> float:
        """Its log probability after the others."""
        probability = 1 / (self.kinds[""] + 1)
        for start in reversed(range(len(gram))):
            history = gram[start:-1]
            if not (kinds := self.kinds.get(history)):
                break
            count = self.counts.get(gram[start:], 0)
            probability = (count + kinds * probability) / (self.totals[history] + kinds)
        return math.log(probability)
