"""Corpora as arrays, and what describes them."""

from baat.corpus.conventions import learn_tokeniser
from baat.corpus.corpus import CONTINUED, UPOS, Corpus, Sentence, Word, offsets_of, spans
from baat.corpus.layer import Layer

__all__ = [
    "CONTINUED",
    "UPOS",
    "Corpus",
    "Layer",
    "Sentence",
    "Word",
    "learn_tokeniser",
    "offsets_of",
    "spans",
]
