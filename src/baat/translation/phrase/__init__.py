"""Phrase-based translation: the default, which trains in seconds and needs no PyTorch."""

from baat.translation.phrase.model import PhraseTranslator

__all__ = ["PhraseTranslator"]
