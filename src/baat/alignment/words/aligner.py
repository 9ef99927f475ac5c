"""The word aligner: two HMMs, one for each direction, trained to agree."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
from numpy import float32
from numpy.typing import NDArray

from baat.alignment.words.grid import Grid
from baat.alignment.words.hmm import Chain
from baat.alignment.words.links import Links
from baat.alignment.words.side import Side, View
from baat.alignment.words.translation_table import likeness, refine
from baat.alignment.words.word_order import near_diagonal
from baat.progress import track

FLOOR = 0.03
"""The lowest confidence that ``align`` reports."""
PRUNED = 0.01  # After an HMM round, a cell whose two posteriors sum to less is dropped.


class Level(NamedTuple):
    """A pair of views, and how far their counts may overrule those of coarser levels."""

    source: str
    target: str
    trust: float
    doubt: float


HEADS = Level("head", "head", 0.9, 4)
LEVELS = (  # From coarse to fine.
    Level("frequency", "frequency", 0.9, 3),
    Level("tail", "head", 0.3, 3),
    Level("head", "tail", 0.3, 1),
    Level("onset", "onset", 0.7, 3),
    HEADS,
    Level("word", "word", 0.4, 2),
)
# By percent of letters in common. Up to a half is chance.
LOOK_ALIKE = np.interp(np.arange(101), [50, 100], [1, 21]).astype(float32)


@dataclass(frozen=True)
class Effort:
    opening: tuple[Sequence[Level], ...]
    """The levels in each round of Model 1."""
    pruned: float
    """After such a round, a cell whose two posteriors sum to less is dropped."""
    rounds: int
    """Of the HMMs, which use all levels."""


EFFORTS = {
    "full": Effort(([HEADS], [HEADS], LEVELS), 0.005, 6),
    "quick": Effort(([HEADS], [HEADS]), 0.04, 2),
}


def align(source: Side, target: Side, *, effort: str = "full", threads: int | None = None) -> Links:
    """Link the words of each sentence of ``source`` to those of the same sentence of ``target``.

    Returns every link with a confidence of at least ``FLOOR``; ``Links.final`` keeps the likely
    ones. Nothing is random, and the result is the same on any number of threads.
    """
    if len(source) != len(target):
        raise ValueError(f"the sides have {len(source)} and {len(target)} sentences")
    if effort not in EFFORTS:
        raise ValueError(f"effort must be one of {', '.join(EFFORTS)}, not {effort!r}")
    grid = Grid.full(source.offsets, target.offsets)
    confidence = np.zeros(0, float32)
    if len(grid):
        plan, training = EFFORTS[effort], _Training(source, target, grid, threads)
        del grid  # The training soon swaps it for a far smaller one.
        for turn in track(range(len(plan.opening) + plan.rounds), "Aligning words"):
            if turn < len(plan.opening):
                training.model_1_round(plan.opening[turn], plan.pruned)
            else:
                confidence = training.hmm_round()
        grid, (confidence,) = training.grid.keep(confidence >= FLOOR, confidence)
    return Links(*grid.tokens(), confidence, source.offsets, target.offsets)


class _Training:
    """The cells still in play, each with its expected number of ``links``."""

    def __init__(self, source: Side, target: Side, grid: Grid, threads: int | None) -> None:
        self.grid, self.threads = grid, threads
        self.source, self.target = _paired_views(source, target), _paired_views(target, source)
        self.forward = Chain(self.source["word"], threads)
        self.backward = Chain(self.target["word"], threads)
        self.spelled = source.spellings is not None and target.spellings is not None
        self.alike = (
            likeness(grid, source, target) if self.spelled else np.zeros(len(grid), np.uint8)
        )
        self.links = self.scores(())
        near_diagonal(self.links, grid, 0, self.links, threads)
        # Two guesses seldom agree, so scale their product up: to a link for every other token.
        self.links *= float32(len(self.source["word"].members) / 2 / self.links.sum())

    def scores(self, levels: Sequence[Level]) -> NDArray[np.float32]:
        scores = np.ones(len(self.grid), float32)
        for source, target, trust, doubt in levels:
            if source in self.source and target in self.target:
                views = self.source[source], self.target[target]
                refine(scores, self.links, self.grid, *views, trust, doubt, self.threads)
        if self.spelled:
            scores *= LOOK_ALIKE[self.alike]
        return scores

    def model_1_round(self, levels: Sequence[Level], pruned: float) -> None:
        kept = near_diagonal(self.scores(levels), self.grid, pruned, self.links, self.threads)
        self.grid, (self.links, self.alike) = self.grid.keep(kept, self.links, self.alike)

    def hmm_round(self) -> NDArray[np.float32]:
        """Returns the confidence of each cell that is left."""
        scores = self.scores(LEVELS)
        flipped, cells = self.grid.transposed()
        across, down = self.forward.link(scores, self.grid), np.empty_like(scores)
        down[cells] = self.backward.link(scores[cells], flipped)
        links, either = across * down, across + down
        self.forward.learn_nulls(links, self.grid)
        self.backward.learn_nulls(links[cells], flipped)
        self.grid, (self.links, self.alike, either) = self.grid.keep(
            either >= PRUNED, links, self.alike, either
        )
        # Halfway between the posteriors' geometric mean, which asks for a one-to-one link, and
        # their arithmetic mean, which lets several words share one.
        return np.minimum(np.sqrt(self.links) / 2 + either / 4, 1)


def _paired_views(side: Side, opposite: Side) -> dict[str, View]:
    """Words that face an empty sentence say nothing about what they would be linked to."""
    paired = np.repeat(np.diff(opposite.offsets) > 0, np.diff(side.offsets))
    return {name: view.among(paired) for name, view in side.views.items()}
