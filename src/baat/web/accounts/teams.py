"""Managing accounts and roles.

A workbench always has at least one administrator, and each project at least one manager.
"""

import secrets
import threading
import time
from collections.abc import Iterator
from contextlib import contextmanager
from typing import NamedTuple

from django.core.exceptions import PermissionDenied
from django.db import transaction
from django.db.models import QuerySet
from django.utils.translation import gettext as _

from baat.errors import InputError
from baat.web.accounts import signing_in
from baat.web.core.changes import history
from baat.web.models import Project, Role, User

PASSWORD_CHARACTERS = "abcdefghjkmnpqrstuvwxyz23456789"
"""Characters that are easy to confuse on paper, such as 1 and l, are left out."""
PASSWORD_MINUTES = 10
"""How long the administrator can still read a new password."""


class _NewPassword(NamedTuple):
    """A generated password that an administrator has still to give to its user."""

    text: str
    hashed: str
    administrator: int
    expires: float


_new_passwords: dict[int, _NewPassword] = {}
"""New passwords by user id. They are only in the server's memory, and never on a disk."""


def new_password(user: User, administrator: User) -> None:
    """Save the account with a new random password. This ends all of the user's sessions."""
    password = "-".join(
        "".join(secrets.choice(PASSWORD_CHARACTERS) for _ in range(4)) for _ in range(3)
    )
    user.set_password(password)
    user.save(update_fields=["password"] if user.pk else None)
    signing_in.unblock(user.username)
    seconds = 60 * PASSWORD_MINUTES
    new = _NewPassword(password, user.password, administrator.pk, time.monotonic() + seconds)
    _new_passwords[user.pk] = new
    timer = threading.Timer(seconds, _forget_old_passwords)
    timer.daemon = True
    timer.start()


def password_to_hand_over(user: User, administrator: User) -> str | None:
    """The password that this administrator has just made for the user, if it is still valid."""
    _forget_old_passwords()
    new = _new_passwords.get(user.pk)
    if new and new.administrator == administrator.pk and new.hashed == user.password:
        return new.text
    return None


def _forget_old_passwords() -> None:
    for account, new in list(_new_passwords.items()):
        if new.expires <= time.monotonic():
            _new_passwords.pop(account, None)


@contextmanager
def administering(administrator: User) -> Iterator[None]:
    """A transaction in which only this administrator changes accounts.

    Without the lock, two administrators could remove each other at the same moment.
    """
    with transaction.atomic():
        current = User.objects.filter(is_superuser=True, is_active=True).order_by("pk")
        if administrator not in current.select_for_update(no_key=True):
            raise PermissionDenied
        yield


def deactivate(user: User, administrator: User) -> list[Project]:
    """Stop a user from signing in.

    The administrator becomes the manager of each project that has no other manager. Those projects
    are returned.
    """
    user.is_active = False
    user.set_unusable_password()  # Otherwise old sessions would work after a reactivation.
    user.save(update_fields=["is_active", "password"])
    managed = Project.objects.filter(memberships__user=user, memberships__role=Role.MANAGER)
    taken_over = []
    for project in managed.select_for_update(no_key=True, of=["self"]):
        if not members_with_role(project, Role.MANAGER).exists():
            _store_role(project, administrator, Role.MANAGER)
            taken_over.append(project)
    return taken_over


def members_with_role(project: Project, least: Role) -> QuerySet[User]:
    """The members who can sign in and have at least that role."""
    members = project.memberships.filter(role__gte=least).values("user")
    return User.objects.filter(pk__in=members, is_active=True).order_by("username")


def set_role(project: Project, manager: User, user: User, role: Role | None) -> None:
    """Add a member or change their role. With ``None``, remove the member but keep their work."""

    def edit(recorder: history.Recorder) -> None:
        if role != Role.MANAGER and list(members_with_role(project, Role.MANAGER)) == [user]:
            raise InputError(_("A project needs a manager. Make someone else a manager first."))
        if role:
            _store_role(project, user, role)
        else:
            project.memberships.filter(user=user).delete()

    kind = "set_role" if role else "remove_member"
    history.apply(
        project, manager, edit, screen="members", kind=kind, name=user.username, role=role
    )


def _store_role(project: Project, user: User, role: Role) -> None:
    project.memberships.update_or_create(user=user, defaults={"role": role})
