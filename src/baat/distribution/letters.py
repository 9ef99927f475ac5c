"""A character n-gram model of words."""

import math
from collections import Counter
from collections.abc import Mapping

EDGE = " "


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

    def log_probability(self, word: str, order: int | None = None) -> float:
        """Of the word's letters and its end, from n-grams up to ``order``."""
        padded, total = f"{EDGE}{word}{EDGE}", 0.0
        for place in range(1, len(padded)):
            probability = 1 / (self.kinds[""] + 1)
            for start in range(place, max(place - (order or self.order), -1), -1):
                history = padded[start:place]
                if not (kinds := self.kinds.get(history)):
                    break
                count = self.counts.get(padded[start : place + 1], 0)
                probability = (count + kinds * probability) / (self.totals[history] + kinds)
            total += math.log(probability)
        return total
