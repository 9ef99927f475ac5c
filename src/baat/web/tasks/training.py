"""Making a project's taggers."""

import secrets
from contextlib import suppress

from django.utils.translation import gettext
from django.utils.translation import gettext_lazy as _

import baat
from baat.annotation import editing, retraining
from baat.annotation.suggestions import likely_tags
from baat.errors import InputError
from baat.tagging import Tagger
from baat.web import documents, jobs, lexicons
from baat.web.history import locked
from baat.web.models import Document, Project, TaggerVersion

FILES_KEPT = 3


@jobs.task(_("Making a tagger from the Bible"))
def bootstrap(project: Project) -> None:
    bible = project.documents.filter(kind=Document.Kind.BIBLE, ready=True, removed=False).last()
    if not bible:
        raise InputError(gettext("Add a Bible first."))
    texts = project.sentences.filter(held_out=False, position__lt=documents.BIBLES)
    text = documents.corpus_of(texts[: documents.TEXT_WORDS // 4])
    _publish(project, baat.bootstrap(bible.path, text=[text] * bool(text.size)), bootstrapped=True)
    jobs.enqueue(project, "retrain")


@jobs.task(_("Retraining the tagger"), quiet=True)
def retrain(project: Project) -> None:
    with locked(project):  # A change that counts on this job may not be committed yet.
        tagset, first = project.tagset, project.taggers.filter(bootstrapped=True).last()
    start = baat.load(first.path) if first else None
    gold = documents.corpus_of(
        project.sentences.filter(reviewed=True, held_out=False), tagset.layer
    )
    text = documents.interview_text(project)
    answers = {at: tag for at, tag in documents.answers_in(text).items() if tag}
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
    sample = documents.corpus_of(project.sentences.filter(reviewed=True, held_out=True), "gold")
    if not sample.size:
        return {}
    likely = likely_tags(tagger, project.tagset, sample)
    pairs = zip(likely, sample.layer("gold").tolist(), strict=True)
    correct = sum(bool(guesses) and guesses[0][0] == tag for guesses, tag in pairs)
    return {"sample_words": sample.size, "sample_correct": correct}


def _publish(project: Project, tagger: Tagger, **facts: int) -> None:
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
