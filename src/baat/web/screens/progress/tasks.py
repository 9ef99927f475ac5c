"""The job that measures the learning curve."""

from dataclasses import replace
from typing import Any

import numpy as np
from django.utils.translation import gettext_lazy as _

from baat.annotation.curve import learning_curve
from baat.errors import InputError
from baat.messages import Message
from baat.tagging import load
from baat.web.core.background import jobs
from baat.web.core.changes.history import locked
from baat.web.core.pages.words import TokenRef
from baat.web.core.project import corpora
from baat.web.core.project.taggers import Stamp
from baat.web.models import Project


@jobs.task(_("Measuring the learning curve"), shown_on=["progress"])
def measure_curve(project: Project) -> dict[str, Any]:
    """Train on growing parts of the annotation, and score each tagger on the held-out sample."""
    with locked(project):
        stamp = Stamp.of(project)
        first_version = project.first_tagger
    if not corpora.sample_progress(project)["enough"]:
        raise InputError(Message("Tag more of the held-out sample first."))
    data = corpora.training_data(project)
    sample = corpora.gold(project, held_out=True)
    order = [
        index for index in [*_answered_in_order(project), *data.answers] if index in data.answers
    ]
    data = replace(data, answers={index: data.answers[index] for index in order})
    first_tagger = load(first_version.path) if first_version else None
    points = learning_curve(first_tagger, data, sample)
    if not points:
        raise InputError(Message("There is no tagger to measure yet."))
    return {"stamp": stamp, "points": [list(point) for point in points]}


def _answered_in_order(project: Project) -> list[int]:
    """The indices in the interview's text of the answered words, the earliest answer first."""
    text = corpora.interview_text(project)
    starts = np.cumsum([0, *(sentence.size for sentence in text)]).tolist()
    start_of = {sentence.pk: start for sentence, start in zip(text, starts, strict=False)}
    answers = project.changes.filter(screen="interview", kind="answer").order_by("pk")
    references = map(TokenRef.of, answers.values_list("details", flat=True))
    return [start_of[ref.sentence] + ref.word for ref in references if ref.sentence in start_of]
