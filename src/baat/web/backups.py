"""A copy of a workspace as one zip, taken safely while it is in use."""

import sqlite3
import tempfile
import zipfile
from contextlib import closing, suppress
from pathlib import Path

from django.db import connection, transaction

from baat.storage import PathLike, atomic_write
from baat.web.workspace import Workspace


def write_backup(path: PathLike, *, files: bool = True) -> None:
    """The database as it is at one moment, and with ``files`` the uploads and taggers too.

    It needs no model, so it works before migrations. SQLite is kept as ``baat.sqlite3``, and
    PostgreSQL as ``tables/NAME.csv`` with a header. The secret key is left out.
    """
    workspace = Workspace.current()
    with (
        atomic_write(path) as stream,
        zipfile.ZipFile(stream, "w", zipfile.ZIP_DEFLATED, compresslevel=1) as archive,
    ):
        if connection.vendor == "sqlite":
            _copy_sqlite(archive, workspace)
        else:
            _copy_postgresql(archive)
        for folder in (workspace.uploads, workspace.taggers) * files:
            for file in sorted(filter(Path.is_file, folder.rglob("*"))):
                with suppress(FileNotFoundError):  # An old tagger, dropped meanwhile.
                    archive.write(file, file.relative_to(workspace.path).as_posix())


def _copy_sqlite(archive: zipfile.ZipFile, workspace: Workspace) -> None:
    connection.ensure_connection()
    with tempfile.TemporaryDirectory(dir=workspace.backups) as folder:
        with closing(sqlite3.connect(file := Path(folder, "baat.sqlite3"))) as copy:
            connection.connection.backup(copy)
        archive.write(file, file.name)


def _copy_postgresql(archive: zipfile.ZipFile) -> None:
    with transaction.atomic(), connection.cursor() as cursor:
        cursor.execute("SET TRANSACTION ISOLATION LEVEL REPEATABLE READ READ ONLY")
        for table in connection.introspection.table_names(cursor):
            query = f"COPY {connection.ops.quote_name(table)} TO STDOUT (FORMAT csv, HEADER)"
            with (
                archive.open(f"tables/{table}.csv", "w", force_zip64=True) as member,
                cursor.copy(query) as rows,
            ):
                for row in rows:
                    member.write(row)
