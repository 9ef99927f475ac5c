"""Signing in: the secret link, the first account, and rate limits on password attempts."""

from datetime import timedelta
from urllib.parse import urlencode

from django.conf import settings
from django.contrib.auth.hashers import UNUSABLE_PASSWORD_PREFIX, make_password
from django.urls import reverse
from django.utils import timezone
from django.utils.crypto import salted_hmac

from baat.web.models import LoginAttempt, User

ATTEMPT_WINDOW = timedelta(minutes=15)
"""Only the failed attempts in this period count towards the limits below."""
MAX_PER_NAME_AND_ADDRESS = 5
"""The most failed attempts for one username from one IP address."""
MAX_PER_ADDRESS = 50
"""This limit is higher, because a whole classroom may share one address."""
MAX_PER_NAME = 100
"""This limit is the highest, so that a stranger cannot easily lock someone out."""


def secret(purpose: str) -> str:
    """The key in a secret link. It is derived from the workspace's secret key and ``purpose``."""
    return salted_hmac(f"baat {purpose}", "", algorithm="sha256").hexdigest()[:40]


def owner() -> User:
    """The first administrator, who is created if there is none.

    An owner who works alone has no password.
    """
    if administrator := User.objects.filter(is_superuser=True, is_active=True).first():
        return administrator
    values = {"is_superuser": True, "is_active": True, "password": make_password(None)}
    return User.objects.update_or_create(username="owner", defaults=values)[0]


def needs_first_account() -> bool:
    """Whether no administrator has a password yet."""
    administrators = User.objects.filter(is_superuser=True, is_active=True)
    return not administrators.exclude(password__startswith=UNUSABLE_PASSWORD_PREFIX).exists()


def start_path(next_page: str = "") -> str:
    """The path to open when the server has started. It has a secret key if one is needed."""
    if not settings.WORKSPACE.alone and not needs_first_account():
        return next_page or reverse("projects")
    purpose = "enter" if settings.WORKSPACE.alone else "setup"
    query = {"key": secret(purpose)} | ({"next": next_page} if next_page else {})
    return f"{reverse(purpose)}?{urlencode(query)}"


def allow_attempt(username: str, address: str) -> bool:
    """Record an attempt to sign in, and return whether it is within the limits.

    The attempt is recorded before the password is checked. Otherwise many simultaneous attempts
    could all pass the limits.
    """
    LoginAttempt.objects.filter(created__lt=timezone.now() - ATTEMPT_WINDOW).delete()
    attempt = LoginAttempt.objects.create(username=_normalised(username), address=address[:64])
    same_name = LoginAttempt.objects.filter(username=attempt.username)
    allowed = (
        same_name.filter(address=attempt.address).count() <= MAX_PER_NAME_AND_ADDRESS
        and same_name.count() <= MAX_PER_NAME
        and LoginAttempt.objects.filter(address=attempt.address).count() <= MAX_PER_ADDRESS
    )
    if not allowed:
        attempt.delete()
    return allowed


def clear_attempts(username: str, address: str) -> None:
    """Delete the attempts for this name from this address, after a correct password."""
    LoginAttempt.objects.filter(username=_normalised(username), address=address[:64]).delete()


def unblock(username: str) -> None:
    """Delete the attempts for this name from every address."""
    LoginAttempt.objects.filter(username=_normalised(username)).delete()


def _normalised(username: str) -> str:
    return User.normalize_username(username.strip()).replace("\0", "").casefold()[:150]
