"""Reading and writing word lists and dictionaries."""

from baat.formats.lexicons.reading import read_lexicon

__all__ = ["read_lexicon"]
