"""Searching a corpus with patterns in the Corpus Query Language (CQL).

``syntax`` parses a pattern into slots, each of which matches one word. ``attributes`` and
``values`` find the slots that each word can fill. ``automaton`` finds the sequences of words that
match the whole pattern, and ``matches`` and ``display`` show them.
"""

from baat.corpus.search.matches import Line, Matches, search
from baat.corpus.search.syntax import PatternError, quote

__all__ = ["Line", "Matches", "PatternError", "quote", "search"]
