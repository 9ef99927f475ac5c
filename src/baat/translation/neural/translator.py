"""The neural methods as translators."""

import hashlib
import json
import time
from collections.abc import Iterator, Sequence
from dataclasses import asdict, replace
from pathlib import Path
from typing import Any

import numpy as np
import torch

from baat.corpus import Bitext
from baat.devices import as_arrays, best_device, mixed_precision
from baat.distribution.vectors import Vectors
from baat.errors import InputError, notes
from baat.evaluation.plots import Line, line_plot
from baat.progress import track
from baat.storage import PathLike, atomic_write
from baat.storage.container import State
from baat.translation.neural.consensus import consensus
from baat.translation.neural.examples import LONGEST, Examples, Pair, plain
from baat.translation.neural.names import Names
from baat.translation.neural.network import Network
from baat.translation.neural.pretrained import start_from
from baat.translation.neural.search import Hypothesis, search
from baat.translation.neural.settings import Settings
from baat.translation.neural.subwords import END, MAIN, OTHER, SYNTHETIC, Subwords, split
from baat.translation.neural.training import Check, Training, measure
from baat.translation.phrase import PhraseTranslator
from baat.translation.translator import Translator, distinct_pairs, hold_out, not_among, turned

HELD_OUT = 200
SEARCHED_PIECES = 8000
"""The source pieces in a batch, times the beam."""


class NeuralTranslator(Translator):
    """``settings`` change fields of ``Settings``.

    Training is kept in ``checkpoint``, and goes on from there. ``save`` deletes that file, and
    draws the losses in ``curves``.
    """

    beam = 5
    subwords: Subwords
    names: Names
    network: Network
    history: list[Check]

    def __init__(
        self,
        architecture: str = "transformer",
        *,
        preset: str | None = None,
        vectors: Sequence[Vectors | PathLike] = (),
        checkpoint: PathLike | None = None,
        curves: PathLike | None = None,
        seed: int = 0,
        **settings: Any,
    ) -> None:
        super().__init__(seed=seed)
        self.method = architecture
        self.settings = Settings.of(architecture, preset, seed=seed, **settings)
        self.vectors = [it if isinstance(it, Vectors) else Vectors.load(it) for it in vectors]
        self.checkpoint = None if checkpoint is None else Path(checkpoint)
        self.curves = curves
        if curves is not None and Path(curves).suffix.lower() != ".svg":
            raise InputError("the curves need a name that ends in .svg.", str(curves))

    def save(self, path: PathLike) -> None:
        super().save(path)
        if self.checkpoint:
            self.checkpoint.unlink(missing_ok=True)
        if self.curves:
            self.save_curves(self.curves)

    def figures(self, pairs: Bitext) -> dict[str, float]:
        examples = [plain(pair, self.subwords) for pair in _pairs(pairs)]
        return {"token accuracy": measure(self.network, examples)[1]}

    def save_curves(self, path: PathLike) -> None:
        """The loss on the training examples and on the held-out pairs, as SVG."""
        epochs, _, training, held_out, _ = zip(*self.history, strict=True)
        lines = [Line("training", epochs, training), Line("held out", epochs, held_out)]
        plot = line_plot(lines, title=self.method, x_label="Epochs", y_label="Loss per piece")
        with atomic_write(path) as stream:
            stream.write(plot.encode())

    def _fit(self, bitexts: Sequence[Bitext], dev: Bitext | None, text: Sequence[str]) -> None:
        bitexts = list(map(_readable, bitexts))
        started, (main, *others) = time.monotonic(), bitexts
        identity = self._identity([*bitexts, dev], text)
        sources = [line for bitext in bitexts for line in bitext.source]
        self.names = Names.learn(sources, [line for bitext in bitexts for line in bitext.target])
        if others:
            notes.info("Translations will be in the style of %s.", main.name or "the first text")
        if dev is None:
            # A held-out pair that is also learned from would keep the training going too long.
            dev = hold_out(distinct_pairs(main), HELD_OUT, self.seed)[1]
            main, *others = filter(None, (not_among(bitext, [dev]) for bitext in bitexts))
        pairs = _pairs(main) + [pair for other in others for pair in _pairs(other, OTHER)]
        if text:
            backward = PhraseTranslator(seed=self.seed).fit(list(map(turned, [main, *others])))
            pairs += _pairs(Bitext(backward.translate(text), text).complete(), SYNTHETIC)
        sentences = (side for pair in pairs for side in (pair.source, pair.target))
        self.subwords = Subwords.learn(sentences, self.settings.subwords)
        examples = Examples(pairs, self.subwords, self.settings)
        held_out = [plain(pair, self.subwords) for pair in _pairs(dev if len(dev) else main)]
        with torch.random.fork_rng():
            torch.manual_seed(self.seed)
            network = Network(self.settings, len(self.subwords))
            start_from(network.embedding.weight, self.vectors, self.subwords)
            network.to(best_device())
            training = Training(network, examples, held_out, self.checkpoint, identity)
            self.network, self.history = training.run(started)
        # As they will be saved, so that a model translates the same once it is loaded.
        self.network.half().float()

    def _identity(self, bitexts: Sequence[Bitext | None], text: Sequence[str]) -> str:
        """Of everything that decides a run but its length."""
        settings = asdict(replace(self.settings, minutes=None, epochs=1))
        pairs = [it and [list(it.source), list(it.target)] for it in bitexts]
        digest = hashlib.sha256(json.dumps([settings, pairs, list(text)]).encode())
        for vectors in self.vectors:
            digest.update(vectors.matrix.tobytes())
        return digest.hexdigest()

    def _translate(self, lines: Sequence[str]) -> list[str]:
        parts = [list(self._parts(line)) for line in lines]
        sources = sorted({part for line in parts for part in line}, key=lambda it: (len(it), it))
        done = {}
        with torch.no_grad(), mixed_precision(self.network.embedding.weight.device):
            for batch in track(list(self._batches(sources)), "Translating"):
                beams = search(self.network, batch, self.beam)
                for source, found in zip(batch, beams, strict=True):
                    done[source] = self._chosen(self.subwords.decode(source), found)
        # A line in which the network can read nothing is passed on as it is.
        translations = (" ".join(done[part] for part in line) for line in parts)
        return [text or line for text, line in zip(translations, lines, strict=True)]

    def _chosen(self, source: str, found: Sequence[Hypothesis]) -> str:
        """The consensus of the translations that keep most names, with any others put back."""
        texts = [self.subwords.decode(hypothesis.pieces) for hypothesis in found]
        lost = [len(self.names.missing(source, text)) for text in texts]
        best = [place for place, count in enumerate(lost) if count == min(lost)]
        text = consensus([texts[place] for place in best], [found[place].score for place in best])
        return self.names.restored(source, text)

    def _source_words(self) -> Sequence[str]:
        return sorted(self.names.translated) or super()._source_words()

    def _parts(self, line: str) -> Iterator[tuple[int, ...]]:
        """The line's pieces: in one part, unless there are more than were ever learned from."""
        part: list[int] = []
        for unit in split(line, source=True):
            pieces = self.subwords.spell(unit)
            for start in range(0, len(pieces), LONGEST - 1):
                if len(part) + len(more := pieces[start : start + LONGEST - 1]) >= LONGEST:
                    yield (*part, END)
                    part = []
                part += more
        if part:
            yield (*part, END)

    def _batches(self, sources: list[tuple[int, ...]]) -> Iterator[list[tuple[int, ...]]]:
        end = len(sources)
        while end > 0:
            size = max(SEARCHED_PIECES // (self.beam * (len(sources[end - 1]) + 10)), 1)
            yield sources[max(end - size, 0) : end]
            end -= size

    def _state(self) -> State:
        weights = {name: it.half() for name, it in self.network.state_dict().items()}
        return {
            "settings": asdict(self.settings),
            "subwords": np.frombuffer(self.subwords.model, np.uint8),
            "weights": as_arrays(weights),
            "history": self.history,
            "names": {"translated": sorted(self.names.translated), "copied": self.names.copied},
        }

    def _restore(self, state: State) -> None:
        self.settings = Settings(**state["settings"])
        try:
            self.subwords = Subwords(state["subwords"].tobytes())
        except RuntimeError as error:  # The container reports a ValueError as damage.
            raise ValueError(error) from None
        self.network = Network(self.settings, len(self.subwords)).to(best_device()).eval()
        self.network.set_weights(state["weights"])
        self.names = Names(**state.get("names", {}))  # Older models do not record them.
        self.history = [Check(*check) for check in state["history"]]


def _readable(bitext: Bitext) -> Bitext:
    """Without pairs that have, on one side, only the characters that mark spaces in subwords."""
    rows = [row for row, pair in enumerate(bitext) if split(pair.source) and split(pair.target)]
    if not rows:
        raise InputError("no pair has text in both languages.", bitext.name)
    if count := len(bitext) - len(rows):
        notes.warning("Pairs left out, as one side has no text: %d.", count)
    return bitext.select(rows)


def _pairs(bitext: Bitext, style: int = MAIN) -> list[Pair]:
    return [Pair(split(it.source, source=True), split(it.target), style) for it in bitext]
