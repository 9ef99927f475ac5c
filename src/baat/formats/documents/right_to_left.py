"""Lines of Arabic, Hebrew, N'Ko or Adlam, rebuilt from where their signs are drawn.

PDFium's own order breaks a line at each vowel mark, and turns ligatures round.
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
_LETTER = regex.compile(r"[\p{bc=R}\p{bc=AL}]")
_MARKED_LETTER = regex.compile(r"[\p{bc=R}\p{bc=AL}]\p{M}")
MAX_MARKED = 0.1
"""The share of letters with a mark above which a text is vowelled. Ordinary Arabic has far less."""


class Sign(NamedTuple):
    text: str
    left: float
    right: float
    y: float
    size: float


def is_vowelled(text: str) -> bool:
    """Whether many right-to-left letters have marks, whose places a PDF does not give reliably."""
    return len(_MARKED_LETTER.findall(text)) > MAX_MARKED * len(_LETTER.findall(text))


def lines(signs: Sequence[Sign]) -> Iterator[Line]:
    """From a page's signs, in an order that keeps those of each line together."""
    marks = [sign for sign in signs if unicodedata.combining(sign.text[0])]
    others = (sign for sign in signs if not unicodedata.combining(sign.text[0]))
    # The letters of a ligature share one place.
    shapes = [
        Sign("".join(sign.text for sign in reversed(list(group))), *place)
        for place, group in groupby(others, lambda sign: sign[1:])
    ]
    if not shapes:
        return
    lefts, rights, heights = np.array([shape[1:4] for shape in shapes]).T
    is_space = np.array([shape.text.isspace() for shape in shapes])
    for mark in marks:
        x = (mark.left + mark.right) / 2
        aside = np.maximum(np.maximum(lefts - x, x - rights), 0) + is_space * mark.size
        other_line = np.maximum(abs(heights - mark.y) - mark.size / 2, 0)
        bearer = int(np.argmin(aside + 10 * other_line))
        shapes[bearer] = shapes[bearer]._replace(text=shapes[bearer].text + mark.text)
    start = 0
    for end in range(1, len(shapes) + 1):
        if end == len(shapes) or abs(shapes[end].y - shapes[start].y) > 0.7 * shapes[start].size:
            line = _line(sorted(shapes[start:end], key=lambda shape: -shape.left - shape.right))
            yield from [line] if line.text else []
            start = end


def _line(shapes: list[Sign]) -> Line:
    size = median(shape.size for shape in shapes)
    # Some programs only leave room for a space, and PDFium drops some of those that are drawn.
    space = size / 4 if any(shape.text.isspace() for shape in shapes) else size / 5
    text = "".join(
        " " * (before.left - shape.right > space) + shape.text
        for before, shape in zip([shapes[0], *shapes], shapes, strict=False)
    )
    text = _LEFT_TO_RIGHT.sub(lambda run: "".join(regex.findall(r"\X", run[0])[::-1]), text)
    y = median(shape.y for shape in shapes)
    return Line(" ".join(text.split()), shapes[-1].left, shapes[0].right, y, size)
