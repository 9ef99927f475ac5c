"""Unsupervised part-of-speech induction: word classes are found in raw text, and used as tags."""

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
