"""How a project's tagger has improved with the work done: every point is on the same sample."""

from dataclasses import replace
from itertools import islice
from typing import NamedTuple

from baat.annotation.retraining import TrainingData
from baat.corpus import Corpus, Lexicon
from baat.errors import warnings_noted
from baat.evaluation.score import Score, evaluate
from baat.progress import silence, track
from baat.tagging import Tagger

HALVINGS, ENOUGH_ANSWERS, ENOUGH_GOLD = 3, 20, 100


class Point(NamedTuple):
    words: int
    """How many were tagged by people: answers, and the words of gold sentences."""
    accuracy: float
    low: float
    high: float
    """The ends of its 95% interval."""


def learning_curve(start: Tagger | None, data: TrainingData, sample: Corpus) -> list[Point]:
    """Retrain on ever more of the answers, in their order, and then of the gold.

    Only the last point has the lexicon, and so is the tagger that all of ``data`` gives.
    """
    answers, gold = data.answers, data.gold
    steps = [(0, 0)] + [(n, 0) for n in _halves(len(answers), ENOUGH_ANSWERS)]
    steps += [(len(answers), n) for n in _halves(gold.size, ENOUGH_GOLD)]
    points, taught = [], start
    for asked, words in track(steps, "Training"):
        part = replace(
            data,
            answers=dict(islice(answers.items(), asked)),
            gold=gold.select(gold.offsets[:-1] < words),
            lexicon=data.lexicon if (asked, words) == steps[-1] else Lexicon(),
        )
        with silence():
            if not words:  # The steps with gold all build on the last tagger made here.
                taught = part.taught(start)
            score = measure(part.trained(taught), sample)
        if score:
            points.append(Point(asked + part.gold.size, score.accuracy, *score.interval))
    return points


def measure(tagger: Tagger | None, sample: Corpus) -> Score | None:
    """As ``evaluate`` gives it. None without a tagger, or if it has none of the sample's tags."""
    if tagger and sample.layer(tagger.layers[0]).where(tagger.tags.__contains__).any():
        with warnings_noted():  # That an early tagger lacks some tags is to be expected.
            return evaluate(tagger, sample)
    return None


def _halves(total: int, least: int) -> list[int]:
    smaller = [total >> times for times in range(HALVINGS, 0, -1) if total >> times >= least]
    return [*smaller, total] if total else []
