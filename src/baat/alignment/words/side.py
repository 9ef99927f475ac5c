"""One side of a parallel text, as the word aligner sees it."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np
from numpy.typing import NDArray

from baat.corpus import Corpus, Layer
from baat.jit import Array
from baat.text import fold, plain

ONSET_LETTERS, HEAD_LETTERS, TAIL_LETTERS = 3, 4, 4
SPELLING_LETTERS = 24  # Spellings are compared up to here, so that one fits the bits of an integer.


@dataclass(frozen=True, eq=False)
class View:
    """Tokens sorted into classes that share their statistics: by word, by first letters, ..."""

    classes: NDArray[np.uint32]
    """The class of each token."""
    members: NDArray[np.uint32]
    """The tokens that count, class by class."""
    sizes: NDArray[np.int64]
    """The number of members of each class."""

    @classmethod
    def of(cls, classes: Array) -> "View":
        # Sorting class and token as one number is several times faster than a stable argsort.
        members = np.sort(classes.astype(np.int64) << 32 | np.arange(len(classes)))
        return cls(classes.astype(np.uint32), members.astype(np.uint32), np.bincount(classes))

    def among(self, counted: NDArray[np.bool_]) -> "View":
        """With only the marked tokens as members."""
        if counted.all():
            return self
        sizes = np.bincount(self.classes[counted], minlength=len(self.sizes))
        return View(self.classes, self.members[counted[self.members]], sizes)


@dataclass(frozen=True, eq=False, repr=False)
class Side:
    """Sentences of word ids. What is derived from them is kept, so reuse a side where you can."""

    words: NDArray[np.int32]
    """The type of each token. Sentence ``s`` is ``words[offsets[s]:offsets[s + 1]]``."""
    offsets: NDArray[np.int64]
    heads: NDArray[np.int32]
    """For each type, an id for its first letters."""
    tails: NDArray[np.int32] | None = None
    """For each type, an id for its last letters."""
    spellings: Sequence[str] | None = None
    """Each type's plain spelling. If both sides have them, words that look alike attract."""

    def __post_init__(self) -> None:
        # The kernels check no bounds.
        words, offsets, types = self.words, self.offsets, len(self.heads)
        if not len(offsets) or offsets[0] or offsets[-1] != len(words):
            raise ValueError("offsets must run from 0 to len(words)")
        if (offsets[1:] < offsets[:-1]).any():
            raise ValueError("offsets may not fall")
        if len(words) and not 0 <= words.min() <= words.max() < types:
            raise ValueError("heads must have an entry for every word id")
        if any(each is not None and len(each) != types for each in (self.tails, self.spellings)):
            raise ValueError("heads, tails and spellings must be equally long")

    @classmethod
    def of(cls, corpus: Corpus) -> "Side":
        types = Layer.of(fold(corpus.forms.values))
        spellings = plain(types.values)
        return cls(
            types.ids[corpus.forms.ids],
            corpus.offsets,
            Layer.of(word[:HEAD_LETTERS] for word in spellings).ids,
            Layer.of(word[-TAIL_LETTERS:] for word in spellings).ids,
            spellings,
        )

    def __len__(self) -> int:
        return len(self.offsets) - 1

    @cached_property
    def views(self) -> dict[str, View]:
        """By ``word``, ``head``, ``frequency`` and, if known, ``tail`` and ``onset``."""
        counts = np.bincount(self.words, minlength=len(self.heads))
        classes: dict[str, Array | None] = {
            "word": np.arange(len(counts)),
            "head": self.heads,
            "tail": self.tails,
            "onset": None if self.spellings is None else _onsets(self.spellings),
            "frequency": np.frexp(counts)[1],
        }
        return {name: View.of(ids[self.words]) for name, ids in classes.items() if ids is not None}

    @cached_property
    def letters(self) -> NDArray[np.uint32]:
        """The spellings as code points, a row for each type, padded with zeros."""
        padded = np.array(self.spellings, f"U{SPELLING_LETTERS}")
        return padded.view(np.uint32).reshape(-1, SPELLING_LETTERS)


def _onsets(spellings: Sequence[str]) -> NDArray[np.int32]:
    return Layer.of(word[:ONSET_LETTERS] for word in spellings).ids
