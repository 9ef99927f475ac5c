"""Features, the taggers and their one decoder."""

from baat.tagging.crf import Crf
from baat.tagging.evidence import Evidence
from baat.tagging.methods import load, train
from baat.tagging.tagger import Tagger

__all__ = ["Crf", "Evidence", "Tagger", "load", "train"]
