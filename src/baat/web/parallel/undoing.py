"""What an undo must respect in a parallel corpus, from whichever screen it is asked for."""

from typing import Any

from django.db.models import Q
from django.dispatch import receiver
from django.utils.translation import gettext as _

from baat.errors import InputError
from baat.web import history, undo
from baat.web.models import Change, Revision, Tracked, User
from baat.web.parallel import assignments, proofreading, rechecking
from baat.web.parallel.assignments import Status
from baat.web.parallel.models import Segment, Task, TaskItem


@receiver(undo.restoring)
def check(change: Change, row: Tracked, values: dict[str, Any], user: User, **_others: Any) -> None:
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
