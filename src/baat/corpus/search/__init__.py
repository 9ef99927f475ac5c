"""Finding patterns of words, tags and features, written in CQL."""

from baat.corpus.search.matches import Line, Matches, search
from baat.corpus.search.syntax import PatternError, quote

__all__ = ["Line", "Matches", "PatternError", "quote", "search"]
