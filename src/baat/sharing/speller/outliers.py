"""Finding the likely typos and foreign words of a text, from their counts and their letters."""

import math
from collections.abc import Collection, Iterator, Mapping
from itertools import islice
from typing import NamedTuple

import numpy as np

from baat.collection.language import main_language
from baat.corpus import Corpus, Layer
from baat.distribution.character_model import CharacterModel
from baat.sharing.speller.neighbours import Neighbours, bare, edits, lacks_marks

RARE = 2
"""A word is suspected only if it occurs at most this often, or mostly in foreign sentences."""
MIN_RATIO = 5
"""A mistake is close to a word that is at least this many times as common."""
TYPO_RATE = 1e-5
"""The assumed probability that a word is typed with one particular wrong edit."""
MIN_COMMON_WORDS = 300
"""A character model of fewer words takes too many of the language's own words for foreign."""
ORDER = 3
MIN_GAIN = -0.2
"""A rare word is foreign only if its ``CharacterModel.gain`` is lower."""
MIN_FREQUENT = 20
"""A new word that is one edit from a word with this count is more likely a typo than right."""
MAX_TYPOS = 100_000
"""How many typos of frequent words are tried. The limit keeps the time the same for any text."""


class Outlier(NamedTuple):
    """A word of the text that the spelling checker does not accept."""

    word: str
    occurrences: int
    reason: str
    """``typo``, ``diacritics``, ``foreign``, or ``rejected`` by the user."""
    correction: str = ""


def of_text(text: Corpus, words: Layer, counts: Mapping[str, int]) -> list[Outlier]:
    """The suspected words of a text. ``words`` has each token's spelling, counted in ``counts``."""
    foreign = {outlier.word: outlier for outlier in _in_foreign_sentences(text, words)}
    others = {word: count for word, count in counts.items() if word not in foreign}
    return [*foreign.values(), *_rare_outliers(others)]


def _in_foreign_sentences(text: Corpus, words: Layer) -> Iterator[Outlier]:
    """The words that occur mostly in sentences of another language."""
    sentences = text.texts()
    if not (language := main_language(sentences)):
        return
    is_foreign = np.repeat(list(map(language.rules_out, sentences)), np.diff(text.offsets))
    counts, foreign_counts = words.counts().tolist(), words.take(is_foreign).counts().tolist()
    for word, count, foreign in zip(words.values, counts, foreign_counts, strict=True):
        if word and 2 * foreign > count and (foreign == count or not language.accepts(word)):
            yield Outlier(word, count, "foreign")


def typos_of_frequent_words(counts: Mapping[str, int]) -> set[str]:
    """The strings that are one edit from the commonest words, which ``counts`` must have first."""
    frequent = [word for word, count in counts.items() if count >= MIN_FREQUENT]
    alphabet = "".join(sorted(set("".join(islice(counts, MIN_COMMON_WORDS)).lower())))
    typos = (typo for word in frequent if word == word.lower() for typo in edits(word, alphabet))
    return set(islice(typos, MAX_TYPOS))


def _rare_outliers(counts: Mapping[str, int]) -> Iterator[Outlier]:
    """The rare words that are close to a common word, or are spelled unlike the common words.

    Typos are found with a noisy channel model. The expected count of a string as a typo of its
    neighbour is compared with its expected count as a rare word, given its letters.
    """
    common = {word: count for word, count in counts.items() if count > RARE}
    neighbours = Neighbours(common)
    letters = CharacterModel(dict.fromkeys(map(str.lower, common), 1), ORDER)
    rare = [word for word in counts if word not in common and word == word.lower()]
    foreign = _spelled_unlike(letters, rare) if len(common) >= MIN_COMMON_WORDS else set()
    for word, count in counts.items():
        if count > RARE:
            continue
        variants = neighbours.with_other_marks(word)
        if any(other.lower() == word.lower() for other in variants):
            continue
        # A name is often close to an ordinary word, and its spelling is often foreign.
        is_name = word != word.lower()
        variants, close = (
            [
                other
                for other in others
                if counts[other] >= MIN_RATIO * count and (not is_name or other != other.lower())
            ]
            for others in (variants, neighbours.one_edit_from(word))
        )
        as_word = (len(counts) - len(common)) * math.exp(letters.log_probability(word.lower()))
        # People leave diacritics out far more often than they add them. So a spelling that has
        # them may be the right one, even if it is rarer than the spelling that has none.
        if variants and variants[0].lower() == bare(word):
            continue
        # With a different mark, such as another tone, it may be another word or a typo.
        if fuller := [other for other in variants if lacks_marks(word, other)]:
            yield Outlier(word, count, "diacritics", fuller[0])
        elif close and counts[close[0]] * TYPO_RATE > as_word:
            yield Outlier(word, count, "typo", close[0])
        elif word in foreign:
            yield Outlier(word, count, "foreign")


def _spelled_unlike(letters: CharacterModel, words: Collection[str]) -> set[str]:
    """The words in another script, and those whose gain is below Tukey's lower fence.

    A model of a large alphabet or of a short text has not seen many of the language's own n-grams,
    so it gives low gains to many right words. The fence then falls with them.
    """
    gains = {word: letters.gain(word) for word in words if any(map(letters.counts.get, word))}
    low, high = np.quantile(list(gains.values()), [0.25, 0.75]) if gains else (0, 0)
    fence = min(low - 1.5 * (high - low), MIN_GAIN)
    return {word for word in words if word not in gains or gains[word] < fence}
