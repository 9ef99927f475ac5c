"""The bead model: how one translation treats the lengths and boundaries of sentences.

It extends the model of Gale and Church (1993), which has a length ratio and a prior for each shape
of bead. It also learns which sentences tend to be joined or left out. All the parameters are
estimated from the beads of the previous round, and smoothed towards priors.

A *bead* is a run of source sentences together with the run that translates it. In an array, a bead
is a row of four sentence numbers: source start, source stop, target start and target stop. It is
*paired* if neither run is empty. Its *shape* is the number of sentences on each side. The *ending*
of a sentence is its last mark, together with the case of the letter that follows.
"""

from dataclasses import dataclass

import numpy as np

from baat.alignment.sentences.lattice import NEVER
from baat.alignment.sentences.scoring import LENGTH_WEIGHT
from baat.alignment.sentences.texts import Text
from baat.array_types import Array

LONGEST = 5
"""The greatest number of sentences on one side of a bead."""
SHAPES = np.array(
    sorted(
        ((a, b) for a in range(1, LONGEST + 1) for b in range(1, LONGEST + 1) if a + b <= 7),
        key=max,
    )
)
"""The numbers of source and target sentences that a bead may have, with the small ones first."""
_SHAPE_PRIOR = (
    0.25 ** (SHAPES.sum(1) - 2) * 4.0 ** (SHAPES.min(1) - 1) * 2.5 ** (SHAPES.max(1) - 2).clip(0)
)
"""The relative prior weight of each shape. Small and balanced beads weigh most."""
SHAPE_PSEUDO_COUNTS = 45 * _SHAPE_PRIOR / _SHAPE_PRIOR.sum()
"""The pseudo-count of each shape. Together they are worth 45 beads."""
SKIP_PRIOR = 0.025
"""The prior probability that a sentence has no translation."""
SKIP_PSEUDO_COUNT = 100
"""The number of beads that this prior is worth."""
CLASS_PSEUDO_COUNT = 10
"""The pseudo-count that smooths the rate of one class of sentences towards the overall rate."""
SHAPE_WEIGHT = 0.75
"""The weight of the shapes' log probabilities.

This and the next two weights are below 1, because the beads that are learned from have errors.
"""
JOIN_WEIGHT = 0.8
"""The weight of ``BeadModel.joins``."""
ENDING_WEIGHT = 0.85
"""The weight of ``BeadModel.endings``."""
VARIANCE_INFLATION = 1.3
"""The factor on the estimated variance of lengths, as the chosen beads understate it."""
BEAD_COST = 0.4
"""This is subtracted from the log odds of every paired bead."""
REORDERING_RATE = 0.08
"""The assumed number of reordered beads for each bead that is not one to one."""
PADDING = 8
"""This many letters are added to every length, as the ratio of short lengths is unreliable."""
SHORT_SENTENCE = 20
"""A sentence with fewer letters may be a heading or a page number, and has its own skip rate."""


@dataclass(frozen=True, eq=False)
class BeadModel:
    """The parameters of the bead model. Each tuple has the source first and the target second."""

    ratio: float
    """The mean logarithm of the target length divided by the source length."""
    variance_scale: float
    """The variance of that logarithm, as a multiple of the default variance."""
    in_order_rate: float
    """The estimated proportion of beads that are in order. It scales every confidence."""
    shapes: Array
    """For each of ``SHAPES``, ``SHAPE_WEIGHT`` times its log probability, minus ``BEAD_COST``."""
    joins: tuple[Array, Array]
    """For each sentence, the log odds that the next is in its bead, minus the overall log odds."""
    skips: tuple[Array, Array]
    """For each sentence, the log odds that it has no translation."""
    endings: Array
    """The pointwise mutual information of each source and target ending (``Text.endings``)."""

    @classmethod
    def of(
        cls, texts: tuple[Text, Text], beads: Array, weights: Array, ratio: float
    ) -> "BeadModel":
        """Estimate the model from ``beads`` (beads, 4), each counted with its weight.

        ``ratio`` is the prior for the log length ratio. With no beads, the result is the priors.
        """
        sizes = beads[:, 1::2] - beads[:, ::2]
        paired = sizes.min(1) > 0
        pairs = beads[paired]
        pair_weights = weights[paired]
        source = _run_lengths(texts[0], pairs[:, 0], pairs[:, 1])
        target = _run_lengths(texts[1], pairs[:, 2], pairs[:, 3])
        log_ratios = np.log(target / source)
        # The prior is worth 3 beads for the mean and 10 for the variance. Outliers are capped.
        ratio = (log_ratios @ pair_weights + 3 * ratio) / (pair_weights.sum() + 3)
        squared_errors = np.minimum(
            (log_ratios - ratio) ** 2 / (_variance(source) + _variance(target)), 6
        )
        variance_scale = (
            (squared_errors @ pair_weights + 10) / (pair_weights.sum() + 10) * VARIANCE_INFLATION
        )

        counts = pair_weights @ (sizes[paired, None] == SHAPES).all(2) + SHAPE_PSEUDO_COUNTS
        joins = []
        skips = []
        for side, text in enumerate(texts):
            starts = pairs[:, 2 * side]
            stops = pairs[:, 2 * side + 1]
            joins.append(_join_log_odds(text, starts, stops, pair_weights))
            skips.append(_skip_log_odds(text, beads[:, 2 * side], sizes[:, side], paired, weights))
        return cls(
            ratio,
            variance_scale,
            1 - REORDERING_RATE * counts[1:].sum() / counts.sum(),
            SHAPE_WEIGHT * np.log(counts / counts.sum()) - BEAD_COST,
            (joins[0], joins[1]),
            (skips[0], skips[1]),
            _ending_log_odds(texts, pairs, pair_weights),
        )

    def run_statistics(self, side: int, letters: Array, joins: Array, unpaired: Array) -> Array:
        """Describe every run of up to ``LONGEST`` sentences of one side (0 or 1).

        ``letters`` has the sentences' offsets in letters. ``joins`` is as in ``BeadModel.joins``.
        ``unpaired`` says, for each sentence, whether a person confirmed that it has no translation.
        A run with such a sentence gets the log odds ``NEVER``.

        The result has the shape (sentences + 1, LONGEST, 3), and ``[i, n - 1]`` describes the ``n``
        sentences before ``i`` by three numbers:

        - their log length, on the scale of the source language;
        - their part of the variance of a bead's log length ratio;
        - the part of a bead's log odds that depends on this side alone.
        """
        stops = np.arange(len(letters))[:, None]
        starts = np.maximum(stops - np.arange(1, LONGEST + 1), 0)
        lengths = letters[stops] - letters[starts] + PADDING
        logs = np.log(lengths)
        # Unrelated sentences have log-normal lengths, which vary at least as much as translations.
        centre = logs[1:].mean(0)
        variance = (((logs[1:] - centre) ** 2).sum(0) + 1) / (len(logs) + 1)
        variance = np.maximum(variance, 2 * self.variance_scale * _variance(np.exp(centre)))
        chance = -0.5 * (np.log(variance) + np.minimum((logs - centre) ** 2 / variance, 9))
        join_totals = np.append(0, np.cumsum(joins))
        unpaired_totals = np.append(0, np.cumsum(unpaired))
        join_odds = join_totals[np.maximum(stops - 1, 0)] - join_totals[starts]
        odds = join_odds - LENGTH_WEIGHT * chance / 2
        odds[unpaired_totals[stops] > unpaired_totals[starts]] = NEVER
        if side == 1:
            logs = logs - self.ratio
        return np.stack([logs, self.variance_scale * _variance(lengths), odds], 2)


def guess_ratio(texts: tuple[Text, Text], sentences: Array) -> float:
    """Guess the log length ratio before any beads are known.

    The ratio of total lengths is wrong if much text is missing. The ratio of mean sentence lengths
    is wrong if many sentences are joined. So this takes the median of those two and 0.
    """
    source, target = (text.letters[text.size] + 1 for text in texts)
    totals = np.log(target / source)
    means = totals - np.log((sentences[1] + 1) / (sentences[0] + 1))
    return float(np.median([totals, means, 0]))


def _run_lengths(text: Text, starts: Array, stops: Array) -> Array:
    """Return the padded length in letters of each run of sentences."""
    letters = text.letters[text.side.offsets]
    return letters[stops] - letters[starts] + PADDING


def _variance(lengths: Array) -> Array:
    """Return one side's part of the default variance of a log length ratio."""
    return 0.004 + 2.2 / lengths


def _join_log_odds(text: Text, starts: Array, stops: Array, pair_weights: Array) -> Array:
    """Return ``BeadModel.joins`` for one side, from the starts and stops of the paired beads."""
    size = len(text.endings) + 1
    opened = np.bincount(starts, pair_weights, size)
    joined = np.cumsum(opened - np.bincount(stops - 1, pair_weights, size))[:-1]
    trials = np.cumsum(opened - np.bincount(stops, pair_weights, size))[:-1]
    overall_rate = (joined.sum() + 1) / (trials.sum() + 10)
    log_odds = _class_log_odds(text.endings, joined, trials, overall_rate)
    return JOIN_WEIGHT * (log_odds - np.log(overall_rate / (1 - overall_rate)))


def _skip_log_odds(text: Text, starts: Array, sizes: Array, paired: Array, weights: Array) -> Array:
    """Return ``BeadModel.skips`` for one side, from the starts and sizes of all beads."""
    # Count only beads that are paired or next to a paired one, to leave out missing sections.
    near = np.convolve(np.append(paired, False), [1, 1, 1])[1 : len(paired) + 1] > 0
    counted = near & (sizes > 0)
    skipped = counted & ~paired
    skip_counts = np.bincount(starts[skipped], weights[skipped], len(text.endings) + 1)[:-1]
    trials = np.bincount(starts[counted], weights[counted], len(text.endings) + 1)[:-1]
    prior_skips = SKIP_PSEUDO_COUNT * SKIP_PRIOR
    overall_rate = (skip_counts.sum() + prior_skips) / (trials.sum() + SKIP_PSEUDO_COUNT)
    lengths = np.diff(text.letters[text.side.offsets])
    classes = 2 * text.endings + (lengths < SHORT_SENTENCE)
    return _class_log_odds(classes, skip_counts, trials, overall_rate)


def _class_log_odds(classes: Array, events: Array, trials: Array, overall_rate: float) -> Array:
    """Return each sentence's smoothed log odds of an event, from the others of its class."""
    events = np.bincount(classes, events)[classes] - events
    trials = np.bincount(classes, trials)[classes] - trials
    rate = (events + CLASS_PSEUDO_COUNT * overall_rate) / (trials + CLASS_PSEUDO_COUNT)
    return np.log(rate / (1 - rate))


def _ending_log_odds(texts: tuple[Text, Text], pairs: Array, pair_weights: Array) -> Array:
    """Return ``BeadModel.endings``: the smoothed pointwise mutual information of the endings."""
    source, target = (text.endings for text in texts)
    counts = np.zeros((source.max(initial=0) + 1, target.max(initial=0) + 1))
    np.add.at(counts, (source[pairs[:, 1] - 1], target[pairs[:, 3] - 1]), pair_weights)
    chance = np.outer(counts.sum(1), counts.sum(0)) / max(counts.sum(), 1)
    return ENDING_WEIGHT * np.log((counts + 2) / (chance + 2))
