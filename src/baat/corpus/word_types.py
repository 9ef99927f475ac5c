"""Word types: spellings that are equal after folding, such as ``The`` and ``the``."""

import numpy as np

from baat.array_types import Array
from baat.corpus.corpus import Corpus
from baat.corpus.layer import Layer
from baat.text import fold


def word_types(corpus: Corpus) -> Layer:
    """Each word's folded spelling."""
    return corpus.forms.recode(fold(corpus.forms.values))


def usual_spellings(forms: Layer, types: Layer) -> list[str]:
    """For each word type, its most frequent spelling."""
    rarest_first = np.argsort(forms.counts()[forms.ids], kind="stable")
    form_ids = np.zeros(len(types.values), np.int32)
    # Where an index is repeated, NumPy keeps the last value, which is the most frequent form.
    form_ids[types.ids[rarest_first]] = forms.ids[rarest_first]
    return Layer(forms.values, form_ids).tolist()


def is_mid_sentence(corpus: Corpus) -> Array:
    """Which words follow a word or a comma. Anywhere else, any word may have a capital."""
    mid_sentence = np.roll(corpus.forms.where(lambda form: form[-1:].isalnum() or form == ","), 1)
    mid_sentence[corpus.offsets[:-1][corpus.lengths > 0]] = False
    return mid_sentence


def case_counts(corpus: Corpus, folded: Layer) -> tuple[Array, Array]:
    """Count, for each word type, its lower-case tokens and its capitalised ones in mid-sentence."""
    lower = corpus.forms.where(str.islower)
    capitalised = is_mid_sentence(corpus) & corpus.forms.where(lambda form: form[:1].isupper())
    return folded.take(lower).counts(), folded.take(capitalised).counts()
