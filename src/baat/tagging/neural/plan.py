"""The hyperparameters of the neural tagger."""

from dataclasses import dataclass


@dataclass(frozen=True)
class Plan:
    """The size of the networks, and the length of their training."""

    networks: int = 2
    """The size of the ensemble. Each network trains on its own core, and makes tagging slower."""
    layers: int = 2
    """The number of BiLSTM layers."""
    size: int = 128
    """The hidden size of the LSTM in one direction. The other layers are proportional to it."""
    epochs: int = 40
    """The number of passes over the gold, within the limits of ``steps``."""
    steps: tuple[int, int] = (200, 6000)
    """The smallest and the largest number of training steps. A step reads 480 words."""
    raw_epochs: int = 5
    """The number of passes over the raw text in pretraining."""
    raw_steps: int = 4000
    """The largest number of steps of pretraining."""
    rate: float = 0.003
    """The highest learning rate."""
    enough_words: int = 10_000
    """With less gold than this, the networks get proportionally less weight than usual.

    On a small corpus they are less accurate than the CRF.
    """
