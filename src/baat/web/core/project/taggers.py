"""Each project's current tagger: keeping it in memory, and checking that it is up to date."""

import hashlib
from collections.abc import Collection, Sequence
from functools import partial
from typing import NamedTuple

from django.apps import apps
from django.db.models import Count, Model, QuerySet, Sum

from baat.annotation.editing import EditableSentence, to_corpus
from baat.annotation.interlinear import FEATURES
from baat.annotation.suggestions import LikelyTags, likely_analyses, likely_tags
from baat.corpus import Corpus, Tagset
from baat.errors import InputError
from baat.tagging import Tagger, load
from baat.tagging.analysis.analyser import Analysis
from baat.tagging.mapping import in_tagset
from baat.web.core.background import caching, jobs
from baat.web.models import Document, Job, Project, Sentence, TaggerVersion

_loaded: caching.BackgroundCache[Tagger | None] = caching.BackgroundCache()


def current(project: Project, *, wait: bool = False) -> Tagger | None:
    """The project's ``model``, or ``None`` if it has none that gives tags."""
    tagger = model(project, wait=wait)
    return tagger if tagger and tagger.gives_tags else None


def model(project: Project, *, wait: bool = False) -> Tagger | None:
    """The project's tagger, which may give only analyses, or ``None`` if it has no usable one.

    It gives only the project's tags, even if it was trained before the tagset changed. Without
    ``wait``, the previous tagger is returned while a new one is being loaded.
    """
    version = project.latest_model
    if not version:
        return None
    key = project.pk, project.created, project.tagset_json
    make = partial(_load, version, project.tagset)
    if wait:
        return _loaded.latest(key, version.file, make)
    return _loaded.get(key, version.file, make, None)


def loaded_version(project: Project) -> str:
    """Wait until the latest tagger is loaded, and return its file name, or "" if there is none."""
    version = project.latest_model
    return version.file if version and model(project, wait=True) else ""


def _load(version: TaggerVersion, tagset: Tagset) -> Tagger | None:
    try:
        tagger = load(version.path)
        tagger = in_tagset(tagger, tagset) if tagger.gives_tags else tagger
    except InputError:
        return None  # People can work without suggestions until the next training.
    tagger.tag(["a"], confidence=True, threads=1)  # Loads the kernels now, not during a save.
    return tagger


def suggest(project: Project, drafts: Sequence[EditableSentence]) -> list[LikelyTags]:
    """The likely tags of each word of these sentences. There are none without a tagger."""
    corpus = Corpus.from_sentences([word["form"] for word in draft.words] for draft in drafts)
    if corpus.size and (tagger := current(project)):
        return likely_tags(tagger, corpus)
    return [[] for _ in range(corpus.size)]


def suggest_analyses(
    project: Project, drafts: Sequence[EditableSentence], lines: Collection[str]
) -> list[list[Analysis]]:
    """The likely values of these interlinear lines, for each word of these sentences."""
    corpus = to_corpus(drafts, project.tagset.layer)
    if lines and corpus.size and (tagger := model(project)):
        return likely_analyses(tagger, corpus, lines)
    return [[] for _ in range(corpus.size)]


class Stamp(NamedTuple):
    """Hashes of the data that a tagger and its score depend on. They are quick to compute.

    A tagger is up to date if its stored stamp equals the project's current stamp.
    """

    setup: str = ""
    """The files, the tagset, the declared marks and the first tagger."""
    work: str = ""
    """The gold, the answers and the lexicon."""
    sample: str = ""
    """The gold in the held-out sample."""

    @staticmethod
    def of(project: Project) -> "Stamp":
        sentences = project.sentences
        first_tagger = project.first_tagger
        files = project.documents.filter(ready=True, removed=False).order_by("pk")
        setup = (
            [*files.values_list("pk", flat=True)],
            project.tagset_json,
            first_tagger and first_tagger.pk,
        )
        # Finding the ids first uses an index, so that no other sentence is read.
        gold = Sentence.objects.filter(pk__in=sentences.filter(reviewed=True).values("pk"))
        gold_by_held_out = {
            row.pop("held_out"): row for row in gold.values("held_out").annotate(**_ROW_CHECKSUMS)
        }
        work: list[object] = [gold_by_held_out.get(False)]
        work += [rows.aggregate(**_ROW_CHECKSUMS) for rows in _other_training_rows(project)]
        if (unfinished := project.partly_tagged.aggregate(**_ROW_CHECKSUMS))["rows"]:
            work.append(unfinished)
        sample: object = gold_by_held_out.get(True)
        if project.analysed.exists():
            untagged = project.analysed.filter(reviewed=False).order_by().values("held_out")
            analysed = {row.pop("held_out"): row for row in untagged.annotate(**_ROW_CHECKSUMS)}
            work.append(analysed.get(False))
            sample = sample, analysed.get(True)
        if FEATURES in project.lines:
            work.append(FEATURES)
        # Without marks, the stamp is the one that an older workspace has stored.
        return Stamp(
            setup=_digest((*setup, *project.marks)),
            work=_digest(work),
            sample=_digest(sample),
        )


_ROW_CHECKSUMS = {"rows": Count("pk"), "ids": Sum("pk"), "versions": Sum("version")}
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
    """Whether a project's tagger and its score are up to date."""

    version: str
    """The file name of the tagger. It is empty if there is no usable tagger."""
    behind: bool
    """Whether the project's training data have changed since the tagger was trained."""
    measured: bool
    """Whether its score is on the held-out sample as that is now."""
    failed: bool
    """Whether the last training failed, so that the tagger stays out of date."""


def status(project: Project, *, hurry: bool = False) -> Status:
    """Check the project's tagger, and queue any training that is needed.

    With ``hurry``, the training starts without the usual delay.
    """
    version = project.latest_model
    failed = False
    loaded_file = loaded_version(project)
    if version:
        stored = Stamp(*version.stamp)
        latest = Stamp.of(project)
        is_missing = not version.path.exists() or not (loaded_file or version.bootstrapped)
        behind = is_missing or (stored.setup, stored.work) != (latest.setup, latest.work)
        measured = stored.sample == latest.sample
    else:
        behind = _has_work(project)
        measured = True
    if behind or not measured:
        last_job = project.jobs.filter(task="retrain").order_by("pk").last()
        failed = bool(last_job and last_job.state == Job.State.FAILED and not last_job.dismissed)
        if not failed and not (last_job and last_job.state == Job.State.RUNNING):
            jobs.enqueue(project, "retrain", delay=0 if hurry else jobs.RETRAIN_DELAY)
    return Status(loaded_file, behind, measured, failed)


def _has_work(project: Project) -> bool:
    """Whether there is gold or an answer to learn from."""
    sentences = project.sentences.filter(held_out=False)
    asked = sentences.filter(asked=True, tagged__gt=0).values_list("words", flat=True)
    has_gold = sentences.filter(reviewed=True).exists() or project.partly_tagged.exists()
    has_gold = has_gold or project.analysed.filter(held_out=False).exists()
    return has_gold or any(
        word.keys() >= {"asked", "tag"} for words in asked.iterator() for word in words
    )
