"""Standard format markers, as Toolbox and Shoebox write them: ``\\lx word`` opens a field."""

import re
from collections.abc import Iterable, Iterator
from typing import NamedTuple

from baat.storage import InputFile

_MARKER = re.compile(r"\\(\S+)[ \t]?(.*)")


class Field(NamedTuple):
    line: int
    marker: str
    value: str
    """With its spaces and line breaks, by which interlinear lines are aligned."""


def is_toolbox(file: InputFile) -> bool:
    return bool(re.search(r"(?m)\A\s*\\\w|^\\lx\s", file.preview()))


def fields(file: InputFile) -> Iterator[Field]:
    return fields_in(file.read_text())


def fields_in(text: str) -> Iterator[Field]:
    """A field runs on until the next line that begins with a marker."""
    found: list[tuple[int, str, list[str]]] = []
    for number, line in enumerate(text.split("\n"), 1):
        if match := _MARKER.match(line):
            found.append((number, match[1], [match[2]]))
        elif found:
            found[-1][2].append(line)
    return (Field(line, marker, "\n".join(value).rstrip()) for line, marker, value in found)


def records(fields: Iterable[Field], *markers: str) -> list[list[Field]]:
    """The runs of fields that begin at any of ``markers``."""
    found: list[list[Field]] = []
    for field in fields:
        if field.marker in markers:
            found.append([])
        if found:
            found[-1].append(field)
    return found
