"""The texts that field linguists keep in FLEx, Toolbox, ELAN and GATE."""

from baat.formats.interlinear.copies import TaggedCopy
from baat.formats.interlinear.reading import detect, read, read_phrases

__all__ = ["TaggedCopy", "detect", "read", "read_phrases"]
