"""The folder that holds a workbench's work, and how that workbench is served."""

import ipaddress
import json
import os
import secrets
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import asdict, dataclass, replace
from pathlib import Path
from typing import Any
from urllib.parse import parse_qsl, unquote, urlsplit

from baat.errors import InputError
from baat.extras import optional
from baat.messages import Technical
from baat.storage import atomic_write

VARIABLE = "BAAT_WORKBENCH"
"""The environment variable that passes the open workspace to the settings and to child processes.
"""
SQLITE = "baat.sqlite3"
"""The database file of a workspace that uses SQLite."""
POSTGRESQL = "uses-postgresql"
"""An empty file that marks a workspace that uses PostgreSQL."""


@dataclass(frozen=True)
class Workspace:
    """The folder and the database of a workbench, and the options with which it is served."""

    folder: str = "."
    database: str = ""
    """A PostgreSQL URL. Without one, the database is a file in the folder."""
    host: str = "127.0.0.1"
    url: str = ""
    """The address at which a proxy serves the workbench."""
    accounts: bool = False
    """Whether people must sign in even if only this computer can reach the workbench."""

    @staticmethod
    def current() -> "Workspace":
        """The workspace that this process, or the process that started it, has opened."""
        return Workspace(**json.loads(os.environ.get(VARIABLE, "{}")))

    def open(self) -> None:
        """Make the folder if it is new, and set Django up to use it."""
        import django

        resolved = replace(self, folder=str(self.path))
        resolved._check_process()
        self.database_settings()
        self._check_database()
        self.path.mkdir(mode=0o700, parents=True, exist_ok=True)
        for folder in self.uploads, self.taggers, self.backups:
            folder.mkdir(mode=0o700, exist_ok=True)
        if not self.secret:
            (self.path / "secret.key").touch(mode=0o600)
            with atomic_write(self.path / "secret.key") as stream:
                stream.write(secrets.token_urlsafe(50).encode())
        os.environ[VARIABLE] = json.dumps(asdict(resolved))
        os.environ["DJANGO_SETTINGS_MODULE"] = "baat.web.settings"
        django.setup()

    def remember_database(self) -> None:
        """If the workspace uses PostgreSQL, mark its folder, so that it is never opened with
        SQLite.
        """
        if self.database:
            (self.path / POSTGRESQL).touch()

    def _check_process(self) -> None:
        """Django ignores a second set-up, and would go on using the first workspace."""
        from django.conf import settings

        if settings.configured and getattr(settings, "WORKSPACE", None) != self:
            message = (
                "this Python process already uses Django, with another workspace or other options. "
                "Start Python again to open this workspace."
            )
            raise InputError(message, self.folder)

    def _check_database(self) -> None:
        """Refuse to open a SQLite workspace with PostgreSQL, or the reverse.

        The work would seem to be lost, and a backup would not contain it.
        """
        if not self.database and (self.path / POSTGRESQL).exists():
            advice = Technical("this workspace uses PostgreSQL. Give its `database=`.")
            raise InputError(advice, self.folder)
        if self.database and (self.path / SQLITE).exists():
            message = "this workspace does not use PostgreSQL. Move it there by backup and restore."
            raise InputError(message, self.folder)

    @contextmanager
    def database_errors(self) -> Iterator[None]:
        """Turn a database error into an ``InputError`` of one line."""
        from django.db import DatabaseError

        try:
            yield
        except DatabaseError as error:
            cause = str(error).strip().partition("\n")[0]
            raise InputError(f"the database cannot be used: {cause}", self.folder) from None

    @property
    def path(self) -> Path:
        return Path(self.folder).resolve()

    @property
    def uploads(self) -> Path:
        return self.path / "uploads"

    @property
    def taggers(self) -> Path:
        return self.path / "taggers"

    @property
    def backups(self) -> Path:
        return self.path / "backups"

    @property
    def secret(self) -> str:
        """The workspace's secret key. It is empty if the folder is not a workspace yet."""
        file = self.path / "secret.key"
        return file.read_text(encoding="ascii").strip() if file.is_file() else ""

    @property
    def alone(self) -> bool:
        """Whether one person uses it on this computer. A secret link then replaces signing in."""
        return is_loopback(self.host) and not self.url and not self.accounts

    def database_settings(self) -> dict[str, Any]:
        """The entry for Django's ``DATABASES`` setting."""
        if not self.database:
            return {
                "ENGINE": "django.db.backends.sqlite3",
                "NAME": self.path / SQLITE,
                "OPTIONS": {
                    "init_command": "PRAGMA journal_mode=WAL; PRAGMA synchronous=FULL",
                    "transaction_mode": "IMMEDIATE",
                    "timeout": 60,
                },
            }
        try:
            url = urlsplit(self.database)
            port = url.port
            if url.scheme not in ("postgres", "postgresql") or not url.path.strip("/"):
                raise ValueError
        except ValueError:
            message = Technical("`database=` takes postgresql://USER:PASSWORD@HOST/NAME.")
            raise InputError(message) from None
        optional("psycopg", "postgres", '"psycopg[binary]"')
        return {
            "ENGINE": "django.db.backends.postgresql",
            "NAME": unquote(url.path.strip("/")),
            "USER": unquote(url.username or ""),
            "PASSWORD": unquote(url.password or ""),
            "HOST": unquote(url.hostname or ""),
            "PORT": port or "",
            "OPTIONS": {"connect_timeout": 10} | dict[str, Any](parse_qsl(url.query)),
        }


def address_of(host: str) -> ipaddress.IPv4Address | ipaddress.IPv6Address | None:
    """The IP address that ``host`` spells, or ``None`` if it is a name."""
    try:
        return ipaddress.ip_address(host.strip("[]"))
    except ValueError:
        return None


def is_loopback(host: str) -> bool:
    address = address_of(host)
    return address.is_loopback if address else host == "localhost"
