"""People's accounts and roles. A workbench keeps an administrator, and each project a manager."""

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

LETTERS = "abcdefghjkmnpqrstuvwxyz23456789"
"""None is mistaken for another on paper."""
PASSWORD_MINUTES = 10


class _NewPassword(NamedTuple):
    text: str
    hashed: str
    administrator: int
    expires: float


_new_passwords: dict[int, _NewPassword] = {}
"""By account. They are kept only in the server's memory, and never written to a disk."""


def new_password(user: User, administrator: User) -> None:
    """Save the account with a password to hand over. That signs them out everywhere."""
    password = "-".join("".join(secrets.choice(LETTERS) for _ in range(4)) for _ in range(3))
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
    """The one that this administrator has just made, if it is still the account's password."""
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
    """One at a time, so that two administrators cannot remove each other."""
    with transaction.atomic():
        current = User.objects.filter(is_superuser=True, is_active=True).order_by("pk")
        if administrator not in current.select_for_update(no_key=True):
            raise PermissionDenied
        yield


def deactivate(user: User, administrator: User) -> list[Project]:
    """Gives the projects that only they managed, which the administrator takes over."""
    user.is_active = False
    user.set_unusable_password()  # Or their sessions would come back with the account.
    user.save(update_fields=["is_active", "password"])
    managed = Project.objects.filter(memberships__user=user, memberships__role=Role.MANAGER)
    orphans = []
    for project in managed.select_for_update(no_key=True, of=["self"]):
        if not having(project, Role.MANAGER).exists():
            _give(project, administrator, Role.MANAGER)
            orphans.append(project)
    return orphans


def having(project: Project, least: Role) -> QuerySet[User]:
    """The members who can sign in and have at least that role."""
    members = project.memberships.filter(role__gte=least).values("user")
    return User.objects.filter(pk__in=members, is_active=True).order_by("username")


def set_role(project: Project, manager: User, user: User, role: Role | None) -> None:
    """Add a member, change their role, or with none remove them. Their work stays."""

    def edit(recorder: history.Recorder) -> None:
        if role != Role.MANAGER and list(having(project, Role.MANAGER)) == [user]:
            raise InputError(_("A project needs a manager. Make someone else a manager first."))
        if role:
            _give(project, user, role)
        else:
            project.memberships.filter(user=user).delete()

    kind = "set_role" if role else "remove_member"
    history.apply(
        project, manager, edit, screen="members", kind=kind, name=user.username, role=role
    )


def _give(project: Project, user: User, role: Role) -> None:
    project.memberships.update_or_create(user=user, defaults={"role": role})
