"""Aligning the words of parallel texts."""

from baat.alignment.bitext import tokenised
from baat.alignment.links import Links
from baat.alignment.side import Side
from baat.alignment.words import align

__all__ = ["Links", "Side", "align", "tokenised"]
