"""What several screens offer in the same way: Rename, Remove, Put back, Undo and Redo."""

from typing import Any, TypeVar

from django.contrib import messages
from django.db.models import QuerySet
from django.shortcuts import get_object_or_404
from django.utils.translation import gettext as _

from baat.errors import InputError
from baat.web.core.changes import history, undo
from baat.web.core.pages.access import Request, checked
from baat.web.models import Change, Tracked

MAX_NAME = 255
Row = TypeVar("Row", bound=Tracked)


def rename(request: Request, rows: QuerySet[Row], pk: int, *, screen: str, kind: str) -> Row:
    """Carry out the form of ``parts/rename.html``. Its ``was`` is the name that the page showed."""
    name = " ".join(checked(request.POST.get("name", ""), str).split())
    if not 0 < len(name) <= MAX_NAME:
        raise InputError(_("A name has from 1 to %d characters.") % MAX_NAME)
    with history.locked(request.project):
        row = get_object_or_404(rows, pk=pk)
        if str(row) not in (request.POST.get("was"), name):
            raise history.Conflict(row, current=str(row), override={"was": str(row)})
        save(request, row, {"name": name}, screen=screen, kind=kind)
    return row


def set_removed(
    request: Request,
    rows: QuerySet[Row],
    pk: int,
    *,
    removed: bool = True,
    screen: str,
    kind: str,
    message: str = "",
) -> Row:
    """Remove one of the rows or put it back, and say so. ``message`` has ``%s`` for its name.

    ``rows`` includes the removed ones: if another page has done the same first, that is no error.
    """
    with history.locked(request.project):
        row = get_object_or_404(rows, pk=pk)
        if row.removed != removed:
            save(request, row, {"removed": removed}, screen=screen, kind=kind)
    default_message = _("%s was removed.") if removed else _("%s was put back.")
    messages.success(request, (message or default_message) % row)
    return row


def save(request: Request, row: Tracked, values: dict[str, Any], *, screen: str, kind: str) -> None:
    """Save one row as an entry of the history, which shows the row's new name."""

    def edit(recorder: history.Recorder) -> None:
        recorder.save(row, **values)
        recorder.change.details = {"name": str(row)}

    history.record(request, edit, screen=screen, kind=kind)


def reversible(request: Request, screen: str) -> dict[str, Change | None]:
    """The changes that Undo and Redo would act on, as ``parts/undo.html`` takes them."""
    return {
        "undo": undo.next_undo(request.project, request.user, screen),
        "redo": undo.next_redo(request.project, request.user, screen),
    }
