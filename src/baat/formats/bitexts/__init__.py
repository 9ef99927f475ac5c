"""Sentence pairs, in and out."""

from baat.formats.bitexts.reading import read_bitext
from baat.formats.bitexts.writing import FORMATS, render_bitext, write_bitext

__all__ = ["FORMATS", "read_bitext", "render_bitext", "write_bitext"]
