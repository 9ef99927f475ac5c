"""Sentence pairs, in and out."""

from baat.formats.bitexts.given import GivenPairs, bitexts_of
from baat.formats.bitexts.reading import holds_pairs, quran_verses, read_bitext, wants_pairs
from baat.formats.bitexts.writing import FORMATS, render_bitext, write_bitext

__all__ = [
    "FORMATS",
    "GivenPairs",
    "bitexts_of",
    "holds_pairs",
    "quran_verses",
    "read_bitext",
    "render_bitext",
    "wants_pairs",
    "write_bitext",
]
