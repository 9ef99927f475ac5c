"""Proposed edits to a text. A person can accept or reject each one."""

import re
from collections.abc import Iterable, Iterator
from typing import NamedTuple

MAX_PIECE_LENGTH = 1 << 19

_VERBATIM = re.compile(
    r"(?<![\w.+@#&\\-])(?:"
    r"(?:[a-z]{2,9}://|www\.)[^\s<>\"«»“”]+"  # Web addresses.
    r"|[\w.+-]{1,64}+@[\w.-]+"  # Mail addresses.
    r"|[a-zA-Z0-9-]{2,63}+(?:\.[a-z0-9-]{1,63}){0,9}\.[a-z]{2,4}\b(?:/\S*)?"  # Sites and files.
    r"|[@#]\w+|&\w+;"  # Handles, hashtags and entities.
    r"|[A-Z1-4][A-Z]{2} \d+:\d+"  # Verse references.
    r")|\\[a-z]\w*|</?[a-zA-Z][\w:]*(?: [^<>\n=]{1,40}=[^<>\n]{0,500})?/?>"  # Markers and tags.
)


class Change(NamedTuple):
    """A proposal to replace ``text[start:stop]``, which is ``old``, with ``new``."""

    start: int
    stop: int
    old: str
    new: str
    kind: str


def apply(text: str, changes: Iterable[Change]) -> str:
    """The text with these changes, which must be in order and must not overlap."""
    pieces, done = list[str](), 0
    for change in changes:
        if change.start < done or text[change.start : change.stop] != change.old:
            raise ValueError(f"{change} does not fit this text")
        pieces += text[done : change.start], change.new
        done = change.stop
    return "".join([*pieces, text[done:]])


def verbatim_spans(text: str) -> Iterator[tuple[int, int]]:
    """The spans whose spelling must not change: addresses, markup and verse references."""
    return (match.span() for match in _VERBATIM.finditer(text))


def pieces_of(text: str) -> Iterator[str]:
    """The text in pieces of limited size, to save memory. It is cut after a line if possible."""
    start = 0
    while len(text) - start > MAX_PIECE_LENGTH:
        cuts = (text.rfind(gap, start, start + MAX_PIECE_LENGTH) + 1 for gap in "\n\r ")
        stop = next(filter(None, cuts), start + MAX_PIECE_LENGTH)
        yield text[start:stop]
        start = stop
    yield text[start:]
