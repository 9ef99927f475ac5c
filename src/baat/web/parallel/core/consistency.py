"""Integrity checks of documents, tasks and alignments, which run on every edit, undo and redo."""

from typing import Any

from django.db.models import F, Q
from django.dispatch import receiver
from django.utils.translation import gettext as _

from baat.errors import InputError
from baat.web.core.changes import history, undo
from baat.web.models import Change, Revision, Tracked, User
from baat.web.parallel.core import assignments, catalogue, proofreading, rechecking
from baat.web.parallel.core.assignments import Status
from baat.web.parallel.core.linking import beads_of
from baat.web.parallel.models import Alignment, Language, Segment, Source, Task, TaskItem


@receiver(history.changed)
def check(recorder: history.Recorder, **_others: Any) -> None:
    """Check the rows that an edit changed. An error rolls back the whole edit.

    This runs after ``linking.update_links``, so the pivots are up to date.
    """
    must_check_languages = False
    for row, revision in zip(recorder.rows, recorder.revisions, strict=True):
        before, after = revision.before, revision.after
        restored = before["removed"] and not after["removed"]
        language_changed = any(
            before.get(side) != after.get(side) for side in ("language_id", "target_id")
        )
        must_check_languages |= restored or language_changed
        if isinstance(row, Language) and row.removed:
            _check_unused(row)
        elif isinstance(row, Alignment) and restored:
            _check_alignment(row)
        elif isinstance(row, Source) and (restored or language_changed):
            _check_source(row)
        elif isinstance(row, Task) and restored and row.language_id == row.target_id:
            raise InputError(_("The document is in that language already."))
    if must_check_languages:
        for language in Language.objects.filter(project=recorder.change.project, removed=True):
            if _used_by(language):
                raise InputError(_("The language %s was removed. Undo that first.") % language)


def _check_unused(language: Language) -> None:
    if name := _used_by(language):
        message = _("%(language)s cannot be removed, because %(name)s uses it.")
        raise InputError(message % {"language": language, "name": name})


def _used_by(language: Language) -> str:
    """Return the name of a document or task that has text in this language, or "" if none has."""
    sources = catalogue.sources(language.project)
    in_language = sources.filter(Q(language=language) | Q(target=language))
    translations = Segment.objects.filter(language=language, removed=False, source__in=sources)
    items = assignments.live_items().filter(task__target=language)
    return (
        in_language.values_list("title", flat=True).first()
        or items.values_list("task__name", flat=True).first()
        or translations.values_list("source__title", flat=True).first()
        or ""
    )


def _check_source(source: Source) -> None:
    """Refuse a document whose language is also the language of one of its translations."""
    items = assignments.live_items().filter(original__source=source)
    translations = source.segments.filter(position=None, joined=False, removed=False)
    if (
        translations.filter(language=F("original__language")).exists()
        or items.filter(task__target=source.language_id).exists()
    ):
        message = _("%(title)s is being translated into %(language)s, so it cannot be in it too.")
        language = Language.objects.get(pk=source.language_id)
        raise InputError(message % {"title": source, "language": language})
    for alignment in Alignment.present.filter(Q(source=source) | Q(target=source)):
        _check_alignment(alignment)


def _check_alignment(alignment: Alignment) -> None:
    """Refuse an alignment that no longer fits its documents.

    While an alignment is removed, its documents can be edited or aligned again.
    """
    documents = list(Source.objects.filter(pk__in=[alignment.source_id, alignment.target_id]))
    titles = {"first": documents[0], "second": documents[1]}
    if documents[0].language_id == documents[1].language_id:
        message = _("%(first)s is aligned with %(second)s, so their languages must differ.")
    elif Alignment.present.filter(source__in=documents, target__in=documents).count() > 1:
        message = _("%(first)s and %(second)s have another alignment now. Remove that first.")
    elif alignment.ready and not _covers_documents(alignment):
        message = _(
            "Sentences of %(first)s or %(second)s were split, joined or removed afterwards, so "
            "their alignment no longer fits. Undo that first."
        )
    else:
        return
    raise InputError(message % titles)


@receiver(undo.restoring)
def check_undo(
    change: Change, row: Tracked, values: dict[str, Any], user: User, **_others: Any
) -> None:
    """Refuse an undo or redo if giving ``values`` to ``row`` would conflict with later work."""
    if proofreading.is_proofreading(change.screen):
        proofreading.check_undo(row, row.state() | values)
    if isinstance(row, Task | TaskItem) and values.get("removed") is False:
        _check_unassigned(row)
    if isinstance(row, Task) and values.get("removed") and change.kind == "assign_task":
        _check_not_begun(row, user)
    if isinstance(row, TaskItem):
        _check_acceptance(change, row, values)


def _check_unassigned(row: Task | TaskItem) -> None:
    """Refuse to restore a task or an item whose sentences are now in another task."""
    task = row if isinstance(row, Task) else row.task
    if task.language_id == task.target_id:
        raise InputError(_("The document is in that language already."))
    items = task.items.filter(Q(removed=False) if row is task else Q(pk=row.pk))
    others = assignments.live_items().filter(original__in=items.values("original"))
    if other := others.filter(task__target=task.target_id).first():
        message = _("Some of these sentences are now in the task %s. Remove that first.")
        raise InputError(message % other.task.label())


def _check_not_begun(task: Task, user: User) -> None:
    """Refuse to undo the creation of a task in which somebody else has already translated."""
    begun = task.items.exclude(text="").values("pk")
    work = Revision.objects.filter(model="parallel.taskitem", row__in=begun)
    if later := work.exclude(change__user=user).last():
        raise undo.later_change_error(task, later.change)


def _check_acceptance(change: Change, item: TaskItem, values: dict[str, Any]) -> None:
    """Refuse to restore an acceptance if the translation or its original has changed since."""
    if values.get("status") == Status.ACCEPTED:
        revision = history.revisions_of(item).filter(change=change).last()
        original = values.get("original_text", item.original_text)
        if revision and revision.after["text"] != item.text:
            raise history.Conflict(item)
        if original and not rechecking.same_wording(original, item.original.text):
            raise history.Conflict(item.original)


@receiver(history.changed)
def track_corrections(recorder: history.Recorder, **_others: Any) -> None:
    """Record the earlier text of each corrected sentence, so that its pairs are checked again.

    A translator's sentence, which has no position, is skipped. Only a manager can correct it, so it
    needs no second check.
    """
    if not proofreading.is_proofreading(recorder.change.screen):
        return
    for row, revision in zip(recorder.rows, recorder.revisions, strict=True):
        if isinstance(row, Segment) and row.position is not None:
            rechecking.record_correction(row, revision.before["text"])


def _covers_documents(alignment: Alignment) -> bool:
    """Return whether the beads hold exactly the sentences that the two documents have now."""
    sides = beads_of(alignment).values_list("source", "target")
    aligned = {pk for source, target in sides for pk in (*source, *target)}
    sentence_ids = set[int]()
    for document in alignment.source, alignment.target:
        sentence_ids.update(document.sentences.values_list("pk", flat=True))
    return aligned == sentence_ids
