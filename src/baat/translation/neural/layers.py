"""What the encoder-decoders have in common."""

from abc import ABC, abstractmethod

import torch
from torch import Tensor, nn

NEVER = -1e4
"""A score that softmax turns to nothing, and that half precision can hold."""


class Body(nn.Module, ABC):
    """Turns embeddings into states. Every tensor that it keeps has sentences as its first axis."""

    source_width: int
    target_width: int

    @abstractmethod
    def encode(self, source: Tensor, real: Tensor) -> tuple[Tensor, list[Tensor], list[Tensor]]:
        """The source's states, what the decoder reads at each step, and its first cache."""

    @abstractmethod
    def decode(
        self, target: Tensor, memory: list[Tensor], cache: list[Tensor]
    ) -> tuple[Tensor, list[Tensor]]:
        """The states of the pieces that follow those in the cache, and the new cache.

        ``target`` and ``cache`` may have several rows, side by side, for each row of ``memory``.
        """


class Dropout(nn.Module):
    """Draws a byte for each unit. PyTorch's own takes a quarter of a training step on a CPU."""

    def __init__(self, rate: float) -> None:
        super().__init__()
        self.dropped = round(rate * 256)

    def forward(self, values: Tensor) -> Tensor:
        if not self.training or not self.dropped:
            return values
        draws = torch.empty(-(-values.numel() // 8), dtype=torch.int64, device=values.device)
        draws = draws.random_(-(2**63), None).view(torch.uint8)[: values.numel()]
        kept = draws.view(values.shape).to(values.dtype).sub_(self.dropped - 1).clamp_(0, 1)
        return values * kept.mul_(256 / (256 - self.dropped))
