"""``Words``: a text as the glosser sees it."""

from dataclasses import dataclass

import numpy as np

from baat.array_types import Array
from baat.corpus import Corpus, Layer
from baat.corpus.morphemes import BOUNDARIES
from baat.corpus.tokenisation.edges import marks_in
from baat.corpus.translations import free_translations
from baat.tagging.analysis.glossing.translations import Texts
from baat.text import fold, has_letters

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
        marks = "".join(marks_in("".join(forms.values)) - set(letters))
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
