"""Normalising, tokenising and splitting sentences."""

from baat.text.normalise import fold, plain
from baat.text.scripts import has_letters, mixed_script_words
from baat.text.tokeniser import Tokeniser

__all__ = ["Tokeniser", "fold", "has_letters", "mixed_script_words", "plain"]
