"""Each project's current tagger, kept in memory, and whether it has learned all the work."""

import hashlib
from collections.abc import Sequence
from functools import partial
from typing import NamedTuple

from django.apps import apps
from django.db.models import Count, Model, QuerySet, Sum

from baat.annotation.editing import Draft
from baat.annotation.suggestions import Likely, likely_tags
from baat.corpus import Corpus, Tagset
from baat.errors import InputError
from baat.tagging import Tagger, load
from baat.tagging.training import in_tagset
from baat.web.core.background import caching, jobs
from baat.web.models import Document, Job, Project, Sentence, TaggerVersion

_loaded: caching.BackgroundCache[Tagger | None] = caching.BackgroundCache()


def current(project: Project, *, wait: bool = False) -> Tagger | None:
    """It gives only the project's tags, even if it was trained before the tagset changed.

    Unless asked to ``wait``, the one before goes on serving while a new one is loaded.
    """
    if not (version := project.tagger):
        return None
    key = project.pk, project.created, project.tagset_json
    make = partial(_load, version, project.tagset)
    if wait:
        return _loaded.latest(key, version.file, make)
    return _loaded.get(key, version.file, make, None)


def loaded_version(project: Project) -> str:
    """Names the tagger, or is empty. From now on, suggestions come from it or from a later one."""
    version = project.tagger
    return version.file if version and current(project, wait=True) else ""


def _load(version: TaggerVersion, tagset: Tagset) -> Tagger | None:
    try:
        tagger = in_tagset(load(version.path), tagset)
    except InputError:
        return None  # People can work without suggestions until the next training.
    tagger.tag(["a"], confidence=True, threads=1)  # Loads the kernels now, not during a save.
    return tagger


def suggest(project: Project, drafts: Sequence[Draft]) -> list[Likely]:
    """The likely tags of each word of these sentences. There are none without a tagger."""
    corpus = Corpus.from_sentences([word["form"] for word in draft.words] for draft in drafts)
    if corpus.size and (tagger := current(project)):
        return likely_tags(tagger, corpus)
    return [[] for _ in range(corpus.size)]


class Stamp(NamedTuple):
    """Digests of what a tagger and its score follow from. They are quick to make."""

    setup: str = ""
    """The files, the tagset, the declared marks and the first tagger."""
    work: str = ""
    """The gold, the answers and the lexicon."""
    sample: str = ""

    @staticmethod
    def of(project: Project) -> "Stamp":
        sentences, first = project.sentences, project.first_tagger
        files = project.documents.filter(ready=True, removed=False).order_by("pk")
        setup = [*files.values_list("pk", flat=True)], project.tagset_json, first and first.pk
        # Finding the ids first uses an index, so that no other sentence is read.
        gold = Sentence.objects.filter(pk__in=sentences.filter(reviewed=True).values("pk"))
        parts = {row.pop("held_out"): row for row in gold.values("held_out").annotate(**_VERSIONS)}
        work = [parts.get(False)]
        work += [rows.aggregate(**_VERSIONS) for rows in _other_training_rows(project)]
        # Without marks, the stamp is the one that an older workspace has stored.
        return Stamp(*map(_digest, ((*setup, *project.marks), work, parts.get(True))))


_VERSIONS = {"rows": Count("pk"), "ids": Sum("pk"), "versions": Sum("version")}
"""A row's version rises with each change, so these differ after any change to a set of rows."""


def _other_training_rows(project: Project) -> list[QuerySet[Model]]:
    """The sentences with answers, and every other kind of row that trains the tagger."""
    models = [
        model
        for model in apps.get_models()
        if getattr(model, "TRAINS_TAGGER", False) and model not in (Project, Document, Sentence)
    ]
    others = [model._default_manager.filter(project=project, removed=False) for model in models]
    return [project.sentences.filter(asked=True), *others]


def _digest(value: object) -> str:
    return hashlib.sha256(repr(value).encode()).hexdigest()[:16]


class Status(NamedTuple):
    version: str
    """Differs for each tagger. It is empty if there is none."""
    behind: bool
    """Whether what it learned from differs from what the project has now."""
    measured: bool
    """Whether its score is on the held-out sample as that is now."""
    failed: bool
    """Whether it stays behind because its training failed."""


def status(project: Project, *, hurry: bool = False) -> Status:
    """Also queues any training that is needed: at once, for someone who is in a ``hurry``."""
    version, failed = project.tagger, False
    usable = loaded_version(project)
    if version:
        then, now = Stamp(*version.stamp), Stamp.of(project)
        lost = not version.path.exists() or not (usable or version.bootstrapped)
        behind = lost or (then.setup, then.work) != (now.setup, now.work)
        measured = then.sample == now.sample
    else:
        behind, measured = _has_work(project), True
    if behind or not measured:
        last = project.jobs.filter(task="retrain").order_by("pk").last()
        failed = bool(last and last.state == Job.State.FAILED and not last.dismissed)
        if not failed and not (last and last.state == Job.State.RUNNING):
            jobs.enqueue(project, "retrain", delay=0 if hurry else jobs.RETRAIN_DELAY)
    return Status(usable, behind, measured, failed)


def _has_work(project: Project) -> bool:
    """Whether there is gold or an answer to learn from."""
    sentences = project.sentences.filter(held_out=False)
    asked = sentences.filter(asked=True, tagged__gt=0).values_list("words", flat=True)
    return sentences.filter(reviewed=True).exists() or any(
        word.keys() >= {"asked", "tag"} for words in asked.iterator() for word in words
    )
