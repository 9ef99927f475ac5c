"""The arrays that a corpus consists of. ``Corpus`` adds all that can be done with them."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from baat.corpus.layer import Layer

UPOS = (
    *("ADJ", "ADP", "ADV", "AUX", "CCONJ", "DET", "INTJ", "NOUN", "NUM"),
    *("PART", "PRON", "PROPN", "PUNCT", "SCONJ", "SYM", "VERB", "X"),
)

CONTINUED = "\t"
"""In the ``token`` layer: this word belongs to the multiword token that began before it."""

COLUMNS = ("lemma", "upos", "xpos", "feats", "head", "deprel", "deps", "misc")
"""The layers that are columns of CoNLL-U, in its order."""

LAYERS = ("form", *COLUMNS, "space", "token", "_range", "_before", "_after")
"""The layers that have a place of their own in CoNLL-U. Any other is written in MISC."""

CLUE = "parallel:"
"""Begins the name of a layer of aligned tags. They are joined by ``+``; "" means no link."""


@dataclass(frozen=True, eq=False, repr=False)
class CorpusArrays:
    """Sentence ``s`` is words ``offsets[s]`` to ``offsets[s + 1]``."""

    forms: Layer
    offsets: NDArray[np.int64]
    layers: Mapping[str, Layer] = field(default_factory=dict)
    comments: Sequence[str] | None = None
    """Each sentence's CoNLL-U comment lines, every one ending in a line break."""
    verses: NDArray[np.int32] | None = None
    """In a Bible each sentence is a verse: its first and last reference, equal unless bridged."""
    confidence: NDArray[np.float32] | None = None
    """The probability of each word's tag, when a tagger was asked for it."""
    name: str = ""
    """The file that this came from, for messages."""
    lines: NDArray[np.int32] | None = None
    """The line of that file on which each word stood."""
    main_layer: str = ""
    """The layer to show as the tags, if they are not parts of speech. A tagger sets it."""

    def __len__(self) -> int:
        return len(self.offsets) - 1

    @property
    def size(self) -> int:
        """The number of words."""
        return len(self.forms)

    @property
    def lengths(self) -> NDArray[np.int64]:
        return np.diff(self.offsets)

    @property
    def sentence_ids(self) -> NDArray[np.int64]:
        """The sentence that each word is in."""
        return np.repeat(np.arange(len(self)), self.lengths)


def place_of(corpus: CorpusArrays, word: int) -> tuple[str, int | None]:
    """The file and line of a word, for an ``InputError``."""
    return corpus.name, None if corpus.lines is None else int(corpus.lines[word])


def offsets_of(lengths: ArrayLike) -> NDArray[np.int64]:
    """Where each of several runs starts, and where the last ends."""
    lengths = np.asarray(lengths, np.int64)
    offsets = np.zeros(len(lengths) + 1, np.int64)
    np.cumsum(lengths, out=offsets[1:])
    return offsets


def distinct(numbers: ArrayLike) -> NDArray[Any]:
    """``np.unique``, by sorting. Since 2.3 NumPy hashes instead, which takes many times longer."""
    rising = np.sort(numbers, axis=None)
    return np.delete(rising, np.flatnonzero(rising[1:] == rising[:-1]))


def spans(starts: NDArray[Any], stops: NDArray[Any]) -> NDArray[np.int64]:
    """The ranges ``start`` to ``stop``, one after another."""
    offsets = offsets_of(stops - starts)
    return np.arange(offsets[-1]) + np.repeat(starts - offsets[:-1], stops - starts)
