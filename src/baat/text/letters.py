"""Punctuation marks that a spelling uses as letters or for tone, and where they may stand.

=========  =================================================================
Entry      The mark is part of a word
=========  =================================================================
``:``      wherever it touches a letter, unless it ends a sentence there
``!a``     before a letter: at the start of a word, or inside it
``a:``     after a letter: inside a word, or at its end
``a/a``    between two letters
=========  =================================================================

Any letter may stand for ``a``.
"""

from collections.abc import Iterable
from dataclasses import dataclass

import regex

MODIFIER_APOSTROPHE = "ʼ"
"""A letter to Unicode, but people also type it for an apostrophe."""

_MARKS = regex.compile(rf"[\p{{P}}\p{{S}}{MODIFIER_APOSTROPHE}]+")
_TERMINAL = regex.compile(r"\p{Sentence_Terminal}")


def entries_of(letters: str | Iterable[str]) -> tuple[str, ...]:
    """One entry for each mark and place: ``"-= o: e:"`` gives ``("-", "=", "a:")``."""
    entries = set()
    for example in (letters if isinstance(letters, str) else " ".join(letters)).split():
        for match in _MARKS.finditer(example):
            before = "a" if match.start() > 0 else ""
            after = "a" if match.end() < len(example) else ""
            entries |= {before + mark + after for mark in match[0]}
    return tuple(sorted(entries))


@dataclass(frozen=True)
class Marks:
    """The declared marks, by their place in a word."""

    first: str
    inner: str
    """All of them, since each may stand between two letters."""
    last: str
    last_or_stop: str
    """At the end of a word, these are letters only if the sentence goes on."""

    @classmethod
    def of(cls, entries: tuple[str, ...]) -> "Marks":
        marks = sorted({entry.strip("a") for entry in entries})
        bare = {mark for mark in marks if mark in entries}
        stops = {mark for mark in bare if _TERMINAL.match(mark) and f"a{mark}" not in entries}
        return cls(
            first="".join(mark for mark in marks if mark in bare or f"{mark}a" in entries),
            inner="".join(marks),
            last="".join(mark for mark in marks if mark in bare - stops or f"a{mark}" in entries),
            last_or_stop="".join(sorted(stops)),
        )
