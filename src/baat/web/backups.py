"""A workspace as one zip, taken safely while it is in use, and put back on either database.

``baat.json`` lists the migrations that were applied. ``tables/NAME.jsonl`` has a table's column
names and then its rows. No model is used, so both ways work before an upgrade.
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
from baat.storage import PathLike, atomic_write
from baat.web.workspace import Workspace

MANIFEST, FORMAT = "baat.json", 1
FOLDERS = ("taggers", "uploads")
ROWS_AT_ONCE = 500
DAMAGE = (BadZipFile, zlib.error, EOFError, LookupError, ValueError, TypeError, RuntimeError)


def back_up(workspace: Workspace, path: PathLike) -> None:
    output = Path(path).resolve()
    if not workspace.secret:
        raise InputError("this is not a workspace of baat.", workspace.folder)
    if workspace.path in output.parents and output.parent != workspace.backups:
        raise InputError("a backup belongs outside the workspace.", str(path))
    if path == "-" or (output.exists() and not _replaceable(output)):
        raise InputError("a backup would replace this. Choose another name.", str(path))
    workspace.open()
    with workspace.database_errors():
        if not MigrationExecutor(connection).loader.applied_migrations:
            raise InputError("its database holds no work of baat's.", workspace.folder)
        write_backup(output)


def _replaceable(file: Path) -> bool:
    if file.is_file() and is_zipfile(file):
        with suppress(*DAMAGE), ZipFile(file) as archive:
            return MANIFEST in archive.namelist()
    return file.is_file() and not file.stat().st_size


def write_backup(path: Path, *, files: bool = True) -> None:
    """The database as it is at one moment, and with ``files`` the uploads and taggers too.

    The secret key and the sessions are left out.
    """
    home = Workspace.current().path
    # It has the hashes of passwords, so it is made where nobody else can open it.
    with tempfile.TemporaryDirectory(prefix=".baat-", dir=path.parent) as private:
        with (
            atomic_write(draft := Path(private, "backup.zip"), name=path) as stream,
            ZipFile(stream, "w", ZIP_DEFLATED, compresslevel=1, strict_timestamps=False) as archive,
        ):
            with _one_moment():
                applied = list(MigrationExecutor(connection).loader.applied_migrations)
                archive.writestr(MANIFEST, json.dumps({"format": FORMAT, "migrations": applied}))
                for table in _tables():
                    _write_table(archive, table)
            # Files come second, as each is whole before the database names it.
            for folder in FOLDERS * files:
                for file in sorted(filter(Path.is_file, (home / folder).rglob("[!.]*"))):
                    with suppress(FileNotFoundError):  # An old tagger, dropped meanwhile.
                        archive.write(file, file.relative_to(home).as_posix())
        draft.chmod(0o600)
        draft.replace(path)


@contextmanager
def _one_moment() -> Iterator[None]:
    """Not Django's transaction, which on SQLite would keep everyone else from saving."""
    sqlite = connection.vendor == "sqlite"
    with connection.cursor() as cursor:
        cursor.execute("BEGIN" if sqlite else "BEGIN ISOLATION LEVEL REPEATABLE READ READ ONLY")
        try:
            yield
        finally:
            cursor.execute("ROLLBACK")


def _tables() -> list[str]:
    """Those of baat, as a database may have others."""
    prefixes = ("django_content_type", *(f"{it.label}_" for it in apps.get_app_configs()))
    return [name for name in connection.introspection.table_names() if name.startswith(prefixes)]


def _columns(table: str) -> list[str]:
    with connection.cursor() as cursor:
        return [it.name for it in connection.introspection.get_table_description(cursor, table)]


def _write_table(archive: ZipFile, table: str) -> None:
    columns, quote = _columns(table), connection.ops.quote_name
    with (
        archive.open(f"tables/{table}.jsonl", "w", force_zip64=True) as member,
        connection.chunked_cursor() as cursor,
    ):
        cursor.execute(f"SELECT {', '.join(map(quote, columns))} FROM {quote(table)}")
        rows = [columns]
        while rows:
            lines = (json.dumps(row, ensure_ascii=False, default=_date) + "\n" for row in rows)
            member.write("".join(lines).encode())
            rows = cursor.fetchmany(ROWS_AT_ONCE)


def _date(value: date) -> str:
    """In UTC, spelled as SQLite compares it."""
    if isinstance(value, datetime) and value.tzinfo:
        value = value.astimezone(UTC).replace(tzinfo=None)
    return str(value)


def restore(path: PathLike, workspace: Workspace) -> None:
    """Make a new workspace from a backup: the whole of it, or nothing."""
    home, is_new = workspace.path, not workspace.path.exists()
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
            for made in sorted(Path(draft).iterdir(), reverse=True):  # The database last.
                made.rename(home / made.name)
            workspace.remember_database()
    except DAMAGE:
        raise InputError("this is damaged, or is not a backup of baat's.", str(path)) from None
    finally:
        if is_new:
            with suppress(OSError):
                home.rmdir()


def _restore(archive: ZipFile, workspace: Workspace) -> None:
    try:
        if connection.introspection.table_names():
            raise InputError("this database is not empty. Restore into a new one.")
        # A database in a file is thrown away with the draft, and cannot migrate in a transaction.
        with transaction.atomic() if workspace.database else nullcontext():
            _migrate_as(archive)
            _read_files(archive)
            _read_tables(archive)
            call_command("migrate", verbosity=0, interactive=False)
            _check_files(archive)
    finally:
        connection.close()


def _migrate_as(archive: ZipFile) -> None:
    """Make the tables as they were when the backup was taken."""
    manifest, executor = json.loads(archive.read(MANIFEST)), MigrationExecutor(connection)
    graph, applied = executor.loader.graph, [(app, name) for app, name in manifest["migrations"]]
    if manifest["format"] != FORMAT or any(it not in graph.nodes for it in applied):
        message = "this was made by a newer baat. Upgrade baat to restore it."
        raise InputError(message, str(archive.filename))
    if "web" not in dict(applied):
        raise ValueError
    order = dict.fromkeys(it for leaf in graph.leaf_nodes() for it in graph.forwards_plan(leaf))
    executor.migrate(None, [(graph.nodes[it], False) for it in order if it in applied])


def _read_files(archive: ZipFile) -> None:
    home = Workspace.current().path
    if sum(member.file_size for member in archive.infolist()) > shutil.disk_usage(home).free:
        raise InputError("the disk has too little room for this.", str(archive.filename))
    for name in archive.namelist():
        _check_path(name, archive)
        if name.partition("/")[0] in FOLDERS and not name.endswith("/"):
            (home / name).parent.mkdir(parents=True, exist_ok=True)
            with archive.open(name) as member, atomic_write(home / name) as stream:
                shutil.copyfileobj(member, stream)


def _check_path(name: str, archive: ZipFile) -> None:
    """By the rules of every system, wherever it is restored."""
    if name.startswith("/") or ".." in name.split("/") or set(name) & set("\\:\0"):
        raise InputError(
            f"the path {name[:80]!r} leads out of the workspace.", str(archive.filename)
        )


def _read_tables(archive: ZipFile) -> None:
    quote = connection.ops.quote_name
    try:
        with transaction.atomic(), connection.cursor() as cursor:
            # On PostgreSQL, a migration that adds a foreign key makes it immediate for the rest of
            # the transaction. This defers it again, so that the tables may come in any order.
            connection.check_constraints()
            for table in _tables():
                with archive.open(f"tables/{table}.jsonl") as member:
                    columns, rows = json.loads(member.readline()), map(json.loads, member)
                    if sorted(columns) != sorted(_columns(table)):
                        raise ValueError
                    names, places = ", ".join(map(quote, columns)), ", ".join(["%s"] * len(columns))
                    insert = f"INSERT INTO {quote(table)} ({names}) VALUES ({places})"
                    while batch := list(islice(rows, ROWS_AT_ONCE)):
                        cursor.executemany(insert, batch)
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


def _check_files(archive: ZipFile) -> None:
    """A row that names a file has its name as ``file``, and its place as ``path``."""
    models: list[Any] = [it for it in apps.get_models() if hasattr(it, "path")]
    lacking = 0
    for model in models:
        for row in model.objects.exclude(file=""):
            _check_path(row.file, archive)
            lacking += not row.path.exists()
    if lacking:
        notes.warning(
            "The backup lacks %d uploads or taggers. All sentences and tags are there. Copy the "
            "folders uploads and taggers from the old workspace.",
            lacking,
        )
