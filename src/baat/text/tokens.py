"""Text as arrays of tokens. Each distinct chunk between spaces meets the pattern only once."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import count, islice
from operator import itemgetter
from typing import Any

import numpy as np
from numpy.typing import NDArray

from baat.text.shapes import PAUSE, STOP, shape_of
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


Sentences = tuple[Tokens, NDArray[np.int64]]
"""Tokens, and the offsets at which their sentences begin and end."""


class Scanner:
    """Cuts texts into tokens, remembering the chunks that it has seen."""

    def __init__(self, tokeniser: Tokeniser) -> None:
        self.pattern, self.stops = tokeniser.pattern, tokeniser.stops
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
        return Tokens(self.forms, self.spaces, forms, spaces, self.shapes[forms], starts)

    def _learn(self, chunks: list[str]) -> None:
        found = self.pattern.findall(" ".join([*chunks, ""]))
        forms, gaps = list(map(itemgetter(0), found)), Strings()
        gap_ids = gaps.number(list(map(itemgetter(1), found)))
        spaces = [gap.replace("\n ", "\n") for gap in gaps.values]
        last = np.array([gap.endswith(" ") for gap in gaps.values], np.bool_)[gap_ids]
        widths = _lengths(forms) + _lengths(spaces)[gap_ids]
        entries = np.stack([self.forms.number(forms), self.spaces.number(spaces)[gap_ids], widths])
        self.bounds = np.append(self.bounds, self.bounds[-1] + np.flatnonzero(last) + 1)
        self.entries = np.hstack([self.entries, entries])
        new = self.forms.values[len(self.shapes) :]
        shapes = np.fromiter(map(shape_of, new), np.uint16)
        for mark in self.stops.keys() & new if self.stops else ():
            shape = shape_of(mark)
            shapes[new.index(mark)] = shape & ~PAUSE | STOP if self.stops[mark] else shape & ~STOP
        self.shapes = np.append(self.shapes, shapes)


def _lengths(strings: Sequence[str]) -> NDArray[np.int32]:
    return np.fromiter(map(len, strings), np.int32, len(strings))
