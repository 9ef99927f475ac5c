"""Readers and writers of Bible formats. A Bible is a corpus with one sentence for each verse."""

from baat.formats.bibles.reading import detect, read_bible

__all__ = ["detect", "read_bible"]
