"""The network in PyTorch, and how it learns."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from copy import deepcopy
from functools import cache, partial

import numpy as np
import torch
from torch import Tensor, nn
from torch import from_numpy as tensor
from torch.nn import functional

from baat.corpus import offsets_of
from baat.devices import as_arrays, mixed_precision
from baat.jit import Array
from baat.progress import track
from baat.tagging.neural.inputs import LETTER_WINDOW, WHOLE_WORD, Inventory, Types
from baat.tagging.neural.lessons import BATCH_WORDS, NEIGHBOURS, Lesson
from baat.tagging.neural.network import Network
from baat.tagging.neural.plan import Plan
from baat.threads import in_threads

# The chance that each of these is hidden in training.
LETTERS, PARTS, WORDS, WHOLE_INPUTS = 0.15, 0.5, 0.15, 0.05
INPUTS, MIXED, BETWEEN, OUTPUTS, FIRST_LAYER = 0.4, 0.25, 0.4, 0.5, 0.2

SMOOTHING, WEIGHT_DECAY, WARM_UP = 0.03, 0.05, 30
LABEL_TASK, NEIGHBOUR_TASK = 0.5, 0.3
ROUND = 20  # Steps between two reports of progress.


class Model(nn.Module):
    """A BiLSTM over each word's letters, properties and profile. See ``network.Network``."""

    def __init__(
        self, plan: Plan, inventory: Inventory, inputs: int, classes: int, labels: int
    ) -> None:
        super().__init__()
        size, filters, letter = plan.size, plan.size * 3 // 4, plan.size // 4
        self.properties = nn.Embedding(len(inventory.properties) + 2, size // 2)
        nn.init.normal_(self.properties.weight, std=0.1)
        self.letters = nn.Embedding(len(inventory.letters) + 1, letter)
        self.filters = nn.Linear(LETTER_WINDOW * letter, filters)
        self.mixer = nn.Linear(2 * (size // 2) + filters + inputs, size)
        self.layers = nn.ModuleList(
            nn.LSTM(2 * size if n else size, size, bidirectional=True) for n in range(plan.layers)
        )
        self.classes = nn.Linear(3 * size, classes)
        # These only shape the rest, and are not saved.
        neighbours = {name: nn.Linear(size, NEIGHBOURS) for name in ("next", "previous")}
        self.sides = nn.ModuleDict({"labels": nn.Linear(3 * size, labels), **neighbours})

    def forward(
        self, types: Types, ids: Array, hints: Array, noise: "Noise", unknown: Array
    ) -> tuple[Tensor, Tensor]:
        """What ``classes`` reads of each word, and the first layer's states.

        ``ids`` is (words, sequences). Where ``unknown``, the word is read only by its parts.
        """
        used, places = np.unique(ids, return_inverse=True)
        vectors = self._encode(types.take(used), noise)
        words = functional.embedding(tensor(places.reshape(ids.shape)), vectors)
        words = torch.cat([words, tensor(hints)], 2)
        shown = np.ones(words.shape, np.float32)
        shown[unknown, : self.properties.embedding_dim] = 0
        shown[noise.chosen(ids.shape, WHOLE_INPUTS)] = 0
        inputs = self.mixer(noise(words * tensor(shown), INPUTS)).relu()
        first = states = self.layers[0](noise(inputs, MIXED))[0]
        for layer in list(self.layers)[1:]:
            states = states + layer(noise(states, BETWEEN))[0]
        return torch.cat([states, inputs], 2), first

    def _encode(self, types: Types, noise: "Noise") -> Tensor:
        shares = types.shares()
        shares[:, WHOLE_WORD:] = noise(tensor(shares[:, WHOLE_WORD:]), PARTS).numpy()
        kept = shares > 0
        sizes = np.add.reduceat(kept, [0, WHOLE_WORD], axis=1, dtype=np.int64).ravel()
        bags = functional.embedding_bag(
            tensor(types.properties[kept]),
            self.properties.weight,
            tensor(offsets_of(sizes)[:-1]),
            mode="sum",
            per_sample_weights=tensor(shares[kept]),
        )
        found = self.filters(noise(self.letters(tensor(types.windows())).flatten(1), LETTERS))
        # The maximum over each word's own windows, with no padding to the longest word.
        strongest = functional.embedding_bag(
            torch.arange(len(found)), found.float(), tensor(types.offsets[:-1]), mode="max"
        )
        return torch.cat([bags.view(len(kept), -1), strongest.relu(), tensor(types.profiles)], 1)

    def saved(self) -> Network:
        arrays = as_arrays(self.state_dict()).items()
        return Network({n: it.astype(np.float16) for n, it in arrays if not n.startswith("sides")})


class Noise:
    """Dropout with a generator of its own, so that threads do not share one; or, without, none."""

    def __init__(self, rng: np.random.Generator | None = None) -> None:
        self.rng = rng

    def __call__(self, values: Tensor, chance: float) -> Tensor:
        if not self.rng:
            return values
        # Drawing a new mask would take longer than the layer that it feeds.
        masks = _masks(chance, max(20, values.numel().bit_length() + 1))
        start = int(self.rng.integers(len(masks) - values.numel()))
        return values * masks[start : start + values.numel()].view(values.shape)

    def chosen(self, shape: tuple[int, ...], chance: float | Array) -> Array:
        return self.rng.random(shape) < chance if self.rng else np.zeros(shape, np.bool_)


@cache
def _masks(chance: float, bits: int) -> Tensor:
    shown = np.random.default_rng(0).random(2**bits) >= chance
    return tensor(shown / np.float32(1 - chance))


class Course:
    """One model's way through one lesson. ``counts`` says how familiar each type is."""

    def __init__(
        self, model: Model, types: Types, counts: Array, lesson: Lesson, seed: Sequence[int]
    ) -> None:
        self.model, self.types, self.lesson = model, types, lesson
        rng = np.random.default_rng(seed)
        self.noise, self.batches = Noise(rng), lesson.batches(rng)
        self.forgetting = WORDS + 1 / (1 + counts)  # A rare word is more often made unknown.
        self.optimiser = torch.optim.AdamW(
            model.parameters(), betas=(0.9, 0.98), weight_decay=WEIGHT_DECAY, fused=True
        )

    def advance(self, rates: Array) -> None:
        torch.set_num_threads(1)  # OpenMP keeps this setting for each thread.
        for rate in rates.tolist():
            self.optimiser.param_groups[0]["lr"] = rate
            with mixed_precision(torch.device("cpu")):
                loss = self._loss(next(self.batches))
            self.optimiser.zero_grad()
            torch.autograd.backward(loss)
            self.optimiser.step()

    def _loss(self, words: Array) -> Tensor:
        lesson, noise, sides = self.lesson, self.noise, self.model.sides
        ids = lesson.types[words]
        unknown = noise.chosen(ids.shape, self.forgetting[ids])
        states, first = self.model(self.types, ids, lesson.hints[words], noise, unknown)
        states = noise(states, OUTPUTS)
        loss = _entropy(self.model.classes(states), lesson.classes[words], SMOOTHING)
        if lesson.labels is not None:
            loss += LABEL_TASK * _entropy(sides["labels"](states), lesson.labels[words])
        if lesson.ranks is not None:
            # Only in the first layer has neither direction seen the word that it must guess.
            ahead, back = noise(first, FIRST_LAYER).chunk(2, dim=2)
            ranks = lesson.ranks[words]
            loss += NEIGHBOUR_TASK * _entropy(sides["next"](ahead[:-1]), ranks[1:])
            loss += NEIGHBOUR_TASK * _entropy(sides["previous"](back[1:]), ranks[:-1])
        return loss / BATCH_WORDS


def _entropy(scores: Tensor, answers: Array, smoothing: float = 0) -> Tensor:
    """The summed cross-entropy. An answer is a row of weights, or a number with -1 for none."""
    if answers.ndim == scores.ndim:
        answers = answers + smoothing * (answers.mean(axis=2, keepdims=True) - answers)
        return -(scores.float().log_softmax(2) * tensor(answers)).sum()
    wanted = tensor(answers.astype(np.int64).ravel())
    return functional.cross_entropy(scores.flatten(0, 1), wanted, ignore_index=-1, reduction="sum")


def train(
    plan: Plan,
    inventory: Inventory,
    types: Types,
    counts: Array,
    gold: Lesson,
    raw: Lesson | None,
    seed: int,
) -> list[Network]:
    """With ``raw`` text, one model is pretrained and each network goes on from it."""

    def teach(models: list[Model], lesson: Lesson, rates: Array, label: str) -> None:
        courses = [
            Course(model, types, counts, lesson, (seed, n)) for n, model in enumerate(models)
        ]
        for start in track(range(0, len(rates), ROUND), label):
            list(in_threads(partial(Course.advance, rates=rates[start:][:ROUND]), courses))

    inputs = types.profiles.shape[1] + gold.hints.shape[1]
    labels = 1 if gold.labels is None else int(gold.labels.max(initial=0)) + 1
    untrained = partial(Model, plan, inventory, inputs, gold.classes.shape[1], labels)
    with _repeatable(seed):
        models = [untrained() for _ in range(1 if raw else plan.networks)]
        if raw:
            steps = min(plan.raw_epochs * raw.size // BATCH_WORDS, plan.raw_steps)
            teach(models, raw, plan.rate * _pace(steps, last=0.5), "Pretraining")
            models = [deepcopy(models[0]) for _ in range(plan.networks)]
        steps = int(np.clip(plan.epochs * gold.size // BATCH_WORDS, *plan.steps))
        teach(models, gold, plan.rate * _pace(steps, last=0), "Training the networks")
    return [model.saved() for model in models]


def _pace(steps: int, last: float) -> Array:
    """The share of the full rate at each step: it rises, stays, then falls to ``last``."""
    done = np.arange(steps)
    return np.minimum((done + 1) / WARM_UP, last + 1.5 * (1 - done / max(steps, 1))).clip(max=1)


@contextmanager
def _repeatable(seed: int) -> Iterator[None]:
    """Each model has one thread, since sums split among several depend on how many there are."""
    threads = torch.get_num_threads()
    torch.set_num_threads(1)
    try:
        with torch.random.fork_rng(devices=[]):
            torch.default_generator.manual_seed(seed)
            yield
    finally:
        torch.set_num_threads(threads)
