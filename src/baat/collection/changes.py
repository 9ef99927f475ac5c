"""Edits to a text, as a person may accept them one by one."""

import re
from collections.abc import Iterable, Iterator
from typing import NamedTuple

PIECE = 1 << 19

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
    """``text[start:stop]``, which is ``old``, would be better as ``new``."""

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
    """What is read by machines and must not be respelled: addresses, markup and references."""
    return (match.span() for match in _VERBATIM.finditer(text))


def pieces_of(text: str) -> Iterator[str]:
    """The text in pieces of a size that bounds memory, cut after a line if possible."""
    start = 0
    while len(text) - start > PIECE:
        cuts = (text.rfind(gap, start, start + PIECE) + 1 for gap in "\n\r ")
        stop = next(filter(None, cuts), start + PIECE)
        yield text[start:stop]
        start = stop
    yield text[start:]
