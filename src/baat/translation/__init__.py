"""Translation models: a phrase-based default, and neural ones where PyTorch is installed."""

from baat.translation.methods import load, pairs_of, train
from baat.translation.scoring import score
from baat.translation.translator import Translator

__all__ = ["Translator", "load", "pairs_of", "score", "train"]
