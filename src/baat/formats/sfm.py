"""Standard format markers (SFM), as Toolbox and Shoebox write them.

A line such as ``\\lx word`` starts a field, and a group of fields is a record.
"""

import re
from collections.abc import Iterable, Iterator
from typing import NamedTuple

from baat.storage import InputFile

_MARKER = re.compile(r"\\(\S+)[ \t]?(.*)")


class Field(NamedTuple):
    """A marker, such as ``lx``, with the text after it and the number of its first line."""

    line: int
    marker: str
    value: str
    """The text keeps its spaces and line breaks, because interlinear lines are aligned by them."""


def is_toolbox(file: InputFile) -> bool:
    return bool(re.search(r"(?m)\A\s*\\\w|^\\lx\s", file.preview()))


def fields(file: InputFile) -> Iterator[Field]:
    return fields_in(file.read_text())


def fields_in(text: str) -> Iterator[Field]:
    """Split text into fields. A field continues until the next line that begins with a marker."""
    started: list[tuple[int, str, list[str]]] = []
    for number, line in enumerate(text.split("\n"), 1):
        if match := _MARKER.match(line):
            started.append((number, match[1], [match[2]]))
        elif started:
            _, _, value_lines = started[-1]
            value_lines.append(line)
    return (Field(line, marker, "\n".join(value).rstrip()) for line, marker, value in started)


def records(fields: Iterable[Field], *markers: str) -> list[list[Field]]:
    """Group fields into records. A new record begins at each field with one of the ``markers``."""
    groups: list[list[Field]] = []
    for field in fields:
        if field.marker in markers:
            groups.append([])
        if groups:
            groups[-1].append(field)
    return groups
