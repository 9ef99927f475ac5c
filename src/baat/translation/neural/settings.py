"""What can be chosen about a neural model. Needs no PyTorch."""

from dataclasses import dataclass, replace
from typing import Any

from baat.errors import InputError
from baat.translation.methods import LSTMS, NEURAL


@dataclass(frozen=True)
class Settings:
    """The defaults are the Transformer's, chosen for a few thousand pairs."""

    architecture: str = "transformer"
    subwords: int = 3000
    """The most pieces in the vocabulary, which both languages share."""
    embedding: int = 256
    units: int = 768
    """Of an LSTM, or of a Transformer's feed-forward layers."""
    layers: int = 3
    """In the encoder, and again in the decoder."""
    pointer: bool = True
    """Whether attention may copy a piece of the source."""
    feeding: bool = False
    """Whether a further LSTM remembers what was attended to, and steers attention onwards."""
    dropout: float = 0.15
    subword_dropout: float = 0.05
    label_smoothing: float = 0.1
    guidance: float = 0.3
    """The weight of the loss for attending elsewhere than the word aligner's links."""
    fragments: float = 0.5
    """Aligned stretches of pairs, added for each whole pair."""
    swaps: float = 0.15
    """The share of aligned content words that give way to another pair of words."""
    copies: float = 0.05
    """The share of them that give way to an invented word, the same on both sides."""
    learning_rate: float = 0.002
    decay: bool = True
    """Whether that rate warms up and then falls to nothing as the epochs or minutes run out."""
    weight_decay: float = 0.1
    batch_pieces: int = 1600
    batch_pairs: int = 256
    """A batch is full when it reaches either limit."""
    epochs: int = 100
    patience: int = 15
    """Training stops after this many checks in a row without gain on the held-out pairs."""
    minutes: float | None = None
    seed: int = 1

    def __post_init__(self) -> None:
        if self.architecture not in NEURAL:
            raise InputError(f"the neural methods are {', '.join(NEURAL)}.")
        if self.epochs < 1 or not (self.minutes is None or self.minutes > 0):
            raise InputError("the epochs and the minutes must be more than 0.")

    @property
    def bidirectional(self) -> bool:
        return self.architecture.startswith("bi")

    @property
    def attention(self) -> bool:
        return self.architecture not in ("lstm", "bilstm")

    @classmethod
    def of(cls, architecture: str, preset: str | None = None, **changes: Any) -> "Settings":
        settings = cls(architecture)
        if architecture in LSTMS:
            settings = replace(settings, **LSTM_DEFAULTS)
        if preset is not None:
            if preset != "sencorpus" or architecture not in LSTMS:
                raise InputError(f"the one preset is sencorpus, for {', '.join(LSTMS)}.")
            changes = SENCORPUS | changes
        return replace(settings, **changes)


LSTM_DEFAULTS: dict[str, Any] = {
    "units": 256,
    "layers": 1,
    "feeding": True,
    "dropout": 0.25,
    "learning_rate": 0.004,
}
SENCORPUS: dict[str, Any] = {
    # Table 8 of Nguer et al. (2020).
    "embedding": 128,
    "units": 300,
    "learning_rate": 0.001,
    "dropout": 0.25,
    "epochs": 500,
    "batch_pairs": 64,
    "batch_pieces": 64 * 256,
    # What their models do without.
    **dict.fromkeys(["pointer", "feeding", "decay"], False),
    **dict.fromkeys(["subword_dropout", "label_smoothing", "guidance"], 0.0),
    **dict.fromkeys(["fragments", "swaps", "copies"], 0.0),
}
