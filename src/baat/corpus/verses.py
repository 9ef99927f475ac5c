"""Verse references. A reference is one integer: book × 1,000,000 + chapter × 1,000 + verse."""

import re

import numpy as np
from numpy.typing import ArrayLike, NDArray

from baat.corpus.books import CHAPTERS, CODES, NEW_TESTAMENT, book_number

BOOK, CHAPTER = 1_000_000, 1_000

# Right-to-left text has direction marks around the hyphen of a bridge.
_JOIN = r"[\u200e\u200f]?[-‐‑–—,،][\u200e\u200f]?"
_NUMBER = r"\d{1,3}(?!\d)(?:[a-f](?![^\W\d]))?"
VERSE_NUMBERS = rf"{_NUMBER}(?:{_JOIN}{_NUMBER})*"
"""A pattern for ``5``, ``5a``, ``5-6`` and ``5,6``, in the digits of any script."""

REFERENCE = re.compile(
    r"(?P<book>(?:\d[ .]?)?[^\W\d_](?:3Y|S2(?= \d+:)|[^\d\t:,;|]{0,30}?)|\d\d?(?=[ .:_]))[ .:_]*"
    rf"(?P<chapter>\d{{1,3}}) ?[:.,_ ] ?(?P<verses>{VERSE_NUMBERS})"
    rf"(?::(?P<end>{_NUMBER}))?"
)
_PACKED = re.compile(r"(?P<book>\d\d?)(?P<chapter>\d{3})(?P<verses>\d{3})(?P<end>)")


def reference(book: int, chapter: int, verse: int) -> int:
    return book * BOOK + chapter * CHAPTER + verse


def split(verse: int) -> tuple[int, int, int]:
    """A reference's book, chapter and verse."""
    return int(verse // BOOK), int(verse % BOOK // CHAPTER), int(verse % CHAPTER)


def label(first: int, last: int | None = None) -> str:
    """``MAT 1:1``; for a bridge ``MAT 1:1-2``, or ``JHN 7:53-8:1`` across chapters."""
    book, chapter, verse = split(first)
    start = f"{CODES[book]} {chapter}:{verse}"
    if last is None or last == first:
        return start
    _, last_chapter, last_verse = split(last)
    return f"{start}-{last_verse if last_chapter == chapter else f'{last_chapter}:{last_verse}'}"


def chapter_label(verse: int) -> str:
    """``MAT 1`` for any verse of that chapter."""
    return label(verse).partition(":")[0]


def verse_range(numbers: str) -> tuple[int, int]:
    """The lowest and highest verse in text that matches ``VERSE_NUMBERS``."""
    found = [int(number) for number in re.findall(r"\d+", numbers)]
    return min(found), max(found)


def find_book(name: str) -> int | None:
    """The book with this name, code or number."""
    if name.isdecimal():
        return int(name) if len(name) < 4 and int(name) in CHAPTERS else None
    return book_number(name)


def parse(text: str) -> tuple[int, int] | None:
    """The first and last verse of ``MAT 1:1-2``, ``Matt.1.1``, ``Jean 3,16`` or ``40001001``."""
    text = " ".join(text.split())
    match = REFERENCE.fullmatch(text) or _PACKED.fullmatch(text)
    number = match and find_book(match["book"])
    if not match or not number:
        return None
    chapter = int(match["chapter"])
    if not match["end"]:
        first, last = verse_range(match["verses"])
        return reference(number, chapter, first), reference(number, chapter, last)
    first, *rest = map(int, re.findall(r"\d+", match["verses"]))
    start = reference(number, chapter, first)
    end = reference(number, rest[0], verse_range(match["end"])[0]) if len(rest) == 1 else 0
    return (start, end) if start <= end else None


def in_new_testament(verses: ArrayLike) -> NDArray[np.bool_]:
    books = np.asarray(verses) // BOOK
    return (books >= NEW_TESTAMENT.start) & (books < NEW_TESTAMENT.stop)


def as_ranges(verses: ArrayLike) -> NDArray[np.int32]:
    """First and last references, given either those or single references."""
    array = np.asarray(verses, np.int32)
    return np.column_stack([array, array]) if array.ndim == 1 else array


def pair(verses_a: ArrayLike, verses_b: ArrayLike) -> tuple[NDArray[np.int32], NDArray[np.int32]]:
    """For each sentence of two Bibles, the passage that it is in, or -1 if the other lacks it.

    Sentences whose references overlap form one passage. Passages count from 0 in canonical order.
    """
    a, b = as_ranges(verses_a), as_ranges(verses_b)
    both = np.concatenate([a, b])
    order = np.argsort(both[:, 0], kind="stable")
    first, last = both[order, 0], both[order, 1]
    reach = np.maximum.accumulate(np.minimum(last, first // BOOK * BOOK + BOOK - 1))
    group = np.zeros(len(both), np.intp)
    group[order[1:]] = np.cumsum(first[1:] > reach[:-1])
    sides = group[: len(a)], group[len(a) :]
    shared = np.logical_and(*(np.bincount(side, minlength=len(both)) for side in sides))
    passage = np.where(shared, np.cumsum(shared) - 1, -1).astype(np.int32)
    return passage[sides[0]], passage[sides[1]]
