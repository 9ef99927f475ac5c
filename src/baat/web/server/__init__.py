"""Opening a workspace for one server, with its database migrated. ``serving`` then serves it."""

from collections.abc import Iterator
from contextlib import contextmanager
from datetime import UTC, datetime

from django.core.management import call_command
from django.db import connection
from filelock import FileLock, Timeout

from baat.errors import InputError, notes
from baat.web.workspace import Workspace


@contextmanager
def opened(workspace: Workspace) -> Iterator[None]:
    """Open and migrate a workspace, and lock it so that no second server can use it."""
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
    """Apply any new migrations, after a backup of the database. Delete expired sessions."""
    from django.db.migrations.executor import MigrationExecutor

    from baat.web.backups import write_backup

    executor = MigrationExecutor(connection)
    applied = executor.loader.applied_migrations
    graph = executor.loader.graph
    if any(name not in graph.nodes for name in applied if name[0] in executor.loader.migrated_apps):
        raise InputError(
            "this was made by a newer baat. Upgrade baat to open it.", workspace.folder
        )
    if executor.migration_plan(graph.leaf_nodes()):
        if applied:
            backup = workspace.backups / f"before-upgrade-{datetime.now(UTC):%Y%m%d-%H%M%S}.zip"
            write_backup(backup, files=False)
            notes.info("Upgrading the workspace. Its database was first copied to %s.", backup)
        call_command("migrate", verbosity=0, interactive=False)
    call_command("clearsessions")
