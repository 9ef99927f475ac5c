"""Rebuilding lines of Arabic, Hebrew, N'Ko or Adlam from the positions of their glyphs.

PDFium's own order breaks a line at each vowel mark, and reverses the letters of ligatures.
"""

import unicodedata
from collections.abc import Iterator, Sequence
from itertools import groupby
from statistics import median
from typing import NamedTuple

import numpy as np
import regex

from baat.formats.documents.pages import Line

_LEFT_TO_RIGHT = regex.compile(
    r"(?V1)[\p{bc=L}\p{bc=EN}\p{bc=AN}](?:[^\p{bc=R}\p{bc=AL}]*[\p{bc=L}]|[.,:/-]?[\p{bc=EN}\p{bc=AN}])*"
)
"""A run of Latin letters or digits, which keeps its own direction inside a right-to-left line."""
_LETTER = regex.compile(r"[\p{bc=R}\p{bc=AL}]")
_MARKED_LETTER = regex.compile(r"[\p{bc=R}\p{bc=AL}]\p{M}")
MAX_MARKED_PROPORTION = 0.1
"""A text is vowelled if a larger proportion of its letters has a mark. Most Arabic has far less."""


class Glyph(NamedTuple):
    """A character or ligature as it is drawn, with its position and font size."""

    text: str
    left: float
    right: float
    y: float
    size: float


def is_vowelled(text: str) -> bool:
    """Return whether many right-to-left letters have marks, which a PDF places unreliably."""
    return len(_MARKED_LETTER.findall(text)) > MAX_MARKED_PROPORTION * len(_LETTER.findall(text))


def lines(glyphs: Sequence[Glyph]) -> Iterator[Line]:
    """Yield the lines of a page. The glyphs of each line must be next to each other in the list."""
    marks = [glyph for glyph in glyphs if unicodedata.combining(glyph.text[0])]
    others = (glyph for glyph in glyphs if not unicodedata.combining(glyph.text[0]))
    # The letters of a ligature have the same position, and PDFium gives them in reverse order.
    bases = [
        Glyph("".join(glyph.text for glyph in reversed(list(group))), *position)
        for position, group in groupby(others, lambda glyph: glyph[1:])
    ]
    if not bases:
        return
    _attach_marks(marks, bases)
    start = 0
    for end in range(1, len(bases) + 1):
        if end == len(bases) or abs(bases[end].y - bases[start].y) > 0.7 * bases[start].size:
            line = _join_line(sorted(bases[start:end], key=lambda base: -base.left - base.right))
            if line.text:
                yield line
            start = end


def _attach_marks(marks: list[Glyph], bases: list[Glyph]) -> None:
    """Append each combining mark to the text of the nearest base glyph, in place."""
    lefts, rights, heights = np.array([(base.left, base.right, base.y) for base in bases]).T
    is_space = np.array([base.text.isspace() for base in bases])
    for mark in marks:
        x = (mark.left + mark.right) / 2
        # Spaces and the glyphs of other lines count as further away than they are.
        horizontal = np.maximum(np.maximum(lefts - x, x - rights), 0) + is_space * mark.size
        vertical = np.maximum(abs(heights - mark.y) - mark.size / 2, 0)
        nearest = int(np.argmin(horizontal + 10 * vertical))
        bases[nearest] = bases[nearest]._replace(text=bases[nearest].text + mark.text)


def _join_line(glyphs: list[Glyph]) -> Line:
    """Join glyphs that are sorted from right to left into a line in logical order."""
    size = median(glyph.size for glyph in glyphs)
    # Spaces are also inferred from gaps, because some programs draw no space glyphs and PDFium
    # drops some.
    min_space = size / 4 if any(glyph.text.isspace() for glyph in glyphs) else size / 5
    text = "".join(
        f" {glyph.text}" if previous.left - glyph.right > min_space else glyph.text
        for previous, glyph in zip([glyphs[0], *glyphs], glyphs, strict=False)
    )
    text = _LEFT_TO_RIGHT.sub(lambda run: "".join(regex.findall(r"\X", run[0])[::-1]), text)
    y = median(glyph.y for glyph in glyphs)
    return Line(" ".join(text.split()), glyphs[-1].left, glyphs[0].right, y, size)
