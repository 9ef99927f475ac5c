"""Normalising, tokenising and splitting sentences."""

from baat.text.normalise import fold, plain

__all__ = ["fold", "plain"]
