"""Phrase-based statistical machine translation (Koehn, Och and Marcu 2003).

This is the default method. It trains in seconds and needs no PyTorch. ``table`` extracts the phrase
pairs, ``options`` looks them up for a text, ``decoder`` searches for the best translation, and
``tuning`` sets the weights of the log-linear model. ``model`` joins these steps.
"""

from baat.translation.phrase.model import PhraseTranslator

__all__ = ["PhraseTranslator"]
