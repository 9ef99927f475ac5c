"""Accounts, and the attempts to sign in to them."""

from django.contrib.auth.models import AbstractUser
from django.db import models
from django.utils import timezone


class User(AbstractUser):
    """An account. A superuser is an administrator, who creates projects and manages all of them.

    Accounts are deactivated, never deleted, as the history names them.
    """

    @property
    def author_id(self) -> str:
        """Identifies the user's unsent edits in a browser.

        It is the same after a backup is restored, and differs between workspaces.
        """
        return f"{self.pk}-{self.date_joined:%Y%m%d%H%M%S%f}"


class LoginAttempt(models.Model):
    """An attempt to sign in that has not succeeded. These are counted for rate limiting."""

    username = models.CharField(max_length=150)
    address = models.CharField(max_length=64)
    created = models.DateTimeField(default=timezone.now, db_index=True)
