"""Word types: all the ways of typing one word, taken together."""

import numpy as np

from baat.corpus.corpus import Corpus
from baat.corpus.layer import Layer
from baat.text import fold


def word_types(corpus: Corpus) -> Layer:
    """Each word's folded spelling."""
    return corpus.forms.recode(fold(corpus.forms.values))


def usual_spellings(forms: Layer, types: Layer) -> list[str]:
    """For each type, the commonest way in which it was written."""
    rising = np.argsort(forms.counts()[forms.ids], kind="stable")
    usual = np.zeros(len(types.values), np.int32)
    usual[types.ids[rising]] = forms.ids[rising]
    return Layer(forms.values, usual).tolist()
