"""The training loop, with a time limit, early stopping on held-out pairs, and checkpoints."""

import copy
import time
from collections.abc import Iterator, Sequence
from dataclasses import asdict, dataclass, field
from pathlib import Path
from random import Random
from typing import Any, NamedTuple

import torch

from baat.devices import as_arrays, as_tensors, mixed_precision, precision
from baat.errors import InputError, notes
from baat.messages import Message, Technical
from baat.progress import track
from baat.storage import container
from baat.translation.neural.batches import Batch, group_by_length
from baat.translation.neural.examples import Example, Examples
from baat.translation.neural.network import EPSILON, Network
from baat.translation.neural.subwords import PAD

KIND = "checkpoint"
CHECKPOINT_SECONDS = 300  # The time between two checkpoints.
WARM_UP_STEPS = 300
"""The learning rate rises during this many steps, or during the first tenth of a short run."""
AVERAGING_WINDOW = 0.05
"""The weights that are validated and saved are a moving average (Polyak averaging).

The average covers about this proportion of the steps so far.
"""
MIN_VALIDATION_STEPS = 50
"""Validation happens once in each epoch, but at least this many steps apart."""
TIMED_STEPS = 20  # The remaining time is estimated after this many steps.


class Validation(NamedTuple):
    """The scores at one point of the training."""

    epoch: float
    minutes: float
    training_loss: float
    loss: float
    """The mean cross-entropy per piece of the held-out pairs."""
    accuracy: float
    """The percentage of those pieces that are predicted correctly, given the true earlier ones."""


@dataclass
class _TrainingState:
    """How far the training has come. The names of the fields are saved in checkpoints."""

    step: int = 0
    epoch: int = 0
    batch: int = 0  # The number of finished batches in this epoch.
    seconds: float = 0
    checked: int = 0  # The step of the last validation.
    entropy: float = 0  # The total training cross-entropy since the last validation.
    pieces: int = 0  # The number of target pieces since the last validation.
    history: list[Validation] = field(default_factory=list)


def measure(network: Network, examples: Sequence[Example]) -> tuple[float, float]:
    """Return the cross-entropy per piece, and the token accuracy as a percentage."""
    device = network.embedding.weight.device
    totals = torch.zeros(3)
    with torch.no_grad(), mixed_precision(device):
        for group in group_by_length(examples, network.settings):
            batch = Batch.of(group, device)
            not_padding = batch.target[:, 1:] != PAD
            probabilities = network(batch).probabilities(batch.source)[not_padding]
            gold = batch.target[:, 1:][not_padding]
            loss = -(probabilities.gather(1, gold[:, None]) + EPSILON).log().sum()
            correct = (probabilities.argmax(1) == gold).sum()
            totals += torch.stack([loss, 100 * correct, not_padding.sum()]).cpu()
    total_loss, total_percent, n_pieces = totals
    return float(total_loss / n_pieces), float(total_percent / n_pieces)


class Training:
    """One training run, with the AdamW optimiser.

    ``identity`` is a hash of the data and the settings. A checkpoint is resumed only if it has the
    same hash.
    """

    def __init__(
        self,
        network: Network,
        examples: Examples,
        held_out: Sequence[Example],
        checkpoint: Path | None,
        identity: str,
    ) -> None:
        self.network = network
        self.examples = examples
        self.held_out = held_out
        self.checkpoint = checkpoint
        self.identity = identity
        self.settings = network.settings
        self.device = network.embedding.weight.device
        self.average = copy.deepcopy(network).to(self.device).eval()
        self.best = copy.deepcopy(network).to(self.device).eval()
        weights = list(network.parameters())
        # Biases and other vectors get no weight decay.
        groups: list[dict[str, Any]] = [
            {"params": [weight for weight in weights if weight.ndim > 1]},
            {"params": [weight for weight in weights if weight.ndim == 1], "weight_decay": 0},
        ]
        self.optimizer = torch.optim.AdamW(
            groups,
            betas=(0.9, 0.98),
            weight_decay=self.settings.weight_decay,
            fused=True,
        )
        scaled = precision(self.device) == torch.float16
        self.scaler = torch.amp.GradScaler(self.device.type, enabled=scaled)
        self.position = _TrainingState()
        self.epoch_batches = 1  # The number of batches in the current epoch.

    def run(self, started: float) -> tuple[Network, list[Validation]]:
        """Train, and return the best network and all the validations.

        The time limit counts from ``started``, which is a value of ``time.monotonic``.
        """
        if self.checkpoint and self.checkpoint.exists():
            self._resume(self.checkpoint)
        try:
            for _ in track(self._train_steps(started - self.position.seconds), "Training", 1000):
                pass
        except KeyboardInterrupt:
            if self.checkpoint:
                self._save(self.checkpoint)
                notes.warning("Training is saved. Give the same command again to go on.")
            raise
        if self.position.checked < self.position.step:
            self._validate()
        return self.best, self.position.history

    def _train_steps(self, started: float) -> Iterator[int]:
        """Train, and yield once for each thousandth of the work, for the progress bar."""
        position = self.position
        shown = 0
        last_saved = time.monotonic()
        times: list[float] = []
        for group in self._example_batches():
            self._step(Batch.of(group, self.device))
            now = time.monotonic()
            position.seconds = now - started
            if len(times) < TIMED_STEPS:
                times.append(now)
                if len(times) == TIMED_STEPS:
                    # The first quarter of these steps is slower than usual, and is not counted.
                    seconds = now - times[TIMED_STEPS // 4 - 1]
                    self._report_remaining_time(seconds / (TIMED_STEPS * 3 / 4))
            if position.step - position.checked >= max(self.epoch_batches, MIN_VALIDATION_STEPS):
                self._validate()
            if self.checkpoint and now - last_saved >= CHECKPOINT_SECONDS:
                self._save(self.checkpoint)
                last_saved = now
            reached = max(shown, min(int(1000 * self._progress), 999))
            yield from range(shown, reached)
            shown = reached

    def _example_batches(self) -> Iterator[list[Example]]:
        """Yield the examples of each batch, until a limit or early stopping ends the training.

        Each epoch has its own seed, so a resumed run gets the same batches.
        """
        position = self.position
        while position.epoch < self.settings.epochs:
            random = Random(f"{self.settings.seed} {position.epoch}")
            examples = list(self.examples.epoch(random))
            if not examples:
                raise InputError("these pairs are too long to learn from. Align their sentences.")
            random.shuffle(examples)
            groups = group_by_length(examples, self.settings)
            random.shuffle(groups)
            self.epoch_batches = len(groups)
            for group in groups[position.batch :]:
                out_of_patience = self._validations_since_best >= self.settings.patience
                if position.step and (self._progress >= 1 or out_of_patience):
                    return
                yield group
            position.epoch += 1
            position.batch = 0

    @property
    def _epochs(self) -> float:
        """The number of finished epochs, with the fraction of the current one."""
        return self.position.epoch + self.position.batch / self.epoch_batches

    @property
    def _progress(self) -> float:
        """The proportion of the epochs or of the time that is used, whichever is larger."""
        budget = 60 * (self.settings.minutes or torch.inf)
        return max(self._epochs / self.settings.epochs, self.position.seconds / budget)

    @property
    def _validations_since_best(self) -> int:
        """The number of validations since the best one.

        The best has the highest accuracy. The loss only breaks ties, because translations still
        improve after the held-out loss has begun to rise.
        """
        scores = [(validation.accuracy, -validation.loss) for validation in self.position.history]
        return scores[::-1].index(max(scores)) if scores else 0

    def _step(self, batch: Batch) -> None:
        """Update the weights on one batch, and then update their moving average."""
        position = self.position
        rate = self.settings.learning_rate
        if self.settings.decay:
            warm_up = max((position.step + 1) / WARM_UP_STEPS, 10 * self._progress)
            rate *= min(warm_up, 1) * max(1 - self._progress, 0.01)
        for group in self.optimizer.param_groups:
            group["lr"] = rate
        # Each step has its own seed, so a resumed run gets the same dropout.
        torch.manual_seed(self.settings.seed << 31 | position.step)
        with mixed_precision(self.device):
            loss, entropy = self.network.losses(batch)
        pieces = int((batch.target[:, 1:] != PAD).sum())
        self.optimizer.zero_grad()
        torch.autograd.backward(self.scaler.scale(loss / pieces))
        self.scaler.unscale_(self.optimizer)
        torch.nn.utils.clip_grad_norm_(self.network.parameters(), 1)
        self.scaler.step(self.optimizer)
        self.scaler.update()
        with torch.no_grad():
            for mean, new in zip(self.average.parameters(), self.network.parameters(), strict=True):
                mean.lerp_(new, 1 / (1 + AVERAGING_WINDOW * position.step))
        position.step += 1
        position.batch += 1
        position.entropy += float(entropy)
        position.pieces += pieces

    def _validate(self) -> None:
        """Score the averaged network on the held-out pairs, and keep it if it is the best."""
        position = self.position
        loss, accuracy = measure(self.average, self.held_out)
        training_loss = position.entropy / position.pieces
        validation = Validation(self._epochs, position.seconds / 60, training_loss, loss, accuracy)
        position.history.append(validation)
        position.checked = position.step
        position.entropy = 0
        position.pieces = 0
        if not self._validations_since_best:
            self.best.load_state_dict(self.average.state_dict())
        notes.info(
            "Epoch %.1f, minute %.1f: loss %.2f; held out, loss %.2f and token accuracy %.1f%%.",
            *validation,
        )

    def _report_remaining_time(self, step_seconds: float) -> None:
        epochs = self.settings.epochs
        budget = self.settings.minutes
        epoch_minutes = step_seconds * self.epoch_batches / 60
        minutes_left = epoch_minutes * (epochs - self._epochs)
        if budget:
            minutes_left = min(minutes_left, budget - self.position.seconds / 60)
        estimate = Message(
            "On this {device}, expect up to {minutes:.0f} min more of training, "
            "and {epochs:.0f} epochs in all.",
            device="GPU" if self.device.type == "cuda" else "CPU",
            minutes=max(minutes_left, 1),
            epochs=max(self._epochs + minutes_left / epoch_minutes, 1) if epoch_minutes else epochs,
        )
        notes.info(estimate if budget else estimate + Technical("`minutes=` sets a budget."))

    @property
    def _networks(self) -> dict[str, Network]:
        return {"latest": self.network, "average": self.average, "best": self.best}

    def _save(self, path: Path) -> None:
        moments = self.optimizer.state_dict()["state"]
        state = {
            name: as_arrays(network.state_dict()) for name, network in self._networks.items()
        } | {
            "identity": self.identity,
            "place": asdict(self.position),
            "moments": {number: as_arrays(tensors) for number, tensors in moments.items()},
        }
        container.save(path, KIND, state)

    def _resume(self, path: Path) -> None:
        with container.opened(path, KIND) as state:
            if state["identity"] != self.identity:
                raise InputError(
                    "this is an interrupted training on other pairs or settings. "
                    "Give that command again, or delete this file, or choose another output.",
                    str(path),
                )
            for name, network in self._networks.items():
                network.set_weights(state[name])
            moments = {
                int(number): as_tensors(arrays) for number, arrays in state["moments"].items()
            }
            self.optimizer.load_state_dict(self.optimizer.state_dict() | {"state": moments})
            self.position = _TrainingState(**state["place"])
            self.position.history = [
                Validation(*validation) for validation in self.position.history
            ]
        notes.info("Going on from minute %.0f, as saved in %s.", self.position.seconds / 60, path)
