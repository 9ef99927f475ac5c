"""From the lines of printed pages back to paragraphs."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from itertools import pairwise
from typing import NamedTuple

import regex

from baat.formats.documents.hyphens import Hyphens

SAME_SIZE = 0.92
"""Type is of another size if the smaller is under this share of the larger."""
WIDE_GAP = 1.25
"""Lines are set apart if their distance is over this many times the usual one."""

_NUMBER = re.compile(r"\d{1,5}")
_PAGE_NUMBER = re.compile(r"\W*(?:\d{1,4}(?: ?/ ?\d{1,4})?|(?=[ivx])x{0,3}(?:i[xv]|v?i{0,3}))\W*")
_NOTE = re.compile(r"[\d*†‡¹²³⁴-⁹]")
_ITEM = re.compile(r"[•◦▪●■‣\uf0a7\uf0b7]|\d{1,3}[.)] ")
_BULLET = re.compile(r"^[•◦▪●■‣\uf0a7\uf0b7]\s*")
_ENDED = regex.compile(r"(?r)[\p{Sentence_Terminal}…:][\s\d\p{Pe}\p{Quotation_Mark}]*$")
_BROKEN = regex.compile(r"(?r)[\p{L}\p{M}][-‐\u00ad]$")
_RIGHT_TO_LEFT = regex.compile(r"[\p{Bidi_Class=R}\p{Bidi_Class=AL}]")


class Line(NamedTuple):
    text: str
    left: float
    right: float
    y: float
    """Grows down the page."""
    size: float
    room: float = 0
    """What is left between the end of the line and the edge of its column."""


Page = list[Line]


def reflow(pages: Sequence[Page]) -> tuple[list[str], list[str]]:
    """The paragraphs and the footnotes. Each page has its lines in reading order."""
    pages = [list(_whole_lines(page)) for page in pages]
    sizes: Counter[float] = Counter()
    for page in pages:
        for line in page:
            sizes[round(line.size, 1)] += len(line.text)
    size = max(sizes, key=sizes.__getitem__, default=0) or 1
    spacing = _spacing(pages)
    body, footnotes = [], []
    for page in _without_heads(pages, size, spacing):
        page = _measured(page)
        end = _start_of_notes(page, size)
        body += page[:end]
        footnotes += page[end:]
    hyphens = Hyphens([line.text for line in body + footnotes])
    return (
        [_BULLET.sub("", hyphens.join(lines)) for lines in _paragraphs(body, spacing)],
        [hyphens.join(lines) for lines in _paragraphs(footnotes, spacing)],
    )


def is_right_to_left(text: str) -> bool:
    letters = len(_RIGHT_TO_LEFT.findall(text))
    return letters > 0 and 2 * letters > sum(map(str.isalpha, text))


def _whole_lines(page: Page) -> Iterator[Line]:
    """Lines that came in pieces, as they do around a raised or lowered sign, put together."""
    held = None
    for line in page:
        size = max(held.size, line.size) if held else 0
        if held and abs(line.y - held.y) < 0.6 * size and -size < line.left - held.right < size:
            longer = max(held, line, key=lambda it: len(it.text))
            text = f"{held.text} {line.text}"
            held = longer._replace(text=text, left=held.left, right=line.right)
        else:
            yield from [held] if held else []
            held = line
    yield from [held] if held else []


def _spacing(pages: Sequence[Page]) -> float:
    """The distance between the lines of a paragraph, in sizes of the type."""
    steps = [(a, b.y - a.y) for page in pages for a, b in pairwise(page) if a.size > 0]
    gaps = sorted(gap / line.size for line, gap in steps if gap > 0.8 * line.size)
    return gaps[len(gaps) // 4] if len(gaps) > 2 else 1.3


def _without_heads(pages: Sequence[Page], size: float, spacing: float) -> Iterator[Page]:
    """Drop page numbers, and lines at the top or foot that come back on other pages."""
    edges = [list(_edges(page, size * spacing * WIDE_GAP)) for page in pages]
    marks = [
        {line: _marks(line, side, number, size) for side, line in found}
        for number, found in enumerate(edges)
    ]
    counts = Counter(mark for page in marks for mark in set().union(*page.values()))
    enough = 2 if len(pages) < 6 else 3
    for page, found in zip(pages, marks, strict=True):
        heads = {line for line in found if any(counts[mark] >= enough for mark in found[line])}
        heads |= {
            line
            for line in found
            if _PAGE_NUMBER.fullmatch(line.text) and SAME_SIZE * line.size <= size
        }
        yield [line for line in page if line not in heads]


def _edges(page: Page, gap: float) -> Iterator[tuple[int, Line]]:
    """The few lines at the top (1) and the foot (-1) that stand apart from the rest."""
    for side in 1, -1:
        lines = sorted(page, key=lambda line: side * line.y)[:5]
        gaps = [n for n, (a, b) in enumerate(pairwise(lines), 1) if abs(b.y - a.y) > gap]
        if gaps and gaps[0] < 4:
            yield from ((side, line) for line in lines[: gaps[0]])
        elif lines and _PAGE_NUMBER.fullmatch(lines[0].text):
            yield side, lines[0]


def _marks(line: Line, side: int, page: int, size: float) -> set[tuple[object, ...]]:
    """What a running head shares with the others: its words, or a number that follows the page."""
    if SAME_SIZE * line.size > size:  # "Lesson 3" in large type is a heading.
        return {(side, line.text)} if SAME_SIZE * line.size < 1.2 * size else set()
    numbers = [int(number) - page for number in _NUMBER.findall(line.text)]
    words = _NUMBER.sub("", line.text)
    marks: set[tuple[object, ...]] = {(side, line.text), *((side, words, n) for n in numbers)}
    # Heads change with the chapter, and with OCR. Footnotes too may be numbered in step.
    if len(line.text.split()) <= 8 and not _ENDED.search(words):
        ends = re.findall(r"^\d{1,5}\b|\d{1,5}$" if side == 1 else r"\d{1,5}$", line.text)
        marks |= {(int(end) - page,) for end in ends}
    return marks


def _measured(page: Page) -> Page:
    if is_right_to_left("".join(line.text for line in page)):
        page = [line._replace(left=-line.right, right=-line.left) for line in page]
    measured = []
    for number, line in enumerate(page):
        near = page[max(number - 6, 0) : number + 7]
        column = (
            other.right
            for other in near
            if abs(other.left - line.left) <= 4 * line.size and _same_size(line, other)
        )
        measured.append(line._replace(room=max(column, default=line.right) - line.right))
    return measured


def _start_of_notes(page: Page, size: float) -> int:
    start = len(page)
    for number in range(len(page) - 1, 0, -1):
        if page[number].size >= SAME_SIZE * size:
            return start
        if _NOTE.match(page[number].text):
            start = number
    return len(page)  # A whole page in small type.


def _same_size(first: Line, second: Line) -> bool:
    return min(first.size, second.size) >= SAME_SIZE * max(first.size, second.size)


def _paragraphs(lines: Page, spacing: float) -> Iterator[list[str]]:
    paragraph: list[str] = []
    for number, line in enumerate(lines):
        paragraph.append(line.text)
        if number + 1 == len(lines) or not _continues(line, lines[number + 1], spacing):
            yield paragraph
            paragraph = []


def _continues(line: Line, after: Line, spacing: float) -> bool:
    step, ended = after.y - line.y, _ENDED.search(line.text)
    small_letter = after.text[0].islower()
    if small_letter and _BROKEN.search(line.text):
        return True
    if not _same_size(line, after) or step > WIDE_GAP * spacing * line.size:
        return False
    if _BULLET.match(after.text) or (ended and _ITEM.match(after.text)):
        return False
    if ended and step > 0 and after.left > line.left + 0.8 * line.size:
        return False
    if " " not in line.text and len(line.text) < 20:  # A list of words.
        return False
    if small_letter and not ended and line.room < line.right - line.left:
        return True
    # A line was wrapped if the next word would not have fitted on it.
    word = (len(after.text.split()[0]) + 1) * (after.right - after.left) / len(after.text)
    return line.room < 1.2 * word + (0 if ended else 2 * line.size)
