"""The one design: shared embeddings, a body, attention over the source, and a pointer into it."""

from collections.abc import Mapping
from typing import Any, NamedTuple

import torch
from numpy.typing import NDArray
from torch import Tensor, nn

from baat.devices import as_tensors
from baat.translation.methods import LSTMS
from baat.translation.neural.batches import Batch
from baat.translation.neural.layers import NEVER, Body, Dropout
from baat.translation.neural.recurrent import Recurrent, run_lstm
from baat.translation.neural.settings import Settings
from baat.translation.neural.subwords import PAD
from baat.translation.neural.transformer import Transformer

TINY = 1e-9


class Prediction(NamedTuple):
    """Of the next piece, at each place of the target."""

    written: Tensor
    """Log probabilities over the vocabulary."""
    attention: Tensor
    """Probabilities over the places of the source."""
    copying: Tensor
    """The probability of taking the piece from there instead (See et al. 2017)."""

    def probabilities(self, source: Tensor) -> Tensor:
        pieces = source[:, None].expand_as(self.attention)
        written = self.written.float().exp() * (1 - self.copying)
        return written.scatter_add_(2, pieces, self.attention * self.copying)


class Network(nn.Module):
    def __init__(self, settings: Settings, vocabulary: int) -> None:
        super().__init__()
        self.settings, width = settings, settings.embedding
        self.embedding = nn.Embedding(vocabulary, width)
        nn.init.normal_(self.embedding.weight, std=width**-0.5)
        self.dropout = Dropout(settings.dropout)
        self.body: Body = (Recurrent if settings.architecture in LSTMS else Transformer)(settings)
        features = self.body.target_width
        if settings.attention:
            self.query = nn.Linear(features, width)
            self.key = nn.Linear(self.body.source_width, width)
            self.value = nn.Linear(self.body.source_width, width)
            self.follows = nn.Linear(features, 1) if settings.pointer else None
            features += width
        self.feeding = None
        if settings.attention and settings.feeding:
            self.feeding = nn.LSTM(width, self.body.target_width, batch_first=True)
        self.output = nn.Linear(features, width)
        self.gate = nn.Linear(features, 1) if settings.attention and settings.pointer else None

    def encode(self, source: Tensor) -> tuple[list[Tensor], list[Tensor]]:
        """The memory of the source, and the decoder's first cache."""
        embedded = self._embed(source)
        states, memory, cache = self.body.encode(embedded, source != PAD)
        if self.settings.attention:
            # The piece itself is a short cut from a word to its translation.
            memory = [self.key(states), self.value(states) + embedded, *memory]
        if self.feeding:
            cache = [*cache, *[states.new_zeros(len(source), 1, self.body.target_width)] * 2]
        return [source, *memory], cache

    def decode(
        self, target: Tensor, memory: list[Tensor], cache: list[Tensor]
    ) -> tuple[Prediction, list[Tensor]]:
        """The rows of ``target`` that share a source come back as one row, side by side."""
        source, own = memory[0], 3 if self.settings.attention else 1
        cache, fed = (cache[:-2], cache[-2:]) if self.feeding else (cache, [])
        states, cache = self.body.decode(self._embed(target), memory[own:], cache)
        if self.feeding:
            glance = self._attend(states, target, *memory[:own])[1].view(*target.shape, -1)
            recalled, fed = run_lstm(self.feeding, self.dropout(glance), fed)
            states, cache = states + recalled, [*cache, *fed]
        states = states.reshape(len(source), -1, states.shape[2])
        if self.settings.attention:
            attention, found = self._attend(states, target, *memory[:own])
            states = torch.cat([states, found], -1)
        else:
            attention = torch.zeros(*states.shape[:2], source.shape[1], device=source.device)
        copying = self.gate(states).float().sigmoid() if self.gate else attention[..., :1] * 0
        scores = nn.functional.linear(self.output(self.dropout(states)), self.embedding.weight)
        return Prediction(scores.log_softmax(-1), attention, copying), cache

    def forward(self, batch: Batch) -> Prediction:
        return self.decode(batch.target[:, :-1], *self.encode(batch.source))[0]

    def losses(self, batch: Batch) -> tuple[Tensor, Tensor]:
        """What training lowers, and the cross-entropy within it, summed over the pieces."""
        written, attention, copying = self(batch)
        wanted = batch.target[:, 1:, None]
        real, copying = wanted[..., 0] != PAD, copying[..., 0]
        own = written.gather(2, wanted)[..., 0].float()
        pointed = (attention * (batch.source[:, None] == wanted)).sum(2)
        entropy = -torch.logaddexp(
            own + (1 - copying + TINY).log(), (copying * pointed + TINY).log()
        )
        loss = entropy
        if smoothing := self.settings.label_smoothing:
            spread = written.sum(2).float() / written.shape[2]
            loss = loss.lerp(-spread, smoothing)
        if self.settings.attention and self.settings.guidance:
            on_link = (attention * (batch.source_words[:, None] == batch.links[..., None])).sum(2)
            loss = loss - self.settings.guidance * (on_link + TINY).log() * (batch.links >= 0)
        return (loss * real).sum(), (entropy.detach() * real).sum()

    def set_weights(self, arrays: Mapping[str, NDArray[Any]]) -> None:
        try:
            self.load_state_dict(as_tensors(arrays))
        except RuntimeError as error:
            raise ValueError("the weights do not fit the settings") from error

    def _attend(
        self, states: Tensor, target: Tensor, source: Tensor, keys: Tensor, values: Tensor
    ) -> tuple[Tensor, Tensor]:
        """The weights of the source's places, and what is found there (Luong et al. 2015)."""
        states = states.reshape(len(source), -1, states.shape[2])
        scores = (self.query(states) @ keys.transpose(1, 2)).float() * keys.shape[2] ** -0.5
        if self.follows:
            # Whoever is copying a word wants the piece after the one just written.
            next_up = source.roll(1, 1)[:, None] == target.reshape(len(source), -1, 1)
            scores = scores + next_up * (2 + self.follows(states))
        attention = scores.masked_fill((source == PAD)[:, None], NEVER).softmax(-1)
        return attention, attention.to(values.dtype) @ values

    def _embed(self, pieces: Tensor) -> Tensor:
        embedded = self.embedding(pieces)
        if torch.is_autocast_enabled(kind := pieces.device.type):
            embedded = embedded.to(torch.get_autocast_dtype(kind))
        return self.dropout(embedded * self.settings.embedding**0.5)
