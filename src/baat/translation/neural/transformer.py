"""A pre-norm Transformer (Vaswani et al. 2017), with a learned relative position bias.

The names of the layers are saved in model files, so they must not change.
"""

import torch
from torch import Tensor, nn

from baat.translation.neural.layers import MASKED_SCORE, Dropout, EncoderDecoder
from baat.translation.neural.settings import Settings

HEADS = 4  # The number of attention heads.
MAX_DISTANCE = 16
"""The relative position bias is the same for all distances beyond this."""


class Transformer(EncoderDecoder):
    """The encoder and the decoder.

    ``encoded`` and ``decoded`` are their final layer normalisations. ``keys`` projects the
    encoder's states to the keys and values of each decoder layer's cross-attention.
    """

    def __init__(self, settings: Settings) -> None:
        super().__init__()
        width = settings.embedding
        self.source_width = self.target_width = width
        self.encoder = nn.ModuleList(
            _Layer(settings, is_decoder=False) for _ in range(settings.layers)
        )
        self.decoder = nn.ModuleList(
            _Layer(settings, is_decoder=True) for _ in range(settings.layers)
        )
        self.encoded = nn.LayerNorm(width)
        self.decoded = nn.LayerNorm(width)
        self.keys = nn.ModuleList(nn.Linear(width, 2 * width, bias=False) for _ in self.decoder)

    def encode(
        self, source: Tensor, not_padding: Tensor
    ) -> tuple[Tensor, list[Tensor], list[Tensor]]:
        mask = (~not_padding * MASKED_SCORE).to(source.dtype)[:, None, None]
        states = _add_positions(source, 0)
        for layer in self.encoder:
            states, _ = layer(states, mask)
        states = self.encoded(states)
        memory = [_split_heads(keys(states), 2) for keys in self.keys]
        # The cache holds the self-attention keys and values of each layer, and starts empty.
        empty_cache = [keys[:, :, :, :0] for keys in memory]
        return states, [mask, *memory], empty_cache

    def decode(
        self, target: Tensor, memory: list[Tensor], cache: list[Tensor]
    ) -> tuple[Tensor, list[Tensor]]:
        source_mask, *source_keys_values = memory
        n_cached = cache[0].shape[3]
        n_new = target.shape[1]
        causal_mask = target.new_full((n_new, n_cached + n_new), MASKED_SCORE).triu(n_cached + 1)
        states = _add_positions(target, n_cached)
        new_cache = []
        for layer, source, past in zip(self.decoder, source_keys_values, cache, strict=True):
            states, keys_values = layer(states, causal_mask, past, source, source_mask)
            new_cache.append(keys_values)
        return self.decoded(states), new_cache


class _Layer(nn.Module):
    """One layer of the encoder or the decoder.

    ``own`` and ``own_out`` are the input and output projections of self-attention. ``across`` and
    ``across_out`` are those of cross-attention, which only the decoder has. ``feed`` is the
    feed-forward network. ``nearness`` (heads, distances) is the relative position bias.
    """

    def __init__(self, settings: Settings, is_decoder: bool) -> None:
        super().__init__()
        width = settings.embedding
        self.dropout = Dropout(settings.dropout)

        def normed(outputs: int) -> nn.Sequential:
            return nn.Sequential(_Norm(), nn.Linear(width, outputs, bias=False))

        self.own = normed(3 * width)
        self.own_out = nn.Linear(width, width, bias=False)
        if is_decoder:
            self.across = normed(width)
            self.across_out = nn.Linear(width, width, bias=False)
        self.feed = normed(settings.units).extend(
            nn.Sequential(nn.ReLU(inplace=True), nn.Linear(settings.units, width, bias=False))
        )
        # At first, the four heads attend to the previous piece, the next piece, nearby pieces and
        # all pieces.
        offsets = torch.arange(-MAX_DISTANCE, MAX_DISTANCE + 1.0)
        centres = torch.tensor([-1.0, 1.0, 0.0, 0.0])[:, None]
        slopes = torch.tensor([1.5, 1.0, 0.3, 0.05])[:, None]
        self.nearness = nn.Parameter(-slopes * (offsets - centres).abs())

    def forward(
        self,
        states: Tensor,
        mask: Tensor,
        past: Tensor | None = None,
        source: Tensor | None = None,
        source_mask: Tensor | None = None,
    ) -> tuple[Tensor, Tensor]:
        """Return the new states, and the keys and values of self-attention for the cache.

        ``past`` holds the keys and values of the earlier pieces, and ``source`` those of the
        source. The masks are added to the attention scores.
        """
        queries, keys_values = torch.split(_split_heads(self.own(states), 3), [1, 2], 1)
        if past is not None and past.numel():
            keys_values = torch.cat([past, keys_values], 3)
        positions = torch.arange(keys_values.shape[3], device=states.device)
        distances = positions - positions[-states.shape[1] :, None]
        offsets = distances.clamp(-MAX_DISTANCE, MAX_DISTANCE) + MAX_DISTANCE
        bias = self.nearness[:, offsets].to(states.dtype) + mask
        states = states + self.dropout(self.own_out(_attend(queries, keys_values, bias)))
        if source is not None and source_mask is not None:
            queries = _split_heads(self.across(states).view(len(source), -1, states.shape[2]), 1)
            context = _attend(queries, source, source_mask).view(states.shape)
            states = states + self.dropout(self.across_out(context))
        return states + self.dropout(self.feed(states)), keys_values


class _Norm(nn.Module):
    """Layer normalisation without weights. The linear layer after it makes them unnecessary."""

    def forward(self, states: Tensor) -> Tensor:
        return nn.functional.layer_norm(states, states.shape[-1:])


def _split_heads(values: Tensor, parts: int) -> Tensor:
    """Reshape to (sentence, part, head, piece, unit). The parts are queries, keys or values."""
    return torch.unflatten(values, 2, (parts, HEADS, -1)).permute(0, 2, 3, 1, 4).contiguous()


def _attend(queries: Tensor, keys_values: Tensor, bias: Tensor) -> Tensor:
    """Compute scaled dot-product attention, with ``bias`` added to the scores."""
    # PyTorch's fused attention is not used, because on a CPU it is six times slower in half
    # precision.
    keys, values = keys_values.unbind(1)
    scores = queries.squeeze(1) @ keys.transpose(2, 3)
    weights = torch.add(bias, scores, alpha=keys.shape[3] ** -0.5).softmax(-1)
    return (weights @ values).transpose(1, 2).flatten(2)


def _add_positions(embedded: Tensor, start: int) -> Tensor:
    """Add sinusoidal position encodings. The first piece is at position ``start``."""
    _, length, width = embedded.shape
    positions = torch.arange(start, start + length, device=embedded.device)[:, None]
    angles = positions * 1000 ** -torch.linspace(0, 1, width // 2, device=embedded.device)
    return embedded + torch.cat([angles.sin(), angles.cos()], 1).to(embedded.dtype)
