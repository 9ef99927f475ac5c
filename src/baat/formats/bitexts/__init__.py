"""Reading and writing bitexts: sentences paired with their translations."""

from baat.formats.bitexts.arguments import BitextLike, bitexts_of
from baat.formats.bitexts.reading import read_bitext
from baat.formats.bitexts.writing import FORMATS, render_bitext, write_bitext

__all__ = [
    "FORMATS",
    "BitextLike",
    "bitexts_of",
    "read_bitext",
    "render_bitext",
    "write_bitext",
]
