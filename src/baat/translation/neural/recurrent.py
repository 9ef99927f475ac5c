"""An LSTM encoder-decoder (Sutskever et al. 2014), whose encoder may be bidirectional."""

import torch
from torch import Tensor, nn

from baat.translation.neural.layers import EncoderDecoder
from baat.translation.neural.settings import Settings


class Recurrent(EncoderDecoder):
    """The encoder's final state is mapped by the layer ``bridge`` to the decoder's first state."""

    def __init__(self, settings: Settings) -> None:
        super().__init__()

        def lstm() -> nn.LSTM:
            return nn.LSTM(settings.embedding, settings.units, settings.layers, batch_first=True)

        # Each direction has its own LSTM. PyTorch's bidirectional LSTM needs packed sentences,
        # which are far slower.
        directions = 2 if settings.bidirectional else 1
        self.encoders = nn.ModuleList(lstm() for _ in range(directions))
        self.decoder = lstm()
        self.source_width = directions * settings.units
        self.target_width = settings.units
        self.bridge = nn.Linear(self.source_width, 2 * settings.layers * settings.units)
        if not settings.attention:
            # Without attention the cells must remember the whole sentence, so the forget gates
            # start with a positive bias.
            for name, biases in self.named_parameters():
                if "bias_hh" in name:
                    nn.init.constant_(biases[settings.units : 2 * settings.units], 2)

    def encode(
        self, source: Tensor, not_padding: Tensor
    ) -> tuple[Tensor, list[Tensor], list[Tensor]]:
        rows = torch.arange(len(source), device=source.device)
        positions = torch.arange(not_padding.shape[1], device=source.device)
        last = not_padding.sum(1) - 1
        # This index reverses each sentence, and leaves its padding at the end.
        reverse = rows[:, None], torch.where(not_padding, last[:, None] - positions, positions)
        states = [self.encoders[0](source)[0]]
        final_states = [states[0][rows, last]]
        if len(self.encoders) > 1:
            states.append(self.encoders[1](source[reverse])[0][reverse])
            final_states.append(states[1][:, 0])
        initial = self.bridge(torch.cat(final_states, -1)).view(
            len(source), 2, -1, self.target_width
        )
        return torch.cat(states, -1), [], [initial[:, 0].tanh(), initial[:, 1]]

    def decode(
        self, target: Tensor, memory: list[Tensor], cache: list[Tensor]
    ) -> tuple[Tensor, list[Tensor]]:
        return run_lstm(self.decoder, target, cache)


def run_lstm(lstm: nn.LSTM, inputs: Tensor, cache: list[Tensor]) -> tuple[Tensor, list[Tensor]]:
    """Run an LSTM from the hidden and cell states in ``cache``. Return its outputs and new cache.

    A cache has the sentence as its first axis, but PyTorch expects the layer there.
    """
    states, last = lstm(inputs, [part.transpose(0, 1).contiguous() for part in cache])
    return states, [part.transpose(0, 1) for part in last]
