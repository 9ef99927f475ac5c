"""The one way to change people's work: locked, recorded and applied once. See also ``undo``."""

import threading
import uuid
from collections import defaultdict
from collections.abc import Callable, Hashable, Iterator, Mapping
from contextlib import contextmanager, nullcontext
from functools import cache
from typing import Any

from django.apps import apps
from django.db import connection, transaction
from django.db.models import QuerySet
from django.dispatch import Signal
from django.utils.translation import gettext as _

from baat.errors import InputError
from baat.messages import Message
from baat.web.core.background import jobs
from baat.web.core.pages.access import Request
from baat.web.models import Change, Project, Revision, Sentence, Tracked, User

# SQLite's own waiting is by ever longer sleeps, which would starve some of many writers.
_turn = threading.RLock()

changed = Signal()
"""Sent with the ``recorder`` at the end of every edit, undo and redo, in the same transaction.

Receivers bring up to date whatever is derived from ``recorder.rows``.
"""


class Conflict(InputError):
    """``row`` is no longer as the page showed it.

    ``current`` tells the person what is there now. ``override`` has the values that their request
    needs in order to replace it. ``by`` is the change in the way: by default, the row's last.
    """

    def __init__(
        self,
        row: Tracked,
        *,
        current: str = "",
        override: Mapping[str, Any] | None = None,
        by: Change | None = None,
    ) -> None:
        if not by and (revision := revisions_of(row).last()):
            by = revision.change
        self.author = by.user if by else None
        self.label, self.current, self.override = row.label(), current, override
        super().__init__(self.explain())

    def explain(self, reader: User | None = None) -> str:
        if not self.author:
            return _("%s has changed in the meantime.") % self.label
        if self.author == reader:
            return _("%s: you changed this on another page in the meantime.") % self.label
        message = _("%(place)s: %(name)s changed this in the meantime.")
        return message % {"place": self.label, "name": self.author.username}


@contextmanager
def locked(project: Project) -> Iterator[None]:
    """A transaction in which nobody else writes to the project. Keep it short."""
    with _turn if connection.vendor == "sqlite" else nullcontext(), transaction.atomic():
        current = Project.objects.select_for_update(no_key=True).filter(pk=project.pk)
        _assign(project, current.values("version", *Project.TRACKED).get())
        yield


class Recorder:
    """Saves rows, and notes each one's state before and after."""

    def __init__(self, change: Change) -> None:
        self.change = change
        self.rows: list[Tracked] = []
        self.revisions: list[Revision] = []

    def save(self, row: Tracked, **values: Any) -> None:
        """Give a row new values, or add it. Pass new lists: never alter the row's own."""
        before = row.state() | ({} if row.pk else {"removed": True})
        counted = 0 if before["removed"] else getattr(row, "tagged", 0)
        _assign(row, values)
        _assign(row, derived := row.derive())
        if row.pk:
            row.version += 1
            row.save(update_fields=["version", *values, *derived])
        else:
            row.save()
        self.change.tagged += (0 if row.removed else getattr(row, "tagged", 0)) - counted
        self.rows.append(row)
        self.revisions.append(
            Revision(model=model_name(row), row=row.pk, before=before, after=row.state())
        )


Edit = Callable[[Recorder], object]
"""Reads rows, checks that they are as the person saw them, and saves them with the recorder."""


def apply(
    project: Project,
    user: User,
    edit: Edit,
    *,
    screen: str,
    kind: str,
    key: str = "",
    **details: Any,
) -> Change:
    """Run ``edit`` as one entry of the history: all of it or nothing.

    If the change named ``key`` was made before, it is returned and nothing is run.
    """
    identity = {"project": project, "user": user, "key": key or uuid.uuid4().hex}
    with locked(project):
        if earlier := Change.objects.filter(**identity).first():
            return earlier
        return _run(Change(**identity, screen=screen, kind=kind, details=details), edit)


def record(request: Request, edit: Edit, *, screen: str, kind: str, **details: Any) -> Change:
    """``apply``, for the person and project of a request. An edit from the outbox makes one."""
    return apply(
        request.project, request.user, edit, screen=screen, kind=kind, key=request.key, **details
    )


def extend(change: Change, edit: Edit) -> None:
    """Add to an entry. Long work is done in steps, so that others can save between them."""
    with locked(change.project):
        change.refresh_from_db(fields=["state", "tagged"])
        if change.reversals.exists():
            raise InputError(Message("This was undone before it had ended."))
        _run(change, edit)


def _run(change: Change, edit: Edit) -> Change:
    recorder = Recorder(change)
    edit(recorder)
    changed.send(None, recorder=recorder)
    change.save()
    for revision in recorder.revisions:
        revision.change = change
    Revision.objects.bulk_create(recorder.revisions)
    if any(row.TRAINS_TAGGER for row in recorder.rows):
        jobs.retrain_soon(change.project)
    return change


def expect(row: Tracked, version: int, **conflict: Any) -> None:
    """Raise a ``Conflict``, with those arguments, unless the row is still at that version."""
    if row.removed:
        raise Conflict(row)
    if row.version != version:
        raise Conflict(row, **conflict)


def revisions_of(row: Tracked) -> QuerySet[Revision]:
    return Revision.objects.filter(model=model_name(row), row=row.pk).order_by("pk")


def rows_of(change: Change) -> list[Tracked]:
    """The rows that a change touched, as they are now."""
    ids = defaultdict(list)
    for model, row in dict.fromkeys(change.revisions.order_by("pk").values_list("model", "row")):
        ids[model].append(row)
    models = _tracked_models()
    return [
        row for name, keys in ids.items() for row in models[name].objects.in_bulk(keys).values()
    ]


def model_name(row: Tracked | type[Tracked]) -> str:
    """As ``Revision.model`` stores it, such as ``sentence`` or ``parallel.task``."""
    return row._meta.label_lower.removeprefix("web.")


@cache
def _tracked_models() -> dict[str, Any]:
    """The models that have a history, by their ``model_name``."""
    return {model_name(model): model for model in apps.get_models() if issubclass(model, Tracked)}


def _assign(row: Tracked, values: Mapping[str, Any]) -> None:
    for name, value in values.items():
        setattr(row, name, value)


def files_version(project: Project) -> Hashable:
    """Differs once a file was read in or removed, which leaves no revisions to follow."""
    files = project.documents.filter(ready=True).order_by("pk")
    return project.pk, project.created, tuple(files.values_list("pk", "version"))


def last_change(project: Project) -> int:
    return project.changes.order_by("-pk").values_list("pk", flat=True).first() or 0


def changed_since(project: Project, change: int) -> tuple[list[Sentence], int]:
    """The sentences that later changes touched, removed ones too, and the last of those changes."""
    if (last := last_change(project)) == change:
        return [], last
    later = project.changes.filter(pk__gt=change, pk__lte=last)
    rows = Revision.objects.filter(change__in=later).values_list("model", "row")
    touched = {row for model, row in rows if model == "sentence"}
    return list(Sentence.objects.in_bulk(touched).values()), last
