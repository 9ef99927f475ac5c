"""The word aligner: IBM Model 1 and then an HMM, trained by expectation maximisation (EM).

Both directions are trained together, by agreement (Liang, Taskar and Klein, 2006): the expected
count of a link is the product of its posterior probabilities in the two directions.

A cell is a source token and a target token of one sentence pair (see ``grid``). Each round of EM
scores the cells (``translation_table``), turns the scores into posteriors (``word_order``), and
prunes the improbable cells.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
from numpy import float32
from numpy.typing import NDArray

from baat.alignment.words.grid import Grid
from baat.alignment.words.hmm import AlignmentHmm
from baat.alignment.words.links import Links
from baat.alignment.words.side import Grouping, Side
from baat.alignment.words.translation_table import refine, spelling_similarity
from baat.alignment.words.word_order import model_1_posteriors
from baat.progress import track

MIN_CONFIDENCE = 0.03
"""The lowest confidence that ``align`` reports."""
HMM_PRUNING_THRESHOLD = 0.01
"""After an HMM round, a cell is dropped if its two posteriors sum to less than this."""


class Level(NamedTuple):
    """One level of back-off: a source and a target grouping from ``Side.groupings``."""

    source: str
    target: str
    weight: float
    """From 0 to 1: how far this level may change the scores from the coarser levels."""
    pseudo_count: float
    """Added to the size of each class, so that a small class changes the scores less."""


HEADS = Level("head", "head", 0.9, 4)
LEVELS = (  # From coarse to fine.
    Level("frequency", "frequency", 0.9, 3),
    Level("tail", "head", 0.3, 3),
    Level("head", "tail", 0.3, 1),
    Level("onset", "onset", 0.7, 3),
    HEADS,
    Level("word", "word", 0.4, 2),
)
SPELLING_BONUS = np.interp(np.arange(101), [50, 100], [1, 21]).astype(float32)
"""The factor on a cell's score, for each percentage of letters that its two words share.

Unrelated words often share up to half of their letters, so the factor is 1 up to there.
"""


@dataclass(frozen=True)
class Effort:
    """A training schedule."""

    model_1_levels: tuple[Sequence[Level], ...]
    """The back-off levels that each round of Model 1 uses."""
    model_1_pruning_threshold: float
    """After a round of Model 1, a cell is dropped if its two posteriors sum to less than this."""
    hmm_rounds: int
    """The number of HMM rounds. These use all the levels."""


EFFORTS = {
    "full": Effort(([HEADS], [HEADS], LEVELS), 0.005, 6),
    "quick": Effort(([HEADS], [HEADS]), 0.04, 2),
    "rough": Effort(([HEADS], [HEADS]), 0.1, 1),  # For links that are averaged with many others.
}


def align(source: Side, target: Side, *, effort: str = "full", threads: int | None = None) -> Links:
    """Link the words of each sentence of ``source`` to those of the same sentence of ``target``.

    This returns every link of confidence at least ``MIN_CONFIDENCE``. ``Links.final`` keeps
    the likely ones. Nothing is random, and the number of threads does not change the result.
    """
    if len(source) != len(target):
        raise ValueError(f"the sides have {len(source)} and {len(target)} sentences")
    if effort not in EFFORTS:
        raise ValueError(f"effort must be one of {', '.join(EFFORTS)}, not {effort!r}")
    grid = Grid.full(source.offsets, target.offsets)
    confidence = np.zeros(0, float32)
    if len(grid):
        schedule = EFFORTS[effort]
        training = _Training(source, target, grid, threads)
        del grid  # This frees its memory as soon as the training has pruned it.
        model_1_rounds = len(schedule.model_1_levels)
        for round_number in track(range(model_1_rounds + schedule.hmm_rounds), "Aligning words"):
            if round_number < model_1_rounds:
                levels = schedule.model_1_levels[round_number]
                training.model_1_round(levels, schedule.model_1_pruning_threshold)
            else:
                confidence = training.hmm_round()
        grid, (confidence,) = training.grid.keep(confidence >= MIN_CONFIDENCE, confidence)
    return Links(*grid.tokens(), confidence, source.offsets, target.offsets)


class _Training:
    """The state of EM: the remaining cells (``grid``) and their expected counts (``links``)."""

    def __init__(self, source: Side, target: Side, grid: Grid, threads: int | None) -> None:
        self.grid = grid
        self.threads = threads
        self.source = _paired_groupings(source, target)
        self.target = _paired_groupings(target, source)
        self.forward = AlignmentHmm(self.source["word"], threads)
        self.backward = AlignmentHmm(self.target["word"], threads)
        self.has_spellings = source.spellings is not None and target.spellings is not None
        if self.has_spellings:
            self.similarity = spelling_similarity(grid, source, target)
        else:
            self.similarity = np.zeros(len(grid), np.uint8)
        # The first expected counts come from spelling and position alone.
        self.links = self.scores(())
        model_1_posteriors(self.links, grid, 0, self.links, threads)
        # The product of two flat posteriors is tiny, so scale it to one link for every two tokens.
        self.links *= float32(len(self.source["word"].members) / 2 / self.links.sum())

    def scores(self, levels: Sequence[Level]) -> NDArray[np.float32]:
        """Return the translation score of each cell, estimated at each of ``levels`` in turn."""
        scores = np.ones(len(self.grid), float32)
        for source, target, weight, pseudo_count in levels:
            if source in self.source and target in self.target:
                source_classes = self.source[source]
                target_classes = self.target[target]
                refine(
                    scores,
                    self.links,
                    self.grid,
                    source_classes,
                    target_classes,
                    weight,
                    pseudo_count,
                    self.threads,
                )
        if self.has_spellings:
            scores *= SPELLING_BONUS[self.similarity]
        return scores

    def model_1_round(self, levels: Sequence[Level], pruning_threshold: float) -> None:
        """Run one round of EM with Model 1, and prune the grid."""
        keep_cell = model_1_posteriors(
            self.scores(levels), self.grid, pruning_threshold, self.links, self.threads
        )
        self.grid, (self.links, self.similarity) = self.grid.keep(
            keep_cell, self.links, self.similarity
        )

    def hmm_round(self) -> NDArray[np.float32]:
        """Run one round of EM with the HMMs. Return the confidence of each cell that remains."""
        scores = self.scores(LEVELS)
        transposed, cells = self.grid.transposed()
        forward_posteriors = self.forward.posteriors(scores, self.grid)
        backward_posteriors = np.empty_like(scores)
        backward_posteriors[cells] = self.backward.posteriors(scores[cells], transposed)
        links = forward_posteriors * backward_posteriors
        posterior_sums = forward_posteriors + backward_posteriors
        self.forward.learn_nulls(links, self.grid)
        self.backward.learn_nulls(links[cells], transposed)
        self.grid, (self.links, self.similarity, posterior_sums) = self.grid.keep(
            posterior_sums >= HMM_PRUNING_THRESHOLD, links, self.similarity, posterior_sums
        )
        # The confidence is the average of two means of the posteriors. The geometric mean favours
        # one-to-one links, and the arithmetic mean allows many-to-one links.
        return np.minimum(np.sqrt(self.links) / 2 + posterior_sums / 4, 1)


def _paired_groupings(side: Side, opposite: Side) -> dict[str, Grouping]:
    """Return the side's groupings without the sentences whose translation is empty.

    Their words cannot be linked, and counting them would make those words seem untranslated.
    """
    paired = np.repeat(np.diff(opposite.offsets) > 0, np.diff(side.offsets))
    return {name: grouping.restricted_to(paired) for name, grouping in side.groupings.items()}
