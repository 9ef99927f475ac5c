"""Tokens as NumPy arrays, and the scanner that produces them from text.

For speed, the text is first split at spaces into chunks. The tokeniser's regular expression runs
only once on each distinct chunk, and the result is cached.
"""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import accumulate, count, islice
from operator import itemgetter
from typing import Any

import numpy as np
from numpy.typing import NDArray

from baat.text.shapes import COMMA_LIKE, STOP, UPPER, WORD, shape_of
from baat.text.tokeniser import Tokeniser


class StringTable:
    """A table that gives each distinct string an integer id, in order of first appearance."""

    def __init__(self) -> None:
        self.values: list[str] = []
        self._index: defaultdict[str, int] = defaultdict(count().__next__)

    def ids_of(self, strings: Sequence[str]) -> NDArray[np.int32]:
        """Return the id of each string, and add the new strings to the table."""
        ids = np.fromiter(map(self._index.__getitem__, strings), np.int32, len(strings))
        # A dict keeps its order, so the strings that were just added are its last keys.
        new = list(islice(reversed(self._index), len(self._index) - len(self.values)))
        self.values += reversed(new)
        return ids


@dataclass(frozen=True)
class Tokens:
    """A sequence of tokens, stored as arrays with one element for each token.

    Token ``i`` is ``forms.values[form_ids[i]]``, and the spacing after it is
    ``spaces.values[space_ids[i]]``. ``shapes`` holds the flags of ``baat.text.shapes``.
    """

    forms: StringTable
    spaces: StringTable
    form_ids: NDArray[np.int32]
    space_ids: NDArray[np.int32]
    shapes: NDArray[np.uint16]
    starts: NDArray[np.int64]
    """The character offset of each token in the text."""
    multiword_ids: NDArray[np.int32] | None = None
    """The multiword tokens, if any tokens have been expanded into words.

    The first word of such a token has the token's form id, and its other words have -1. All other
    words have 0, the id of the empty form.
    """

    def __len__(self) -> int:
        return len(self.form_ids)

    def take(self, chosen: NDArray[Any] | slice) -> "Tokens":
        """Return the tokens that an index array or a slice selects."""
        return Tokens(
            self.forms,
            self.spaces,
            self.form_ids[chosen],
            self.space_ids[chosen],
            self.shapes[chosen],
            self.starts[chosen],
        )

    def has_shape(self, shape: int) -> NDArray[np.bool_]:
        """Return whether each token has any of the flags in ``shape``."""
        return (self.shapes & np.uint16(shape)) != 0

    def attach(self, leading: NDArray[np.intp], trailing: NDArray[np.intp]) -> "Tokens":
        """Join the ``leading`` marks to the next token, and the ``trailing`` to the one before."""
        form_ids = self.form_ids.copy()
        space_ids = self.space_ids.copy()
        values = self.forms.values
        for marks, side in (leading, 1), (trailing, -1):
            words = marks + side
            left, right = form_ids[np.minimum(marks, words)], form_ids[np.maximum(marks, words)]
            # Each pair of ids is packed into one integer, so that it is spelled only once.
            pairs, inverse = np.unique(left.astype(np.int64) << 32 | right, return_inverse=True)
            spellings = [values[pair >> 32] + values[pair & 0xFFFFFFFF] for pair in pairs.tolist()]
            form_ids[words] = self.forms.ids_of(spellings)[inverse]
            space_ids[words] = space_ids[np.maximum(marks, words)]
        joined = Tokens(self.forms, self.spaces, form_ids, space_ids, self.shapes, self.starts)
        return joined.take(np.delete(np.arange(len(self)), np.append(leading, trailing)))


Sentences = tuple[Tokens, NDArray[np.int64]]
"""Tokens and sentence offsets. Sentence ``s`` is ``offsets[s]`` up to ``offsets[s + 1]``."""


class Scanner:
    """Splits texts into tokens, and caches the tokens of each chunk that it has seen."""

    def __init__(self, tokeniser: Tokeniser) -> None:
        self.tokeniser = tokeniser
        self.chunks = StringTable()
        self.forms = StringTable()
        self.spaces = StringTable()
        self.forms.ids_of([""])  # The empty form has id 0.
        self.entries = np.zeros((3, 0), np.int32)
        """A column for each match of the pattern in a chunk: form id, space id and total length.

        An entry with form id 0 is spacing without a token.
        """
        self.bounds = np.zeros(1, np.int64)
        """Chunk ``c`` has the entries from ``bounds[c]`` up to ``bounds[c + 1]``."""
        self.shapes = np.zeros(0, np.uint16)
        """The shape of each form, by form id."""

    def scan(self, text: str) -> Tokens:
        """Return the tokens of a text."""
        # A space is added after each line break, so that a chunk also ends there.
        chunk_ids = self.chunks.ids_of(text.replace("\n", "\n ").split(" "))
        self._cache_chunks(self.chunks.values[len(self.bounds) - 1 :])
        # Concatenate the ranges of entries of all the chunks.
        sizes = np.diff(self.bounds)[chunk_ids]
        entries = np.repeat(self.bounds[1:][chunk_ids] - np.cumsum(sizes), sizes)
        entries += np.arange(len(entries))
        forms, spaces, lengths = (row[entries] for row in self.entries)
        starts = np.cumsum(lengths, dtype=np.int64) - lengths
        token_entries = np.flatnonzero(forms)
        forms, spaces, starts = forms[token_entries], spaces[token_entries], starts[token_entries]

        # The spacing after a token may continue into the next chunk. In that case, and after the
        # last token, it is copied from the text.
        irregular = np.flatnonzero(np.diff(token_entries, append=-1) != 1)
        ends = np.append(starts[1:], len(text))[irregular]
        spans = zip(
            forms[irregular].tolist(), starts[irregular].tolist(), ends.tolist(), strict=True
        )
        gaps = [text[start + len(self.forms.values[form]) : end] for form, start, end in spans]
        spaces[irregular] = self.spaces.ids_of(gaps)
        tokens = Tokens(self.forms, self.spaces, forms, spaces, self.shapes[forms], starts)
        return (
            self._attach_final_marks(tokens)
            if self.tokeniser.marks.final_or_sentence_end
            else tokens
        )

    def _attach_final_marks(self, tokens: Tokens) -> Tokens:
        """Join a declared ``?`` or ``!`` to its word if the line continues without a capital."""
        declared = self.forms.ids_of(list(self.tokeniser.marks.final_or_sentence_end))
        marks = np.flatnonzero(np.isin(tokens.form_ids[1:-1], declared)) + 1
        touches_previous = tokens.space_ids[marks - 1] == self.spaces.ids_of([""])[0]
        ends_line = np.array(["\n" in gap for gap in self.spaces.values])[tokens.space_ids[marks]]
        is_word = tokens.has_shape(WORD)
        line_continues = is_word[marks + 1] & ~tokens.has_shape(UPPER)[marks + 1] & ~ends_line
        return tokens.attach(
            leading=marks[:0],
            trailing=marks[touches_previous & is_word[marks - 1] & line_continues],
        )

    def _cache_chunks(self, chunks: list[str]) -> None:
        """Run the pattern on new chunks, and append the matches to ``entries`` and ``bounds``."""
        text = " ".join([*chunks, ""])
        straightened = self.tokeniser.normalise_apostrophes(text)
        matches = self.tokeniser.pattern.findall(straightened)
        forms = list(map(itemgetter(0), matches))
        if straightened != text:  # Words keep the apostrophes that were typed.
            starts = accumulate((len(form) + len(gap) for form, gap in matches), initial=0)
            forms = [
                text[start : start + len(form)] for form, start in zip(forms, starts, strict=False)
            ]
        gaps = StringTable()
        gap_ids = gaps.ids_of(list(map(itemgetter(1), matches)))
        # Remove the space that ``scan`` added after each line break.
        spaces = [gap.replace("\n ", "\n") for gap in gaps.values]
        ends_chunk = np.array([gap.endswith(" ") for gap in gaps.values], np.bool_)[gap_ids]
        lengths = _lengths(forms) + _lengths(spaces)[gap_ids]
        entries = np.stack([self.forms.ids_of(forms), self.spaces.ids_of(spaces)[gap_ids], lengths])
        self.bounds = np.append(self.bounds, self.bounds[-1] + np.flatnonzero(ends_chunk) + 1)
        self.entries = np.hstack([self.entries, entries])
        self._cache_shapes(straighten=straightened != text)

    def _cache_shapes(self, straighten: bool) -> None:
        """Append the shapes of the new forms to ``shapes``."""
        new_forms = self.forms.values[len(self.shapes) :]
        spellings = (
            list(map(self.tokeniser.normalise_apostrophes, new_forms)) if straighten else new_forms
        )
        if initial_marks := self.tokeniser.marks.first:
            # A word that starts with a declared mark gets the shape of its first letter.
            stripped = [form.lstrip(initial_marks) for form in spellings]
            spellings = [
                rest if rest[:1].isalpha() else form
                for form, rest in zip(spellings, stripped, strict=True)
            ]
        shapes = np.fromiter(map(shape_of, spellings), np.uint16)
        # The tokeniser's own list of stops overrides Unicode.
        if stops := self.tokeniser.stops:
            for mark in stops.keys() & new_forms:
                shape = shape_of(mark)
                index = new_forms.index(mark)
                shapes[index] = (shape & ~COMMA_LIKE) | STOP if stops[mark] else shape & ~STOP
        self.shapes = np.append(self.shapes, shapes)


def _lengths(strings: Sequence[str]) -> NDArray[np.int32]:
    return np.fromiter(map(len, strings), np.int32, len(strings))
