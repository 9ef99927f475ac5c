"""The data types that all of baat shares: corpus, layer, lexicon, tagset and bitext."""

from baat.corpus.arrays import CONTINUED, UPOS, distinct, offsets_of, spans
from baat.corpus.bitext import Bitext
from baat.corpus.corpus import Corpus, Sentence, Word
from baat.corpus.layer import Layer
from baat.corpus.lexicon import Lexicon
from baat.corpus.tagsets.levels import at_level
from baat.corpus.tagsets.schema import Tag
from baat.corpus.tagsets.tagset import Tagset
from baat.corpus.tokenisation.learning import learn_tokeniser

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
    "learn_tokeniser",
    "offsets_of",
    "spans",
]
