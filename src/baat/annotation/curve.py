"""A learning curve: the accuracy of a project's tagger, by how many words people have tagged."""

from dataclasses import replace
from itertools import islice
from typing import NamedTuple

from baat.annotation.retraining import TrainingData
from baat.corpus import Corpus, Lexicon
from baat.errors import capture_warnings
from baat.evaluation.score import AnalysisScore, Score, evaluate_tags
from baat.progress import silence, track
from baat.tagging import Tagger

HALVINGS = 3  # The curve has points at a half, a quarter and an eighth of the data.
MIN_ANSWERS, MIN_GOLD_WORDS = 20, 100  # Parts of the data that are smaller get no point.


class Point(NamedTuple):
    words: int
    """How many words people had tagged, in answers and in gold sentences."""
    accuracy: float
    low: float
    high: float
    """The ends of the 95% confidence interval of the accuracy."""


def learning_curve(start: Tagger | None, data: TrainingData, sample: Corpus) -> list[Point]:
    """Train on growing parts of the answers and then of the gold, and score each on ``sample``.

    Only the last point uses the lexicon, so its tagger is the one that all of ``data`` gives.
    """
    answers, gold = data.answers, data.gold
    steps = [(0, 0)] + [(size, 0) for size in _sizes(len(answers), MIN_ANSWERS)]
    steps += [(len(answers), size) for size in _sizes(gold.size, MIN_GOLD_WORDS)]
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
                taught = part.train_on_answers(start)
            score = score_on_sample(part.train_on_gold(taught), sample)
        if score:
            points.append(Point(asked + part.gold.size, score.accuracy, *score.interval))
    return points


def score_on_sample(tagger: Tagger | None, sample: Corpus) -> Score | None:
    """The tagger's score. It is None if there is no tagger, or if it has no tag of the sample."""
    if (
        tagger
        and tagger.gives_tags
        and sample.layer(tagger.layers[0]).where(tagger.tags.__contains__).any()
    ):
        with capture_warnings():  # An early tagger lacks some tags, which needs no warning.
            return evaluate_tags(tagger, sample)
    return None


def score_analyses_on_sample(tagger: Tagger | None, sample: Corpus) -> dict[str, AnalysisScore]:
    """The score in each layer, such as ``lemma``, that both the tagger and the sample have."""
    if not (tagger and any(map(sample.has, tagger.analysis_layers))):
        return {}
    with capture_warnings():
        return evaluate_tags(tagger, sample.untagged()).analyses


def _sizes(total: int, least: int) -> list[int]:
    """Sizes that double up to ``total``."""
    if not total:
        return []
    parts = [total // 2**halvings for halvings in range(HALVINGS, 0, -1)]
    return [*(size for size in parts if size >= least), total]
