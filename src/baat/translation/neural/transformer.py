"""A Transformer (Vaswani et al. 2017) that normalises before each layer and favours near words."""

import torch
from torch import Tensor, nn

from baat.translation.neural.layers import NEVER, Body, Dropout
from baat.translation.neural.settings import Settings

HEADS = 4
REACH = 16
"""Pieces further apart than this are all equally far."""


class Transformer(Body):
    def __init__(self, settings: Settings) -> None:
        super().__init__()
        self.source_width = self.target_width = width = settings.embedding
        self.encoder = nn.ModuleList(_Layer(settings, False) for _ in range(settings.layers))
        self.decoder = nn.ModuleList(_Layer(settings, True) for _ in range(settings.layers))
        self.encoded, self.decoded = nn.LayerNorm(width), nn.LayerNorm(width)
        self.keys = nn.ModuleList(nn.Linear(width, 2 * width, False) for _ in self.decoder)

    def encode(self, source: Tensor, real: Tensor) -> tuple[Tensor, list[Tensor], list[Tensor]]:
        mask = (~real * NEVER).to(source.dtype)[:, None, None]
        states = _placed(source, 0)
        for layer in self.encoder:
            states, _ = layer(states, mask)
        states = self.encoded(states)
        memory = [_by_head(keys(states), 2) for keys in self.keys]
        return states, [mask, *memory], [keys[:, :, :, :0] for keys in memory]

    def decode(
        self, target: Tensor, memory: list[Tensor], cache: list[Tensor]
    ) -> tuple[Tensor, list[Tensor]]:
        done, new = cache[0].shape[3], target.shape[1]
        future = target.new_full((new, done + new), NEVER).triu(done + 1)
        states, kept = _placed(target, done), []
        for layer, source, past in zip(self.decoder, memory[1:], cache, strict=True):
            states, seen = layer(states, future, past, source, memory[0])
            kept.append(seen)
        return self.decoded(states), kept


class _Layer(nn.Module):
    def __init__(self, settings: Settings, decodes: bool) -> None:
        super().__init__()
        width, self.dropout = settings.embedding, Dropout(settings.dropout)

        def normed(outputs: int) -> nn.Sequential:
            return nn.Sequential(_Norm(), nn.Linear(width, outputs, False))

        self.own, self.own_out = normed(3 * width), nn.Linear(width, width, False)
        if decodes:
            self.across, self.across_out = normed(width), nn.Linear(width, width, False)
        self.feed = normed(settings.units).extend(
            nn.Sequential(nn.ReLU(inplace=True), nn.Linear(settings.units, width, False))
        )
        # Heads start out looking just behind, just ahead, nearby and anywhere.
        offsets = torch.arange(-REACH, REACH + 1.0)
        centres, slopes = torch.tensor([[-1, 1, 0, 0], [1.5, 1, 0.3, 0.05]])[:, :, None]
        self.nearness = nn.Parameter(-slopes * (offsets - centres).abs())

    def forward(
        self,
        states: Tensor,
        mask: Tensor,
        past: Tensor | None = None,
        source: Tensor | None = None,
        source_mask: Tensor | None = None,
    ) -> tuple[Tensor, Tensor]:
        queries, seen = torch.split(_by_head(self.own(states), 3), [1, 2], 1)
        if past is not None and past.numel():
            seen = torch.cat([past, seen], 3)
        places = torch.arange(seen.shape[3], device=states.device)
        offsets = (places - places[-states.shape[1] :, None]).clamp(-REACH, REACH) + REACH
        bias = self.nearness[:, offsets].to(states.dtype) + mask
        states = states + self.dropout(self.own_out(_attend(queries, seen, bias)))
        if source is not None and source_mask is not None:
            queries = _by_head(self.across(states).view(len(source), -1, states.shape[2]), 1)
            found = _attend(queries, source, source_mask).view(states.shape)
            states = states + self.dropout(self.across_out(found))
        return states + self.dropout(self.feed(states)), seen


class _Norm(nn.Module):
    """Layer normalisation with no weights, which the linear layer after it would make redundant."""

    def forward(self, states: Tensor) -> Tensor:
        return nn.functional.layer_norm(states, states.shape[-1:])


def _by_head(values: Tensor, parts: int) -> Tensor:
    """To (sentence, part, head, piece, unit), where the parts are queries, keys or values."""
    return torch.unflatten(values, 2, (parts, HEADS, -1)).permute(0, 2, 3, 1, 4).contiguous()


def _attend(queries: Tensor, seen: Tensor, bias: Tensor) -> Tensor:
    # Spelled out: on a CPU, PyTorch's fused attention is six times slower in half precision.
    keys, values = seen.unbind(1)
    scores = queries.squeeze(1) @ keys.transpose(2, 3)
    weights = torch.add(bias, scores, alpha=keys.shape[3] ** -0.5).softmax(-1)
    return (weights @ values).transpose(1, 2).flatten(2)


def _placed(embedded: Tensor, start: int) -> Tensor:
    _, length, width = embedded.shape
    places = torch.arange(start, start + length, device=embedded.device)[:, None]
    angles = places * 1000 ** -torch.linspace(0, 1, width // 2, device=embedded.device)
    return embedded + torch.cat([angles.sin(), angles.cos()], 1).to(embedded.dtype)
