"""Bibles as people hold them, read into a corpus with one sentence for each verse."""

from baat.formats.bibles.reading import detect, read_bible

__all__ = ["detect", "read_bible"]
