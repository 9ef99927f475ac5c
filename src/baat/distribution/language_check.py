"""Language identification: warning that a text is not in the language of a model.

The text is cut into parts, and a sample of limited size is judged from each, so the time does not
grow with the text. The result is a warning and never an error, because a model of a related
language can be useful.

A word's gain is how much better a character trigram model predicts it than letter frequencies do
(see ``CharacterModel.gain``). It is positive for words of the model's language, and 0 or less for
other languages.
"""

from abc import ABC, abstractmethod
from collections.abc import Callable, Sequence
from functools import cached_property, lru_cache
from threading import Lock
from typing import Any

import numpy as np

from baat.array_types import Array
from baat.corpus import Corpus, Layer
from baat.distribution.character_model import WORD, CharacterModel, words_of
from baat.errors import notes
from baat.messages import Message
from baat.text import fold, plain

PARTS = 10
"""The greatest number of parts that are judged."""
PART_WORDS = 150
"""The number of tokens that are sampled from each part."""
MIN_PART_TYPES = 20
"""A part is not judged if it has fewer different words than this, without names."""
MIN_FOREIGN_PROPORTION = 0.25
"""A smaller proportion of foreign parts gets no warning, because it may be quotations."""

KNOWN_PROPORTION = 0.55
"""A part is accepted at once if the model knows this proportion of its words."""
ORDER = 3
"""The length of the character n-grams."""
MIN_TRAINING_WORDS = 60
"""With a smaller vocabulary, only text in another script is detected."""
MAX_TRAINING_WORDS = 2000
"""The greatest number of the model's words that the character model is trained on."""
HELD_OUT_WORDS = 600
"""The approximate number of held-out words on which the character model is tested."""
VOCABULARY_SIZES = (100, 400, 1500)
"""The numbers of training words at which ``SUFFICIENT_GAINS`` were measured."""
SUFFICIENT_GAINS = (0.05, 0.2, 0.33)
"""The gains, in nats for each letter, that text of any domain in the model's language reaches."""
MARGIN = 0.15
"""A part is also accepted if its gain is within this of the gain of the held-out words."""
MIN_COMMON_PROPORTION = 0.03
"""A part is judged more strictly if a smaller proportion of it is the model's commonest words.

Text in the model's language mostly has 0.1 to 0.5.
"""
AMPLE_GAIN = 0.6
"""This gain is enough even without the commonest words, as in a language with many word forms."""
GAIN_DEVIATION = 0.5
"""The standard deviation of one word's gain."""
OTHER_SCRIPT_GAIN = -0.95
"""A gain below this means that almost no word has a letter that the model knows."""

_warning_lock = Lock()  # The batches of one text are tagged in several threads.


class LanguageCheck(ABC):
    """A check that a text is in a model's language. Subclasses say how to judge words."""

    def __init__(self) -> None:
        self._warned_names: set[str] = set()

    def note(self, text: Corpus | Sequence[str], name: str = "") -> None:
        """Warn if much of a corpus, or of some lines, is foreign. Each name gets one warning."""
        name = name or getattr(text, "name", "")
        if name in self._warned_names:
            return
        share, example = self.foreign_share(text)
        with _warning_lock:
            if not share or name in self._warned_names:
                return
            self._warned_names.add(name)
        file = name or Message("The text")
        if share > 1 - MIN_FOREIGN_PROPORTION:
            note = Message("{file} does not seem to be in the model's language.", file=file)
        else:
            note = Message("{file} seems to be partly in another language.", file=file)
        advice = Message("Expect poor results on words such as: {words}.", words=example)
        notes.warning(note + advice)

    def foreign_share(self, text: Corpus | Sequence[str]) -> tuple[float, list[str]]:
        """Return the proportion of the text that is foreign, and five of its words as examples.

        If that proportion is small, the result is 0 and no words.
        """
        parts = [words for words in _samples(text) if len(words) >= MIN_PART_TYPES]
        foreign = [words for words in parts if self._is_foreign(words)]
        if not foreign or len(foreign) < MIN_FOREIGN_PROPORTION * len(parts):
            return 0.0, []
        return len(foreign) / len(parts), foreign[len(foreign) // 2][:5]

    @abstractmethod
    def _is_foreign(self, words: Sequence[str]) -> bool:
        """Judge the words of one part. They are case-folded, and all different."""


class SpellingCheck(LanguageCheck):
    """The check for a model that stores its words. It trains a character trigram model on them.

    Another language may have similar spellings. If the model's ``commonest`` words are given, their
    absence from a text reveals such a language.
    """

    def __init__(self, vocabulary: Sequence[str], commonest: Sequence[str] = ()) -> None:
        super().__init__()
        self._vocabulary = vocabulary
        self._known = set(vocabulary)
        self._commonest = set(commonest)

    def __reduce__(self) -> tuple[Any, ...]:
        """Pickle only the arguments, since the caches cannot be sent to worker processes."""
        return type(self), (self._vocabulary, list(self._commonest))

    def _is_foreign(self, words: Sequence[str]) -> bool:
        known = sum(word in self._known for word in words)
        if known >= KNOWN_PROPORTION * len(words) or not self._training_words:
            return False
        common = sum(word in self._commonest for word in words)
        # A word list also lacks the commonest words, but its high gain lets it pass.
        lacks_commonest = self._commonest and common < MIN_COMMON_PROPORTION * len(words)
        expected = min(self._held_out_gain, AMPLE_GAIN) if lacks_commonest else self._required_gain
        threshold = max(expected - GAIN_DEVIATION / len(words) ** 0.5, OTHER_SCRIPT_GAIN)
        return _mean_gain(self._gain, _spellings(words) or words) < threshold

    @cached_property
    def _training_words(self) -> list[str]:
        sample = sorted(self._known)[:: len(self._known) // MAX_TRAINING_WORDS + 1]
        return sorted(set(_spellings(sample)))

    @cached_property
    def _gain(self) -> Callable[[str], float]:
        return lru_cache(1 << 14)(
            CharacterModel(dict.fromkeys(self._training_words, 1), ORDER).gain
        )

    @cached_property
    def _required_gain(self) -> float:
        """The gain that a part needs. It is lower if the model's own words have a low gain."""
        sufficient = float(np.interp(len(self._training_words), VOCABULARY_SIZES, SUFFICIENT_GAINS))
        return min(self._held_out_gain - MARGIN, sufficient)

    @cached_property
    def _held_out_gain(self) -> float:
        """The gain of half of the model's words, when only the other half is trained on."""
        if len(self._training_words) < MIN_TRAINING_WORDS:
            return OTHER_SCRIPT_GAIN
        half = CharacterModel(dict.fromkeys(self._training_words[::2], 1), ORDER)
        held_out = self._training_words[1 :: 2 * (len(self._training_words) // HELD_OUT_WORDS + 1)]
        return _mean_gain(half.gain, held_out)


class CoverageCheck(LanguageCheck):
    """The check for a model that stores only hashes of its words. It counts the known words.

    ``knows`` returns whether the model has seen each of some words. ``counts`` has the frequency of
    each word in the training text.
    """

    def __init__(self, knows: Callable[[Sequence[str]], list[bool]], counts: Array) -> None:
        super().__init__()
        # This is the Good-Turing estimate of the known proportion of a similar text. Another
        # domain has far less, especially in a language with many word forms, so the limit is lower.
        coverage = 1 - np.sum(counts == 1) / max(counts.sum(), 1)
        self._knows = knows
        self._min_coverage = 0.0  # A model with few words accepts every text.
        if len(counts) >= 5 * MIN_TRAINING_WORDS:
            self._min_coverage = 0.4 * coverage**4

    def _is_foreign(self, words: Sequence[str]) -> bool:
        return bool(np.mean(self._knows(words)) < self._min_coverage)


def note_mixed_languages(text: Corpus) -> None:
    """Warn if a large part of a text is in another language than its beginning."""
    opening = text.forms.take(slice(0, text.size // PARTS)).compact()
    share, example = SpellingCheck(fold(opening.values)).foreign_share(text)
    if share:
        notes.warning(
            Message(
                "About {share:.0f}% of {file} seems to be in another language than its beginning, "
                "with words such as: {words}. Give text in one language only.",
                share=100 * share,
                file=text.name or Message("the text"),
                words=example,
            )
        )


def _samples(text: Corpus | Sequence[str]) -> list[list[str]]:
    """Return, for each part of the text, the different words in an evenly spaced sample of it."""
    if isinstance(text, Corpus):
        tokens = text.forms
    else:
        lines = text[:: len(text) // (PARTS * PART_WORDS) + 1]
        words = " ".join(lines).split()
        tokens = Layer.of(words[:: len(words) // (PARTS * PART_WORDS) + 1])
    size = len(tokens.ids)
    positions = np.linspace(0, size, min(size, PARTS * PART_WORDS), endpoint=False).astype(np.int64)
    parts = np.array_split(tokens.ids[positions], max(len(positions) // PART_WORDS, 1))
    texts = (" ".join(tokens.values[token] for token in part.tolist()) for part in parts)
    return [list(dict.fromkeys(fold(words_of(part)))) for part in texts]


def _spellings(folded: Sequence[str]) -> list[str]:
    """Remove diacritics and split at apostrophes and hyphens, because writers differ in these."""
    return WORD.findall(" ".join(plain(folded)))


def _mean_gain(gain: Callable[[str], float], words: Sequence[str]) -> float:
    """Return the mean gain by letter, so that short words, which languages share, weigh little."""
    weights = [len(word) + 1 for word in words]
    return float(np.average([gain(word) for word in words], weights=weights))
