"""``Words``: a text as the glosser sees it."""

import unicodedata
from collections import Counter
from dataclasses import dataclass

import numpy as np

from baat.corpus import Corpus, Layer
from baat.corpus.morphemes import BOUNDARIES, SEGMENTS
from baat.corpus.translations import free_translations
from baat.jit import Array
from baat.tagging.analysis.glossing.translations import Texts
from baat.text import fold, has_letters

APOSTROPHES = "'’"
_WITHOUT_BOUNDARIES = str.maketrans("", "", BOUNDARIES)


@dataclass(frozen=True)
class Words:
    """The words of some sentences, with the free translation of each sentence."""

    forms: Layer
    spellings: Layer
    """Each form without its hyphens, and without the punctuation that is written against it."""
    types: Layer
    """Each spelling, folded."""
    offsets: Array
    sentence_ids: Array
    translations: Texts

    @classmethod
    def of(cls, corpus: Corpus, letters: str) -> "Words":
        """Prepare a corpus. The marks in ``letters`` belong to words."""
        forms = corpus.forms.compact()
        marks = "".join(_marks("".join(forms.values)) - set(letters))
        trimmed = (form.strip(marks) or form or "_" for form in forms.values)
        spellings = forms.recode(
            word.translate(_WITHOUT_BOUNDARIES) if has_letters(word) else word for word in trimmed
        )
        types = spellings.recode(fold(spellings.values))
        translations = Texts.of(free_translations(corpus))
        return cls(forms, spellings, types, corpus.offsets, corpus.sentence_ids, translations)

    def letters_of(self, word: int, start: int, stop: int) -> str:
        """A part of a word's type, as it is written if folding has kept the word's length."""
        spelling, folded = self.spellings[word], self.types[word]
        return (spelling if len(spelling) == len(folded) else folded)[start:stop]

    def neighbours(self, values: Array, step: int) -> Array:
        """For each word, the value of the word ``step`` places on, or -1 outside the sentence."""
        is_inside = np.roll(self.sentence_ids, -step) == self.sentence_ids
        positions = np.arange(len(values)) + step
        is_inside &= (positions >= 0) & (positions < len(values))
        return np.where(is_inside, np.roll(values, -step), -1)


def edge_letters(gold: Corpus) -> str:
    """The marks that belong to a word even at its edge, as the gold's morphemes show."""
    votes: Counter[str] = Counter()
    for form, segments in set(zip(gold.forms.tolist(), gold.layer(SEGMENTS).tolist(), strict=True)):
        if segments and has_letters(form):
            for mark in _marks(form[0] + form[-1]):
                votes[mark] += 1 if mark in segments else -1
    return "".join(sorted({*APOSTROPHES, *(+votes)}))


def _marks(text: str) -> set[str]:
    return {character for character in set(text) if unicodedata.category(character)[0] == "P"}
