"""What an undo must respect in a parallel corpus, from whichever screen it is asked for."""

from typing import Any

from django.dispatch import receiver
from django.utils.translation import gettext as _

from baat.errors import InputError
from baat.web import history, undo
from baat.web.models import Change, Tracked
from baat.web.parallel import assignments, proofreading
from baat.web.parallel.models import Task, TaskItem


@receiver(undo.restoring)
def check(change: Change, row: Tracked, values: dict[str, Any], **_others: Any) -> None:
    state = row.state() | values
    if change.screen == proofreading.SCREEN:
        proofreading.check_undo(row, state)
    if isinstance(row, TaskItem) and row.removed and not state["removed"]:
        free = assignments.free(row.original.source, row.task.target)
        if not free.contains(row.original):
            raise InputError(_("Later work has taken its place. Undo that first."))


@receiver(history.changed)
def follow(recorder: history.Recorder, **_others: Any) -> None:
    """Bring up to date what is derived from the changed rows."""
    rows = list(recorder.rows)
    for task in Task.objects.filter(pk__in={it.task_id for it in rows if isinstance(it, TaskItem)}):
        assignments.settle(task)
