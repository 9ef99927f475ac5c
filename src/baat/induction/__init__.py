"""Word classes from raw text alone, as taggers."""

from baat.induction.classes import WordClass, induce, word_classes

__all__ = ["WordClass", "induce", "word_classes"]
