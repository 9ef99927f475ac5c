"""The BiLSTM in PyTorch, and its training with AdamW, dropout and multi-task learning.

The main task is to predict each word's coarse class. The auxiliary tasks are to predict its full
label and, in pretraining, the words before and after it (language modelling).
"""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from copy import deepcopy
from functools import cache, partial

import numpy as np
import torch
from torch import Tensor, nn
from torch.nn import functional

from baat.array_types import Array
from baat.corpus import offsets_of
from baat.devices import as_arrays, mixed_precision
from baat.progress import track
from baat.tagging.neural.inputs import (
    LETTER_WINDOW,
    WHOLE_WORD_PROPERTIES,
    EncodedTypes,
    InputVocabulary,
)
from baat.tagging.neural.network import Network
from baat.tagging.neural.plan import Plan
from baat.tagging.neural.training_data import BATCH_WORDS, LANGUAGE_MODEL_WORDS, TrainingData
from baat.threads import in_threads

# Dropout rates, with what each is applied to.
LETTER_DROPOUT = 0.15  # The letter embeddings.
SUBWORD_DROPOUT = 0.5  # A word's subword properties, such as its affixes.
WORD_DROPOUT = 0.15  # The embedding of the whole word. A rare word gets a higher rate.
TOKEN_DROPOUT = 0.05  # All the inputs of one token together.
MIXER_DROPOUT = 0.4  # The inputs of the mixer.
FIRST_LSTM_DROPOUT = 0.25  # The inputs of the first LSTM layer.
LATER_LSTM_DROPOUT = 0.4  # The inputs of the later LSTM layers.
OUTPUT_DROPOUT = 0.5  # The inputs of the output layers.
LANGUAGE_MODEL_DROPOUT = 0.2  # The inputs of the language modelling task.

LABEL_SMOOTHING = 0.03
"""The proportion of each target that is spread evenly over all classes."""
WEIGHT_DECAY = 0.05
"""The strength of AdamW's regularisation."""
WARM_UP_STEPS = 30
"""The number of steps over which the learning rate rises at the start."""
LABEL_TASK_WEIGHT = 0.5
"""The weight of the loss for full labels. The loss for classes has the weight 1."""
LANGUAGE_MODEL_WEIGHT = 0.3
"""The weight of the language modelling loss, in each direction."""
STEPS_PER_REPORT = 20
"""The number of steps between two reports of progress."""


class Model(nn.Module):
    """A BiLSTM over each word's letters, spelling properties and statistics.

    The names of its layers are saved in model files, and ``network.Network`` reads them.
    """

    def __init__(
        self,
        plan: Plan,
        vocabulary: InputVocabulary,
        n_dense_inputs: int,
        n_classes: int,
        n_labels: int,
    ) -> None:
        super().__init__()
        size = plan.size
        n_filters = size * 3 // 4
        letter_size = size // 4
        self.properties = nn.Embedding(len(vocabulary.properties) + 2, size // 2)
        nn.init.normal_(self.properties.weight, std=0.1)
        self.letters = nn.Embedding(len(vocabulary.letters) + 1, letter_size)
        self.filters = nn.Linear(LETTER_WINDOW * letter_size, n_filters)
        self.mixer = nn.Linear(2 * (size // 2) + n_filters + n_dense_inputs, size)
        self.layers = nn.ModuleList(
            nn.LSTM(2 * size if layer else size, size, bidirectional=True)
            for layer in range(plan.layers)
        )
        self.classes = nn.Linear(3 * size, n_classes)
        # The output layers of the auxiliary tasks are used only in training, and are not saved.
        neighbours = {name: nn.Linear(size, LANGUAGE_MODEL_WORDS) for name in ("next", "previous")}
        self.auxiliary = nn.ModuleDict({"labels": nn.Linear(3 * size, n_labels), **neighbours})

    def forward(
        self,
        types: EncodedTypes,
        ids: Array,
        stacking_features: Array,
        dropout: "Dropout",
        unknown: Array,
    ) -> tuple[Tensor, Tensor]:
        """Return the inputs of the output layer, and the states of the first LSTM layer.

        ``ids`` (words, sequences) has the type of each token. Where ``unknown`` is true, the
        embedding of the whole word is dropped, and only its parts are read.
        """
        used, positions = np.unique(ids, return_inverse=True)
        vectors = self._encode(types.take(used), dropout)
        words = functional.embedding(torch.from_numpy(positions.reshape(ids.shape)), vectors)
        words = torch.cat([words, torch.from_numpy(stacking_features)], 2)
        mask = np.ones(words.shape, np.float32)
        mask[unknown, : self.properties.embedding_dim] = 0
        mask[dropout.random_mask(ids.shape, TOKEN_DROPOUT)] = 0
        inputs = self.mixer(dropout(words * torch.from_numpy(mask), MIXER_DROPOUT)).relu()
        first_layer = self.layers[0](dropout(inputs, FIRST_LSTM_DROPOUT))[0]
        states = first_layer
        for layer in list(self.layers)[1:]:
            states = states + layer(dropout(states, LATER_LSTM_DROPOUT))[0]
        return torch.cat([states, inputs], 2), first_layer

    def _encode(self, types: EncodedTypes, dropout: "Dropout") -> Tensor:
        """Return a vector for each type: its summed embeddings, letter features and statistics."""
        weights = types.property_weights()
        subword_weights = torch.from_numpy(weights[:, WHOLE_WORD_PROPERTIES:])
        weights[:, WHOLE_WORD_PROPERTIES:] = dropout(subword_weights, SUBWORD_DROPOUT).numpy()
        present = weights > 0
        # Each type has two bags of embeddings: its whole-word properties, and its subwords.
        sizes = np.add.reduceat(present, [0, WHOLE_WORD_PROPERTIES], axis=1, dtype=np.int64).ravel()
        bags = functional.embedding_bag(
            torch.from_numpy(types.properties[present]),
            self.properties.weight,
            torch.from_numpy(offsets_of(sizes)[:-1]),
            mode="sum",
            per_sample_weights=torch.from_numpy(weights[present]),
        )
        filtered = self.filters(
            dropout(self.letters(torch.from_numpy(types.windows())).flatten(1), LETTER_DROPOUT)
        )
        # `embedding_bag` does max pooling over each word's windows, and needs no padding.
        max_pooled = functional.embedding_bag(
            torch.arange(len(filtered)),
            filtered.float(),
            torch.from_numpy(types.offsets[:-1]),
            mode="max",
        )
        return torch.cat(
            [bags.view(len(present), -1), max_pooled.relu(), torch.from_numpy(types.statistics)], 1
        )

    def to_network(self) -> Network:
        """Convert the model to the form that is saved and used for tagging."""
        arrays = {
            name: array.astype(np.float16)
            for name, array in as_arrays(self.state_dict()).items()
            if not name.startswith("auxiliary")
        }
        return Network(arrays)


class Dropout:
    """Dropout with its own random generator, so that training in threads is repeatable.

    Without a generator, it drops nothing.
    """

    def __init__(self, rng: np.random.Generator | None = None) -> None:
        self.rng = rng

    def __call__(self, values: Tensor, probability: float) -> Tensor:
        if not self.rng:
            return values
        # Generating a mask is slower than running the layer, so take a random slice of a long one.
        masks = _masks(probability, max(20, values.numel().bit_length() + 1))
        start = int(self.rng.integers(len(masks) - values.numel()))
        return values * masks[start : start + values.numel()].view(values.shape)

    def random_mask(self, shape: tuple[int, ...], probability: float | Array) -> Array:
        """Return a boolean array in which each value is true with this probability."""
        return self.rng.random(shape) < probability if self.rng else np.zeros(shape, np.bool_)


@cache
def _masks(probability: float, bits: int) -> Tensor:
    """Return a dropout mask of ``2**bits`` values, scaled so that its mean is 1."""
    mask = np.random.default_rng(0).random(2**bits) >= probability
    return torch.from_numpy(mask / np.float32(1 - probability))


class Trainer:
    """Trains one model on one set of data. ``frequencies`` has the frequency of each type."""

    def __init__(
        self,
        model: Model,
        types: EncodedTypes,
        frequencies: Array,
        data: TrainingData,
        seed: Sequence[int],
    ) -> None:
        self.model = model
        self.types = types
        self.data = data
        rng = np.random.default_rng(seed)
        self.dropout = Dropout(rng)
        self.batches = data.batches(rng)
        self.word_dropout_rates = WORD_DROPOUT + 1 / (1 + frequencies)
        self.optimiser = torch.optim.AdamW(
            model.parameters(), betas=(0.9, 0.98), weight_decay=WEIGHT_DECAY, fused=True
        )

    def run_steps(self, rates: Array) -> None:
        """Make one training step with each of these learning rates."""
        torch.set_num_threads(1)  # OpenMP keeps this setting for each thread.
        for rate in rates.tolist():
            self.optimiser.param_groups[0]["lr"] = rate
            with mixed_precision(torch.device("cpu")):
                loss = self._loss(next(self.batches))
            self.optimiser.zero_grad()
            torch.autograd.backward(loss)
            self.optimiser.step()

    def _loss(self, words: Array) -> Tensor:
        """Return the mean loss per word of a batch, summed over the tasks."""
        data = self.data
        dropout = self.dropout
        auxiliary = self.model.auxiliary
        ids = data.types[words]
        unknown = dropout.random_mask(ids.shape, self.word_dropout_rates[ids])
        states, first_layer = self.model(
            self.types, ids, data.stacking_features[words], dropout, unknown
        )
        states = dropout(states, OUTPUT_DROPOUT)
        loss = _cross_entropy(self.model.classes(states), data.classes[words], LABEL_SMOOTHING)
        if data.labels is not None:
            loss += LABEL_TASK_WEIGHT * _cross_entropy(
                auxiliary["labels"](states), data.labels[words]
            )
        if data.ranks is not None:
            # This task uses the first layer. In later layers, each direction has already received
            # the word that it must predict, through the other direction.
            forward, backward = dropout(first_layer, LANGUAGE_MODEL_DROPOUT).chunk(2, dim=2)
            ranks = data.ranks[words]
            loss += LANGUAGE_MODEL_WEIGHT * _cross_entropy(
                auxiliary["next"](forward[:-1]), ranks[1:]
            )
            loss += LANGUAGE_MODEL_WEIGHT * _cross_entropy(
                auxiliary["previous"](backward[1:]), ranks[:-1]
            )
        return loss / BATCH_WORDS


def _cross_entropy(scores: Tensor, targets: Array, smoothing: float = 0) -> Tensor:
    """Return the summed cross-entropy. A target is a row of weights, or an id (-1 for none)."""
    if targets.ndim == scores.ndim:
        targets = targets + smoothing * (targets.mean(axis=2, keepdims=True) - targets)
        return -(scores.float().log_softmax(2) * torch.from_numpy(targets)).sum()
    target_ids = torch.from_numpy(targets.astype(np.int64).ravel())
    return functional.cross_entropy(
        scores.flatten(0, 1), target_ids, ignore_index=-1, reduction="sum"
    )


def train(
    plan: Plan,
    vocabulary: InputVocabulary,
    types: EncodedTypes,
    frequencies: Array,
    gold: TrainingData,
    raw: TrainingData | None,
    seed: int,
) -> list[Network]:
    """Train the ensemble. With ``raw``, one model is pretrained, and all start as copies of it."""

    def train_on(models: list[Model], data: TrainingData, rates: Array, label: str) -> None:
        trainers = [
            Trainer(model, types, frequencies, data, (seed, number))
            for number, model in enumerate(models)
        ]
        for start in track(range(0, len(rates), STEPS_PER_REPORT), label):
            list(
                in_threads(
                    partial(Trainer.run_steps, rates=rates[start : start + STEPS_PER_REPORT]),
                    trainers,
                )
            )

    n_dense_inputs = types.statistics.shape[1] + gold.stacking_features.shape[1]
    n_labels = 1 if gold.labels is None else int(gold.labels.max(initial=0)) + 1
    untrained = partial(Model, plan, vocabulary, n_dense_inputs, gold.classes.shape[1], n_labels)
    with _repeatable(seed):
        models = [untrained() for _ in range(1 if raw else plan.networks)]
        if raw:
            steps = min(plan.raw_epochs * raw.size // BATCH_WORDS, plan.raw_steps)
            train_on(models, raw, plan.rate * _rate_schedule(steps, final=0.5), "Pretraining")
            models = [deepcopy(models[0]) for _ in range(plan.networks)]
        steps = int(np.clip(plan.epochs * gold.size // BATCH_WORDS, *plan.steps))
        train_on(models, gold, plan.rate * _rate_schedule(steps, final=0), "Training the networks")
    return [model.to_network() for model in models]


def _rate_schedule(steps: int, final: float) -> Array:
    """Return the factor for the learning rate at each step.

    It rises to 1, stays there, and then falls linearly to ``final``.
    """
    step_numbers = np.arange(steps)
    warm_up = (step_numbers + 1) / WARM_UP_STEPS
    decay = final + 1.5 * (1 - step_numbers / max(steps, 1))
    return np.minimum(warm_up, decay).clip(max=1)


@contextmanager
def _repeatable(seed: int) -> Iterator[None]:
    """Seed PyTorch and limit it to one thread, and restore both settings afterwards.

    With several threads, the rounding of sums would depend on the number of threads.
    """
    threads = torch.get_num_threads()
    torch.set_num_threads(1)
    try:
        with torch.random.fork_rng(devices=[]):
            torch.default_generator.manual_seed(seed)
            yield
    finally:
        torch.set_num_threads(threads)
