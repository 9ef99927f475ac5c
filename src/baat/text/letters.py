"""Punctuation marks that an orthography uses as letters or to mark tone.

The user declares them in the tokeniser's ``letters`` setting. Each entry shows a mark and where
in a word it may occur.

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
"""Unicode classifies U+02BC as a letter, but people also type it as an apostrophe."""

_MARKS = regex.compile(rf"[\p{{P}}\p{{S}}{MODIFIER_APOSTROPHE}]+")
_TERMINAL = regex.compile(r"\p{Sentence_Terminal}")


def normalise_letter_entries(letters: str | Iterable[str]) -> tuple[str, ...]:
    """Normalise the ``letters`` setting to one entry for each mark and position.

    For example, ``"-= o: e:"`` gives ``("-", "=", "a:")``.
    """
    entries = set()
    for example in (letters if isinstance(letters, str) else " ".join(letters)).split():
        for match in _MARKS.finditer(example):
            before = "a" if match.start() > 0 else ""
            after = "a" if match.end() < len(example) else ""
            entries |= {before + mark + after for mark in match[0]}
    return tuple(sorted(entries))


@dataclass(frozen=True)
class DeclaredMarks:
    """The marks that are declared as letters, grouped by where in a word they may occur."""

    first: str
    """The marks that may start a word."""
    inner: str
    """The marks that may occur between two letters, which all declared marks may."""
    last: str
    """The marks that may end a word."""
    final_or_sentence_end: str
    """The marks, such as ``?``, that may end a word but may also end a sentence."""

    @classmethod
    def of(cls, entries: tuple[str, ...]) -> "DeclaredMarks":
        marks = sorted({entry.strip("a") for entry in entries})
        anywhere = {mark for mark in marks if mark in entries}
        stops = {mark for mark in anywhere if _TERMINAL.match(mark) and f"a{mark}" not in entries}
        return cls(
            first="".join(mark for mark in marks if mark in anywhere or f"{mark}a" in entries),
            inner="".join(marks),
            last="".join(
                mark for mark in marks if mark in anywhere - stops or f"a{mark}" in entries
            ),
            final_or_sentence_end="".join(sorted(stops)),
        )
