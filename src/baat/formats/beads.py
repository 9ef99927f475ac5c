"""Beads, one a line: source sentences, a tab, target sentences; from 0, with commas between."""

import re
from collections.abc import Iterable, Iterator

from baat.corpus.beads import Bead
from baat.messages import Message, Technical
from baat.storage import InputFile, PathLike

_NUMBERS = re.compile(r"\d{1,9}(?:[ ,]+\d{1,9})*|")
_CELL = r' *(?:"([^"]*)"|([^"{0}]*)) *(?:{0}|$)'


def read_beads(path: PathLike, sizes: tuple[int, int] | None = None) -> list[Bead]:
    """Headings above the beads and columns after the second are ignored.

    ``sizes`` is the number of sentences in each text, to check the beads against.
    """
    file = InputFile.at(path)
    text = file.read_text()
    separator = next((mark for mark in "\t;" if re.search(rf'[\d"] *{mark}[ "]*\d', text)), "\t")
    row = re.compile(_CELL.format(separator) * 2)
    beads: list[Bead] = []
    for number, line in enumerate(text.split("\n"), 1):
        if not line.strip(f" \t{separator}"):
            continue
        match = row.match(line)
        cells = [(match[n] or match[n + 1] or "").strip() for n in (1, 3)] if match else []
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


def render_beads(
    beads: Iterable[Bead], *, confidence: bool = False, document: str = ""
) -> Iterator[str]:
    for bead in beads:
        cells = [",".join(map(str, side)) for side in bead.sides]
        cells += [f"{bead.confidence:.3f}"] * confidence + [document] * bool(document)
        yield "\t".join(cells) + "\n"
