"""Storing uploaded files, and sending files to the browser."""

import hashlib
import os
import re
import secrets
import tempfile
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import Any

from django.core.files import File
from django.db.models import QuerySet
from django.http import FileResponse, Http404
from django.utils.http import content_disposition_header

from baat.errors import InputError
from baat.messages import Message
from baat.web.core.changes import history
from baat.web.models import Project, Upload, User
from baat.web.workspace import Workspace

_UNSAFE = re.compile(r'(?i)[\x00-\x1f<>:"/\\|?*]|^(?=(?:con|prn|aux|nul|com\d|lpt\d)\b)|^\.|[. ]$')
"""Matches what some system forbids in a file name, such as Windows' device names."""


def safe_name(name: str) -> str:
    """A file name that every system allows.

    As little as possible is changed, because the readers find the format from the name.
    """
    return _UNSAFE.sub("_", name.encode()[-150:].decode(errors="ignore")) or "_"


def attachment(name: str) -> dict[str, Any]:
    """The header that tells the browser to save a response under that name."""
    return {"Content-Disposition": content_disposition_header(True, safe_name(name))}


def file_response(path: Path, name: str = "") -> FileResponse:
    """Send a file as a download. The file may be missing if only the database was restored."""
    if not path.is_file():
        raise Http404
    return FileResponse(path.open("rb"), as_attachment=True, filename=safe_name(name or path.name))


def written(name: str, write: Callable[[Path], object]) -> bytes:
    """What a library function writes to a file with this name."""
    with tempfile.TemporaryDirectory() as folder:
        write(path := Path(folder, name))
        return path.read_bytes()


def store_uploads(files: Sequence["File[bytes]"]) -> tuple[str, str]:
    """Store uploaded files in a new folder inside the workspace's ``uploads``.

    Return the relative path of the file, or of the folder if there are several files, and the
    SHA-256 digest of the contents.
    """
    folder = Workspace.current().uploads / secrets.token_hex(8)
    folder.mkdir()
    digest = hashlib.sha256()
    for file in files:
        path = folder / safe_name(file.name or "")
        while path.exists():
            path = path.with_name(f"_{path.name}")
        with path.open("xb") as stream:
            for chunk in file.chunks():
                stream.write(chunk)
                digest.update(chunk)
            stream.flush()
            os.fsync(stream.fileno())
    return f"{folder.name}/{path.name}" if len(files) == 1 else folder.name, digest.hexdigest()


def refuse_duplicate(row: Upload, same_content: QuerySet[Any]) -> None:
    """Raise an error if another upload with the same content is present."""
    if duplicate := same_content.filter(ready=True, removed=False).exclude(pk=row.pk).first():
        raise InputError(Message("The project already has this, as {name}.", name=str(duplicate)))


def finish(
    project: Project, row: Upload, user: User | None, *, screen: str, kind: str, **values: Any
) -> None:
    """Mark an upload as completely read, and record that as one entry of the history.

    There is no entry without a ``user``: for the demo, or a job that an earlier release queued.
    """
    values |= {"ready": True, "removed": False}
    if not user:
        type(row)._default_manager.filter(pk=row.pk).update(**values)
        row.refresh_from_db()
        return

    def edit(recorder: history.Recorder) -> None:
        row.removed = True  # This is the state that an undo puts back.
        recorder.save(row, **values)

    history.apply(project, user, edit, screen=screen, kind=kind, name=str(row))
