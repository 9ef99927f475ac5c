"""Undo and redo, for every screen.

This is selective undo, by a three-way merge. A row's state is cut into parts: its columns, and
each word of a sentence. Only the parts that a change altered are put back, so later work on other
parts stays. Later work on the same part is never lost either. If it is the author's own, that part
is left alone. If it is someone else's, the undo is refused.
"""

from collections.abc import Collection
from dataclasses import dataclass
from typing import Any

from django.core.exceptions import PermissionDenied
from django.db import IntegrityError
from django.db.models import Exists, OuterRef
from django.dispatch import Signal
from django.utils.translation import gettext as _

from baat.errors import InputError
from baat.web.core.changes import history
from baat.web.models import Change, Project, Revision, Role, Tracked, User

Part = str | int
"""The name of a column, the number of a word, or one of the two below."""
FORMS = "forms of the words"
"""A part that changes when words are split or joined."""
FINISHED = "is finished"
"""A part that holds the result of ``Tracked.is_finished``."""
STRUCTURE: set[Part] = {"removed", FORMS}
"""The parts that decide whether a row exists and how its words are numbered."""
INDIVISIBLE = STRUCTURE | {"tagset_json"}
"""A change to one of these parts is undone completely or not at all.

Half of a split, a join or a renaming of tags would leave the data inconsistent.
"""

restoring = Signal()
"""Sent before an undo or a redo of ``change`` gives a ``row`` new ``values``.

The other arguments are the ``user`` and their ``role``. To refuse the undo or redo, a receiver
raises an ``InputError``.
"""


def next_undo(project: Project, user: User, screen: str) -> Change | None:
    """This person's last change on that screen that is still in effect."""
    own = project.changes.filter(user=user, screen=screen, undoes=None, state=Change.State.DONE)
    return own.filter(Exists(Revision.objects.filter(change=OuterRef("pk")))).last()


def next_redo(project: Project, user: User, screen: str) -> Change | None:
    """The change that this person last undid on that screen, unless they made a new one since."""
    own = project.changes.filter(user=user, screen=screen)
    newest = own.filter(undoes=None).values_list("pk", flat=True).last() or 0
    undone = own.filter(pk__gt=newest, kind="undo", undoes__state=Change.State.UNDONE).last()
    return undone and undone.undoes


def reverse(change: Change, user: User, role: Role, *, redo: bool = False, key: str = "") -> Change:
    """Undo or redo ``change``, and return the new entry of the history.

    If a row stays as it is because of later work, the entry's detail ``kept`` names that row.
    """

    def edit(recorder: history.Recorder) -> None:
        change.refresh_from_db(fields=["state"])
        if change.undoes_id or not change.revisions.exists():
            raise InputError(_("This change cannot be undone here."))
        if redo != (change.state == Change.State.UNDONE):
            raise InputError(
                _("This was already redone.") if redo else _("This was already undone.")
            )
        recorder.change.undoes = change
        plans = _plan_reversals(change)
        blocked = [plan for plan in plans if plan.overwritten]
        for plan in blocked:
            plan.raise_if_blocked(unless_by={user.pk, change.user_id})
        if blocked and any(plan.changed & INDIVISIBLE for plan in plans):
            plans = []
        plans = [plan for plan in plans if plan.values or not plan.overwritten]
        for plan in plans:
            if role < plan.row.LEAST_ROLE:
                raise PermissionDenied
            restoring.send(
                None, change=change, row=plan.row, values=plan.values, user=user, role=role
            )
            recorder.save(plan.row, **plan.values)
        if plans:
            change.state = Change.State.DONE if redo else Change.State.UNDONE
        elif change == next_undo(change.project, user, change.screen):
            change.state = Change.State.KEPT  # Otherwise Undo could never reach earlier changes.
        else:
            blocked[0].raise_if_blocked()
            raise InputError(_("%s has changed in the meantime.") % blocked[0].row.label())
        change.save(update_fields=["state"])
        if blocked:
            recorder.change.details = {"kept": blocked[0].row.label()}

    kind = "redo" if redo else "undo"
    try:
        return history.apply(change.project, user, edit, screen=change.screen, kind=kind, key=key)
    except IntegrityError:
        raise InputError(_("Later work has taken its place. Undo that first.")) from None


def later_change_error(row: Tracked, later: Change) -> InputError:
    """The error that names the later change which prevents an undo."""
    message = _("%(place)s: %(name)s changed this afterwards. Undo that first.")
    return InputError(message % {"place": row.label(), "name": later.user.username})


def last_change_to(row: Tracked, parts: Collection[Part]) -> Change | None:
    """The last change that altered any of these parts of a row."""
    for revision in history.revisions_of(row).reverse().iterator(100):
        if _differences(_parts(row, revision.before), _parts(row, revision.after)) & set(parts):
            return revision.change
    return None


@dataclass
class _RowReversal:
    """What an undo or a redo will do to one row."""

    row: Tracked
    changed: set[Part]
    """The parts that ``step`` altered."""
    overwritten: set[Part]
    """The parts that later work has altered, which must stay."""
    values: dict[str, Any]
    """The new values of the row's columns."""
    step: Change
    """The entry that is reversed: the change itself, or its latest undo or redo."""

    def raise_if_blocked(self, unless_by: Collection[int] = ()) -> None:
        """Raise an error if a later change overwrote a part, unless one of those users made it."""
        for part in self.overwritten:
            later = last_change_to(self.row, [part])
            if later and later.pk > self.step.pk and later.user_id not in unless_by:
                raise later_change_error(self.row, later)


def _plan_reversals(change: Change) -> list[_RowReversal]:
    """Plan the reversal of each row of a change.

    A redo reverses the last undo, and the next undo reverses that redo.
    """
    step = change.reversals.filter(revisions__isnull=False).order_by("pk").last() or change
    rows = {(history.model_name(row), row.pk): row for row in history.rows_of(step)}
    # A change may save a row twice. Take the state before the first save and after the last.
    before: dict[tuple[str, int], dict[str, Any]] = {}
    after: dict[tuple[str, int], dict[str, Any]] = {}
    for revision in step.revisions.order_by("-pk"):
        before[revision.model, revision.row] = revision.before
        after.setdefault((revision.model, revision.row), revision.after)
    return [
        _plan_reversal(rows[key], before[key], after[key], step) for key in after if key in rows
    ]


def _plan_reversal(
    row: Tracked, before: dict[str, Any], after: dict[str, Any], step: Change
) -> _RowReversal:
    """The three-way merge of a row's states ``before`` the step, ``after`` it, and now."""
    state = row.state()
    # Old revisions lack the columns that were added later, and have some that are gone.
    before = {name: before.get(name, value) for name, value in state.items()}
    after = {name: after.get(name, value) for name, value in state.items()}
    old = _parts(row, before)
    new = _parts(row, after)
    now = _parts(row, state)
    changed = _differences(old, new)
    changed_later = _differences(new, now)
    target = state
    if changed & STRUCTURE:
        # The row was added, removed, split or joined, so it can only be restored as a whole.
        overwritten = changed_later
        if not changed_later:
            target = before
    elif changed_later & STRUCTURE:
        overwritten = changed_later & STRUCTURE
    elif now[FINISHED] and not new[FINISHED]:
        overwritten = {FINISHED}
    else:
        overwritten = (changed & changed_later) - {FINISHED}
        target = _merged(state, before, changed - overwritten)
    values = {
        name: row._meta.get_field(name).to_python(value)  # type: ignore[union-attr]
        for name, value in target.items()
        if value != state[name]
    }
    return _RowReversal(row, changed, overwritten, values, step)


def _parts(row: Tracked, state: dict[str, Any]) -> dict[Part, Any]:
    """Cut a row's state into the parts that can be restored separately."""
    parts: dict[Part, Any] = {name: value for name, value in state.items() if name != "words"}
    parts[FINISHED] = row.is_finished(state)
    if words := state.get("words"):
        parts[FORMS] = [word["form"] for word in words]
        parts.update(enumerate(words))
    return parts


def _differences(first: dict[Part, Any], second: dict[Part, Any]) -> set[Part]:
    return {part for part in first.keys() | second.keys() if first.get(part) != second.get(part)}


def _merged(state: dict[str, Any], other: dict[str, Any], parts: set[Part]) -> dict[str, Any]:
    """``state``, with these parts taken from ``other``."""
    merged = {name: other[name] if name in parts else value for name, value in state.items()}
    if "words" in state:
        merged["words"] = [
            other["words"][number] if number in parts else word
            for number, word in enumerate(state["words"])
        ]
    return merged
