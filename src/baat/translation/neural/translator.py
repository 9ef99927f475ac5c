"""The translator for all neural methods. It prepares the data, trains a network, and translates."""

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
from baat.translation.neural.examples import MAX_PIECES, Examples, Pair, encode_pair
from baat.translation.neural.mbr import mbr_choice
from baat.translation.neural.names import Names
from baat.translation.neural.network import Network
from baat.translation.neural.pretrained import initialise_embeddings
from baat.translation.neural.search import Hypothesis, search
from baat.translation.neural.settings import Settings
from baat.translation.neural.subwords import END, MAIN, OTHER, SYNTHETIC, Subwords, split
from baat.translation.neural.training import Training, Validation, measure
from baat.translation.phrase import PhraseTranslator
from baat.translation.translator import (
    Translator,
    distinct_pairs,
    hold_out,
    swap_sides,
    without_pairs_of,
)

HELD_OUT = 200  # The largest number of pairs that are held out for validation.
SEARCHED_PIECES = 8000
"""The size of a batch in beam search: its number of source pieces times the beam width."""


class NeuralTranslator(Translator):
    """A neural translation model. ``settings`` are values for the fields of ``Settings``.

    An interrupted training is saved in the file ``checkpoint``, and continues from there. ``save``
    deletes that file, and draws the learning curves in the file ``curves``.
    """

    beam = 5
    subwords: Subwords
    names: Names
    network: Network
    history: list[Validation]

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
        self.vectors = [
            item if isinstance(item, Vectors) else Vectors.load(item) for item in vectors
        ]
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
        examples = [encode_pair(pair, self.subwords) for pair in _split_pairs(pairs)]
        return {"token accuracy": measure(self.network, examples)[1]}

    def save_curves(self, path: PathLike) -> None:
        """Plot the loss on the training examples and on the held-out pairs, as an SVG file."""
        epochs, _, training, held_out, _ = zip(*self.history, strict=True)
        lines = [Line("training", epochs, training), Line("held out", epochs, held_out)]
        plot = line_plot(lines, title=self.method, x_label="Epochs", y_label="Loss per piece")
        with atomic_write(path) as stream:
            stream.write(plot.encode())

    def _fit(self, bitexts: Sequence[Bitext], dev: Bitext | None, text: Sequence[str]) -> None:
        bitexts = list(map(_without_blank_pairs, bitexts))
        started = time.monotonic()
        main, *others = bitexts
        identity = self._identity([*bitexts, dev], text)
        sources = [line for bitext in bitexts for line in bitext.source]
        self.names = Names.learn(sources, [line for bitext in bitexts for line in bitext.target])
        if others:
            notes.info("Translations will be in the style of %s.", main.name or "the first text")
        if dev is None:
            # If a held-out pair were also trained on, early stopping would come too late.
            dev = hold_out(distinct_pairs(main), HELD_OUT, self.seed)[1]
            main, *others = filter(None, (without_pairs_of(bitext, [dev]) for bitext in bitexts))
        pairs = _split_pairs(main) + [
            pair for other in others for pair in _split_pairs(other, OTHER)
        ]
        if text:
            # Back-translation: a phrase-based model makes source sentences for the target text.
            backward = PhraseTranslator(seed=self.seed).fit(list(map(swap_sides, [main, *others])))
            pairs += _split_pairs(Bitext(backward.translate(text), text).complete(), SYNTHETIC)
        sentences = (side for pair in pairs for side in (pair.source, pair.target))
        self.subwords = Subwords.learn(sentences, self.settings.subwords)
        examples = Examples(pairs, self.subwords, self.settings)
        held_out = [
            encode_pair(pair, self.subwords) for pair in _split_pairs(dev if len(dev) else main)
        ]
        with torch.random.fork_rng():
            torch.manual_seed(self.seed)
            network = Network(self.settings, len(self.subwords))
            initialise_embeddings(network.embedding.weight, self.vectors, self.subwords)
            network.to(best_device())
            training = Training(network, examples, held_out, self.checkpoint, identity)
            self.network, self.history = training.run(started)
        # The weights are rounded as they will be saved, so that loading changes no translation.
        self.network.half().float()

    def _identity(self, bitexts: Sequence[Bitext | None], text: Sequence[str]) -> str:
        """Return a hash of the data and of all the settings except the length of the training."""
        settings = asdict(replace(self.settings, minutes=None, epochs=1))
        pairs = [bitext and [list(bitext.source), list(bitext.target)] for bitext in bitexts]
        digest = hashlib.sha256(json.dumps([settings, pairs, list(text)]).encode())
        for vectors in self.vectors:
            digest.update(vectors.matrix.tobytes())
        return digest.hexdigest()

    def _translate(self, lines: Sequence[str]) -> list[str]:
        parts = [list(self._split_into_parts(line)) for line in lines]
        sources = sorted(
            {part for line in parts for part in line}, key=lambda part: (len(part), part)
        )
        part_translations = {}
        with torch.no_grad(), mixed_precision(self.network.embedding.weight.device):
            for batch in track(list(self._batches(sources)), "Translating"):
                beams = search(self.network, batch, self.beam)
                for source, hypotheses in zip(batch, beams, strict=True):
                    part_translations[source] = self._choose_translation(
                        self.subwords.decode(source), hypotheses
                    )
        # A line that gets no translation is returned unchanged.
        translations = (" ".join(part_translations[part] for part in line) for line in parts)
        return [text or line for text, line in zip(translations, lines, strict=True)]

    def _choose_translation(self, source: str, hypotheses: Sequence[Hypothesis]) -> str:
        """Choose by MBR among the hypotheses that lack the fewest names, and restore them."""
        texts = [self.subwords.decode(hypothesis.pieces) for hypothesis in hypotheses]
        missing_names = [len(self.names.missing(source, text)) for text in texts]
        best = [index for index, count in enumerate(missing_names) if count == min(missing_names)]
        text = mbr_choice(
            [texts[index] for index in best], [hypotheses[index].score for index in best]
        )
        return self.names.restore_names(source, text)

    def _source_words(self) -> Sequence[str]:
        return sorted(self.names.translated) or super()._source_words()

    def _split_into_parts(self, line: str) -> Iterator[tuple[int, ...]]:
        """Yield the pieces of a line, in parts that are no longer than the training examples."""
        part: list[int] = []
        for unit in split(line, source=True):
            pieces = self.subwords.spell(unit)
            for start in range(0, len(pieces), MAX_PIECES - 1):
                more = pieces[start : start + MAX_PIECES - 1]
                if len(part) + len(more) >= MAX_PIECES:
                    yield (*part, END)
                    part = []
                part += more
        if part:
            yield (*part, END)

    def _batches(self, sources: list[tuple[int, ...]]) -> Iterator[list[tuple[int, ...]]]:
        """Divide sources that are sorted by length into batches, beginning with the longest."""
        end = len(sources)
        while end > 0:
            size = max(SEARCHED_PIECES // (self.beam * (len(sources[end - 1]) + 10)), 1)
            yield sources[max(end - size, 0) : end]
            end -= size

    def _state(self) -> State:
        weights = {name: tensor.half() for name, tensor in self.network.state_dict().items()}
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
        self.history = [Validation(*validation) for validation in state["history"]]


def _without_blank_pairs(bitext: Bitext) -> Bitext:
    """Drop the pairs in which one side has only characters that ``split`` treats as spaces."""
    rows = [row for row, pair in enumerate(bitext) if split(pair.source) and split(pair.target)]
    if not rows:
        raise InputError("no pair has text in both languages.", bitext.name)
    if count := len(bitext) - len(rows):
        notes.warning("Pairs left out, as one side has no text: %d.", count)
    return bitext.select(rows)


def _split_pairs(bitext: Bitext, style: int = MAIN) -> list[Pair]:
    """Split both sides of each pair into units, and give each pair the domain tag ``style``."""
    return [Pair(split(pair.source, source=True), split(pair.target), style) for pair in bitext]
