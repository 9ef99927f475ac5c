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

SAMPLE_LINES = 3
"""How many lines of the file are shown in each encoding."""
SAMPLE_WIDTH = 70
"""How many characters of each line are shown."""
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

Samples = list[tuple[str, list[str]]]
"""Each encoding that may be chosen, with the same lines decoded in that encoding."""

_ASCII = bytes(range(128))
_NOT_ASCII = re.compile(r"[^\0-\x7f]")


class Question(TypedDict):
    """The choice of encodings that a job's card offers. It is stored in the job's result."""

    folder: str
    """The upload's folder in the workspace's ``uploads``."""
    guess: str
    """The encoding that baat finds most likely."""
    samples: Samples


class NotChosenError(Exception):
    """Stops a job until a person has chosen the encoding of a file.

    It is not an ``InputError``, because a reader may catch those and try the next file or format.
    """

    def __init__(self, file: str, question: Question) -> None:
        super().__init__(file)
        self.file = file
        self.question = question


def chosen_for(file: InputFile, guess: str) -> str:
    """The encoding that a person chose for an uploaded file. Raise ``NotChosenError`` if none.

    One choice applies to all files of the upload for which baat made the same guess. So there is
    one question for all books of a Bible, and another for a file in a different script.
    """
    uploads = Workspace.current().uploads
    path = Path(file.name)
    if not path.is_relative_to(uploads):
        return guess
    folder = path.relative_to(uploads).parts[0]
    if chosen := _choices(folder).get(guess):
        return chosen
    question = Question(folder=folder, guess=guess, samples=samples_of(file.head, guess))
    raise NotChosenError(file.name, question)


def choose(question: Question, encoding: str) -> None:
    """Store the answer to a question."""
    choices = _choices(question["folder"]) | {question["guess"]: encoding}
    with atomic_write(_choices_file(question["folder"])) as stream:
        stream.write(json.dumps(choices).encode())


def options(samples: Samples) -> list[dict[str, Any]]:
    """What is shown for each encoding, with the names in the reader's language."""
    return [
        {"encoding": encoding, "name": NAMES.get(encoding, encoding), "lines": lines}
        for encoding, lines in samples
    ]


def _choices_file(folder: str) -> Path:
    return Workspace.current().uploads / f"{folder}.encodings.json"


def _choices(folder: str) -> dict[str, str]:
    """The encodings that were chosen for an upload, by the encoding that baat had guessed."""
    path = _choices_file(folder)
    return json.loads(path.read_bytes()) if path.exists() else {}


def samples_of(data: bytes, guess: str) -> Samples:
    """Some lines of the data in each likely encoding, with the guessed encoding first.

    An encoding is left out if it cannot decode the data, or gives the same text as an earlier one.
    """
    lines = data.splitlines()
    if len(data) == HEAD_BYTES and len(lines) > 1:
        lines.pop()  # It may end in the middle of a character.
    lines = [line for line in lines if not line.isascii()]
    all_lines = b"\n".join(lines)
    sample_lines = _first_lines(lines)
    encoding_by_text: dict[str, str] = {}
    for encoding in guess, *NAMES:
        with suppress(UnicodeError):
            encoding_by_text.setdefault(all_lines.decode(encoding), encoding)
    return [
        (encoding, [_excerpt(line.decode(encoding)) for line in sample_lines])
        for encoding in encoding_by_text.values()
    ]


def _first_lines(lines: list[bytes]) -> list[bytes]:
    """The first lines that each have a non-ASCII byte which no earlier line has."""
    selected: list[bytes] = []
    known_bytes = _ASCII
    for line in lines:
        if new_bytes := line.translate(None, known_bytes):
            selected.append(line)
            known_bytes += new_bytes
            if len(selected) == SAMPLE_LINES:
                break
    return selected


def _excerpt(line: str) -> str:
    """A short part of the line that includes its first non-ASCII character."""
    line = " ".join(line.split())
    letter = _NOT_ASCII.search(line)
    start = letter.start() - 10 if letter and letter.start() > SAMPLE_WIDTH // 2 else 0
    before, after = "…" if start else "", "…" if len(line) > start + SAMPLE_WIDTH else ""
    return before + line[start : start + SAMPLE_WIDTH] + after
