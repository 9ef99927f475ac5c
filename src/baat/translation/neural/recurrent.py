"""LSTMs (Sutskever et al. 2014), reading the source in one direction or in both."""

import torch
from torch import Tensor, nn

from baat.translation.neural.layers import Body
from baat.translation.neural.settings import Settings


class Recurrent(Body):
    def __init__(self, settings: Settings) -> None:
        super().__init__()

        def lstm() -> nn.LSTM:
            return nn.LSTM(settings.embedding, settings.units, settings.layers, batch_first=True)

        # One LSTM for each direction: packing the sentences for a bidirectional one is far slower.
        self.encoders = nn.ModuleList(lstm() for _ in range(1 + settings.bidirectional))
        self.decoder = lstm()
        self.source_width, self.target_width = len(self.encoders) * settings.units, settings.units
        self.bridge = nn.Linear(self.source_width, 2 * settings.layers * settings.units)
        if not settings.attention:
            # The whole sentence must last in the cells, so their forget gates start open.
            for name, biases in self.named_parameters():
                if "bias_hh" in name:
                    nn.init.constant_(biases[settings.units : 2 * settings.units], 2)

    def encode(self, source: Tensor, real: Tensor) -> tuple[Tensor, list[Tensor], list[Tensor]]:
        rows = torch.arange(len(source), device=source.device)
        places, last = torch.arange(real.shape[1], device=source.device), real.sum(1) - 1
        mirror = rows[:, None], torch.where(real, last[:, None] - places, places)
        states = [self.encoders[0](source)[0]]
        thought = [states[0][rows, last]]
        if len(self.encoders) > 1:
            states.append(self.encoders[1](source[mirror])[0][mirror])
            thought.append(states[1][:, 0])
        first = self.bridge(torch.cat(thought, -1)).view(len(source), 2, -1, self.target_width)
        return torch.cat(states, -1), [], [first[:, 0].tanh(), first[:, 1]]

    def decode(
        self, target: Tensor, memory: list[Tensor], cache: list[Tensor]
    ) -> tuple[Tensor, list[Tensor]]:
        return run_lstm(self.decoder, target, cache)


def run_lstm(lstm: nn.LSTM, inputs: Tensor, cache: list[Tensor]) -> tuple[Tensor, list[Tensor]]:
    """With sentences as the first axis of its two states, as in every cache."""
    states, last = lstm(inputs, [part.transpose(0, 1).contiguous() for part in cache])
    return states, [part.transpose(0, 1) for part in last]
