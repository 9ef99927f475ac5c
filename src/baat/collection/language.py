"""One-class language identification, with a character n-gram model.

The model needs text in one language only. A word's score is the log-likelihood ratio of that model
to a unigram model of the letters. It is positive in the language, and negative in other languages.
"""

from collections import Counter
from collections.abc import Iterable, Sequence
from functools import lru_cache
from statistics import fmean

import regex

from baat.distribution.character_model import WORD, CharacterModel, words_of
from baat.errors import InputError
from baat.text import fold, plain

ORDER = 4
MIN_WORDS, MIN_MIXED_WORDS = 100, 500
ROUNDS = 4
MAX_WORDS = 200_000
"""The most words to train on, sampled evenly from the text. More do not improve the model."""
PASSAGE_LENGTH = 20  # Words. The text is cut into passages, as it may have no line breaks.
THRESHOLD = 0.25
"""Text from another domain scores about 0.8, and another language below 0."""
MIN_FOREIGN_WORDS, MAX_FOREIGN_SCORE = 6, 0.0
MAX_LIST_ITEM_LENGTH = 4  # Words between commas or stops, on average. Prose has this many or more.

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
    """Scores how probable it is that a text is in the language of the training text."""

    def __init__(self, passages: Iterable[Sequence[str]], typical_score: float = 1.0) -> None:
        self._letters = CharacterModel(_counts(passages), ORDER)
        self._typical_score = typical_score
        self._gain = lru_cache(1 << 18)(self._word_gain)

    @classmethod
    def learn(cls, texts: Iterable[str]) -> "LanguageModel":
        """Train on sentences, paragraphs or whole texts."""
        passages = _passages(texts)
        if (size := sum(map(len, passages))) < MIN_WORDS:
            need = f"It takes at least {MIN_WORDS}, and a few thousand are better"
            raise InputError(f"{size} words are too few to learn a language from. {need}.")
        return cls._calibrated(passages)

    @classmethod
    def _calibrated(cls, passages: list[list[str]]) -> "LanguageModel":
        # The held-out text is one continuous part, so that its topic is new to the model.
        cut = len(passages) * 4 // 5
        typical_score = fmean(map(cls(passages[:cut])._score, passages[cut:]))
        return cls(passages, max(typical_score, 0.1))

    def score(self, text: str) -> float:
        """About 1 for text like the training text, and 0 or less for other languages."""
        return self._score(words_of(text))

    def accepts(self, text: str) -> bool:
        return self.score(text) >= THRESHOLD

    def rules_out(self, text: str) -> bool:
        """Whether the text is certainly foreign. False for a short text or a list of names."""
        words = words_of(text)
        names = sum(word not in (word.lower(), word.upper()) for word in words)
        if len(words) - names < MIN_FOREIGN_WORDS or self._score(words) >= MAX_FOREIGN_SCORE:
            return False
        # Names without capitals are recognised as short items of a list, in the usual alphabet.
        items = [item.split() for item in _COMMA.split(text) if WORD.search(item)]
        is_list = sum(map(len, items)) < MAX_LIST_ITEM_LENGTH * len(items)
        return not is_list or self._is_other_script("".join(words))

    def _is_other_script(self, word: str) -> bool:
        return self._letters.counts.keys().isdisjoint(_plain(word))

    def _score(self, words: Sequence[str]) -> float:
        return sum(map(self._gain, words)) / max(len(words), 1) / self._typical_score

    def _word_gain(self, word: str) -> float:
        return self._letters.gain(_plain(word))


def main_language(texts: Iterable[str]) -> LanguageModel | None:
    """A model of the majority language of these texts, or None if they are too short.

    This is self-training: each round keeps the passages with the best scores, and trains on them.
    """
    passages = _passages(texts)
    if sum(map(len, passages)) < MIN_MIXED_WORDS:
        return None
    kept = list(range(len(passages)))
    for _ in range(ROUNDS):
        # Two-fold cross-validation, because a model gives high scores to its own training words.
        models = [
            LanguageModel(passages[index] for index in kept if index % 2 != half) for half in (0, 1)
        ]
        scores = [models[index % 2]._score(words) for index, words in enumerate(passages)]
        kept = sorted(sorted(range(len(scores)), key=scores.__getitem__)[len(scores) * 4 // 10 :])
    # The final model trains on every accepted passage, so that it also sees rare words.
    threshold = THRESHOLD * fmean(scores[index] for index in kept)
    accepted = [words for words, score in zip(passages, scores, strict=True) if score >= threshold]
    return LanguageModel._calibrated(accepted) if len(accepted) > 1 else None


def _passages(texts: Iterable[str]) -> list[list[str]]:
    passages: list[list[str]] = []
    step = size = 0
    lines = (line for text in texts for line in text.split("\n"))
    cuts = (
        words[start : start + PASSAGE_LENGTH]
        for words in map(words_of, lines)
        for start in range(0, len(words), PASSAGE_LENGTH)
    )
    for number, passage in enumerate(cuts):
        if number % (1 << step) == 0:
            passages.append(passage)
            size += len(passage)
            if size > MAX_WORDS:
                passages, step = passages[::2], step + 1
                size = sum(map(len, passages))
    return passages
