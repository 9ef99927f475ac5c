"""The training loop: its budget, its checks on held-out pairs, and its checkpoints."""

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
from baat.translation.neural.batches import Batch, grouped
from baat.translation.neural.examples import Example, Examples
from baat.translation.neural.network import TINY, Network
from baat.translation.neural.subwords import PAD

KIND = "checkpoint"
CHECKPOINT_SECONDS = 300
WARM_UP = 300
"""Steps, or a tenth of a shorter run."""
AVERAGED = 0.05
"""The weights that are checked and kept are a moving average over this share of the steps."""
CHECK_STEPS = 50
"""The fewest steps between checks, for texts whose epochs are shorter."""
TIMED_STEPS = 20


class Check(NamedTuple):
    epoch: float
    minutes: float
    training_loss: float
    loss: float
    """Cross-entropy for each piece of the held-out pairs."""
    accuracy: float
    """The percentage of those pieces that are predicted, given the true ones before."""


@dataclass
class _Place:
    """How far training has come."""

    step: int = 0
    epoch: int = 0
    batch: int = 0
    seconds: float = 0
    checked: int = 0
    entropy: float = 0
    pieces: int = 0
    history: list[Check] = field(default_factory=list)


def measure(network: Network, examples: Sequence[Example]) -> tuple[float, float]:
    """The loss and the token accuracy."""
    device, sums = network.embedding.weight.device, torch.zeros(3)
    with torch.no_grad(), mixed_precision(device):
        for group in grouped(examples, network.settings):
            batch = Batch.of(group, device)
            real = batch.target[:, 1:] != PAD
            found, wanted = (
                network(batch).probabilities(batch.source)[real],
                batch.target[:, 1:][real],
            )
            loss = -(found.gather(1, wanted[:, None]) + TINY).log().sum()
            sums += torch.stack([loss, 100 * (found.argmax(1) == wanted).sum(), real.sum()]).cpu()
    return float(sums[0] / sums[2]), float(sums[1] / sums[2])


class Training:
    """``identity`` stands for the data and settings, so that only the same run is resumed."""

    def __init__(
        self,
        network: Network,
        examples: Examples,
        held_out: Sequence[Example],
        checkpoint: Path | None,
        identity: str,
    ) -> None:
        self.network, self.examples, self.held_out = network, examples, held_out
        self.checkpoint, self.identity = checkpoint, identity
        self.settings, self.device = network.settings, network.embedding.weight.device
        self.average, self.best = (copy.deepcopy(network).to(self.device).eval() for _ in range(2))
        weights = list(network.parameters())
        groups: list[dict[str, Any]] = [
            {"params": [it for it in weights if it.ndim > 1]},
            {"params": [it for it in weights if it.ndim == 1], "weight_decay": 0},
        ]
        self.optimizer = torch.optim.AdamW(
            groups,
            betas=(0.9, 0.98),
            weight_decay=self.settings.weight_decay,
            fused=True,
        )
        scaled = precision(self.device) == torch.float16
        self.scaler = torch.amp.GradScaler(self.device.type, enabled=scaled)
        self.place, self.batches = _Place(), 1

    def run(self, started: float) -> tuple[Network, list[Check]]:
        """The best network, and every check. The budget counts from ``started``."""
        if self.checkpoint and self.checkpoint.exists():
            self._resume(self.checkpoint)
        try:
            for _ in track(self._thousandths(started - self.place.seconds), "Training", 1000):
                pass
        except KeyboardInterrupt:
            if self.checkpoint:
                self._save(self.checkpoint)
                notes.warning("Training is saved. Give the same command again to go on.")
            raise
        if self.place.checked < self.place.step:
            self._check()
        return self.best, self.place.history

    def _thousandths(self, started: float) -> Iterator[int]:
        """Train, and yield once for each thousandth of the work."""
        place, shown, saved = self.place, 0, time.monotonic()
        times: list[float] = []
        for group in self._groups():
            self._step(Batch.of(group, self.device))
            now = time.monotonic()
            place.seconds = now - started
            if len(times) < TIMED_STEPS:
                times.append(now)
                if len(times) == TIMED_STEPS:
                    self._estimate((now - times[TIMED_STEPS // 4 - 1]) / (TIMED_STEPS * 3 / 4))
            if place.step - place.checked >= max(self.batches, CHECK_STEPS):
                self._check()
            if self.checkpoint and now - saved >= CHECKPOINT_SECONDS:
                self._save(self.checkpoint)
                saved = now
            yield from range(shown, shown := max(shown, min(int(1000 * self._progress), 999)))

    def _groups(self) -> Iterator[list[Example]]:
        """Each epoch is drawn from a seed of its own, so a resumed run sees the same batches."""
        place = self.place
        while place.epoch < self.settings.epochs:
            random = Random(f"{self.settings.seed} {place.epoch}")
            examples = list(self.examples.epoch(random))
            if not examples:
                raise InputError("these pairs are too long to learn from. Align their sentences.")
            random.shuffle(examples)
            groups = grouped(examples, self.settings)
            random.shuffle(groups)
            self.batches = len(groups)
            for group in groups[place.batch :]:
                if place.step and (self._progress >= 1 or self._stale >= self.settings.patience):
                    return
                yield group
            place.epoch, place.batch = place.epoch + 1, 0

    @property
    def _epochs(self) -> float:
        return self.place.epoch + self.place.batch / self.batches

    @property
    def _progress(self) -> float:
        budget = 60 * (self.settings.minutes or torch.inf)
        return max(self._epochs / self.settings.epochs, self.place.seconds / budget)

    @property
    def _stale(self) -> int:
        """Checks since the best one. Accuracy, as translations still gain after the loss turns."""
        merits = [(check.accuracy, -check.loss) for check in self.place.history]
        return merits[::-1].index(max(merits)) if merits else 0

    def _step(self, batch: Batch) -> None:
        place, rate = self.place, self.settings.learning_rate
        if self.settings.decay:
            warmth = max((place.step + 1) / WARM_UP, 10 * self._progress)
            rate *= min(warmth, 1) * max(1 - self._progress, 0.01)
        for group in self.optimizer.param_groups:
            group["lr"] = rate
        torch.manual_seed(self.settings.seed << 31 | place.step)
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
                mean.lerp_(new, 1 / (1 + AVERAGED * place.step))
        place.step, place.batch = place.step + 1, place.batch + 1
        place.entropy, place.pieces = place.entropy + float(entropy), place.pieces + pieces

    def _check(self) -> None:
        place, scores = self.place, measure(self.average, self.held_out)
        check = Check(self._epochs, place.seconds / 60, place.entropy / place.pieces, *scores)
        place.history.append(check)
        place.checked, place.entropy, place.pieces = place.step, 0, 0
        if not self._stale:
            self.best.load_state_dict(self.average.state_dict())
        notes.info(
            "Epoch %.1f, minute %.1f: loss %.2f; held out, loss %.2f and token accuracy %.1f%%.",
            *check,
        )

    def _estimate(self, step_seconds: float) -> None:
        epochs, budget = self.settings.epochs, self.settings.minutes
        epoch = step_seconds * self.batches / 60
        left = epoch * (epochs - self._epochs)
        if budget:
            left = min(left, budget - self.place.seconds / 60)
        estimate = Message(
            "On this {device}, expect up to {minutes:.0f} min more of training, "
            "and {epochs:.0f} epochs in all.",
            device="GPU" if self.device.type == "cuda" else "CPU",
            minutes=max(left, 1),
            epochs=max(self._epochs + left / epoch, 1) if epoch else epochs,
        )
        notes.info(estimate if budget else estimate + Technical("`minutes=` sets a budget."))

    @property
    def _networks(self) -> dict[str, Network]:
        return {"latest": self.network, "average": self.average, "best": self.best}

    def _save(self, path: Path) -> None:
        moments = self.optimizer.state_dict()["state"]
        state = {name: as_arrays(it.state_dict()) for name, it in self._networks.items()} | {
            "identity": self.identity,
            "place": asdict(self.place),
            "moments": {number: as_arrays(it) for number, it in moments.items()},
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
            moments = {int(number): as_tensors(it) for number, it in state["moments"].items()}
            self.optimizer.load_state_dict(self.optimizer.state_dict() | {"state": moments})
            self.place = _Place(**state["place"])
            self.place.history = [Check(*check) for check in self.place.history]
        notes.info("Going on from minute %.0f, as saved in %s.", self.place.seconds / 60, path)
