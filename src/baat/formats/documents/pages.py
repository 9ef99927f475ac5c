"""Page layout analysis: rebuilding paragraphs from the printed lines of a PDF or a scan.

The steps are to merge pieces of lines, remove running headers and page numbers, separate the
footnotes, group the lines into paragraphs, and join hyphenated words. Positions and font sizes are
in points.
"""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from itertools import pairwise
from typing import NamedTuple

import regex

from baat.formats.documents.hyphens import Dehyphenator

MIN_SIZE_RATIO = 0.92
"""Two font sizes count as the same if the smaller is at least this proportion of the larger."""
PARAGRAPH_GAP = 1.25
"""Lines are in different paragraphs if their distance is over this multiple of the usual one."""

_NUMBER = re.compile(r"\d{1,5}")
_PAGE_NUMBER = re.compile(r"\W*(?:\d{1,4}(?: ?/ ?\d{1,4})?|(?=[ivx])x{0,3}(?:i[xv]|v?i{0,3}))\W*")
_FOOTNOTE_START = re.compile(r"[\d*†‡¹²³⁴-⁹]")
_LIST_ITEM = re.compile(r"[•◦▪●■‣\uf0a7\uf0b7]|\d{1,3}[.)] ")
_BULLET = re.compile(r"^[•◦▪●■‣\uf0a7\uf0b7]\s*")
_SENTENCE_END = regex.compile(r"(?r)[\p{Sentence_Terminal}…:][\s\d\p{Pe}\p{Quotation_Mark}]*$")
_BROKEN_WORD = regex.compile(r"(?r)[\p{L}\p{M}][-‐\u00ad]$")
_RIGHT_TO_LEFT = regex.compile(r"[\p{Bidi_Class=R}\p{Bidi_Class=AL}]")


class Line(NamedTuple):
    """A printed line of text, with its position on the page and its font size."""

    text: str
    left: float
    right: float
    y: float
    """The vertical position, which increases down the page."""
    size: float
    free_space: float = 0
    """The distance from the end of the line to the edge of its column."""


Page = list[Line]


def reflow(pages: Sequence[Page]) -> tuple[list[str], list[str]]:
    """Return the paragraphs and the footnotes. Each page must have its lines in reading order."""
    pages = [list(_merge_fragments(page)) for page in pages]
    characters_by_size: Counter[float] = Counter()
    for page in pages:
        for line in page:
            characters_by_size[round(line.size, 1)] += len(line.text)
    body_size = max(characters_by_size, key=characters_by_size.__getitem__, default=0) or 1
    spacing = _line_spacing(pages)
    body, footnotes = [], []
    for page in _without_running_headers(pages, body_size, spacing):
        page = _with_free_space(page)
        end = _footnotes_start(page, body_size)
        body += page[:end]
        footnotes += page[end:]
    dehyphenator = Dehyphenator([line.text for line in body + footnotes])
    return (
        [_BULLET.sub("", dehyphenator.join(lines)) for lines in _paragraphs(body, spacing)],
        [dehyphenator.join(lines) for lines in _paragraphs(footnotes, spacing)],
    )


def is_right_to_left(text: str) -> bool:
    """Return whether most of the letters belong to a right-to-left script."""
    letters = len(_RIGHT_TO_LEFT.findall(text))
    return letters > 0 and 2 * letters > sum(map(str.isalpha, text))


def _merge_fragments(page: Page) -> Iterator[Line]:
    """Join the pieces of a line, which PDFium splits at each superscript or subscript."""
    if not page:
        return
    current = page[0]
    for line in page[1:]:
        size = max(current.size, line.size)
        if abs(line.y - current.y) < 0.6 * size and -size < line.left - current.right < size:
            # The longer piece gives the height and the font size.
            longer = max(current, line, key=lambda piece: len(piece.text))
            text = f"{current.text} {line.text}"
            current = longer._replace(text=text, left=current.left, right=line.right)
        else:
            yield current
            current = line
    yield current


def _line_spacing(pages: Sequence[Page]) -> float:
    """Return the distance between the lines of a paragraph, as a multiple of the font size."""
    gaps = []
    for page in pages:
        for line, next_line in pairwise(page):
            gap = next_line.y - line.y
            if line.size > 0 and gap > 0.8 * line.size:
                gaps.append(gap / line.size)
    # The lower quartile is used, because the larger gaps are those between paragraphs.
    return sorted(gaps)[len(gaps) // 4] if len(gaps) > 2 else 1.3


def _without_running_headers(
    pages: Sequence[Page], body_size: float, spacing: float
) -> Iterator[Page]:
    """Drop page numbers, and the lines at the top or bottom that are repeated on other pages."""
    keys_by_page = []
    page_counts: Counter[tuple[object, ...]] = Counter()  # On how many pages each key occurs.
    for number, page in enumerate(pages):
        candidates = _margin_lines(page, body_size * spacing * PARAGRAPH_GAP)
        keys = {line: _header_keys(line, side, number, body_size) for side, line in candidates}
        keys_by_page.append(keys)
        page_counts.update(set().union(*keys.values()))
    min_pages = 2 if len(pages) < 6 else 3
    for page, keys in zip(pages, keys_by_page, strict=True):
        headers = set()
        for line, line_keys in keys.items():
            is_repeated = any(page_counts[key] >= min_pages for key in line_keys)
            is_large = MIN_SIZE_RATIO * line.size > body_size
            if is_repeated or (_PAGE_NUMBER.fullmatch(line.text) and not is_large):
                headers.add(line)
        yield [line for line in page if line not in headers]


def _margin_lines(page: Page, gap: float) -> Iterator[tuple[int, Line]]:
    """Yield the lines that may be headers or footers, with their side: 1 is top, -1 is bottom.

    They are at most three lines that are more than ``gap`` away from the rest of the page, or else
    a page number.
    """
    for side in 1, -1:
        lines = sorted(page, key=lambda line: side * line.y)[:5]
        gaps = [
            count
            for count, (outer, inner) in enumerate(pairwise(lines), 1)
            if abs(inner.y - outer.y) > gap
        ]
        if gaps and gaps[0] < 4:
            yield from ((side, line) for line in lines[: gaps[0]])
        elif lines and _PAGE_NUMBER.fullmatch(lines[0].text):
            yield side, lines[0]


def _header_keys(line: Line, side: int, page: int, body_size: float) -> set[tuple[object, ...]]:
    """Return keys that a running header has in common with the headers of other pages.

    One key is the text itself. The others hold a number from the line minus the index of the
    page, because that difference is constant for a page number.
    """
    if MIN_SIZE_RATIO * line.size > body_size:  # "Lesson 3" in a large font is a heading.
        return {(side, line.text)} if MIN_SIZE_RATIO * line.size < 1.2 * body_size else set()
    words = _NUMBER.sub("", line.text)
    keys: set[tuple[object, ...]] = {(side, line.text)}
    keys |= {(side, words, int(number) - page) for number in _NUMBER.findall(line.text)}
    # The words of a header change with the chapter and with OCR errors, so a number at the edge
    # of a short line is enough. At the bottom, a number at the start may belong to a footnote.
    if len(line.text.split()) <= 8 and not _SENTENCE_END.search(words):
        numbers = re.findall(r"^\d{1,5}\b|\d{1,5}$" if side == 1 else r"\d{1,5}$", line.text)
        keys |= {(int(number) - page,) for number in numbers}
    return keys


def _with_free_space(page: Page) -> Page:
    """Set the ``free_space`` of each line. A right-to-left page is mirrored first.

    The edge of a column is the furthest end of the nearby lines that start at about the same
    place.
    """
    if is_right_to_left("".join(line.text for line in page)):
        page = [line._replace(left=-line.right, right=-line.left) for line in page]
    measured = []
    for number, line in enumerate(page):
        nearby = page[max(number - 6, 0) : number + 7]
        line_ends = (
            other.right
            for other in nearby
            if abs(other.left - line.left) <= 4 * line.size and _same_size(line, other)
        )
        measured.append(line._replace(free_space=max(line_ends, default=line.right) - line.right))
    return measured


def _footnotes_start(page: Page, body_size: float) -> int:
    """Return the index of the first footnote line, or the page's length if there is none.

    Footnotes are at the bottom, in a smaller font, and start with a number or a symbol.
    """
    start = len(page)
    for index in range(len(page) - 1, 0, -1):
        if page[index].size >= MIN_SIZE_RATIO * body_size:
            return start
        if _FOOTNOTE_START.match(page[index].text):
            start = index
    return len(page)  # The whole page is in a small font, so none of it is a footnote.


def _same_size(first: Line, second: Line) -> bool:
    return min(first.size, second.size) >= MIN_SIZE_RATIO * max(first.size, second.size)


def _paragraphs(lines: Page, spacing: float) -> Iterator[list[str]]:
    """Group the lines into paragraphs, and yield the texts of each paragraph's lines."""
    paragraph: list[str] = []
    for number, line in enumerate(lines):
        paragraph.append(line.text)
        if number + 1 == len(lines) or not _continues(line, lines[number + 1], spacing):
            yield paragraph
            paragraph = []


def _continues(line: Line, next_line: Line, spacing: float) -> bool:
    """Return whether ``next_line`` belongs to the same paragraph as ``line``."""
    distance = next_line.y - line.y
    ends_sentence = _SENTENCE_END.search(line.text)
    starts_lower_case = next_line.text[0].islower()
    if starts_lower_case and _BROKEN_WORD.search(line.text):
        return True
    if not _same_size(line, next_line) or distance > PARAGRAPH_GAP * spacing * line.size:
        return False
    if _BULLET.match(next_line.text) or (ends_sentence and _LIST_ITEM.match(next_line.text)):
        return False
    # An indented line starts a paragraph.
    if ends_sentence and distance > 0 and next_line.left > line.left + 0.8 * line.size:
        return False
    if " " not in line.text and len(line.text) < 20:  # A list of words.
        return False
    if starts_lower_case and not ends_sentence and line.free_space < line.right - line.left:
        return True
    # A line was wrapped if the next word would not have fitted on it.
    word_width = (
        (len(next_line.text.split()[0]) + 1)
        * (next_line.right - next_line.left)
        / len(next_line.text)
    )
    return line.free_space < 1.2 * word_width + (0 if ends_sentence else 2 * line.size)
