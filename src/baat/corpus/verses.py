"""Verse references. A reference is one integer: book × 1,000,000 + chapter × 1,000 + verse."""

import re

import numpy as np
from numpy.typing import ArrayLike, NDArray

from baat.corpus.books import CHAPTERS, CODES, NEW_TESTAMENT, book_number

BOOK = 1_000_000
CHAPTER = 1_000

# A verse bridge is several verses that are translated as one, such as 5-6.
# Right-to-left text has direction marks around its hyphen.
_JOIN = r"[\u200e\u200f]?[-‐‑–—,،][\u200e\u200f]?"
_NUMBER = r"\d{1,3}(?!\d)(?:[a-f](?![^\W\d]))?"
VERSE_NUMBERS = rf"{_NUMBER}(?:{_JOIN}{_NUMBER})*"
"""A pattern for ``5``, ``5a``, ``5-6`` and ``5,6``, in the digits of any script."""

REFERENCE = re.compile(
    r"(?P<book>(?:\d[ .]?)?[^\W\d_](?:3Y|S2(?= \d+:)|[^\d\t:,;|]{0,30}?)|\d\d?(?=[ .:_]))[ .:_]*"
    rf"(?P<chapter>\d{{1,3}}) ?[:.,_ ] ?(?P<verses>{VERSE_NUMBERS})"
    rf"(?::(?P<end>{_NUMBER}))?"
)
"""A pattern for a written reference.

For ``JHN 7:53-8:1``, the group ``verses`` is ``53-8`` and the group ``end`` is ``1``.
"""
_PACKED = re.compile(r"(?P<book>\d\d?)(?P<chapter>\d{3})(?P<verses>\d{3})(?P<end>)")
"""A pattern for a reference that is one number, such as ``40001001``. It has the same groups."""


def reference(book: int, chapter: int, verse: int) -> int:
    """The three numbers as one integer. ``split`` does the reverse."""
    return book * BOOK + chapter * CHAPTER + verse


def split(verse: int) -> tuple[int, int, int]:
    """A reference's book, chapter and verse."""
    return int(verse // BOOK), int(verse % BOOK // CHAPTER), int(verse % CHAPTER)


def label(first: int, last: int | None = None) -> str:
    """A reference as text: ``MAT 1:1``, or for a bridge ``MAT 1:1-2`` or ``JHN 7:53-8:1``."""
    book, chapter, verse = split(first)
    start = f"{CODES[book]} {chapter}:{verse}"
    if last is None or last == first:
        return start
    _, last_chapter, last_verse = split(last)
    if last_chapter == chapter:
        return f"{start}-{last_verse}"
    return f"{start}-{last_chapter}:{last_verse}"


def chapter_label(verse: int) -> str:
    """The name of the chapter that a verse is in, such as ``MAT 1``."""
    return label(verse).partition(":")[0]


def verse_range(numbers: str) -> tuple[int, int]:
    """The lowest and highest verse in text that matches ``VERSE_NUMBERS``."""
    verses = [int(number) for number in re.findall(r"\d+", numbers)]
    return min(verses), max(verses)


def find_book(name: str) -> int | None:
    """The book with this name, code or number."""
    if name.isdecimal():
        return int(name) if len(name) < 4 and int(name) in CHAPTERS else None
    return book_number(name)


def parse(text: str) -> tuple[int, int] | None:
    """The first and last verse of ``MAT 1:1-2``, ``Matt.1.1``, ``Jean 3,16`` or ``40001001``."""
    text = " ".join(text.split())
    match = REFERENCE.fullmatch(text) or _PACKED.fullmatch(text)
    book = match and find_book(match["book"])
    if not match or not book:
        return None
    chapter = int(match["chapter"])
    if not match["end"]:
        first, last = verse_range(match["verses"])
        return reference(book, chapter, first), reference(book, chapter, last)
    # The range ends in another chapter, so ``verses`` has the first verse and that chapter.
    first, *rest = map(int, re.findall(r"\d+", match["verses"]))
    start = reference(book, chapter, first)
    end = reference(book, rest[0], verse_range(match["end"])[0]) if len(rest) == 1 else 0
    return (start, end) if start <= end else None


def in_new_testament(verses: ArrayLike) -> NDArray[np.bool_]:
    books = np.asarray(verses) // BOOK
    return (books >= NEW_TESTAMENT.start) & (books < NEW_TESTAMENT.stop)


def as_ranges(verses: ArrayLike) -> NDArray[np.int32]:
    """An array of (first, last) references. A single reference is both first and last."""
    array = np.asarray(verses, np.int32)
    return np.column_stack([array, array]) if array.ndim == 1 else array


def pair(verses_a: ArrayLike, verses_b: ArrayLike) -> tuple[NDArray[np.int32], NDArray[np.int32]]:
    """Align two Bibles by their verse references.

    Sentences whose ranges of verses overlap form one passage. So if one Bible has the bridge 1-2,
    it forms a passage with verses 1 and 2 of the other. For each Bible, the result gives the
    passage of each sentence, or -1 if the other Bible lacks that passage. Passages are numbered
    from 0, in the order of their references.
    """
    ranges_a, ranges_b = as_ranges(verses_a), as_ranges(verses_b)
    ranges = np.concatenate([ranges_a, ranges_b])
    order = np.argsort(ranges[:, 0], kind="stable")
    first, last = ranges[order, 0], ranges[order, 1]

    # Merge overlapping ranges: a new group starts where a range begins after all earlier ones end.
    end_of_book = first // BOOK * BOOK + BOOK - 1
    furthest_end = np.maximum.accumulate(np.minimum(last, end_of_book))
    groups = np.zeros(len(ranges), np.intp)
    groups[order[1:]] = np.cumsum(first[1:] > furthest_end[:-1])

    groups_a, groups_b = groups[: len(ranges_a)], groups[len(ranges_a) :]
    in_a = np.bincount(groups_a, minlength=len(ranges)) > 0
    in_b = np.bincount(groups_b, minlength=len(ranges)) > 0
    in_both = in_a & in_b
    passages = np.where(in_both, np.cumsum(in_both) - 1, -1).astype(np.int32)
    return passages[groups_a], passages[groups_b]
