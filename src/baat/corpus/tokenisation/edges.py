"""Telling letters from punctuation at the edges of words, in a text that is split at spaces."""

import unicodedata
from collections import Counter

from baat.corpus.corpus import Corpus
from baat.corpus.morphemes import SEGMENTS
from baat.text import has_letters

PUNCTUATION = ',.;:!?¿¡…"“”„«»()'
"""The marks that running text has against its words."""
APOSTROPHES = "'’"


def edge_letters(gold: Corpus) -> str:
    """The marks that belong to a word even at its edge, as the gold's morphemes show."""
    votes: Counter[str] = Counter()
    for form, segments in set(zip(gold.forms.tolist(), gold.layer(SEGMENTS).tolist(), strict=True)):
        if segments and has_letters(form):
            for mark in marks_in(form[0] + form[-1]):
                votes[mark] += 1 if mark in segments else -1
    return "".join(sorted({*APOSTROPHES, *(+votes)}))


def marks_in(text: str) -> set[str]:
    return {character for character in set(text) if unicodedata.category(character)[0] == "P"}
