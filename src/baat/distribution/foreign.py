"""Noticing that a text is not in a model's language, from the words that the model holds.

A text is cut into parts, and a bounded sample of each is judged, so the cost does not grow with
the text. The result is a note and never a refusal: a model of a related language can be useful.
"""

from abc import ABC, abstractmethod
from collections.abc import Callable, Sequence
from functools import cached_property, lru_cache
from threading import Lock
from typing import Any

import numpy as np

from baat.corpus import Corpus, Layer
from baat.distribution.letters import WORD, LetterModel, words_of
from baat.errors import notes
from baat.jit import Array
from baat.messages import Message
from baat.text import fold, plain

PARTS, PART_WORDS = 10, 150
FEWEST_WORDS = 20  # Different words in a part, without names. Fewer tell nothing.
LARGE_PART = 0.25
"""Less foreign text than this is taken for quotations."""

FAMILIAR = 0.55  # A part with this share of known words needs no closer look.
ORDER, FEWEST_LEARNED, LEARNED_WORDS, TESTED_WORDS = 3, 60, 2000, 600
VOCABULARY_SIZES, ENOUGH_GAINS = (100, 400, 1500), (0.05, 0.2, 0.33)
"""In nats for each letter, which text of any domain gains. Other languages gain 0 or less."""
MARGIN = 0.15  # Below the gain of the model's own words, when they are held out.
FEW_COMMONEST = 0.03  # Of the words in a part. Text in the model's language mostly has 0.1 to 0.5.
AMPLE_GAIN = 0.6  # Enough even without them, as in a language of many word forms.
NOISE = 0.5  # The standard deviation of one word's gain.
OTHER_SCRIPT = -0.95  # Hardly a word has a letter that the model knows.

_noting = Lock()  # The batches of one text are tagged in several threads.


class LanguageCheck(ABC):
    """Subclasses say how a list of words is judged."""

    def __init__(self) -> None:
        self._noted: set[str] = set()

    def note(self, text: Corpus | Sequence[str], name: str = "") -> None:
        """Warn if much of a corpus, or of some lines, is foreign. Each name gets one warning."""
        name = name or getattr(text, "name", "")
        if name in self._noted:
            return
        share, example = self.foreign_share(text)
        with _noting:
            if not share or name in self._noted:
                return
            self._noted.add(name)
        file = name or Message("The text")
        if share > 1 - LARGE_PART:
            note = Message("{file} does not seem to be in the model's language.", file=file)
        else:
            note = Message("{file} seems to be partly in another language.", file=file)
        advice = Message("Expect poor results on words such as: {words}.", words=example)
        notes.warning(note + advice)

    def foreign_share(self, text: Corpus | Sequence[str]) -> tuple[float, list[str]]:
        """The share of the text that is foreign, if that is large, and a few of its words."""
        parts = [words for words in _samples(text) if len(words) >= FEWEST_WORDS]
        foreign = [words for words in parts if self._is_foreign(words)]
        if not foreign or len(foreign) < LARGE_PART * len(parts):
            return 0.0, []
        return len(foreign) / len(parts), foreign[len(foreign) // 2][:5]

    @abstractmethod
    def _is_foreign(self, words: Sequence[str]) -> bool:
        """The words are folded, and all different."""


class SpellingCheck(LanguageCheck):
    """For a model that holds its words: a character trigram model of them judges new words.

    A language that shares many spellings with the model's is still told by the absence of the
    model's ``commonest`` words, if those are known.
    """

    def __init__(self, vocabulary: Sequence[str], commonest: Sequence[str] = ()) -> None:
        super().__init__()
        self._vocabulary, self._known = vocabulary, set(vocabulary)
        self._commonest = set(commonest)

    def __reduce__(self) -> tuple[Any, ...]:
        """Workers pickle their taggers, and the caches in here cannot be pickled."""
        return type(self), (self._vocabulary, list(self._commonest))

    def _is_foreign(self, words: Sequence[str]) -> bool:
        if sum(word in self._known for word in words) >= FAMILIAR * len(words) or not self._learned:
            return False
        common = sum(word in self._commonest for word in words)
        # A list of words lacks the commonest ones too, but is spelled as the model's own words are.
        lacks_commonest = self._commonest and common < FEW_COMMONEST * len(words)
        expected = min(self._own_gain, AMPLE_GAIN) if lacks_commonest else self._least_gain
        least = max(expected - NOISE / len(words) ** 0.5, OTHER_SCRIPT)
        return _mean_gain(self._gain, _spellings(words) or words) < least

    @cached_property
    def _learned(self) -> list[str]:
        sample = sorted(self._known)[:: len(self._known) // LEARNED_WORDS + 1]
        return sorted(set(_spellings(sample)))

    @cached_property
    def _gain(self) -> Callable[[str], float]:
        return lru_cache(1 << 14)(LetterModel(dict.fromkeys(self._learned, 1), ORDER).gain)

    @cached_property
    def _least_gain(self) -> float:
        """Lower for a small vocabulary, or a script in which the order of letters says little."""
        enough = float(np.interp(len(self._learned), VOCABULARY_SIZES, ENOUGH_GAINS))
        return min(self._own_gain - MARGIN, enough)

    @cached_property
    def _own_gain(self) -> float:
        """That of the model's own words, when they are held out."""
        if len(self._learned) < FEWEST_LEARNED:
            return OTHER_SCRIPT
        half = LetterModel(dict.fromkeys(self._learned[::2], 1), ORDER)
        held_out = self._learned[1 :: 2 * (len(self._learned) // TESTED_WORDS + 1)]
        return _mean_gain(half.gain, held_out)


class CoverageCheck(LanguageCheck):
    """For a model that holds only hashes of its words: too few of a text's words are known.

    ``knows`` tells which of some words the model has seen, and ``counts`` how often it saw each.
    """

    def __init__(self, knows: Callable[[Sequence[str]], list[bool]], counts: Array) -> None:
        super().__init__()
        # The Good-Turing estimate of how much of a like text is known. In another domain far less
        # is, above all where that estimate is low, as in a language of many word forms.
        coverage = 1 - np.sum(counts == 1) / max(counts.sum(), 1)
        self._knows, self._least = knows, 0.4 * coverage**4 * (len(counts) >= 5 * FEWEST_LEARNED)

    def _is_foreign(self, words: Sequence[str]) -> bool:
        return bool(np.mean(self._knows(words)) < self._least)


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
    """For each part of the text, different words from all over that part."""
    if isinstance(text, Corpus):
        tokens = text.forms
    else:
        lines = text[:: len(text) // (PARTS * PART_WORDS) + 1]
        words = " ".join(lines).split()
        tokens = Layer.of(words[:: len(words) // (PARTS * PART_WORDS) + 1])
    size = len(tokens.ids)
    places = np.linspace(0, size, min(size, PARTS * PART_WORDS), endpoint=False).astype(np.int64)
    parts = np.array_split(tokens.ids[places], max(len(places) // PART_WORDS, 1))
    texts = (" ".join(tokens.values[token] for token in part.tolist()) for part in parts)
    return [list(dict.fromkeys(fold(words_of(part)))) for part in texts]


def _spellings(folded: Sequence[str]) -> list[str]:
    """Without diacritics, and cut at apostrophes and hyphens, in all of which writers differ."""
    return WORD.findall(" ".join(plain(folded)))


def _mean_gain(gain: Callable[[str], float], words: Sequence[str]) -> float:
    """For each letter, so that short words, which many languages share, count for little."""
    weights = [len(word) + 1 for word in words]
    return float(np.average([gain(word) for word in words], weights=weights))
