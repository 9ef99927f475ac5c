"""Making a project's taggers."""

import secrets
from contextlib import suppress
from typing import Any

from django.utils.translation import gettext
from django.utils.translation import gettext_lazy as _

import baat
from baat.annotation import editing, retraining
from baat.annotation.suggestions import likely_tags
from baat.errors import InputError
from baat.tagging import Tagger
from baat.web import corpora, jobs, lexicons
from baat.web.history import locked
from baat.web.models import BIBLES, Project, TaggerVersion

FILES_KEPT = 3


@jobs.task(_("Making a tagger from the Bible"))
def bootstrap(project: Project) -> None:
    if not (bible := project.bibles.last()):
        raise InputError(gettext("Add a Bible first."))
    start_from(project, bible=bible.path)


def start_from(project: Project, **translations: Any) -> None:
    """Bootstrap from a ``bible`` or from ``bitexts``, with the project's texts as raw text."""
    texts = project.sentences.filter(held_out=False, position__lt=BIBLES)
    text = corpora.corpus_of(texts[: corpora.TEXT_WORDS // 4])
    tagger = baat.bootstrap(text=[text] * bool(text.size), **translations)
    _publish(project, tagger, bootstrapped=True, expected=tagger.provenance["expected accuracy"])
    jobs.enqueue(project, "retrain")


@jobs.task(_("Retraining the tagger"), quiet=True)
def retrain(project: Project) -> None:
    with locked(project):  # A change that counts on this job may not be committed yet.
        tagset, first = project.tagset, project.first_tagger
    start = baat.load(first.path) if first else None
    gold = corpora.corpus_of(project.sentences.filter(reviewed=True, held_out=False), tagset.layer)
    text = corpora.interview_text(project)
    answers = corpora.answers_in(text)
    tagger = retraining.retrain(
        start,
        tagset,
        text=editing.to_corpus([sentence.draft for sentence in text]),
        answers=answers,
        gold=gold,
        lexicon=lexicons.lexicon(project),
    )
    if tagger and (tagger is not start or project.taggers.last() != first):
        _publish(project, tagger, gold_words=gold.size, answers=len(answers))
    elif tagger and first:  # Nothing new was learned, but the sample may have grown.
        project.taggers.filter(pk=first.pk).update(**_measure(project, tagger))


def _measure(project: Project, tagger: Tagger) -> dict[str, int]:
    sample = corpora.corpus_of(project.sentences.filter(reviewed=True, held_out=True), "gold")
    if not sample.size:
        return {}
    likely = likely_tags(tagger, project.tagset, sample)
    pairs = zip(likely, sample.layer("gold").tolist(), strict=True)
    correct = sum(bool(guesses) and guesses[0][0] == tag for guesses, tag in pairs)
    return {"sample_words": sample.size, "sample_correct": correct}


def _publish(project: Project, tagger: Tagger, **facts: Any) -> None:
    """The file is whole before the database names it."""
    name = f"{project.pk}-{secrets.token_hex(8)}.baat"
    version = TaggerVersion(project=project, file=name, **facts, **_measure(project, tagger))
    tagger.save(version.path)
    version.save()
    kept = project.taggers.filter(bootstrapped=version.bootstrapped).exclude(file="")
    for old in kept.order_by("-pk")[FILES_KEPT:]:
        with suppress(OSError):  # On Windows, someone may be downloading it.
            old.path.unlink(missing_ok=True)
            project.taggers.filter(pk=old.pk).update(file="")
