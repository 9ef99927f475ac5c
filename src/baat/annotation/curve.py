"""How a project's tagger has improved with the work done: every point is on the same sample."""

from collections.abc import Mapping
from itertools import islice
from typing import NamedTuple

import numpy as np

from baat.annotation.retraining import retrain
from baat.annotation.suggestions import best_tags
from baat.corpus import Corpus, Lexicon, Tagset
from baat.evaluation.statistics import interval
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


def learning_curve(
    start: Tagger | None,
    tagset: Tagset,
    *,
    text: Corpus,
    answers: Mapping[int, str],
    gold: Corpus,
    lexicon: Lexicon,
    sample: Corpus,
) -> list[Point]:
    """Retrain on ever more of the answers, in their order, and then of the gold.

    Only the last point has the lexicon, and so is the tagger that ``retrain`` gives.
    """
    steps = [(0, 0)] + [(n, 0) for n in _halves(len(answers), ENOUGH_ANSWERS)]
    steps += [(len(answers), n) for n in _halves(gold.size, ENOUGH_GOLD)]
    points, taught, right = [], start, sample.layer(tagset.layer)
    for step in track(steps, "Training"):
        asked, part = step[0], gold.select(gold.offsets[:-1] < step[1])
        with silence():
            tagger = retrain(
                taught if part.size else start,
                tagset,
                text=text,
                answers={} if part.size else dict(islice(answers.items(), asked)),
                gold=part,
                lexicon=lexicon if step == steps[-1] else Lexicon(),
            )
        taught = taught if part.size else tagger
        if tagger:
            correct = best_tags(tagger, tagset, sample).index_in(right.values) == right.ids
            counts = np.bincount(sample.sentence_ids, correct, len(sample))
            ends = interval(counts, sample.lengths)
            points.append(Point(asked + part.size, float(correct.mean()), *ends))
    return points


def _halves(total: int, least: int) -> list[int]:
    smaller = [total >> times for times in range(HALVINGS, 0, -1) if total >> times >= least]
    return [*smaller, total] if total else []
