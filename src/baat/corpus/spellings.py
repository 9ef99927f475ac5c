"""Counting the spellings of a word that differ only in case or Unicode form as one word."""

import numpy as np

from baat.corpus.layer import Layer
from baat.text import fold


def merge_spellings(forms: Layer) -> Layer:
    """Give each word the most frequent of its spellings."""
    forms = forms.compact()
    folded = fold(forms.values)
    # The rare forms come first, so that the most frequent form overwrites them.
    order = np.argsort(forms.counts(), kind="stable").tolist()
    spellings = {folded[index]: forms.values[index] for index in order}
    return forms.recode(map(spellings.__getitem__, folded))
