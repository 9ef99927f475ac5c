"""The interface and the dropout layer that the LSTM and the Transformer share."""

from abc import ABC, abstractmethod

import torch
from torch import Tensor, nn

MASKED_SCORE = -1e4
"""The attention score of a masked position. Softmax turns it into 0, and float16 can hold it."""


class EncoderDecoder(nn.Module, ABC):
    """Turns embeddings into hidden states.

    The first axis of every memory and cache tensor is the sentence, so that beam search can select
    and reorder their rows.
    """

    source_width: int
    target_width: int

    @abstractmethod
    def encode(
        self, source: Tensor, not_padding: Tensor
    ) -> tuple[Tensor, list[Tensor], list[Tensor]]:
        """Encode the embeddings ``source`` (sentences, pieces, width).

        Returns the encoder's states, the memory that the decoder reads at every step, and the
        decoder's first cache.
        """

    @abstractmethod
    def decode(
        self, target: Tensor, memory: list[Tensor], cache: list[Tensor]
    ) -> tuple[Tensor, list[Tensor]]:
        """Return the states of ``target``, the pieces after those in the cache, and the new cache.

        In beam search, ``target`` and ``cache`` have several consecutive rows for each row of
        ``memory``.
        """


class Dropout(nn.Module):
    """Dropout that needs only one random byte for each unit.

    On a CPU, PyTorch's own dropout takes a quarter of the time of a training step.
    """

    def __init__(self, rate: float) -> None:
        super().__init__()
        self.threshold = round(rate * 256)  # A unit is dropped if its byte is below this.

    def forward(self, values: Tensor) -> Tensor:
        if not self.training or not self.threshold:
            return values
        n_integers = (values.numel() + 7) // 8  # Each random integer gives eight bytes.
        draws = torch.empty(n_integers, dtype=torch.int64, device=values.device)
        draws = draws.random_(-(2**63), None).view(torch.uint8)[: values.numel()]
        mask = draws.view(values.shape).to(values.dtype).sub_(self.threshold - 1).clamp_(0, 1)
        return values * mask.mul_(256 / (256 - self.threshold))
