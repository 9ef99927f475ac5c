"""The job that measures the learning curve."""

from dataclasses import replace
from typing import Any

import numpy as np
from django.utils.translation import gettext_lazy as _

import baat
from baat.annotation.curve import learning_curve
from baat.errors import InputError
from baat.messages import Message
from baat.web.core.background import jobs
from baat.web.core.changes.history import locked
from baat.web.core.pages.words import TokenRef
from baat.web.core.project import corpora
from baat.web.core.project.taggers import Stamp
from baat.web.models import Project


@jobs.task(_("Measuring the learning curve"), shown_on=["progress"])
def measure_curve(project: Project) -> dict[str, Any]:
    with locked(project):
        stamp, first = Stamp.of(project), project.first_tagger
    if not corpora.sample_progress(project)["enough"]:
        raise InputError(Message("Tag more of the held-out sample first."))
    data, sample = corpora.training_data(project), corpora.gold(project, held_out=True)
    order = [at for at in [*_answered_in_order(project), *data.answers] if at in data.answers]
    data = replace(data, answers={at: data.answers[at] for at in order})
    if not (points := learning_curve(baat.load(first.path) if first else None, data, sample)):
        raise InputError(Message("There is no tagger to measure yet."))
    return {"stamp": stamp, "points": [*map(list, points)]}


def _answered_in_order(project: Project) -> list[int]:
    """The places in the interview's text of the words that were answered, the earliest first."""
    text = corpora.interview_text(project)
    starts = np.cumsum([0, *(sentence.size for sentence in text)]).tolist()
    start_of = {sentence.pk: start for sentence, start in zip(text, starts, strict=False)}
    given = project.changes.filter(screen="interview", kind="answer").order_by("pk")
    spots = map(TokenRef.of, given.values_list("details", flat=True))
    return [start_of[spot.sentence] + spot.word for spot in spots if spot.sentence in start_of]
