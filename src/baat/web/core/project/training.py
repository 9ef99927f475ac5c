"""The jobs that bootstrap and retrain a project's tagger."""

import secrets
from collections.abc import Iterable
from contextlib import suppress
from typing import Any

from django.utils.translation import gettext_lazy as _

import baat
from baat.annotation.curve import score_analyses_on_sample, score_on_sample
from baat.errors import InputError
from baat.messages import Message
from baat.tagging import Tagger, load
from baat.web.core.background import jobs
from baat.web.core.changes.history import locked
from baat.web.core.project import corpora
from baat.web.core.project.taggers import Stamp
from baat.web.models import FIRST_BIBLE_POSITION, Project, TaggerVersion, Tracked

FILES_KEPT = 3
"""How many files of bootstrapped taggers, and how many of trained ones, stay on the disk."""


@jobs.task(_("Making a tagger from the Bible"), shown_on=["home"])
def bootstrap(project: Project) -> None:
    """The job that makes a first tagger from the project's latest Bible."""
    bible = project.bibles.last()
    if not bible:
        raise InputError(Message("Add a Bible first."))
    bootstrap_from(project, [bible], bible=bible.path)


def bootstrap_from(project: Project, sources: Iterable[Tracked], **translations: Any) -> None:
    """Bootstrap from a ``bible`` or from ``bitexts``, with the project's texts as raw text.

    The tagger is used for as long as none of its ``sources`` is removed.
    """
    made_from: dict[str, list[int]] = {}
    for row in sources:
        made_from.setdefault(row._meta.label_lower, []).append(row.pk)
    texts = project.sentences.filter(held_out=False, position__lt=FIRST_BIBLE_POSITION)
    text = corpora.corpus_of(texts[: corpora.TEXT_SENTENCES])
    raw_texts = [text] if text.size else []
    tagger = baat.bootstrap(text=raw_texts, letters=project.marks, **translations)
    expected = tagger.provenance["expected accuracy"]
    _save_version(project, tagger, bootstrapped=True, sources=made_from, expected=expected)
    jobs.enqueue(project, "retrain")


@jobs.task(_("Retraining the tagger"), shown_on=["home", "downloads", "progress"], quiet=True)
def retrain(project: Project) -> None:
    """The job that brings the tagger and its score up to date with the project's data."""
    with locked(project):  # A change that counts on this job may not be committed yet.
        # The stamp is taken before the data are read. If a change comes in between, the tagger
        # counts as out of date and is trained again.
        stamp = Stamp.of(project)
        first_version = project.first_tagger
        version = project.latest_model
    tagger = _load_if_readable(version)
    if version and tagger and Stamp(*version.stamp) == stamp:
        return
    data = corpora.training_data(project)
    first_tagger = load(first_version.path) if first_version else None
    digest = f"{first_version.pk if first_version else 0}-{data.digest()}"
    unchanged = version and tagger and version.digest == digest
    if not unchanged:
        tagger = data.tagger(first_tagger)
    columns = {"stamp": stamp, **_score(project, tagger)}
    columns["analysis_scores"] = _score_analyses(project, tagger)
    if version and unchanged:
        project.taggers.filter(pk=version.pk).update(**columns)
    elif tagger and tagger is not first_tagger:
        columns |= {"digest": digest, "gold_words": data.gold.size, "answers": len(data.answers)}
        _save_version(project, tagger, **columns)
    else:  # There is nothing to learn, so the project has its first tagger or none.
        if first_version:
            project.taggers.filter(pk=first_version.pk).update(**columns)
        _delete_trained_versions(project)


def _delete_trained_versions(project: Project) -> None:
    trained = project.taggers.filter(bootstrapped=False)
    paths = [version.path for version in trained.exclude(file="")]
    trained.delete()
    for path in paths:
        with suppress(OSError):
            path.unlink()


def _load_if_readable(version: TaggerVersion | None) -> Tagger | None:
    try:
        return load(version.path) if version else None
    except InputError:
        return None


def _score(project: Project, tagger: Tagger | None) -> dict[str, Any]:
    """Score a tagger on the held-out sample. Return the values for its ``TaggerVersion``."""
    score = score_on_sample(tagger, corpora.gold(project, held_out=True))
    if not score:
        return {"sample_words": 0, "sample_correct": 0, "interval": None}
    correct = round(score.accuracy * score.words)
    return {"sample_words": score.words, "sample_correct": correct, "interval": score.interval}


def _score_analyses(project: Project, tagger: Tagger | None) -> dict[str, tuple[float, int]]:
    sample = corpora.corpus_of(project.analysed.filter(held_out=True))
    scores = score_analyses_on_sample(tagger, sample)
    return {line: (score.accuracy, score.words) for line, score in scores.items()}


def _save_version(project: Project, tagger: Tagger, **columns: Any) -> None:
    """Save a new version of the tagger, and delete the files of the oldest versions.

    The file is written first, so that the database never refers to an incomplete file.
    """
    name = f"{project.pk}-{secrets.token_hex(8)}.baat"
    version = TaggerVersion(project=project, file=name, gives_tags=tagger.gives_tags, **columns)
    tagger.save(version.path)
    version.save()
    with_file = project.taggers.filter(bootstrapped=version.bootstrapped).exclude(file="")
    for old in with_file.order_by("-pk")[FILES_KEPT:]:
        with suppress(OSError):  # On Windows, someone may be downloading it.
            old.path.unlink(missing_ok=True)
            project.taggers.filter(pk=old.pk).update(file="")
