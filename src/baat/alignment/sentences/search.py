"""Finding the beads of a stretch: through blocks of sentences first, then through sentences."""

from dataclasses import dataclass
from functools import cached_property
from itertools import chain

import numpy as np

from baat.alignment.sentences import evidence, lattice
from baat.alignment.sentences.band import Band
from baat.alignment.sentences.habits import LONGEST, SHAPES, Habits
from baat.alignment.sentences.lexicon import Expectations
from baat.alignment.sentences.stretches import Stretch
from baat.alignment.sentences.texts import Text
from baat.jit import Array
from baat.threads import in_threads

BLOCK = 6  # Sentences in a block, and blocks in a block of the level above.
WHOLE = 100  # If the shorter side has no more sentences or blocks, the whole lattice is searched.
GOODWILL = 1.0
"""Added to the log odds of a pair in the first round, and of a pair of blocks. The evidence is weak
there, and without this a whole text could pass for a missing section."""
LONG = 2_000  # Beyond so many sentences, a round starts from what the last one settled.
NARROW, MARGIN, WIDER = 3, 6, (16, 48)
"""Margins: around a path, around a path through blocks, and where a path strained its band."""


@dataclass(frozen=True)
class Search:
    texts: tuple[Text, Text]
    expected: list[Expectations]
    habits: Habits
    barred: list[Array]
    settled: Array
    """Nodes that the last round was sure of."""
    first: bool
    """Whether this is the first round, in which nothing is yet learned from the documents."""
    threads: int | None

    @cached_property
    def _runs(self) -> list[Array]:
        """Of all sentences, since a short stretch cannot tell what lengths are usual."""
        letters = (text.letters[text.side.offsets] for text in self.texts)
        return [
            self.habits.runs(n, each[: len(barred) + 1], self.habits.joins[n], barred)
            for n, (each, barred) in enumerate(zip(letters, self.barred, strict=True))
        ]

    def beads(self, stretch: Stretch) -> tuple[Array, Array]:
        """Rows of source start and stop, target start and stop; and their confidence."""
        size = stretch.stop - stretch.start
        if stretch.fixed:
            nodes, confidence = np.stack([0 * size, size]), np.ones(1)
        elif size.all():
            nodes, confidence = self._path(stretch, 1)
            confidence *= self.habits.orderly
        else:
            nodes = np.minimum(np.arange(size.max() + 1)[:, None], size)
            confidence = np.ones(size.max())
        nodes = nodes + stretch.start
        return np.stack([nodes[:-1], nodes[1:]], 2).reshape(-1, 4), confidence

    def _path(self, stretch: Stretch, block: int) -> lattice.Path:
        band = self._band(stretch, block)
        path = self._within(band, stretch, block)
        for margin in WIDER:
            if not len(rows := band.strained(path.nodes)):
                break
            wide = Band.around(path.nodes, margin)
            band = Band.around(path.nodes, NARROW).widened(wide, rows, 4 * margin)
            path = self._within(band, stretch, block)
        return path

    def _band(self, stretch: Stretch, block: int) -> Band:
        size = -((stretch.start - stretch.stop) // block)
        corners = np.stack([0 * size, size])
        if size.min() <= WHOLE:
            return Band.around(corners, 0)
        if block == 1 and size.min() > LONG:
            nodes = self.settled - stretch.start
            inside = nodes[((nodes > 0) & (nodes < size)).all(1)]
            band = Band.around(np.insert(corners, 1, inside, 0), NARROW)
            if band.size < 2 * MARGIN * size.sum():
                return band
        coarse = self._path(stretch, block * BLOCK).nodes
        return Band.around(np.minimum(coarse * BLOCK, size), MARGIN)

    def _within(self, band: Band, stretch: Stretch, block: int) -> lattice.Path:
        # What is known of a single sentence does not hold for a block.
        habits, single = self.habits, block == 1
        longest = (3 if self.first else LONGEST) if single else 2
        cuts = [
            np.append(np.arange(start, stop, block), stop)
            for start, stop in zip(stretch.start, stretch.stop, strict=True)
        ]
        tokens = [text.side.offsets[cut] for text, cut in zip(self.texts, cuts, strict=True)]
        rows = band, band.transposed()

        def explain(n: int) -> tuple[Array, Array]:
            expected, own, other = self.expected[n], tokens[n], self.texts[1 - n]
            if not single:
                expected, own = evidence.telling(expected, own, other, block), own - own[0]
            return evidence.explain(expected, own, tokens[1 - n], other, rows[n], longest)

        threads = self.threads if band.size > WHOLE * MARGIN else 1
        words = list(chain.from_iterable(in_threads(explain, (0, 1), threads)))
        runs, endings, skips = [], [], []
        for n, (text, cut) in enumerate(zip(self.texts, cuts, strict=True)):
            last = cut[1:] - 1
            letters, nothing = text.letters[tokens[n]], np.zeros(len(last))
            runs.append(self._runs[n][cut] if single else habits.runs(n, letters, nothing, nothing))
            endings.append(text.endings[last])
            skips.append(np.where(self.barred[n][last], 0, habits.skips[n][last]))
        shapes = SHAPES[SHAPES.max(1) <= longest]
        scores = np.full((band.size, len(shapes)), lattice.NEVER, np.float32)
        goodwill = GOODWILL * (self.first + (not single))
        priors = habits.shapes + goodwill * SHAPES.min(1)
        arrays = *band, shapes, priors, *words, *runs, *endings, habits.endings * single
        evidence.weigh(*[*arrays, scores])
        del words, arrays
        return lattice.search(band, shapes, scores, (skips[0], skips[1]))
