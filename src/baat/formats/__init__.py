"""One module for each file format, behind one ``read`` and one ``write``."""

from baat.formats.reading import read, read_gold, stream
from baat.formats.writing import render, write

__all__ = ["read", "read_gold", "render", "stream", "write"]
