"""What an undo must respect in a parallel corpus, from whichever screen it is asked for."""

from typing import Any

from django.dispatch import receiver

from baat.web import history, undo
from baat.web.models import Change, Tracked, User
from baat.web.parallel import assignments, proofreading, rechecking
from baat.web.parallel.models import Segment, Task, TaskItem


@receiver(undo.restoring)
def check(change: Change, row: Tracked, values: dict[str, Any], user: User, **_others: Any) -> None:
    if proofreading.is_proofreading(change.screen):
        proofreading.check_undo(row, row.state() | values)
    if isinstance(row, Task | TaskItem):
        assignments.check_undo(change, row, values, user)


@receiver(history.changed)
def follow_corrections(recorder: history.Recorder, **_others: Any) -> None:
    """A translator's sentence has no position. Correcting it is itself a manager's verdict."""
    if not proofreading.is_proofreading(recorder.change.screen):
        return
    for row, revision in zip(recorder.rows, recorder.revisions, strict=True):
        if isinstance(row, Segment) and row.position is not None:
            rechecking.follow(row, revision.before["text"])
