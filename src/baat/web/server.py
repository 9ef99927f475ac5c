"""Starting the workbench: one server for a workspace, on a database that is up to date."""

import gc
import socket
import sys
import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import replace
from datetime import UTC, datetime
from typing import Any
from urllib.parse import urlsplit

from django.core.management import call_command
from django.db import connection
from filelock import FileLock, Timeout
from waitress.server import create_server

from baat.errors import InputError, notes
from baat.web import worker
from baat.web.workspace import Workspace, address_of, is_loopback

THREADS = 8
SWITCH_INTERVAL = 0.001
"""A save gives up Python's lock at each query, and a busy thread may then keep it this long."""


@contextmanager
def opened(workspace: Workspace) -> Iterator[None]:
    """Have the workspace to oneself, with its database migrated."""
    workspace.open()
    lock = FileLock(workspace.path / "server.lock", timeout=0)
    try:
        lock.acquire()
    except Timeout:
        raise InputError("a workbench is already running here.", workspace.folder) from None
    try:
        with workspace.database_errors():
            migrate(workspace)
        workspace.remember_database()
        yield
    finally:
        lock.release()


def migrate(workspace: Workspace) -> None:
    from django.db.migrations.executor import MigrationExecutor

    from baat.web.backups import write_backup

    executor = MigrationExecutor(connection)
    applied, known = executor.loader.applied_migrations, executor.loader.graph
    if any(name not in known.nodes for name in applied if name[0] in executor.loader.migrated_apps):
        raise InputError(
            "this was made by a newer baat. Upgrade baat to open it.", workspace.folder
        )
    if executor.migration_plan(known.leaf_nodes()):
        if applied:
            copy = workspace.backups / f"before-upgrade-{datetime.now(UTC):%Y%m%d-%H%M%S}.zip"
            write_backup(copy, files=False)
            notes.info("Upgrading the workspace. Its database was first copied to %s.", copy)
        call_command("migrate", verbosity=0, interactive=False)
    call_command("clearsessions")


def serve(
    workspace: Workspace,
    port: int,
    ready: Callable[[str], None],
    prepare: Callable[[], str] = lambda: "",
) -> None:
    """Serve until interrupted. ``ready`` is given the link to open.

    ``prepare`` runs once the database can be used, and gives the path that the link leads to.
    """
    workspace = replace(workspace, url=_origin(workspace.url))
    with opened(workspace), _listen(workspace.host, port) as listener:
        from django.conf import settings
        from django.core.wsgi import get_wsgi_application

        from baat.web.accounts import entrance

        server = create_server(
            get_wsgi_application(),
            sockets=[listener],
            threads=THREADS,
            connection_limit=500,
            ident="baat",
            max_request_body_size=settings.MAX_UPLOAD + (1 << 20),
            **_proxy(workspace),
        )
        link = _address(workspace, listener.getsockname()[1]) + entrance(prepare())
        if not is_loopback(workspace.host) and not workspace.url.startswith("https:"):
            notes.warning("Passwords will cross the network unencrypted. See --url for TLS.")
        sys.setswitchinterval(SWITCH_INTERVAL)
        threading.Thread(target=_warm_up, daemon=True).start()
        with worker.supervised():
            ready(link)
            server.run()


def _warm_up() -> None:
    """Load the views and the latest tagger before anyone waits for them."""
    from django.urls import reverse

    from baat.web import taggers
    from baat.web.models import TaggerVersion

    reverse("projects")
    if version := TaggerVersion.objects.filter(project__deleted=None).last():
        taggers.current(version.project)
    connection.close()
    # Otherwise each full garbage collection walks all the libraries, and stops every request.
    gc.freeze()


def _origin(url: str) -> str:
    if not url:
        return ""
    try:
        parts = urlsplit(url.lower())
        if parts.scheme in ("http", "https") and parts.hostname and parts.path in ("", "/"):
            return f"{parts.scheme}://{parts.netloc}"
    except ValueError:
        pass
    raise InputError("--url takes an address with no path, such as https://baat.example.org.")


def _proxy(workspace: Workspace) -> dict[str, Any]:
    """Only a proxy on this computer is believed about who the visitor is."""
    if not workspace.url:
        return {}
    return {
        "url_scheme": urlsplit(workspace.url).scheme,
        "trusted_proxy": "::1" if ":" in workspace.host else "127.0.0.1",
        "trusted_proxy_headers": {"x-forwarded-for"},
    }


def _listen(host: str, port: int) -> socket.socket:
    try:
        family = socket.AF_INET6 if ":" in host else socket.AF_INET
        return socket.create_server((host, port), family=family)
    except OSError as error:
        cause = (error.strerror or str(error)).partition(" (while")[0]
        message = f"cannot listen on {host}, port {port}: {cause}. Try another --port or --host."
        raise InputError(message) from None


def _address(workspace: Workspace, port: int) -> str:
    host, address = workspace.host, address_of(workspace.host)
    if address and address.is_unspecified:
        host = "::1" if ":" in host else "127.0.0.1"
    return workspace.url or f"http://{f'[{host}]' if ':' in host else host}:{port}"
