"""The hyperparameters of the neural models. Their names are saved in each model."""

from dataclasses import dataclass, replace
from typing import Any

from baat.errors import InputError
from baat.translation.methods import LSTMS, NEURAL


@dataclass(frozen=True)
class Settings:
    """The hyperparameters. The defaults are those of the Transformer, for a few thousand pairs."""

    architecture: str = "transformer"
    subwords: int = 3000
    """The size of the subword vocabulary, which both languages share."""
    embedding: int = 256
    """The width of the embeddings, and of the Transformer's states."""
    units: int = 768
    """The width of the LSTM's states, or of the Transformer's feed-forward layers."""
    layers: int = 3
    """The number of layers in the encoder, and also in the decoder."""
    pointer: bool = True
    """Whether the network is a pointer-generator, which can copy a piece of the source."""
    feeding: bool = False
    """Whether an extra LSTM feeds earlier attention results to later steps, like input feeding."""
    dropout: float = 0.15
    subword_dropout: float = 0.05
    """The probability of undoing a merge of the byte-pair encoding during training."""
    label_smoothing: float = 0.1
    guidance: float = 0.3
    """The weight of the guided alignment loss, which moves attention towards the word links."""
    fragments: float = 0.5
    """The mean number of aligned fragments that are added for each pair in an epoch."""
    swaps: float = 0.15
    """The proportion of aligned content words that are replaced with another pair of words."""
    copies: float = 0.05
    """The proportion that are replaced with an invented word, which is the same on both sides."""
    learning_rate: float = 0.002
    decay: bool = True
    """Whether the learning rate has a warm-up, and then falls linearly until training ends."""
    weight_decay: float = 0.1
    batch_pieces: int = 1600
    batch_pairs: int = 256
    """A batch is full when it reaches either limit."""
    epochs: int = 100
    patience: int = 15
    """Early stopping: training ends after this many validations in a row with no improvement."""
    minutes: float | None = None
    """The time limit of the training, if there is one."""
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
        """Return the defaults of an architecture, changed by ``preset`` and then by ``changes``."""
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
    # Their models do not use these techniques.
    "pointer": False,
    "feeding": False,
    "decay": False,
    "subword_dropout": 0.0,
    "label_smoothing": 0.0,
    "guidance": 0.0,
    "fragments": 0.0,
    "swaps": 0.0,
    "copies": 0.0,
}
