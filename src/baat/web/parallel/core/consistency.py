"""What must stay true of documents, tasks and alignments after any edit, undo or redo."""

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
    """This runs after ``linking.follow``. Raising an error takes back the whole edit."""
    anything_returned = False
    for row, revision in zip(recorder.rows, recorder.revisions, strict=True):
        before, after = revision.before, revision.after
        returned = before["removed"] and not after["removed"]
        moved = any(before.get(side) != after.get(side) for side in ("language_id", "target_id"))
        anything_returned |= returned or moved
        if isinstance(row, Language) and row.removed:
            _check_unused(row)
        elif isinstance(row, Alignment) and returned:
            _check_alignment(row)
        elif isinstance(row, Source) and (returned or moved):
            _check_source(row)
        elif isinstance(row, Task) and returned and row.language_id == row.target_id:
            raise InputError(_("The document is in that language already."))
    if anything_returned:
        for language in Language.objects.filter(project=recorder.change.project, removed=True):
            if _user_of(language):
                raise InputError(_("The language %s was removed. Undo that first.") % language)


def _check_unused(language: Language) -> None:
    if user := _user_of(language):
        message = _("%(language)s cannot be removed, because %(name)s uses it.")
        raise InputError(message % {"language": language, "name": user})


def _user_of(language: Language) -> str:
    """The name of a document or task that has text in this language. Empty if there is none."""
    sources = catalogue.sources(language.project)
    own = sources.filter(Q(language=language) | Q(target=language))
    translations = Segment.objects.filter(language=language, removed=False, source__in=sources)
    items = assignments.live_items().filter(task__target=language)
    return (
        own.values_list("title", flat=True).first()
        or items.values_list("task__name", flat=True).first()
        or translations.values_list("source__title", flat=True).first()
        or ""
    )


def _check_source(source: Source) -> None:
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
    """While it was out of sight, its documents could be changed or aligned again."""
    both = list(Source.objects.filter(pk__in=[alignment.source_id, alignment.target_id]))
    titles = {"first": both[0], "second": both[1]}
    if both[0].language_id == both[1].language_id:
        message = _("%(first)s is aligned with %(second)s, so their languages must differ.")
    elif Alignment.present.filter(source__in=both, target__in=both).count() > 1:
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
    if proofreading.is_proofreading(change.screen):
        proofreading.check_undo(row, row.state() | values)
    if isinstance(row, Task | TaskItem) and values.get("removed") is False:
        _check_free(row)
    if isinstance(row, Task) and values.get("removed") and change.kind == "assign_task":
        _check_not_begun(row, user)
    if isinstance(row, TaskItem):
        _check_verdict(change, row, values)


def _check_free(row: Task | TaskItem) -> None:
    """While a task or an item was removed, its sentences could be given another use."""
    task = row if isinstance(row, Task) else row.task
    if task.language_id == task.target_id:
        raise InputError(_("The document is in that language already."))
    items = task.items.filter(Q(removed=False) if row is task else Q(pk=row.pk))
    others = assignments.live_items().filter(original__in=items.values("original"))
    if other := others.filter(task__target=task.target_id).first():
        message = _("Some of these sentences are now in the task %s. Remove that first.")
        raise InputError(message % other.task.label())


def _check_not_begun(task: Task, user: User) -> None:
    """One press of Undo must not put away somebody else's work."""
    begun = task.items.exclude(text="").values("pk")
    work = Revision.objects.filter(model="parallel.taskitem", row__in=begun)
    if later := work.exclude(change__user=user).last():
        raise undo.in_the_way(task, later.change)


def _check_verdict(change: Change, item: TaskItem, values: dict[str, Any]) -> None:
    """An acceptance holds for the translation and the original that the manager read."""
    if values.get("status") == Status.ACCEPTED:
        judged = history.revisions_of(item).filter(change=change).last()
        original = values.get("original_text", item.original_text)
        if judged and judged.after["text"] != item.text:
            raise history.Conflict(item)
        if original and not rechecking.same_wording(original, item.original.text):
            raise history.Conflict(item.original)


@receiver(history.changed)
def follow_corrections(recorder: history.Recorder, **_others: Any) -> None:
    """A translator's sentence has no position. Correcting it is itself a manager's verdict."""
    if not proofreading.is_proofreading(recorder.change.screen):
        return
    for row, revision in zip(recorder.rows, recorder.revisions, strict=True):
        if isinstance(row, Segment) and row.position is not None:
            rechecking.follow(row, revision.before["text"])


def _covers_documents(alignment: Alignment) -> bool:
    """Whether its beads hold exactly the sentences that its documents have now."""
    sides = beads_of(alignment).values_list("source", "target")
    aligned = {pk for source, target in sides for pk in (*source, *target)}
    documents = alignment.source, alignment.target
    return aligned == {pk for it in documents for pk in it.sentences.values_list("pk", flat=True)}
