"""Letter case. Lemmas are found in lower case, and get their capitals afterwards."""

import unicodedata
from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Sequence
from functools import cache

import numpy as np

from baat.array_types import Array
from baat.corpus import Corpus
from baat.corpus.word_types import is_mid_sentence

LOWER, UPPER, CAPITALISED, INITIAL = SHAPES = range(4)
"""The *shapes* of a word. ``INITIAL`` is capitalised in a place where any word may be."""
ANY_TAG_WEIGHT = 0.6
"""The weight of the estimate that ignores the tag, which is often wrong for an unknown name."""


def lower(words: Sequence[str]) -> list[str]:
    """Return the words in lower case and NFC. Unlike ``fold``, this keeps the spelling."""
    # Python gives İ a second dot in lower case.
    text = unicodedata.normalize("NFC", "\0".join(words)).replace("İ", "i").lower()
    return text.split("\0") if words else []


def shapes_of(corpus: Corpus) -> Array:
    shapes = [
        LOWER if word == word.lower() else UPPER if word.isupper() and word[1:] else CAPITALISED
        for word in corpus.forms.values
    ]
    result = np.array(shapes, np.int64)[corpus.forms.ids]
    result[(result == CAPITALISED) & ~is_mid_sentence(corpus)] = INITIAL
    return result


def _as_in_word(word: str, lemma: str) -> str:
    """Give the lemma the word's own letters, as far as the two begin alike."""
    word = unicodedata.normalize("NFC", word)
    if word[: len(lemma)].lower() == lemma:
        return word[: len(lemma)]
    size = 0
    for letter, other in zip(word, lemma, strict=False):
        if letter.lower()[0] != other:
            break
        size += 1
    return word[:size] + lemma[size:]


_STYLES: tuple[Callable[[str, str], str], ...] = (
    _as_in_word,
    lambda word, lemma: lemma,
    lambda word, lemma: lemma[:1].upper() + lemma[1:],
)


class Casing:
    """Chooses between the word's own capitals, lower case, and a capital first letter.

    The choice depends on the word's shape, on its tag, and on how the gold writes the lemma.
    ``examples`` has words, each with its shape, its main tag, and its lemma as written and lowered.
    """

    def __init__(self, examples: Iterable[tuple[str, int, str, str, str]]) -> None:
        rows = list(dict.fromkeys(examples))
        self._spellings: dict[str, list[tuple[int, str, str]]] = defaultdict(list)
        for _, shape, tag, lemma, lowered in rows:
            self._spellings[lowered].append((shape, tag, lemma))
        self._fits: dict[tuple[object, ...], Counter[int]] = defaultdict(Counter)
        for word, shape, tag, lemma, lowered in rows:
            if shape != LOWER:
                others = self._spellings[lowered].copy()
                others.remove((shape, tag, lemma))
                fitting = [n for n, style in enumerate(_STYLES) if style(word, lowered) == lemma]
                for key in _backoff_keys(shape, tag, _usual_case(lowered, others)):
                    self._fits[key].update([*fitting, len(_STYLES)])  # The last counts all words.
        self._with_capitals = {lowered for *_, lemma, lowered in rows if lemma != lowered}
        self._best_style = cache(self._estimate)

    def may_need_capitals(self, shapes: Array, lemmas: Sequence[str]) -> list[int]:
        """Return the indices of the lemmas that ``spell`` may change, which are few."""
        has_capitals = np.fromiter(map(self._with_capitals.__contains__, lemmas), np.bool_)
        return np.flatnonzero(has_capitals | (shapes != LOWER)).tolist()

    def spell(self, word: str, shape: int, tag: str, lemma: str) -> tuple[str, float]:
        """Return the spelling of a lower-case lemma, and the probability of its case."""
        spellings = self._spellings.get(lemma)
        if shape == LOWER and lemma not in self._with_capitals:
            return lemma, 1.0
        alike = [row[2] for row in spellings or () if row[:2] == (shape, tag)]
        if not alike and shape == LOWER:
            alike = [row[2] for row in spellings or () if row[0] == LOWER] or [lemma]
        if alike:
            spelling, count = Counter(alike).most_common(1)[0]
            return spelling, count / len(alike)
        style, probability = self._best_style(shape, tag, _usual_case(lemma, spellings or ()))
        return _STYLES[style](word, lemma), probability

    def _estimate(self, shape: int, tag: str, usual: int) -> tuple[int, float]:
        """Return the likeliest style and its probability. Each estimate smooths the next."""
        estimates = [np.full(len(_STYLES), 0.5)]
        for key in _backoff_keys(shape, tag, usual):
            fits = self._fits.get(key, Counter())
            *counts, total = (fits[n] for n in range(len(_STYLES) + 1))
            estimates.append((estimates[-1] + counts) / (total + 1))
        *_, with_any_tag, with_tag = estimates
        probabilities = ANY_TAG_WEIGHT * with_any_tag + (1 - ANY_TAG_WEIGHT) * with_tag
        return int(probabilities.argmax()), float(probabilities.max())


def _usual_case(lemma: str, spellings: Iterable[tuple[int, str, str]]) -> int:
    """Whether the gold has the lemma in lower case (1), with capitals (2), both (3) or not (0)."""
    return sum({1 if spelling == lemma else 2 for _, _, spelling in spellings})


def _backoff_keys(shape: int, tag: str, usual: int) -> list[tuple[object, ...]]:
    return [(), (tag,), (shape, usual), (shape, usual, tag)]
