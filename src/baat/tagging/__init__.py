"""Features, the taggers and their one decoder."""

from baat.tagging.crf.tagger import Crf
from baat.tagging.evidence import Evidence
from baat.tagging.tagger import Tagger
from baat.tagging.training import load, tagger_of, train

__all__ = ["Crf", "Evidence", "Tagger", "load", "tagger_of", "train"]
