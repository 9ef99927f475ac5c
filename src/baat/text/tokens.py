"""Text as arrays of tokens. Each distinct chunk between spaces meets the pattern only once."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import accumulate, count, islice
from operator import itemgetter
from typing import Any

import numpy as np
from numpy.typing import NDArray

from baat.text.shapes import PAUSE, STOP, UPPER, WORD, shape_of
from baat.text.tokeniser import Tokeniser


class Strings:
    """A growing table that numbers strings as they are first seen."""

    def __init__(self) -> None:
        self.values: list[str] = []
        self._index: defaultdict[str, int] = defaultdict(count().__next__)

    def number(self, strings: Sequence[str]) -> NDArray[np.int32]:
        ids = np.fromiter(map(self._index.__getitem__, strings), np.int32, len(strings))
        new = list(islice(reversed(self._index), len(self._index) - len(self.values)))
        self.values += reversed(new)
        return ids


@dataclass(frozen=True)
class Tokens:
    """Token ``i`` is ``forms.values[form_ids[i]]``, and likewise the spacing after it."""

    forms: Strings
    spaces: Strings
    form_ids: NDArray[np.int32]
    space_ids: NDArray[np.int32]
    shapes: NDArray[np.uint16]
    starts: NDArray[np.int64]
    """Where each token begins in the text."""
    wholes: NDArray[np.int32] | None = None
    """Once tokens are split into words: a multiword token's form at its first word, -1 at its
    others, and elsewhere 0, the empty form."""

    def __len__(self) -> int:
        return len(self.form_ids)

    def take(self, chosen: NDArray[Any] | slice) -> "Tokens":
        ids = self.form_ids[chosen], self.space_ids[chosen]
        return Tokens(self.forms, self.spaces, *ids, self.shapes[chosen], self.starts[chosen])

    def are(self, shape: int) -> NDArray[np.bool_]:
        return (self.shapes & np.uint16(shape)) != 0

    def attach(self, leading: NDArray[np.intp], trailing: NDArray[np.intp]) -> "Tokens":
        """Join the ``leading`` marks to the next token, and the ``trailing`` to the one before."""
        forms, spaces, values = self.form_ids.copy(), self.space_ids.copy(), self.forms.values
        for marks, side in (leading, 1), (trailing, -1):
            words = marks + side
            left, right = forms[np.minimum(marks, words)], forms[np.maximum(marks, words)]
            keys, inverse = np.unique(left.astype(np.int64) << 32 | right, return_inverse=True)
            spellings = [values[key >> 32] + values[key & 0xFFFFFFFF] for key in keys.tolist()]
            forms[words] = self.forms.number(spellings)[inverse]
            spaces[words] = spaces[np.maximum(marks, words)]
        whole = Tokens(self.forms, self.spaces, forms, spaces, self.shapes, self.starts)
        return whole.take(np.delete(np.arange(len(self)), np.append(leading, trailing)))


Sentences = tuple[Tokens, NDArray[np.int64]]
"""Tokens, and the offsets at which their sentences begin and end."""


class Scanner:
    """Cuts texts into tokens, remembering the chunks that it has seen."""

    def __init__(self, tokeniser: Tokeniser) -> None:
        self.tokeniser, self.stops = tokeniser, tokeniser.stops
        self.chunks, self.forms, self.spaces = Strings(), Strings(), Strings()
        self.forms.number([""])
        # Chunk c is entries bounds[c] to bounds[c + 1]. Form 0 marks an entry of spacing alone.
        self.bounds = np.zeros(1, np.int64)
        self.entries = np.zeros((3, 0), np.int32)  # (form, space, characters) by entry
        self.shapes = np.zeros(0, np.uint16)  # By form.

    def scan(self, text: str) -> Tokens:
        chunks = self.chunks.number(text.replace("\n", "\n ").split(" "))
        self._learn(self.chunks.values[len(self.bounds) - 1 :])
        sizes = np.diff(self.bounds)[chunks]
        entries = np.repeat(self.bounds[1:][chunks] - np.cumsum(sizes), sizes)
        entries += np.arange(len(entries))
        forms, spaces, widths = (row[entries] for row in self.entries)
        starts = np.cumsum(widths, dtype=np.int64) - widths
        kept = np.flatnonzero(forms)
        forms, spaces, starts = forms[kept], spaces[kept], starts[kept]

        # Spacing that runs on past its chunk, and the last of all, is copied from the text.
        uneven = np.flatnonzero(np.diff(kept, append=-1) != 1)
        ends = np.append(starts[1:], len(text))[uneven]
        places = zip(forms[uneven].tolist(), starts[uneven].tolist(), ends.tolist(), strict=True)
        gaps = [text[start + len(self.forms.values[form]) : end] for form, start, end in places]
        spaces[uneven] = self.spaces.number(gaps)
        tokens = Tokens(self.forms, self.spaces, forms, spaces, self.shapes[forms], starts)
        return self._with_last_letters(tokens) if self.tokeniser.marks.last_or_stop else tokens

    def _with_last_letters(self, tokens: Tokens) -> Tokens:
        """Give a declared ``?`` or ``!`` to its word if the line goes on without a capital."""
        declared = self.forms.number(list(self.tokeniser.marks.last_or_stop))
        marks = np.flatnonzero(np.isin(tokens.form_ids[1:-1], declared)) + 1
        tight = tokens.space_ids[marks - 1] == self.spaces.number([""])[0]
        ends_line = np.array(["\n" in gap for gap in self.spaces.values])[tokens.space_ids[marks]]
        is_word = tokens.are(WORD)
        goes_on = is_word[marks + 1] & ~tokens.are(UPPER)[marks + 1] & ~ends_line
        return tokens.attach(
            leading=marks[:0], trailing=marks[tight & is_word[marks - 1] & goes_on]
        )

    def _learn(self, chunks: list[str]) -> None:
        text = " ".join([*chunks, ""])
        straight = self.tokeniser.straighten(text)
        found = self.tokeniser.pattern.findall(straight)
        forms, gaps = list(map(itemgetter(0), found)), Strings()
        if straight != text:  # Words keep the apostrophes that were typed.
            starts = accumulate((len(form) + len(gap) for form, gap in found), initial=0)
            forms = [text[at : at + len(form)] for form, at in zip(forms, starts, strict=False)]
        gap_ids = gaps.number(list(map(itemgetter(1), found)))
        spaces = [gap.replace("\n ", "\n") for gap in gaps.values]
        last = np.array([gap.endswith(" ") for gap in gaps.values], np.bool_)[gap_ids]
        widths = _lengths(forms) + _lengths(spaces)[gap_ids]
        entries = np.stack([self.forms.number(forms), self.spaces.number(spaces)[gap_ids], widths])
        self.bounds = np.append(self.bounds, self.bounds[-1] + np.flatnonzero(last) + 1)
        self.entries = np.hstack([self.entries, entries])
        new = self.forms.values[len(self.shapes) :]
        judged = new if straight == text else list(map(self.tokeniser.straighten, new))
        if first := self.tokeniser.marks.first:  # A word has the shape of its first true letter.
            judged = [
                rest if (rest := form.lstrip(first))[:1].isalpha() else form for form in judged
            ]
        shapes = np.fromiter(map(shape_of, judged), np.uint16)
        for mark in self.stops.keys() & new if self.stops else ():
            shape = shape_of(mark)
            shapes[new.index(mark)] = shape & ~PAUSE | STOP if self.stops[mark] else shape & ~STOP
        self.shapes = np.append(self.shapes, shapes)


def _lengths(strings: Sequence[str]) -> NDArray[np.int32]:
    return np.fromiter(map(len, strings), np.int32, len(strings))
