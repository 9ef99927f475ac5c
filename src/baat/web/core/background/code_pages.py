"""Asking a person for the encoding of an upload that is not Unicode, and keeping the answer.

A job stops when it is about to read such a file. Its card shows some lines in each likely
encoding, and the job runs again once a manager has chosen one. The choice is kept beside the
upload's folder, so that every later job reads the upload in the same way.
"""

import json
import re
from contextlib import suppress
from pathlib import Path
from typing import Any, TypedDict

from django.utils.translation import gettext_lazy as _

from baat.storage import InputFile, atomic_write
from baat.storage.inputs import HEAD_BYTES
from baat.web.workspace import Workspace

LINES, WIDTH = 3, 70
NAMES = {
    "cp1252": _("Western European (Windows-1252)"),
    "mac-roman": _("Western European (Mac Roman)"),
    "cp1250": _("Central European (Windows-1250)"),
    "cp1251": _("Cyrillic (Windows-1251)"),
    "cp1254": _("Turkish (Windows-1254)"),
    "cp1256": _("Arabic (Windows-1256)"),
    "cp1253": _("Greek (Windows-1253)"),
    "cp1255": _("Hebrew (Windows-1255)"),
    "cp1257": _("Baltic (Windows-1257)"),
    "cp1258": _("Vietnamese (Windows-1258)"),
    "cp874": _("Thai (Windows-874)"),
    "cp850": _("Western European (DOS 850)"),
}

_ASCII = bytes(range(128))
_NOT_ASCII = re.compile(r"[^\0-\x7f]")


class Question(TypedDict):
    folder: str
    """The upload's folder in the workspace's ``uploads``."""
    guess: str
    samples: list[tuple[str, list[str]]]
    """Each encoding that may be chosen, with the same lines as it reads them."""


class NotChosenError(Exception):
    """Not an ``InputError``, which a reader may catch to go on with the next file or format."""

    def __init__(self, file: str, question: Question) -> None:
        super().__init__(file)
        self.file, self.question = file, question


def chosen_for(file: InputFile, guess: str) -> str:
    """The encoding that a person chose for this file of an upload.

    One choice serves all of the upload's files for which baat made the same guess. So the books
    of a Bible take one question, and a file beside them in another script takes its own.
    """
    uploads, path = Workspace.current().uploads, Path(file.name)
    if not path.is_relative_to(uploads):
        return guess
    folder = path.relative_to(uploads).parts[0]
    if chosen := _choices(folder).get(guess):
        return chosen
    question = Question(folder=folder, guess=guess, samples=_samples(file.head, guess))
    raise NotChosenError(file.name, question)


def choose(question: Question, encoding: str) -> None:
    choices = _choices(question["folder"]) | {question["guess"]: encoding}
    with atomic_write(_choices_file(question["folder"])) as stream:
        stream.write(json.dumps(choices).encode())


def options(question: Question) -> list[dict[str, Any]]:
    """What a job's card shows, with the names in the reader's language."""
    return [
        {"encoding": encoding, "name": NAMES.get(encoding, encoding), "lines": lines}
        for encoding, lines in question["samples"]
    ]


def _choices_file(folder: str) -> Path:
    return Workspace.current().uploads / f"{folder}.encodings.json"


def _choices(folder: str) -> dict[str, str]:
    path = _choices_file(folder)
    return json.loads(path.read_bytes()) if path.exists() else {}


def _samples(data: bytes, guess: str) -> list[tuple[str, list[str]]]:
    """The guess first. An encoding is left out if it fails, or reads just as an earlier one."""
    lines = data.splitlines()
    if len(data) == HEAD_BYTES and len(lines) > 1:
        lines.pop()  # It may end in the middle of a character.
    lines = [line for line in lines if not line.isascii()]
    whole, shown = b"\n".join(lines), _first_lines(lines)
    readings: dict[str, str] = {}
    for encoding in guess, *NAMES:
        with suppress(UnicodeError):
            readings.setdefault(whole.decode(encoding), encoding)
    return [
        (encoding, [_excerpt(line.decode(encoding)) for line in shown])
        for encoding in readings.values()
    ]


def _first_lines(lines: list[bytes]) -> list[bytes]:
    """The first lines that each add a letter beyond ASCII to those of the lines before."""
    found: list[bytes] = []
    seen = _ASCII
    for line in lines:
        if new := line.translate(None, seen):
            found.append(line)
            seen += new
            if len(found) == LINES:
                break
    return found


def _excerpt(line: str) -> str:
    """A part of the line that holds its first letter beyond ASCII."""
    line = " ".join(line.split())
    letter = _NOT_ASCII.search(line)
    start = letter.start() - 10 if letter and letter.start() > WIDTH // 2 else 0
    before, after = "…" if start else "", "…" if len(line) > start + WIDTH else ""
    return before + line[start : start + WIDTH] + after
