"""Cutting text into sentences of tokens, by shape alone."""

from collections.abc import Iterable, Iterator, Sequence

import numpy as np
from numpy.typing import NDArray

from baat.text.layout import SAMPLE, Layout
from baat.text.shapes import CLOSING, DOT, LOWER, NUMBER, OPENING, PAUSE, QUOTE, STOP
from baat.text.splitter import Splitter
from baat.text.tokeniser import Tokeniser
from baat.text.tokens import Scanner, Sentences, Tokens

BATCH = 1 << 19
"""Characters handled at a time."""
MAX_CHUNKS = 300_000
"""Distinct chunks remembered; more would let memory grow with the text."""
MAX_WORDS = 1000
"""Running text with no punctuation is cut after this many words."""


def split_lines(lines: Sequence[str], tokeniser: Tokeniser) -> Sentences:
    """Exactly one sentence for each string."""
    # Only a declared stop needs to know where lines end, and spaces are faster to scan.
    tokens = Scanner(tokeniser).scan(("\n" if tokeniser.marks.last_or_stop else " ").join(lines))
    offsets = np.searchsorted(tokens.starts, np.cumsum([0, *(len(line) + 1 for line in lines)]))
    tokens.space_ids[offsets[offsets > 0] - 1] = tokens.spaces.number([" "])
    return Splitter(tokeniser).split(tokens, offsets)


def split_text(blocks: Iterable[str], tokeniser: Tokeniser) -> Iterator[Sentences]:
    """The sentences of a text in batches. They do not depend on how it is cut into blocks."""
    scanner, splitter, layout = Scanner(tokeniser), Splitter(tokeniser), None
    text, column = "", 0
    for piece, final in _pieces(blocks):
        text += piece
        if len(text) < SAMPLE and not final and layout is None:
            continue
        layout = layout or Layout.of(text)
        if len(scanner.chunks.values) > MAX_CHUNKS:
            scanner, splitter = Scanner(tokeniser), Splitter(tokeniser)
        tokens = scanner.scan(text)
        offsets = _offsets(tokens, None if tokeniser.pretokenized else layout, text, column)
        if not final and len(tokens):
            # What follows may yet move the last two boundaries.
            offsets = offsets[: max(1, len(offsets) - 2)]
            cut = int(tokens.starts[offsets[-1]])
            column = _column(text, cut, column)
            text, tokens = text[cut:], tokens.take(slice(offsets[-1]))
        if len(tokens):
            yield splitter.split(tokens, offsets)


def _pieces(blocks: Iterable[str]) -> Iterator[tuple[str, bool]]:
    """Pieces of about a batch that end between chunks, and whether each is the last."""
    rest = ""
    for block in blocks:
        rest += block
        start = 0
        while len(rest) - start > BATCH:
            stop = max(rest.rfind(gap, start, start + BATCH) for gap in " \n") + 1
            if not stop:
                later = [rest.find(gap, start) + 1 for gap in " \n"]
                if not (stop := min(filter(None, later), default=0)):
                    break
            yield rest[start:stop], False
            start = stop
        rest = rest[start:]
    yield rest, True


def _column(text: str, place: int, first: int) -> int:
    """How far into its line ``place`` is, in a text that begins at column ``first``."""
    start = text.rfind("\n", 0, place) + 1
    return place - start if start else place + first


def _offsets(tokens: Tokens, layout: Layout | None, text: str, column: int) -> NDArray[np.int64]:
    if not len(tokens):
        return np.zeros(1, np.int64)
    counts = [gap.count("\n") + 2 * ("\u2029" in gap) for gap in tokens.spaces.values]
    breaks = np.minimum(counts, 2).astype(np.int8)[tokens.space_ids]
    ends = breaks > 0
    if layout and layout.width:
        # In wrapped text, a single break ends only a short line, such as a heading.
        single = np.flatnonzero(breaks[:-1] == 1)
        ends[single] = False
        single = single[~tokens.are(LOWER)[single + 1]]
        reach = [_column(text, start, column) for start in tokens.starts[single].tolist()]
        ends[single] = np.array(reach) < 0.4 * layout.width
    ends[-1] = True
    if layout is None:
        return np.append(0, np.flatnonzero(ends) + 1)
    offsets = np.append(0, np.flatnonzero(ends | _stops(tokens, ends, layout.capitals)) + 1)

    # "1." before a sentence numbers it.
    numbered = (np.diff(offsets) == 2) & tokens.are(NUMBER)[offsets[:-1]] & ~ends[offsets[1:] - 1]
    offsets = np.delete(offsets, np.flatnonzero(numbered) + 1)
    long = np.flatnonzero(np.diff(offsets) > MAX_WORDS)
    cuts = [np.arange(offsets[n] + MAX_WORDS, offsets[n + 1], MAX_WORDS) for n in long]
    return np.sort(np.concatenate([offsets, *cuts]))


def _stops(tokens: Tokens, ends: NDArray[np.bool_], capitals: bool) -> NDArray[np.bool_]:
    """The tokens at which punctuation ends a sentence: a stop, or a quote that closes after it."""
    size = len(tokens)
    shapes = np.append(tokens.shapes, np.zeros(2, np.uint16))
    tight = np.append(tokens.space_ids == tokens.spaces.number([""])[0], False)
    ends = np.append(ends, True)

    def closes(at: NDArray[np.intp]) -> NDArray[np.bool_]:
        free = ~tight[at] | ends[at] | (shapes[at + 1] & (STOP | PAUSE | QUOTE | CLOSING) != 0)
        quote = (shapes[at] & QUOTE != 0) & (tight[at - 1] | ends[at])
        return ~ends[at - 1] & free & (quote | (shapes[at] & CLOSING != 0))

    stops = np.flatnonzero(tokens.are(STOP))
    last = stops.copy()
    for _ in range(4):  # Quotes within quotes within brackets.
        last += closes(last + 1)
    following = shapes[last + 1]
    word = np.where(following & OPENING, shapes[last + 2], following)
    continued = (following & (STOP | PAUSE) != 0) | (tight[last] & (shapes[stops] & DOT != 0))
    if capitals:
        continued |= word & LOWER != 0
    found = np.zeros(size, np.bool_)
    found[last[~continued]] = True
    return found
