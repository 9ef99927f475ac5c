"""The translations of a searched corpus, and the words in them that correspond to a match."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import pairwise
from typing import NamedTuple

import numpy as np

from baat.array_types import Array
from baat.corpus.corpus import Corpus
from baat.corpus.layer import Layer
from baat.messages import Message


class Translation(NamedTuple):
    """A translated sentence, with the (start, stop) in ``text`` of each part of the counterpart."""

    text: str
    spans: list[tuple[int, int]]

    @property
    def counterpart(self) -> str:
        return " … ".join(self.text[start:stop] for start, stop in self.spans)

    @property
    def pieces(self) -> list[tuple[str, bool]]:
        """The text in pieces, each with whether it belongs to the counterpart."""
        bounds = [0, *(bound for span in self.spans for bound in span), len(self.text)]
        return [
            (self.text[start:stop], index % 2 == 1)
            for index, (start, stop) in enumerate(pairwise(bounds))
        ]

    def bracketed(self) -> str:
        return "".join(f"[{text}]" if marked else text for text, marked in self.pieces)


@dataclass(frozen=True, eq=False)
class Translations:
    """Sentence ``s`` of ``corpus`` translates sentence ``s`` of the searched corpus.

    The searched word ``source[n]`` is linked to the word ``target[n]``. ``source`` is sorted.
    """

    corpus: Corpus
    source: Array
    target: Array
    hints: Sequence[Message] = ()

    def linked(self, words: Array) -> list[int]:
        """The words of the translation that are linked to some searched words, in order."""
        starts = np.searchsorted(self.source, words).tolist()
        stops = np.searchsorted(self.source, words, "right").tolist()
        targets = (self.target[start:stop] for start, stop in zip(starts, stops, strict=True))
        return sorted({word for linked in targets for word in linked.tolist()})

    def of(self, sentence: int, words: Array) -> Translation:
        """The translation of a sentence, with the counterpart of some of its words."""
        first, last = self.corpus.offsets[sentence : sentence + 2].tolist()
        forms, spaces = (layer.take(slice(first, last)).tolist() for layer in self._surface)
        linked = set(self.linked(words))
        text = ""
        spans: list[tuple[int, int]] = []
        for word, form, space in zip(range(first, last), forms, spaces, strict=True):
            if word in linked:
                start = spans.pop()[0] if word - 1 in linked else len(text)
                spans.append((start, len(text) + len(form)))
            text += form + (space if space.isprintable() else " ")
        return Translation(text.rstrip(), spans)

    @cached_property
    def _surface(self) -> tuple[Layer, Layer]:
        return self.corpus.surface()
