"""The one way to change people's work: locked, recorded, applied once, and possible to undo."""

import threading
import uuid
from collections import defaultdict
from collections.abc import Callable, Iterator
from contextlib import contextmanager, nullcontext
from typing import Any

from django.apps import apps
from django.db import IntegrityError, connection, transaction
from django.db.models import QuerySet
from django.dispatch import Signal
from django.utils.translation import gettext as _

from baat.errors import InputError
from baat.web import jobs
from baat.web.models import Change, Project, Revision, Tracked, User

# SQLite's own waiting is by ever longer sleeps, which would starve some of many writers.
_turn = threading.RLock()

restoring = Signal()
"""An undo of ``change`` is about to give ``row`` its old ``state``. An InputError refuses it."""
restored = Signal()
"""An undo has restored ``rows``, and can still save more with its ``recorder``."""


class Conflict(Exception):
    """Someone changed ``row`` since the page last saw it."""

    def __init__(self, row: Tracked) -> None:
        revisions = Revision.objects.filter(model=_name(row), row=row.pk)
        self.row = row
        self.by = revisions.values_list("change__user__username", flat=True).last() or ""
        message = _("%(name)s changed this in the meantime, so your change was not saved.")
        super().__init__(message % {"name": self.by or _("Someone")})


@contextmanager
def locked(project: Project) -> Iterator[None]:
    """A transaction in which nobody else writes to the project. Keep it short."""
    with _turn if connection.vendor == "sqlite" else nullcontext(), transaction.atomic():
        current = Project.objects.select_for_update(no_key=True).filter(pk=project.pk)
        project.tagset_json = current.values_list("tagset_json", flat=True).get()
        yield


class Recorder:
    def __init__(self, change: Change) -> None:
        self.change = change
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
        self.revisions.append(
            Revision(model=_name(row), row=row.pk, before=before, after=row.state())
        )


def apply(
    project: Project,
    user: User,
    edit: Callable[[Recorder], object],
    *,
    screen: str,
    kind: str,
    key: str = "",
    **details: Any,
) -> Change:
    """Run ``edit``, which reads rows, checks their versions and saves them: all or nothing.

    If the change named ``key`` was made before, it is returned and nothing is run.
    """
    if len(key) > 64 or not key.isprintable():
        raise InputError(_("This request is not in the form that was expected."))
    identity = {"project": project, "user": user, "key": key or uuid.uuid4().hex}
    with locked(project):
        if earlier := Change.objects.filter(**identity).first():
            return earlier
        recorder = Recorder(Change(**identity, screen=screen, kind=kind, details=details))
        edit(recorder)
        recorder.change.save()
        for revision in recorder.revisions:
            revision.change = recorder.change
        Revision.objects.bulk_create(recorder.revisions)
        if any(_teaches(revision.model) for revision in recorder.revisions):
            jobs.retrain_soon(project)
        return recorder.change


def expect(row: Tracked, version: int) -> None:
    if row.removed or row.version != version:
        raise Conflict(row)


def undoable(project: Project, user: User, screen: str) -> QuerySet[Change]:
    """A person's line of undo on one screen."""
    return _standing(project).filter(user=user, screen=screen)


def _standing(project: Project) -> QuerySet[Change]:
    return project.changes.filter(undone_by=None, undoes=None)


def undo(
    project: Project,
    user: User,
    *,
    screen: str,
    key: str = "",
    change: Change | None = None,
    check: Callable[[Tracked, dict[str, Any]], object] = lambda row, state: None,
) -> Change:
    """Undo ``change``, or else the last that this person made on that screen.

    It is refused if any row has changed since, or if ``check`` objects to a row's old state.
    """

    def edit(recorder: Recorder) -> None:
        own = _standing(project).filter(pk=change.pk) if change else undoable(project, user, screen)
        if not (target := own.last()) or not target.revisions.exists():
            raise InputError(_("There is nothing to undo."))
        recorder.change.undoes = target
        rows = {(_name(row), row.pk): row for row in rows_of(target)}
        for revision in target.revisions.order_by("-pk"):
            row = rows[revision.model, revision.row]
            # A revision lacks the columns that were added after it.
            if row.state() != row.state() | revision.after:
                raise Conflict(row)
            check(row, revision.before)
            restoring.send(None, change=target, row=row, state=revision.before)
            recorder.save(row, **revision.before)
        restored.send(None, recorder=recorder, rows=list(rows.values()))

    try:
        return apply(project, user, edit, screen=screen, kind="undo", key=key)
    except IntegrityError:
        raise InputError(_("Later work has taken its place. Undo that first.")) from None


def rows_of(change: Change) -> list[Tracked]:
    """The rows that a change touched, as they are now."""
    ids = defaultdict(list)
    for model, row in dict.fromkeys(change.revisions.order_by("pk").values_list("model", "row")):
        ids[model].append(row)
    return [
        row for model, keys in ids.items() for row in _model(model).objects.in_bulk(keys).values()
    ]


def _name(row: Tracked) -> str:
    return row._meta.label_lower.removeprefix("web.")


def _model(name: str) -> Any:
    return apps.get_model(name if "." in name else f"web.{name}")


def _teaches(model: str) -> bool:
    """Whether the tagger learns from such rows. Those of other apps have a dot in their name."""
    return model != "annotation" and "." not in model


def _assign(row: Tracked, values: dict[str, Any]) -> None:
    for name, value in values.items():
        setattr(row, name, value)
