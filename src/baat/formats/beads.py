"""Sentence alignments in a file, with one bead on each line.

A bead is a group of source sentences and the target sentences that translate them. A line has the
source numbers, a tab and the target numbers. Numbers start at 0 and are separated by commas.
"""

import re
from collections.abc import Iterable, Iterator

from baat.corpus.beads import Bead
from baat.messages import Message, Technical
from baat.storage import InputFile, PathLike

_NUMBERS = re.compile(r"\d{1,9}(?:[ ,]+\d{1,9})*|")
_CELL = r' *(?:"([^"]*)"|([^"{0}]*)) *(?:{0}|$)'
"""A pattern for one cell, with or without quotation marks. ``{0}`` is the separator."""


def read_beads(path: PathLike, sizes: tuple[int, int] | None = None) -> list[Bead]:
    """Read beads, ignoring any headings above them and any columns after the second.

    ``sizes`` is the number of sentences in each text. If it is given, the beads are checked against
    it.
    """
    file = InputFile.at(path)
    text = file.read_text()
    separator = _find_separator(text)
    row_pattern = re.compile(_CELL.format(separator) * 2)
    beads: list[Bead] = []
    for number, line in enumerate(text.split("\n"), 1):
        if not line.strip(f" \t{separator}"):
            continue
        cells = []
        if match := row_pattern.match(line):
            # Each cell has one group for quoted text and one for unquoted text.
            cells = [(match[group] or match[group + 1] or "").strip() for group in (1, 3)]
        if any(cells) and all(map(_NUMBERS.fullmatch, cells)):
            source, target = (tuple(map(int, re.findall(r"\d+", cell))) for cell in cells)
            for side, size in zip((source, target), sizes or (), strict=False):
                if side and max(side) >= size:
                    problem = Message(
                        "there is no sentence {number}: they run from 0 to {last}.",
                        number=max(side),
                        last=size - 1,
                    )
                    advice = Technical("If the numbers count lines, use `presplit=True`.")
                    raise file.error(problem + advice, number)
            beads.append(Bead(source, target))
        elif beads:
            raise file.error(
                "expected sentence numbers, a tab and more numbers: 3,4 then 5.", number
            )
    if not beads or separator not in text:
        raise file.error(
            "no beads were found. A line has source numbers, a tab and target numbers."
        )
    return beads


def _find_separator(text: str) -> str:
    """Return the tab or the semicolon, whichever stands between two numbers."""
    for separator in "\t;":
        if re.search(rf'[\d"] *{separator}[ "]*\d', text):
            return separator
    return "\t"


def render_beads(
    beads: Iterable[Bead], *, confidence: bool = False, document: str = ""
) -> Iterator[str]:
    """Yield a line for each bead, with its confidence and a document name if they are asked for."""
    for bead in beads:
        cells = [",".join(map(str, side)) for side in bead.sides]
        if confidence:
            cells.append(f"{bead.confidence:.3f}")
        if document:
            cells.append(document)
        yield "\t".join(cells) + "\n"
