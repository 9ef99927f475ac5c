"""Diacritic restoration: adding the marks and special letters that a text lacks."""

from baat.collection.diacritics.restorer import Restorer
from baat.collection.diacritics.workflows import (
    restore_diacritics,
    restore_in_blocks,
    train_diacritics,
)

__all__ = ["Restorer", "restore_diacritics", "restore_in_blocks", "train_diacritics"]
