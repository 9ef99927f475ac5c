"""Rule-based tokenisation, sentence splitting and spelling normalisation.

A ``Tokeniser`` holds the settings. ``tokens.Scanner`` matches its regular expression,
``sentences`` finds the sentence boundaries, and ``splitter.Splitter`` then applies the rules for
apostrophes, hyphens and multiword tokens.
"""

from baat.text.normalisation import fold, plain
from baat.text.scripts import has_letters, mixed_script_words
from baat.text.tokeniser import Tokeniser

__all__ = ["Tokeniser", "fold", "has_letters", "mixed_script_words", "plain"]
