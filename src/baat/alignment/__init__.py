"""Aligning the words of parallel texts."""

from baat.alignment.bitext import read_bitext
from baat.alignment.links import Links
from baat.alignment.side import Side
from baat.alignment.words import align

__all__ = ["Links", "Side", "align", "read_bitext"]
