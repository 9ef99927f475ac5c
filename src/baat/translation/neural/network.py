"""The network of all the neural methods: a pointer-generator network (See et al. 2017).

It consists of embeddings, an encoder-decoder, attention over the source, and a gate that chooses
between generating a piece and copying one. The source, the target and the output layer share their
embeddings. The settings can turn off attention and copying.
"""

from collections.abc import Mapping
from typing import Any, NamedTuple

import torch
from numpy.typing import NDArray
from torch import Tensor, nn

from baat.devices import as_tensors
from baat.translation.methods import LSTMS
from baat.translation.neural.batches import Batch
from baat.translation.neural.layers import MASKED_SCORE, Dropout, EncoderDecoder
from baat.translation.neural.recurrent import Recurrent, run_lstm
from baat.translation.neural.settings import Settings
from baat.translation.neural.subwords import PAD
from baat.translation.neural.transformer import Transformer

EPSILON = 1e-9  # This is added to a probability before taking its logarithm.


class Prediction(NamedTuple):
    """The prediction of the next piece, at each position of the target."""

    generated: Tensor
    """(sentences, target pieces, vocabulary): the log probability of generating each piece."""
    attention: Tensor
    """(sentences, target pieces, source pieces): the attention weights."""
    copy_probability: Tensor
    """(sentences, target pieces, 1): the probability of copying in place of generating."""

    def probabilities(self, source: Tensor) -> Tensor:
        """Return the probability of each piece of the vocabulary, by generating or copying it."""
        pieces = source[:, None].expand_as(self.attention)
        generated = self.generated.float().exp() * (1 - self.copy_probability)
        return generated.scatter_add_(2, pieces, self.attention * self.copy_probability)


class Network(nn.Module):
    """The whole model. The names of its layers are saved in model files, so they must not change.

    ``body`` is the LSTM or Transformer. ``query``, ``key`` and ``value`` make up the attention, and
    ``follows`` helps it to copy consecutive pieces. ``feeding`` is an LSTM over the earlier
    attention results. ``gate`` gives the probability of copying.
    """

    def __init__(self, settings: Settings, vocabulary: int) -> None:
        super().__init__()
        self.settings = settings
        width = settings.embedding
        self.embedding = nn.Embedding(vocabulary, width)
        nn.init.normal_(self.embedding.weight, std=width**-0.5)
        self.dropout = Dropout(settings.dropout)
        body_class = Recurrent if settings.architecture in LSTMS else Transformer
        self.body: EncoderDecoder = body_class(settings)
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
        """Encode the piece ids ``source``, and return the memory and the decoder's first cache.

        The memory holds the source, then the attention's keys and values if there is attention, and
        then the memory of the body. The cache is that of the body, followed by the two states of
        ``feeding`` if it exists.
        """
        embedded = self._embed(source)
        states, memory, cache = self.body.encode(embedded, source != PAD)
        if self.settings.attention:
            # Adding the embedding gives a direct path from a source word to its translation.
            memory = [self.key(states), self.value(states) + embedded, *memory]
        if self.feeding:
            zeros = states.new_zeros(len(source), 1, self.body.target_width)
            cache = [*cache, zeros, zeros]
        return [source, *memory], cache

    def decode(
        self, target: Tensor, memory: list[Tensor], cache: list[Tensor]
    ) -> tuple[Prediction, list[Tensor]]:
        """Predict the piece after each piece of ``target``. Return that and the new cache.

        In beam search, several rows of ``target`` share a source. The prediction has one row for
        each source, with the hypotheses along its second axis.
        """
        source = memory[0]
        body_start = 3 if self.settings.attention else 1
        attention_memory, body_memory = memory[:body_start], memory[body_start:]
        feeding_cache: list[Tensor] = []
        if self.feeding:
            cache, feeding_cache = cache[:-2], cache[-2:]
        states, cache = self.body.decode(self._embed(target), body_memory, cache)
        if self.feeding:
            _, context = self._attend(states, target, *attention_memory)
            context = self.dropout(context.view(*target.shape, -1))
            history, feeding_cache = run_lstm(self.feeding, context, feeding_cache)
            states = states + history
            cache = [*cache, *feeding_cache]
        states = states.reshape(len(source), -1, states.shape[2])
        if self.settings.attention:
            attention, context = self._attend(states, target, *attention_memory)
            states = torch.cat([states, context], -1)
        else:
            attention = torch.zeros(*states.shape[:2], source.shape[1], device=source.device)
        if self.gate:
            copy_probability = self.gate(states).float().sigmoid()
        else:
            copy_probability = torch.zeros_like(attention[..., :1])
        scores = nn.functional.linear(self.output(self.dropout(states)), self.embedding.weight)
        return Prediction(scores.log_softmax(-1), attention, copy_probability), cache

    def forward(self, batch: Batch) -> Prediction:
        """Predict every target piece from the true pieces before it (teacher forcing)."""
        memory, cache = self.encode(batch.source)
        prediction, _ = self.decode(batch.target[:, :-1], memory, cache)
        return prediction

    def losses(self, batch: Batch) -> tuple[Tensor, Tensor]:
        """Return the training loss and the plain cross-entropy, both summed over the pieces.

        The training loss also has label smoothing and the guided alignment loss.
        """
        generated, attention, copy_probability = self(batch)
        gold = batch.target[:, 1:, None]
        not_padding = gold[..., 0] != PAD
        copy_probability = copy_probability[..., 0]
        log_generated = generated.gather(2, gold)[..., 0].float()
        attention_on_gold = (attention * (batch.source[:, None] == gold)).sum(2)
        entropy = -torch.logaddexp(
            log_generated + (1 - copy_probability + EPSILON).log(),
            (copy_probability * attention_on_gold + EPSILON).log(),
        )
        loss = entropy
        if smoothing := self.settings.label_smoothing:
            mean_log_probability = generated.sum(2).float() / generated.shape[2]
            loss = loss.lerp(-mean_log_probability, smoothing)
        if self.settings.attention and self.settings.guidance:
            is_linked = batch.source_words[:, None] == batch.links[..., None]
            attention_on_link = (attention * is_linked).sum(2)
            loss = loss - self.settings.guidance * (attention_on_link + EPSILON).log() * (
                batch.links >= 0
            )
        return (loss * not_padding).sum(), (entropy.detach() * not_padding).sum()

    def set_weights(self, arrays: Mapping[str, NDArray[Any]]) -> None:
        try:
            self.load_state_dict(as_tensors(arrays))
        except RuntimeError as error:
            raise ValueError("the weights do not fit the settings") from error

    def _attend(
        self, states: Tensor, target: Tensor, source: Tensor, keys: Tensor, values: Tensor
    ) -> tuple[Tensor, Tensor]:
        """Return the attention weights over the source, and the context vectors.

        This follows Luong et al. (2015).
        """
        states = states.reshape(len(source), -1, states.shape[2])
        scores = (self.query(states) @ keys.transpose(1, 2)).float() * keys.shape[2] ** -0.5
        if self.follows:
            # To copy a word of several pieces, attention must move to the source piece that follows
            # the piece just written. Such positions get a bonus.
            follows_last_piece = source.roll(1, 1)[:, None] == target.reshape(len(source), -1, 1)
            scores = scores + follows_last_piece * (2 + self.follows(states))
        attention = scores.masked_fill((source == PAD)[:, None], MASKED_SCORE).softmax(-1)
        return attention, attention.to(values.dtype) @ values

    def _embed(self, pieces: Tensor) -> Tensor:
        embedded = self.embedding(pieces)
        device_type = pieces.device.type
        if torch.is_autocast_enabled(device_type):
            embedded = embedded.to(torch.get_autocast_dtype(device_type))
        return self.dropout(embedded * self.settings.embedding**0.5)
