"""Telling one language from all others, given text in that language alone."""

from collections import Counter
from collections.abc import Iterable, Sequence
from functools import lru_cache
from statistics import fmean

import regex

from baat.distribution.letters import WORD, LetterModel, words_of
from baat.errors import InputError
from baat.text import fold, plain

ORDER = 4
FEWEST_WORDS, FEWEST_UNSORTED = 100, 500
ROUNDS = 4
SAMPLE = 200_000
"""Words learned from, spread over the text. More change nothing."""
PASSAGE = 20  # Words. The text is cut into passages, so that it needs no line breaks.
THRESHOLD = 0.25
"""Text from another domain scores about 0.8, and another language below 0."""
SURE_WORDS, SURE_SCORE = 6, 0.0
LIST_ITEM = 4  # Words between commas or stops, on average. Prose has this many or more.

_COMMA = regex.compile(r"\p{Terminal_Punctuation}\s")


@lru_cache(1 << 16)
def _plain(word: str) -> str:
    return plain(fold([word]))[0]


def _counts(passages: Iterable[Sequence[str]]) -> Counter[str]:
    written, counts = Counter(word for words in passages for word in words), Counter[str]()
    for spelling, count in zip(plain(fold(list(written))), written.values(), strict=True):
        counts[spelling] += count
    return counts


class LanguageModel:
    """Asks how much better a word is foreseen from its letters' order than from their frequency.

    That gain is positive in the language and negative outside it, so no other language is needed.
    """

    def __init__(self, passages: Iterable[Sequence[str]], usual: float = 1.0) -> None:
        self._letters = LetterModel(_counts(passages), ORDER)
        self._usual = usual
        self._gain = lru_cache(1 << 18)(self._word_gain)

    @classmethod
    def learn(cls, texts: Iterable[str]) -> "LanguageModel":
        """From sentences, paragraphs or whole texts."""
        passages = _passages(texts)
        if (size := sum(map(len, passages))) < FEWEST_WORDS:
            need = f"It takes at least {FEWEST_WORDS}, and a few thousand are better"
            raise InputError(f"{size} words are too few to learn a language from. {need}.")
        return cls._calibrated(passages)

    @classmethod
    def _calibrated(cls, passages: list[list[str]]) -> "LanguageModel":
        # The held-out part is one stretch, so that its subject is new to the model.
        cut = len(passages) * 4 // 5
        usual = fmean(map(cls(passages[:cut])._score, passages[cut:]))
        return cls(passages, max(usual, 0.1))

    def score(self, text: str) -> float:
        """About 1 for text like that learned from, and 0 or less for other languages."""
        return self._score(words_of(text))

    def accepts(self, text: str) -> bool:
        return self.score(text) >= THRESHOLD

    def rules_out(self, text: str) -> bool:
        """Whether the text is surely foreign. A short one is not, nor a list of names."""
        words = words_of(text)
        names = sum(word not in (word.lower(), word.upper()) for word in words)
        if len(words) - names < SURE_WORDS or self._score(words) >= SURE_SCORE:
            return False
        # Without capitals, names show only by standing in a list. They are in the usual alphabet.
        items = [item.split() for item in _COMMA.split(text) if WORD.search(item)]
        is_list = sum(map(len, items)) < LIST_ITEM * len(items)
        return not is_list or self._is_other_script("".join(words))

    def _is_other_script(self, word: str) -> bool:
        return self._letters.counts.keys().isdisjoint(_plain(word))

    def _score(self, words: Sequence[str]) -> float:
        return sum(map(self._gain, words)) / max(len(words), 1) / self._usual

    def _word_gain(self, word: str) -> float:
        return self._letters.gain(_plain(word))


def main_language(texts: Iterable[str]) -> LanguageModel | None:
    """That of texts with a few in other languages among them, if there is enough to tell."""
    passages = _passages(texts)
    if sum(map(len, passages)) < FEWEST_UNSORTED:
        return None
    kept = list(range(len(passages)))
    for _ in range(ROUNDS):
        # Each half is judged by the other, or rare words would vouch for themselves.
        judges = [LanguageModel(passages[it] for it in kept if it % 2 != half) for half in (0, 1)]
        scores = [judges[place % 2]._score(words) for place, words in enumerate(passages)]
        kept = sorted(sorted(range(len(scores)), key=scores.__getitem__)[len(scores) * 4 // 10 :])
    # All that the surest part accepts is learned too, for the sake of its rarer words.
    bar = THRESHOLD * fmean(scores[it] for it in kept)
    accepted = [words for words, score in zip(passages, scores, strict=True) if score >= bar]
    return LanguageModel._calibrated(accepted) if len(accepted) > 1 else None


def _passages(texts: Iterable[str]) -> list[list[str]]:
    passages: list[list[str]] = []
    step = size = 0
    lines = (line for text in texts for line in text.split("\n"))
    cuts = (
        words[start : start + PASSAGE]
        for words in map(words_of, lines)
        for start in range(0, len(words), PASSAGE)
    )
    for number, passage in enumerate(cuts):
        if number % (1 << step) == 0:
            passages.append(passage)
            size += len(passage)
            if size > SAMPLE:
                passages, step = passages[::2], step + 1
                size = sum(map(len, passages))
    return passages
