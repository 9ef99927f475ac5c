"""Putting back the diacritics and special letters that a keyboard or a scanner lost."""

from baat.collection.diacritics.restorer import Restorer

__all__ = ["Restorer"]
