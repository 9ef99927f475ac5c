"""Making a project's taggers."""

import secrets
from collections.abc import Iterable
from contextlib import suppress
from typing import Any

from django.utils.translation import gettext_lazy as _

import baat
from baat.annotation.curve import measure
from baat.errors import InputError
from baat.messages import Message
from baat.tagging import Tagger
from baat.web.core.background import jobs
from baat.web.core.changes.history import locked
from baat.web.core.project import corpora
from baat.web.core.project.taggers import Stamp
from baat.web.models import BIBLES, Project, TaggerVersion, Tracked

FILES_KEPT = 3


@jobs.task(_("Making a tagger from the Bible"), shown_on=["home"])
def bootstrap(project: Project) -> None:
    if not (bible := project.bibles.last()):
        raise InputError(Message("Add a Bible first."))
    start_from(project, [bible], bible=bible.path)


def start_from(project: Project, sources: Iterable[Tracked], **translations: Any) -> None:
    """Bootstrap from a ``bible`` or from ``bitexts``, with the project's texts as raw text.

    The tagger is used for as long as none of its ``sources`` is removed.
    """
    made_from: dict[str, list[int]] = {}
    for row in sources:
        made_from.setdefault(row._meta.label_lower, []).append(row.pk)
    texts = project.sentences.filter(held_out=False, position__lt=BIBLES)
    text = corpora.corpus_of(texts[: corpora.TEXT_WORDS // 4])
    tagger = baat.bootstrap(text=[text] * bool(text.size), letters=project.marks, **translations)
    expected = tagger.provenance["expected accuracy"]
    _publish(project, tagger, bootstrapped=True, sources=made_from, expected=expected)
    jobs.enqueue(project, "retrain")


@jobs.task(_("Retraining the tagger"), shown_on=["home", "downloads", "progress"], quiet=True)
def retrain(project: Project) -> None:
    """Make the tagger and its score follow from what the project has now."""
    with locked(project):  # A change that counts on this job may not be committed yet.
        # Taken before the data are read, so that a change in between leaves the tagger behind.
        stamp, first, version = Stamp.of(project), project.first_tagger, project.tagger
    tagger = _readable(version)
    if version and tagger and Stamp(*version.stamp) == stamp:
        return
    data, start = corpora.training_data(project), baat.load(first.path) if first else None
    digest = f"{first.pk if first else 0}-{data.digest()}"
    unchanged = version and tagger and version.digest == digest
    if not unchanged:
        tagger = data.tagger(start)
    facts = {"stamp": stamp, **_score(project, tagger)}
    if version and unchanged:
        project.taggers.filter(pk=version.pk).update(**facts)
    elif tagger and tagger is not start:
        facts |= {"digest": digest, "gold_words": data.gold.size, "answers": len(data.answers)}
        _publish(project, tagger, **facts)
    else:  # There is nothing to learn, so the project has its first tagger or none.
        if first:
            project.taggers.filter(pk=first.pk).update(**facts)
        trained = project.taggers.filter(bootstrapped=False)
        paths = [old.path for old in trained.exclude(file="")]
        trained.delete()
        for path in paths:
            with suppress(OSError):
                path.unlink()


def _readable(version: TaggerVersion | None) -> Tagger | None:
    try:
        return baat.load(version.path) if version else None
    except InputError:
        return None


def _score(project: Project, tagger: Tagger | None) -> dict[str, Any]:
    if not (score := measure(tagger, corpora.gold(project, held_out=True))):
        return {"sample_words": 0, "sample_correct": 0, "interval": None}
    correct = round(score.accuracy * score.words)
    return {"sample_words": score.words, "sample_correct": correct, "interval": score.interval}


def _publish(project: Project, tagger: Tagger, **facts: Any) -> None:
    """The file is whole before the database names it."""
    name = f"{project.pk}-{secrets.token_hex(8)}.baat"
    version = TaggerVersion(project=project, file=name, **facts)
    tagger.save(version.path)
    version.save()
    kept = project.taggers.filter(bootstrapped=version.bootstrapped).exclude(file="")
    for old in kept.order_by("-pk")[FILES_KEPT:]:
        with suppress(OSError):  # On Windows, someone may be downloading it.
            old.path.unlink(missing_ok=True)
            project.taggers.filter(pk=old.pk).update(file="")
