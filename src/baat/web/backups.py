"""Backing up a workspace to one zip file, and restoring it to SQLite or PostgreSQL.

A backup can be made while people are working. In the zip file, ``baat.json`` lists the migrations
that were applied. ``tables/NAME.jsonl`` has the column names of a table and then its rows. The
tables are read and written with SQL and not with Django's models, so that this also works on a
database that has not been upgraded yet.
"""

import json
import shutil
import tempfile
import zlib
from collections.abc import Iterator
from contextlib import contextmanager, nullcontext, suppress
from dataclasses import replace
from datetime import UTC, date, datetime
from itertools import islice
from pathlib import Path
from typing import Any
from zipfile import ZIP_DEFLATED, BadZipFile, ZipFile, is_zipfile

from django.apps import apps
from django.core.management import call_command
from django.core.management.color import no_style
from django.db import Error, OperationalError, connection, transaction
from django.db.migrations.executor import MigrationExecutor

from baat.errors import InputError, notes
from baat.storage import PathLike, atomic_write, move
from baat.web.workspace import Workspace

MANIFEST = "baat.json"
FORMAT = 1
"""The version of the layout of the zip file."""
FILE_FOLDERS = ("taggers", "uploads")
"""The folders of the workspace that are copied into a backup."""
ROWS_AT_ONCE = 500
DAMAGE_ERRORS = (BadZipFile, zlib.error, EOFError, LookupError, ValueError, TypeError, RuntimeError)
"""The errors that reading a damaged zip file can raise."""


def back_up(workspace: Workspace, path: PathLike) -> None:
    """Check that ``path`` is a safe place, open the workspace, and write the backup."""
    output = Path(path).resolve()
    if not workspace.secret:
        raise InputError("this is not a workspace of baat.", workspace.folder)
    if workspace.path in output.parents and output.parent != workspace.backups:
        raise InputError("a backup belongs outside the workspace.", str(path))
    if path == "-" or (output.exists() and not _may_be_replaced(output)):
        raise InputError("a backup would replace this. Choose another name.", str(path))
    workspace.open()
    with workspace.database_errors():
        if not MigrationExecutor(connection).loader.applied_migrations:
            raise InputError("its database holds no work of baat's.", workspace.folder)
        write_backup(output)


def _may_be_replaced(file: Path) -> bool:
    """Whether the file is an earlier backup or is empty."""
    if file.is_file() and is_zipfile(file):
        with suppress(*DAMAGE_ERRORS), ZipFile(file) as archive:
            return MANIFEST in archive.namelist()
    return file.is_file() and not file.stat().st_size


def write_backup(path: Path, *, files: bool = True) -> None:
    """Write a snapshot of the database and, with ``files``, the uploads and taggers too.

    The secret key and the sessions are left out.
    """
    # The backup contains password hashes, so it is written in a private folder.
    with tempfile.TemporaryDirectory(prefix=".baat-", dir=path.parent) as private:
        draft = Path(private, "backup.zip")
        with (
            atomic_write(draft, name=path) as stream,
            ZipFile(stream, "w", ZIP_DEFLATED, compresslevel=1, strict_timestamps=False) as archive,
        ):
            with _snapshot():
                applied = list(MigrationExecutor(connection).loader.applied_migrations)
                archive.writestr(MANIFEST, json.dumps({"format": FORMAT, "migrations": applied}))
                for table in _tables():
                    _write_table(archive, table)
            # A file is complete before the database refers to it. So if the files are copied
            # after the tables, every file that the tables refer to is there.
            if files:
                _write_files(archive)
        draft.chmod(0o600)
        move(draft, path)


def _write_files(archive: ZipFile) -> None:
    home = Workspace.current().path
    for folder in FILE_FOLDERS:
        for file in sorted(filter(Path.is_file, (home / folder).rglob("[!.]*"))):
            with suppress(FileNotFoundError):  # An old tagger may have been deleted meanwhile.
                archive.write(file, file.relative_to(home).as_posix())


@contextmanager
def _snapshot() -> Iterator[None]:
    """A read-only transaction, in which all tables are seen as they were at one moment.

    Django's ``atomic`` is not used, because on SQLite it would stop everyone else from saving.
    """
    sqlite = connection.vendor == "sqlite"
    with connection.cursor() as cursor:
        cursor.execute("BEGIN" if sqlite else "BEGIN ISOLATION LEVEL REPEATABLE READ READ ONLY")
        try:
            yield
        finally:
            cursor.execute("ROLLBACK")


def _tables() -> list[str]:
    """The names of baat's tables. The database may have other tables too."""
    prefixes = ("django_content_type", *(f"{app.label}_" for app in apps.get_app_configs()))
    return [name for name in connection.introspection.table_names() if name.startswith(prefixes)]


def _columns(table: str) -> list[str]:
    with connection.cursor() as cursor:
        return [
            column.name for column in connection.introspection.get_table_description(cursor, table)
        ]


def _write_table(archive: ZipFile, table: str) -> None:
    """Write a table as JSON lines: first the column names, and then one line for each row."""
    columns = _columns(table)
    quote = connection.ops.quote_name
    with (
        archive.open(f"tables/{table}.jsonl", "w", force_zip64=True) as member,
        connection.chunked_cursor() as cursor,
    ):
        cursor.execute(f"SELECT {', '.join(map(quote, columns))} FROM {quote(table)}")
        rows = [columns]
        while rows:
            lines = (
                json.dumps(row, ensure_ascii=False, default=_date_as_text) + "\n" for row in rows
            )
            member.write("".join(lines).encode())
            rows = cursor.fetchmany(ROWS_AT_ONCE)


def _date_as_text(value: date) -> str:
    """A date or a time in UTC, in the format that SQLite uses to compare them."""
    if isinstance(value, datetime) and value.tzinfo:
        value = value.astimezone(UTC).replace(tzinfo=None)
    return str(value)


def restore(path: PathLike, workspace: Workspace) -> None:
    """Make a new workspace from a backup. If that fails, nothing is left behind.

    The workspace is built in a temporary folder, and its files are moved into place at the end.
    """
    home = workspace.path
    is_new = not workspace.path.exists()
    if not is_new and any(home.iterdir()):
        raise InputError("this folder is not empty. Restore into a new one.", workspace.folder)
    if not Path(path).is_file():
        raise InputError("there is no such file.", str(path))
    try:
        home.mkdir(parents=True, exist_ok=True)
        home.chmod(0o700)
        with (
            tempfile.TemporaryDirectory(prefix="restoring-", dir=home) as draft,
            ZipFile(path) as archive,
        ):
            replace(workspace, folder=draft).open()
            with workspace.database_errors():
                _restore(archive, workspace)
            for entry in sorted(Path(draft).iterdir(), reverse=True):  # The database moves last.
                move(entry, home / entry.name)
            workspace.remember_database()
    except DAMAGE_ERRORS:
        raise InputError("this is damaged, or is not a backup of baat's.", str(path)) from None
    finally:
        if is_new:
            with suppress(OSError):
                home.rmdir()


def _restore(archive: ZipFile, workspace: Workspace) -> None:
    """Fill an empty database and folder from the archive, and upgrade them to this release."""
    try:
        if connection.introspection.table_names():
            raise InputError("this database is not empty. Restore into a new one.")
        # SQLite cannot migrate inside a transaction. It needs none, because after a failure
        # its file is deleted with the temporary folder.
        with transaction.atomic() if workspace.database else nullcontext():
            _create_tables_of(archive)
            _read_files(archive)
            _read_tables(archive)
            call_command("migrate", verbosity=0, interactive=False)
            _check_files(archive)
    finally:
        connection.close()


def _create_tables_of(archive: ZipFile) -> None:
    """Make the tables as they were when the backup was taken."""
    manifest = json.loads(archive.read(MANIFEST))
    executor = MigrationExecutor(connection)
    graph = executor.loader.graph
    applied = [(app, name) for app, name in manifest["migrations"]]
    if manifest["format"] != FORMAT or any(migration not in graph.nodes for migration in applied):
        message = "this was made by a newer baat. Upgrade baat to restore it."
        raise InputError(message, str(archive.filename))
    if "web" not in dict(applied):
        raise ValueError
    in_order: list[tuple[str, str]] = []
    for leaf in graph.leaf_nodes():
        in_order += graph.forwards_plan(leaf)
    plan = [(graph.nodes[key], False) for key in dict.fromkeys(in_order) if key in applied]
    executor.migrate(None, plan)


def _read_files(archive: ZipFile) -> None:
    """Extract the uploads and taggers into the workspace."""
    home = Workspace.current().path
    if sum(member.file_size for member in archive.infolist()) > shutil.disk_usage(home).free:
        raise InputError("the disk has too little room for this.", str(archive.filename))
    for name in archive.namelist():
        _check_path(name, archive)
        if name.partition("/")[0] in FILE_FOLDERS and not name.endswith("/"):
            (home / name).parent.mkdir(parents=True, exist_ok=True)
            with archive.open(name) as member, atomic_write(home / name) as stream:
                shutil.copyfileobj(member, stream)


def _check_path(name: str, archive: ZipFile) -> None:
    """Reject a path that would lead out of the workspace on any operating system."""
    if name.startswith("/") or ".." in name.split("/") or set(name) & set("\\:\0"):
        raise InputError(
            f"the path {name[:80]!r} leads out of the workspace.", str(archive.filename)
        )


def _read_tables(archive: ZipFile) -> None:
    """Insert the rows of every table. Raise ``ValueError`` if they do not fit the tables."""
    try:
        with transaction.atomic(), connection.cursor() as cursor:
            # On PostgreSQL, a migration that adds a foreign key makes it immediate for the rest of
            # the transaction. This defers it again, so that the tables may come in any order.
            connection.check_constraints()
            for table in _tables():
                _read_table(archive, table, cursor)
            connection.check_constraints()
            loader = MigrationExecutor(connection).loader
            state = loader.project_state(list(loader.applied_migrations))
            models = state.apps.get_models(include_auto_created=True)
            for statement in connection.ops.sequence_reset_sql(no_style(), models):
                cursor.execute(statement)
    except OperationalError:
        raise  # Such as a full disk, which is not the backup's fault.
    except (Error, OverflowError) as error:
        raise ValueError from error


def _read_table(archive: ZipFile, table: str, cursor: Any) -> None:
    quote = connection.ops.quote_name
    with archive.open(f"tables/{table}.jsonl") as member:
        columns = json.loads(member.readline())
        if sorted(columns) != sorted(_columns(table)):
            raise ValueError
        names = ", ".join(map(quote, columns))
        placeholders = ", ".join(["%s"] * len(columns))
        insert = f"INSERT INTO {quote(table)} ({names}) VALUES ({placeholders})"
        rows = map(json.loads, member)
        while batch := list(islice(rows, ROWS_AT_ONCE)):
            cursor.executemany(insert, batch)


def _check_files(archive: ZipFile) -> None:
    """Check the paths of the files that the database refers to, and warn if some are missing.

    A model that refers to a file has the column ``file`` and the property ``path``.
    """
    models: list[Any] = [model for model in apps.get_models() if hasattr(model, "path")]
    missing = 0
    for model in models:
        for row in model.objects.exclude(file=""):
            _check_path(row.file, archive)
            missing += not row.path.exists()
    if missing:
        notes.warning(
            "The backup lacks %d uploads or taggers. All sentences and tags are there. Copy the "
            "folders uploads and taggers from the old workspace.",
            missing,
        )
