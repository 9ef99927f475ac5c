"""From verses as a file has them to a Bible: one entry per reference, in canonical order."""

import re
from collections.abc import Iterable, Iterator, Sequence
from itertools import groupby
from typing import NamedTuple

from baat.corpus import Corpus
from baat.corpus.verses import label, split
from baat.errors import InputError, notes
from baat.messages import Message, at_line

MAX_REPEATED = 0.25
"""With a larger share of verses in two wordings, the input is not one translation."""

_SPACE = re.compile("[\0-\x20\x85\u2028\u2029¶]{2,}|[\0-\x1f\x85\u2028\u2029¶]")
_WORDS = re.compile(r"\w")


class Verse(NamedTuple):
    first: int
    last: int
    text: str
    file: str
    line: int
    part: bool = False
    """Whether its number has a letter, as in ``5a``, so that more of the verse is expected."""

    @property
    def place(self) -> Message:
        return Message(
            "{place}, {verse}",
            place=at_line(self.file, self.line),
            verse=label(self.first, self.last),
        )


def warn(places: Sequence[str | Message], problem: Message) -> None:
    """One note for a kind of problem, however often it occurs."""
    if places:
        place = places[0]
        if others := len(places) - 1:
            place = Message("{place} (and {count:,} more)", place=place, count=others)
        notes.warning(Message("{place}: {message}", place=place, message=problem))


def collect(found: Iterable[Verse]) -> list[Verse]:
    """Drop empty verses and repeats, sort the rest, and join those whose references overlap."""
    kept: list[Verse] = []
    seen: dict[tuple[int, int], Verse] = {}
    joined: list[Verse] = []
    dropped: list[Verse] = []
    for verse in found:
        # Editions mark an omitted verse with a dash or empty brackets.
        if not _WORDS.search(verse.text):
            continue
        text = _SPACE.sub(" ", verse.text.replace("\ufeff", "")).strip()
        verse = Verse(verse.first, verse.last, text, *verse[3:])
        earlier = seen.setdefault((verse.first, verse.last), verse)
        if earlier is not verse:
            if earlier.text == verse.text:
                continue
            if not (verse.part or earlier.part):
                adjacent = (kept[-1].first, kept[-1].file) == (verse.first, verse.file)
                (joined if adjacent else dropped).append(verse)
                if not adjacent:
                    continue
        kept.append(verse)
    repeats = dropped + joined
    if len(repeats) > max(5, MAX_REPEATED * len(seen)):
        verse = repeats[0]
        earlier = seen[verse.first, verse.last]
        raise InputError(
            Message(
                "{count:,} verses occur again with other words, this one after {place}. Give "
                "one translation at a time, with all its chapter numbers.",
                count=len(repeats),
                place=earlier.place,
            ),
            *(verse.file, verse.line),
        )
    warn(
        [verse.place for verse in joined],
        Message("the verse number is repeated; the texts were joined."),
    )
    warn([verse.place for verse in dropped], Message("the verse occurs twice; the first was kept."))
    return _join_overlaps(sorted(kept, key=lambda verse: verse.first))


def _join_overlaps(verses: Iterable[Verse]) -> list[Verse]:
    merged: list[Verse] = []
    for verse in verses:
        if merged and verse.first <= merged[-1].last:
            start = merged.pop()
            text = f"{start.text} {verse.text}"
            verse = start._replace(last=max(start.last, verse.last), text=text)
        merged.append(verse)
    return merged


def labelled(bible: Corpus) -> Iterator[tuple[int, int, str]]:
    """For writing: each verse's first and last reference, and its text on one line."""
    if bible.verses is None:
        raise InputError("this is not a Bible, so it has no verses to write.", bible.name)
    for (first, last), text in zip(bible.verses.tolist(), bible.texts(), strict=True):
        yield first, last, _SPACE.sub(" ", text)


Chapter = list[tuple[range, str]]


def by_book(bible: Corpus) -> Iterator[tuple[int, dict[int, Chapter]]]:
    """For writing: each book's chapters, and their verses as numbers and text.

    A bridge into a later chapter stands under its first number, as markup cannot express it.
    """
    for book, verses in groupby(labelled(bible), lambda verse: split(verse[0])[0]):
        chapters: dict[int, Chapter] = {}
        for first, last, text in verses:
            (_, chapter, start), (_, last_chapter, end) = split(first), split(last)
            numbers = range(start, (end if last_chapter == chapter else start) + 1)
            chapters.setdefault(chapter, []).append((numbers, text))
        yield book, chapters


def bridge(numbers: range) -> str:
    return f"{numbers[0]}-{numbers[-1]}" if len(numbers) > 1 else str(numbers[0])
