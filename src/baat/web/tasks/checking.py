"""Checking the work: likely errors in the gold, and how the tagger has learned."""

from typing import Any

import numpy as np
from django.utils.translation import gettext
from django.utils.translation import gettext_lazy as _

import baat
from baat.annotation import editing
from baat.annotation.audit import audit
from baat.annotation.curve import learning_curve
from baat.annotation.editing import Draft
from baat.errors import InputError
from baat.web import corpora, jobs, lexicons, memory, tagsets
from baat.web.models import Change, Project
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
        raise InputError(gettext("Review some sentences first. An audit does best on hundreds."))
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


def is_enough(totals: dict[str, int]) -> bool:
    return totals["gold_words"] >= ENOUGH_WORDS and totals["done"] >= ENOUGH_SENTENCES


@jobs.task(_("Measuring the learning curve"))
def measure_curve(project: Project) -> dict[str, Any]:
    tagset, sentences = project.tagset, project.sentences
    if not is_enough(corpora.totals(sentences.filter(held_out=True))):
        raise InputError(gettext("Tag more of the held-out sample first."))
    sample = corpora.corpus_of(sentences.filter(reviewed=True, held_out=True), tagset.layer)
    first, text = project.first_tagger, corpora.interview_text(project)
    answers = corpora.answers_in(text)
    starts = np.cumsum([0, *(sentence.size for sentence in text)]).tolist()
    start_of = {sentence.pk: start for sentence, start in zip(text, starts, strict=False)}
    given = project.changes.filter(screen="interview", kind="answer").order_by("pk")
    spots = map(Spot.of, given.values_list("details", flat=True))
    order = [start_of[it.sentence] + it.word for it in spots if it.sentence in start_of]
    points = learning_curve(
        baat.load(first.path) if first else None,
        tagset,
        text=editing.to_corpus([sentence.draft for sentence in text]),
        answers={at: answers[at] for at in [*order, *answers] if at in answers},
        gold=corpora.corpus_of(sentences.filter(reviewed=True, held_out=False), tagset.layer),
        lexicon=lexicons.lexicon(project),
        sample=sample,
    )
    if not points:
        raise InputError(gettext("There is no tagger to measure yet."))
    return {"words": sample.size, "sentences": len(sample), "points": [*map(list, points)]}
