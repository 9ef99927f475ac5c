"""Corpora as arrays, and what describes them."""

from baat.corpus.bitext import Bitext
from baat.corpus.corpus import CONTINUED, UPOS, Corpus, Sentence, Word, distinct, offsets_of, spans
from baat.corpus.layer import Layer
from baat.corpus.lexicon import Lexicon
from baat.corpus.tagsets.levels import at_level
from baat.corpus.tagsets.tagset import Tag, Tagset

__all__ = [
    "CONTINUED",
    "UPOS",
    "Bitext",
    "Corpus",
    "Layer",
    "Lexicon",
    "Sentence",
    "Tag",
    "Tagset",
    "Word",
    "at_level",
    "distinct",
    "offsets_of",
    "spans",
]
