"""Model cards: what a model file is, where it came from, its licence and its scores."""

from baat.cards.card import Card
from baat.cards.describing import describe

__all__ = ["Card", "describe"]
