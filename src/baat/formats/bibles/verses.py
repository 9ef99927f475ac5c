"""The ``Verse`` record, and the steps that all Bible readers and writers share.

For reading, ``collect`` cleans and sorts verses. For writing, ``chapters_by_book`` groups them. A
reference is an integer (see ``baat.corpus.verses``). A verse bridge is several verses that were
translated as one text, such as MAT 1:1-2.
"""

import re
from collections.abc import Iterable, Iterator, Sequence
from itertools import groupby
from typing import NamedTuple

from baat.corpus import Corpus
from baat.corpus.verses import label, split
from baat.errors import InputError, notes
from baat.messages import Message, at_line

MAX_REPEATED = 0.25
"""If a larger proportion of the verses occurs with two different texts, the input is rejected."""

_IRREGULAR_SPACE = re.compile("[\0-\x20\x85\u2028\u2029¶]{2,}|[\0-\x1f\x85\u2028\u2029¶]")
_WORD_CHARACTER = re.compile(r"\w")


class Verse(NamedTuple):
    """A verse or verse bridge, with the file and line that it was read from."""

    first: int
    last: int
    """The reference of the last verse of a bridge. For a single verse it equals ``first``."""
    text: str
    file: str
    line: int
    part: bool = False
    """Whether this is only a part of a verse, such as ``5a``, so that its number may repeat."""

    @property
    def place(self) -> Message:
        """The file, line and reference, for use in a message."""
        return Message(
            "{place}, {verse}",
            place=at_line(self.file, self.line),
            verse=label(self.first, self.last),
        )


def warn_once(places: Sequence[str | Message], problem: Message) -> None:
    """Log one warning for a problem, with its first location and the number of other locations."""
    if places:
        place = places[0]
        if others := len(places) - 1:
            place = Message("{place} (and {count:,} more)", place=place, count=others)
        notes.warning(Message("{place}: {message}", place=place, message=problem))


def collect(verses: Iterable[Verse]) -> list[Verse]:
    """Drop empty and duplicate verses, sort the rest, and join those whose references overlap.

    If a verse number is repeated at once with another text, the texts are joined. If it is
    repeated later, the first text is kept. Many such repeats raise an ``InputError``.
    """
    accepted: list[Verse] = []
    first_by_span: dict[tuple[int, int], Verse] = {}
    joined: list[Verse] = []
    dropped: list[Verse] = []
    for verse in verses:
        # Editions mark an omitted verse with a dash or empty brackets.
        if not _WORD_CHARACTER.search(verse.text):
            continue
        text = _IRREGULAR_SPACE.sub(" ", verse.text.replace("\ufeff", "")).strip()
        verse = Verse(verse.first, verse.last, text, verse.file, verse.line, verse.part)
        earlier = first_by_span.setdefault((verse.first, verse.last), verse)
        if earlier is not verse:
            if earlier.text == verse.text:
                continue
            if not (verse.part or earlier.part):
                adjacent = (accepted[-1].first, accepted[-1].file) == (verse.first, verse.file)
                if not adjacent:
                    dropped.append(verse)
                    continue
                joined.append(verse)
        accepted.append(verse)
    repeats = dropped + joined
    if len(repeats) > max(5, MAX_REPEATED * len(first_by_span)):
        verse = repeats[0]
        earlier = first_by_span[verse.first, verse.last]
        raise InputError(
            Message(
                "{count:,} verses occur again with other words, this one after {place}. Give "
                "one translation at a time, with all its chapter numbers.",
                count=len(repeats),
                place=earlier.place,
            ),
            verse.file,
            verse.line,
        )
    warn_once(
        [verse.place for verse in joined],
        Message("the verse number is repeated; the texts were joined."),
    )
    warn_once(
        [verse.place for verse in dropped], Message("the verse occurs twice; the first was kept.")
    )
    return _join_overlaps(sorted(accepted, key=lambda verse: verse.first))


def _join_overlaps(verses: Iterable[Verse]) -> list[Verse]:
    """Merge sorted verses whose references overlap into one verse bridge."""
    merged: list[Verse] = []
    for verse in verses:
        if merged and verse.first <= merged[-1].last:
            previous = merged.pop()
            text = f"{previous.text} {verse.text}"
            verse = previous._replace(last=max(previous.last, verse.last), text=text)
        merged.append(verse)
    return merged


def verse_rows(bible: Corpus) -> Iterator[tuple[int, int, str]]:
    """Yield each verse's first reference, its last reference, and its text on one line."""
    if bible.verses is None:
        raise InputError("this is not a Bible, so it has no verses to write.", bible.name)
    for (first, last), text in zip(bible.verses.tolist(), bible.texts(), strict=True):
        yield first, last, _IRREGULAR_SPACE.sub(" ", text)


Chapter = list[tuple[range, str]]
"""The verse numbers and the text of each verse or verse bridge in a chapter."""


def chapters_by_book(bible: Corpus) -> Iterator[tuple[int, dict[int, Chapter]]]:
    """Yield each book's number with its chapters, which are keyed by chapter number.

    Markup cannot express a bridge that continues into a later chapter, so such a bridge gets only
    its first verse number.
    """
    for book, verses in groupby(verse_rows(bible), lambda verse: split(verse[0])[0]):
        chapters: dict[int, Chapter] = {}
        for first, last, text in verses:
            _, chapter, start = split(first)
            _, last_chapter, end = split(last)
            numbers = range(start, (end if last_chapter == chapter else start) + 1)
            chapters.setdefault(chapter, []).append((numbers, text))
        yield book, chapters


def format_verse_numbers(numbers: range) -> str:
    """Return ``3`` for a single verse, or ``3-5`` for a verse bridge."""
    return f"{numbers[0]}-{numbers[-1]}" if len(numbers) > 1 else str(numbers[0])
