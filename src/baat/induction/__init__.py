"""Word classes from raw text alone, as taggers."""

from baat.induction.classes import WordClass, WordClasses, word_classes
from baat.induction.inducing import induce
from baat.induction.naming import name_classes, names_from, read_names, write_classes

__all__ = [
    "WordClass",
    "WordClasses",
    "induce",
    "name_classes",
    "names_from",
    "read_names",
    "word_classes",
    "write_classes",
]
