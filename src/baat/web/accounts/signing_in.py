"""Getting in: the secret link, the first account, and limits on guessing passwords."""

from datetime import timedelta
from urllib.parse import urlencode

from django.conf import settings
from django.contrib.auth.hashers import UNUSABLE_PASSWORD_PREFIX, make_password
from django.urls import reverse
from django.utils import timezone
from django.utils.crypto import salted_hmac

from baat.web.models import LoginAttempt, User

WINDOW = timedelta(minutes=15)
TRIES, TRIES_OF_ADDRESS, TRIES_OF_NAME = 5, 50, 100
"""For one name from one address, from one address, and for one name.

A classroom shares an address, and a stranger should not easily lock someone out.
"""


def secret(purpose: str) -> str:
    return salted_hmac(f"baat {purpose}", "", algorithm="sha256").hexdigest()[:40]


def owner() -> User:
    """The first administrator. Working alone, they have no password until a team needs one."""
    if found := User.objects.filter(is_superuser=True, is_active=True).first():
        return found
    values = {"is_superuser": True, "is_active": True, "password": make_password(None)}
    return User.objects.update_or_create(username="owner", defaults=values)[0]


def needs_first_account() -> bool:
    administrators = User.objects.filter(is_superuser=True, is_active=True)
    return not administrators.exclude(password__startswith=UNUSABLE_PASSWORD_PREFIX).exists()


def entrance(then: str = "") -> str:
    """The path that whoever starts the server should open."""
    if not settings.WORKSPACE.alone and not needs_first_account():
        return then or reverse("projects")
    purpose = "enter" if settings.WORKSPACE.alone else "setup"
    query = {"key": secret(purpose)} | ({"next": then} if then else {})
    return f"{reverse(purpose)}?{urlencode(query)}"


def may_try(username: str, address: str) -> bool:
    """Count an attempt before it is judged, so that many at once gain nothing."""
    LoginAttempt.objects.filter(created__lt=timezone.now() - WINDOW).delete()
    attempt = LoginAttempt.objects.create(username=_name(username), address=address[:64])
    named = LoginAttempt.objects.filter(username=attempt.username)
    allowed = (
        named.filter(address=attempt.address).count() <= TRIES
        and named.count() <= TRIES_OF_NAME
        and LoginAttempt.objects.filter(address=attempt.address).count() <= TRIES_OF_ADDRESS
    )
    if not allowed:
        attempt.delete()
    return allowed


def forgive(username: str, address: str) -> None:
    LoginAttempt.objects.filter(username=_name(username), address=address[:64]).delete()


def unblock(username: str) -> None:
    LoginAttempt.objects.filter(username=_name(username)).delete()


def _name(username: str) -> str:
    return User.normalize_username(username.strip()).replace("\0", "").casefold()[:150]
