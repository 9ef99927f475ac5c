"""Alignment of parallel texts: their words, their sentences and their Bible verses."""

from baat.alignment.words.aligner import align
from baat.alignment.words.bitext import tokenise_pairs
from baat.alignment.words.links import Links
from baat.alignment.words.side import Side

__all__ = ["Links", "Side", "align", "tokenise_pairs"]
