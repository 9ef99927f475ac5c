"""Readers of interlinear glossed text from FLEx, Toolbox, ELAN and GATE."""

from baat.formats.interlinear.reading import detect, read, read_phrases
from baat.formats.interlinear.tagged_copy import TaggedCopy

__all__ = ["TaggedCopy", "detect", "read", "read_phrases"]
