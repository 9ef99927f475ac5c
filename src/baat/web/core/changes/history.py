"""The history of a project. Every change to people's work goes through this module.

An edit runs in one transaction while the project is locked. It is recorded as one ``Change``, with
a ``Revision`` for each row that it saved. ``undo`` uses those revisions. Conflicts are found by
optimistic locking: an edit checks that each row is still as the page showed it.
"""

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

# A writer that waits for SQLite's own lock sleeps for longer and longer. With many writers, some
# would wait for a very long time. So the threads wait for this lock instead.
_sqlite_write_lock = threading.RLock()

changed = Signal()
"""Sent with the ``recorder`` at the end of every edit, undo and redo, in the same transaction.

Receivers bring up to date whatever is derived from ``recorder.rows``.
"""


class Conflict(InputError):
    """Someone has changed ``row`` since the page showed it.

    ``current`` tells the person what is there now. ``override`` has the values that their request
    needs in order to replace it. ``by`` is the conflicting change: by default, the row's last.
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
        self.label = row.label()
        self.current = current
        self.override = override
        super().__init__(self.explain())

    def explain(self, reader: User | None = None) -> str:
        """The message for ``reader``. It names the author of the conflicting change."""
        if not self.author:
            return _("%s has changed in the meantime.") % self.label
        if self.author == reader:
            return _("%s: you changed this on another page in the meantime.") % self.label
        message = _("%(place)s: %(name)s changed this in the meantime.")
        return message % {"place": self.label, "name": self.author.username}


@contextmanager
def locked(project: Project) -> Iterator[None]:
    """A transaction in which nobody else writes to the project. Keep it short.

    It also reloads the project's tracked columns, which may have changed before the lock was taken.
    """
    with (
        _sqlite_write_lock if connection.vendor == "sqlite" else nullcontext(),
        transaction.atomic(),
    ):
        current = Project.objects.select_for_update(no_key=True).filter(pk=project.pk)
        _assign(project, current.values("version", *Project.TRACKED).get())
        yield


class Recorder:
    """Saves the rows of one change, and records the state of each before and after."""

    def __init__(self, change: Change) -> None:
        self.change = change
        self.rows: list[Tracked] = []
        self.revisions: list[Revision] = []

    def save(self, row: Tracked, **values: Any) -> None:
        """Give a row new values, or add a new row.

        Pass new lists, and never modify the row's own list. Otherwise the old state is lost.
        """
        before = row.state()
        if not row.pk:
            before["removed"] = True  # So an undo removes the new row.
        tagged_before = 0 if before["removed"] else getattr(row, "tagged", 0)
        _assign(row, values)
        derived = row.derive()
        _assign(row, derived)
        if row.pk:
            row.version += 1
            row.save(update_fields=["version", *values, *derived])
        else:
            row.save()
        tagged_after = 0 if row.removed else getattr(row, "tagged", 0)
        self.change.tagged += tagged_after - tagged_before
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
    """Run ``edit`` in one transaction, and record it as one entry of the history.

    ``screen`` is where Undo finds the entry, ``kind`` chooses its label, and ``details`` are stored
    with it. ``key`` is an idempotency key: if a change with that key exists, it is returned and
    ``edit`` is not run.
    """
    identity = {"project": project, "user": user, "key": key or uuid.uuid4().hex}
    with locked(project):
        if earlier := Change.objects.filter(**identity).first():
            return earlier
        return _run_edit(Change(**identity, screen=screen, kind=kind, details=details), edit)


def record(request: Request, edit: Edit, *, screen: str, kind: str, **details: Any) -> Change:
    """Call ``apply`` with the user, the project and the idempotency key of a request.

    An edit from the outbox has one key, so it can record only one change.
    """
    return apply(
        request.project, request.user, edit, screen=screen, kind=kind, key=request.key, **details
    )


def extend(change: Change, edit: Edit) -> None:
    """Add to an entry. Long work is done in steps, so that others can save between them."""
    with locked(change.project):
        change.refresh_from_db(fields=["state", "tagged"])
        if change.reversals.exists():
            raise InputError(Message("This was undone before it had ended."))
        _run_edit(change, edit)


def _run_edit(change: Change, edit: Edit) -> Change:
    """Run an edit, save its change and revisions, and queue retraining if that is needed."""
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


def expect_version(row: Tracked, version: int, **conflict: Any) -> None:
    """Raise a ``Conflict`` with the given arguments if the row is removed or at another version."""
    if row.removed:
        raise Conflict(row)
    if row.version != version:
        raise Conflict(row, **conflict)


def revisions_of(row: Tracked) -> QuerySet[Revision]:
    return Revision.objects.filter(model=model_name(row), row=row.pk).order_by("pk")


def rows_of(change: Change) -> list[Tracked]:
    """The rows that a change touched, as they are now."""
    ids_by_model = defaultdict(list)
    touched = change.revisions.order_by("pk").values_list("model", "row")
    for model, pk in dict.fromkeys(touched):
        ids_by_model[model].append(pk)
    rows: list[Tracked] = []
    for model, ids in ids_by_model.items():
        rows += _tracked_models()[model].objects.in_bulk(ids).values()
    return rows


def model_name(row: Tracked | type[Tracked]) -> str:
    """The name in ``Revision.model``, such as ``sentence`` or ``parallel.task``."""
    return row._meta.label_lower.removeprefix("web.")


@cache
def _tracked_models() -> dict[str, Any]:
    """The models that have a history, by their ``model_name``."""
    return {model_name(model): model for model in apps.get_models() if issubclass(model, Tracked)}


def _assign(row: Tracked, values: Mapping[str, Any]) -> None:
    for name, value in values.items():
        setattr(row, name, value)


def files_version(project: Project) -> Hashable:
    """A cache key that changes when a document is added, removed or renamed.

    Adding or removing a document records no revisions for its sentences, so ``changed_since`` does
    not report them.
    """
    files = project.documents.filter(ready=True).order_by("pk")
    return project.pk, project.created, tuple(files.values_list("pk", "version"))


def last_change(project: Project) -> int:
    """The id of the project's latest change, or 0 if there is none."""
    return project.changes.order_by("-pk").values_list("pk", flat=True).first() or 0


def changed_since(project: Project, change: int) -> tuple[list[Sentence], int]:
    """The sentences that were changed or removed after that change, and the latest change's id."""
    last = last_change(project)
    if last == change:
        return [], last
    later = project.changes.filter(pk__gt=change, pk__lte=last)
    rows = Revision.objects.filter(change__in=later).values_list("model", "row")
    touched = {row for model, row in rows if model == "sentence"}
    return list(Sentence.objects.in_bulk(touched).values()), last
