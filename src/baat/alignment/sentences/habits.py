"""A translator's habits: how long a translation runs, and which sentences are joined or lost."""

from dataclasses import dataclass

import numpy as np

from baat.alignment.sentences.evidence import LENGTHS
from baat.alignment.sentences.lattice import NEVER
from baat.alignment.sentences.texts import Text
from baat.jit import Array

LONGEST = 5
SHAPES = np.array(
    sorted(
        ((a, b) for a in range(1, LONGEST + 1) for b in range(1, LONGEST + 1) if a + b <= 7),
        key=max,
    )
)
"""The numbers of source and target sentences that a bead may have, with the small ones first."""
# What is assumed before a translation has shown its own habits, and for how many beads that counts.
_USUAL = (
    0.25 ** (SHAPES.sum(1) - 2) * 4.0 ** (SHAPES.min(1) - 1) * 2.5 ** (SHAPES.max(1) - 2).clip(0)
)
USUAL_SHAPES = 45 * _USUAL / _USUAL.sum()
USUAL_SKIPS, SKIP_BEADS = 0.025, 100
KIND_BEADS = 10
# Habits are learned from the aligner's own beads, so they are not taken at face value.
SHAPE_WEIGHT, JOIN_WEIGHT, ENDING_WEIGHT, LOOSER, BEAD_COST = 0.75, 0.8, 0.85, 1.3, 0.4
REORDERED = 0.08  # For each bead that is not one to one.
PADDING = 8  # Letters added to every length, as the ratio of two very short ones means little.
SHORT = 20  # In letters: a heading, a page number or a scrap.


@dataclass(frozen=True, eq=False)
class Habits:
    ratio: float
    """The log of a translation's length over its source's."""
    looseness: float
    """How far lengths stray from that, as a multiple of the usual variance."""
    orderly: float
    """The share of beads that the lattice can hold: free translators also reorder sentences."""
    shapes: Array
    """The log odds of each of ``SHAPES``."""
    joins: tuple[Array, Array]
    """For each sentence, the log odds that its bead goes on, against those of any sentence."""
    skips: tuple[Array, Array]
    """For each sentence, the log odds that it has no translation."""
    endings: Array
    """(source ending, target ending): the log odds that the two end one bead, against chance."""

    @classmethod
    def of(cls, texts: tuple[Text, Text], beads: Array, weights: Array, ratio: float) -> "Habits":
        """From any number of beads, as rows of source start and stop, target start and stop."""
        sizes = beads[:, 1::2] - beads[:, ::2]
        paired = sizes.min(1) > 0
        pairs, trust = beads[paired], weights[paired]
        source, target = (
            _length(text, *pairs[:, 2 * n : 2 * n + 2].T) for n, text in enumerate(texts)
        )
        gaps = np.log(target / source)
        ratio = (gaps @ trust + 3 * ratio) / (trust.sum() + 3)
        strays = np.minimum((gaps - ratio) ** 2 / (_variance(source) + _variance(target)), 6)
        looseness = (strays @ trust + 10) / (trust.sum() + 10) * LOOSER

        counts = trust @ (sizes[paired, None] == SHAPES).all(2) + USUAL_SHAPES
        joins, skips = [], []
        for n, text in enumerate(texts):
            joins.append(_joins(text, pairs[:, 2 * n], pairs[:, 2 * n + 1], trust))
            skips.append(_skips(text, beads[:, 2 * n], sizes[:, n], paired, weights))
        return cls(
            ratio,
            looseness,
            1 - REORDERED * counts[1:].sum() / counts.sum(),
            SHAPE_WEIGHT * np.log(counts / counts.sum()) - BEAD_COST,
            (joins[0], joins[1]),
            (skips[0], skips[1]),
            _endings(texts, pairs, trust),
        )

    def runs(self, side: int, letters: Array, joins: Array, barred: Array) -> Array:
        """What ``evidence.weigh`` needs to know of the runs of sentences between ``letters``."""
        stops = np.arange(len(letters))[:, None]
        starts = np.maximum(stops - np.arange(1, LONGEST + 1), 0)
        lengths = letters[stops] - letters[starts] + PADDING
        logs = np.log(lengths)
        # The lengths of strangers: log-normal, and never tighter than those of translations.
        centre = logs[1:].mean(0)
        variance = (((logs[1:] - centre) ** 2).sum(0) + 1) / (len(logs) + 1)
        variance = np.maximum(variance, 2 * self.looseness * _variance(np.exp(centre)))
        chance = -0.5 * (np.log(variance) + np.minimum((logs - centre) ** 2 / variance, 9))
        inside, blocked = (np.append(0, np.cumsum(each)) for each in (joins, barred))
        odds = inside[np.maximum(stops - 1, 0)] - inside[starts] - LENGTHS * chance / 2
        odds[blocked[stops] > blocked[starts]] = NEVER
        return np.stack([logs - side * self.ratio, self.looseness * _variance(lengths), odds], 2)


def guess_ratio(texts: tuple[Text, Text], sentences: Array) -> float:
    """A first ``Habits.ratio``. Totals mislead if much is missing, and means if much is joined."""
    source, target = (text.letters[text.size] + 1 for text in texts)
    totals = np.log(target / source)
    means = totals - np.log((sentences[1] + 1) / (sentences[0] + 1))
    return float(np.median([totals, means, 0]))


def _length(text: Text, starts: Array, stops: Array) -> Array:
    letters = text.letters[text.side.offsets]
    return letters[stops] - letters[starts] + PADDING


def _variance(lengths: Array) -> Array:
    """One side's part in the variance of the log ratio of two lengths."""
    return 0.004 + 2.2 / lengths


def _joins(text: Text, starts: Array, stops: Array, trust: Array) -> Array:
    size = len(text.endings) + 1
    opened = np.bincount(starts, trust, size)
    joined = np.cumsum(opened - np.bincount(stops - 1, trust, size))[:-1]
    seen = np.cumsum(opened - np.bincount(stops, trust, size))[:-1]
    usual = (joined.sum() + 1) / (seen.sum() + 10)
    return JOIN_WEIGHT * (_odds(text.endings, joined, seen, usual) - np.log(usual / (1 - usual)))


def _skips(text: Text, starts: Array, sizes: Array, paired: Array, weights: Array) -> Array:
    # A missing section says nothing about how often a single sentence is dropped.
    near = np.convolve(np.append(paired, False), [1, 1, 1])[1 : len(paired) + 1] > 0
    alone, seen = (
        np.bincount(starts[chosen], weights[chosen], len(text.endings) + 1)[:-1]
        for chosen in (near & ~paired & (sizes > 0), near & (sizes > 0))
    )
    usual = (alone.sum() + SKIP_BEADS * USUAL_SKIPS) / (seen.sum() + SKIP_BEADS)
    lengths = np.diff(text.letters[text.side.offsets])
    kinds = 2 * text.endings + (lengths < SHORT)
    return _odds(kinds, alone, seen, usual)


def _odds(kinds: Array, events: Array, seen: Array, usual: float) -> Array:
    """For each sentence, the log odds of an event among the other sentences of its kind."""
    events, seen = (np.bincount(kinds, each)[kinds] - each for each in (events, seen))
    share = (events + KIND_BEADS * usual) / (seen + KIND_BEADS)
    return np.log(share / (1 - share))


def _endings(texts: tuple[Text, Text], pairs: Array, trust: Array) -> Array:
    source, target = (text.endings for text in texts)
    counts = np.zeros((source.max(initial=0) + 1, target.max(initial=0) + 1))
    np.add.at(counts, (source[pairs[:, 1] - 1], target[pairs[:, 3] - 1]), trust)
    chance = np.outer(counts.sum(1), counts.sum(0)) / max(counts.sum(), 1)
    return ENDING_WEIGHT * np.log((counts + 2) / (chance + 2))
