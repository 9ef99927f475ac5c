"""Checking the work: likely errors in the gold, and how the tagger has learned."""

from dataclasses import replace
from typing import Any

import numpy as np
from django.utils.translation import gettext_lazy as _

import baat
from baat.annotation import editing
from baat.annotation.audit import audit
from baat.annotation.curve import learning_curve
from baat.annotation.editing import Draft
from baat.errors import InputError
from baat.messages import Message
from baat.web import corpora, jobs, memory, tagsets
from baat.web.history import locked
from baat.web.models import Change, Project
from baat.web.taggers import Stamp
from baat.web.words import Spot

SUSPECTS = 500
ENOUGH_WORDS, ENOUGH_SENTENCES = 200, 10
"""Of the sample. With fewer, the interval is too wide to tell one tagger from another."""


@jobs.task(_("Looking for likely errors"))
def audit_gold(project: Project) -> dict[str, Any]:
    """The held-out sample is left out: a tagger's corrections would flatter its score."""
    gold = project.sentences.filter(reviewed=True, held_out=False)
    gold = gold.exclude(pk__in=memory.assigned(project, blind=True))
    rows = list(corpora.rows_of(gold, "pk", "words"))
    if len(rows) < 2:
        raise InputError(Message("Review some sentences first. An audit does best on hundreds."))
    corpus = editing.to_corpus([Draft(words) for _pk, words in rows], "tag")
    corpus = baat.Corpus(corpus.forms, corpus.offsets, {project.tagset.layer: corpus.layer("tag")})
    kept = kept_tags(project)
    suspects = []
    for it in audit(corpus, top=SUSPECTS + len(kept), threads=1).suspects:
        spot = Spot(rows[it.place.sentence - 1][0], it.place.position - 1, it.place.word)
        facts = ("tag", "suggestion", "probability", "rivals", "allies")
        suspects.append(spot._asdict() | {name: getattr(it, name) for name in facts})
    return {"words": corpus.size, "suspects": suspects}


def kept_tags(project: Project) -> set[tuple[Spot, str]]:
    """The suspects that someone has looked at and found right."""
    kept = project.changes.filter(screen="audit", kind="keep_tag")
    kept = kept.exclude(state=Change.State.UNDONE)
    present, rows = tagsets.renamer(project), kept.values_list("details", "created")
    return {(Spot.of(details), present(details["tag"], created)) for details, created in rows}


def sample_progress(project: Project) -> dict[str, int]:
    """The ``totals`` of the held-out sample, and how near it is to being enough to measure on."""
    totals = corpora.totals(project.sentences.filter(held_out=True))
    return totals | {
        "least_words": ENOUGH_WORDS,
        "least_sentences": ENOUGH_SENTENCES,
        "reached_words": min(totals["gold_words"], ENOUGH_WORDS),
        "reached_sentences": min(totals["done"], ENOUGH_SENTENCES),
        "possible": totals["words"] >= ENOUGH_WORDS and totals["total"] >= ENOUGH_SENTENCES,
        "enough": totals["gold_words"] >= ENOUGH_WORDS and totals["done"] >= ENOUGH_SENTENCES,
    }


@jobs.task(_("Measuring the learning curve"))
def measure_curve(project: Project) -> dict[str, Any]:
    with locked(project):
        stamp, first = Stamp.of(project), project.first_tagger
    if not sample_progress(project)["enough"]:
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
    spots = map(Spot.of, given.values_list("details", flat=True))
    return [start_of[spot.sentence] + spot.word for spot in spots if spot.sentence in start_of]
