"""How large the networks are, and how long they train."""

from dataclasses import dataclass


@dataclass(frozen=True)
class Plan:
    networks: int = 2
    """They vote. Each trains on a core of its own, and slows tagging."""
    layers: int = 2
    size: int = 128
    """Of the LSTM in one direction. The other parts are in proportion."""
    epochs: int = 40
    steps: tuple[int, int] = (200, 6000)
    """The fewest and the most, whatever the size of the gold. A step reads 480 words."""
    raw_epochs: int = 5
    raw_steps: int = 4000
    """The most steps of pretraining."""
    rate: float = 0.003
    enough_words: int = 10_000
    """With less gold the networks are weaker than the CRF, and have less say in proportion."""
