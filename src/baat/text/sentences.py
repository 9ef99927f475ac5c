"""Rule-based sentence splitting, from punctuation, capitals and line breaks.

The result is a ``Sentences`` pair of tokens and offsets: sentence ``s`` has the tokens from
``offsets[s]`` up to ``offsets[s + 1]``.

A text arrives in *blocks* of any size, and is cut into *pieces* of about one batch. A *chunk* is a
run of characters between spaces. A *stop* is a mark that can end a sentence, such as "." or "?".
"""

from collections.abc import Iterable, Iterator, Sequence

import numpy as np
from numpy.typing import NDArray

from baat.text.layout import SAMPLE_CHARACTERS, Layout
from baat.text.shapes import CLOSING, COMMA_LIKE, DOT, LOWER, NUMBER, OPENING, QUOTE, STOP
from baat.text.splitter import Splitter
from baat.text.tokeniser import Tokeniser
from baat.text.tokens import Scanner, Sentences, Tokens

BATCH_CHARACTERS = 1 << 19
"""About this many characters are tokenised at a time."""
MAX_CHUNKS = 300_000
"""The scanner's cache is emptied when it has more chunks than this, to limit memory use."""
SHORT_LINE_RATIO = 0.4
"""In wrapped text, a line is short if its last word starts within this part of the width."""
MAX_WORDS = 1000
"""Running text with no punctuation is cut after this many words."""


def split_lines(lines: Sequence[str], tokeniser: Tokeniser) -> Sentences:
    """Tokenise the strings, making exactly one sentence from each."""
    # Joining with spaces is faster. Line ends matter only if a mark such as "?" is declared as a
    # letter, because at the end of a line it is still punctuation.
    tokens = Scanner(tokeniser).scan(
        ("\n" if tokeniser.marks.final_or_sentence_end else " ").join(lines)
    )
    offsets = np.searchsorted(tokens.starts, np.cumsum([0, *(len(line) + 1 for line in lines)]))
    # The last token of each sentence is followed by one space.
    tokens.space_ids[offsets[offsets > 0] - 1] = tokens.spaces.ids_of([" "])
    return Splitter(tokeniser).split(tokens, offsets)


def split_text(blocks: Iterable[str], tokeniser: Tokeniser) -> Iterator[Sentences]:
    """Yield the sentences of a running text in batches.

    The text may be divided into ``blocks`` anywhere, and the sentences are the same.
    """
    scanner, splitter = Scanner(tokeniser), Splitter(tokeniser)
    layout = None
    text = ""  # The text that has not been yielded yet.
    column = 0  # The position in its line at which that text starts.
    for piece, is_last in _pieces(blocks):
        text += piece
        if len(text) < SAMPLE_CHARACTERS and not is_last and layout is None:
            continue
        layout = layout or Layout.of(text)
        if len(scanner.chunks.values) > MAX_CHUNKS:
            scanner, splitter = Scanner(tokeniser), Splitter(tokeniser)
        tokens = scanner.scan(text)
        offsets = _sentence_offsets(
            tokens, None if tokeniser.pretokenized else layout, text, column
        )
        if not is_last and len(tokens):
            # The next piece may change the last two boundaries, so those sentences are kept back.
            offsets = offsets[: max(1, len(offsets) - 2)]
            cut = int(tokens.starts[offsets[-1]])
            column = _column(text, cut, column)
            text = text[cut:]
            tokens = tokens.take(slice(offsets[-1]))
        if len(tokens):
            yield splitter.split(tokens, offsets)


def _pieces(blocks: Iterable[str]) -> Iterator[tuple[str, bool]]:
    """Yield pieces of about one batch that end at white space, and whether each is the last."""
    rest = ""
    for block in blocks:
        rest += block
        start = 0
        while len(rest) - start > BATCH_CHARACTERS:
            stop = max(rest.rfind(gap, start, start + BATCH_CHARACTERS) for gap in " \n") + 1
            if not stop:  # The batch has no white space, so it continues to the next one.
                later = [rest.find(gap, start) + 1 for gap in " \n"]
                stop = min(filter(None, later), default=0)
                if not stop:
                    break
            yield rest[start:stop], False
            start = stop
        rest = rest[start:]
    yield rest, True


def _column(text: str, offset: int, first_column: int) -> int:
    """Return the column of a character offset, in a text that begins at ``first_column``."""
    line_start = text.rfind("\n", 0, offset) + 1
    return offset - line_start if line_start else offset + first_column


def _sentence_offsets(
    tokens: Tokens, layout: Layout | None, text: str, column: int
) -> NDArray[np.int64]:
    """Return the sentence boundaries. Without a layout, only line breaks end sentences."""
    if not len(tokens):
        return np.zeros(1, np.int64)
    # The number of line breaks after each token, up to 2. U+2029 separates paragraphs.
    breaks_by_space = [gap.count("\n") + 2 * ("\u2029" in gap) for gap in tokens.spaces.values]
    line_breaks = np.minimum(breaks_by_space, 2).astype(np.int8)[tokens.space_ids]
    ends_line = line_breaks > 0
    if layout and layout.width:
        # In wrapped text, a single break ends only a short line, such as a heading.
        single_breaks = np.flatnonzero(line_breaks[:-1] == 1)
        ends_line[single_breaks] = False
        single_breaks = single_breaks[~tokens.has_shape(LOWER)[single_breaks + 1]]
        columns = [_column(text, start, column) for start in tokens.starts[single_breaks].tolist()]
        ends_line[single_breaks] = np.array(columns) < SHORT_LINE_RATIO * layout.width
    ends_line[-1] = True
    if layout is None:
        return np.append(0, np.flatnonzero(ends_line) + 1)
    offsets = np.append(
        0,
        np.flatnonzero(ends_line | _punctuation_boundaries(tokens, ends_line, layout.capitals)) + 1,
    )

    # A number such as "1." is not a sentence of its own, but belongs to the one that follows.
    numbered = (
        (np.diff(offsets) == 2)
        & tokens.has_shape(NUMBER)[offsets[:-1]]
        & ~ends_line[offsets[1:] - 1]
    )
    offsets = np.delete(offsets, np.flatnonzero(numbered) + 1)
    too_long = np.flatnonzero(np.diff(offsets) > MAX_WORDS)
    cuts = [
        np.arange(offsets[sentence] + MAX_WORDS, offsets[sentence + 1], MAX_WORDS)
        for sentence in too_long
    ]
    return np.sort(np.concatenate([offsets, *cuts]))


def _punctuation_boundaries(
    tokens: Tokens, ends_line: NDArray[np.bool_], capitals: bool
) -> NDArray[np.bool_]:
    """Return whether punctuation ends a sentence after each token.

    The boundary comes after a stop, or after the closing quotes and brackets that follow the stop.
    ``ends_line`` says for each token whether a line break already ends the sentence there.
    """
    size = len(tokens)
    # The arrays are padded, so that the tokens after the last one can be looked up.
    shapes = np.append(tokens.shapes, np.zeros(2, np.uint16))
    no_space_after = np.append(tokens.space_ids == tokens.spaces.ids_of([""])[0], False)
    ends_line = np.append(ends_line, True)

    def is_closing(index: NDArray[np.intp]) -> NDArray[np.bool_]:
        not_before_word = (
            ~no_space_after[index]
            | ends_line[index]
            | (shapes[index + 1] & (STOP | COMMA_LIKE | QUOTE | CLOSING) != 0)
        )
        is_attached_quote = (shapes[index] & QUOTE != 0) & (
            no_space_after[index - 1] | ends_line[index]
        )
        return (
            ~ends_line[index - 1]
            & not_before_word
            & (is_attached_quote | (shapes[index] & CLOSING != 0))
        )

    stops = np.flatnonzero(tokens.has_shape(STOP))
    last_marks = stops.copy()
    for _ in range(4):  # Up to four closing quotes and brackets may follow a stop.
        last_marks += is_closing(last_marks + 1)
    following = shapes[last_marks + 1]
    next_word = np.where(following & OPENING, shapes[last_marks + 2], following)
    # The sentence continues if more punctuation follows, or if a dot has no space after it.
    continued = (following & (STOP | COMMA_LIKE) != 0) | (
        no_space_after[last_marks] & (shapes[stops] & DOT != 0)
    )
    if capitals:
        continued |= (next_word & LOWER) != 0
    is_boundary = np.zeros(size, np.bool_)
    is_boundary[last_marks[~continued]] = True
    return is_boundary
