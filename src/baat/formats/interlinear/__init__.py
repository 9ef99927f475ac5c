"""The texts that field linguists keep in FLEx, Toolbox, ELAN and GATE."""

from baat.formats.interlinear.copies import TaggedCopy
from baat.formats.interlinear.reading import FORMATS, detect, read, read_phrases

__all__ = ["FORMATS", "TaggedCopy", "detect", "read", "read_phrases"]
