"""One language of a parallel text, as the arrays that the word aligner needs."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np
from numpy.typing import NDArray

from baat.array_types import Array
from baat.corpus import Corpus, Layer, offsets_of
from baat.jit import kernel
from baat.text import fold, plain

ONSET_LETTERS = 3
"""The length of a word's short prefix. Rare words share statistics through their affixes."""
HEAD_LETTERS = 4
"""The length of a word's long prefix."""
TAIL_LETTERS = 4
"""The length of a word's suffix."""
SPELLING_LETTERS = 24
"""Only this many letters of a word are compared, so that each can be one bit of an integer."""


@dataclass(frozen=True, eq=False)
class Grouping:
    """A division of the tokens into classes that share statistics, for example by prefix."""

    classes: NDArray[np.uint32]
    """The class of each token."""
    members: NDArray[np.uint32]
    """The indices of the tokens that are counted, sorted by class."""
    sizes: NDArray[np.int64]
    """The number of members of each class."""

    @classmethod
    def of(cls, classes: Array) -> "Grouping":
        classes = classes.astype(np.uint32)
        sizes = np.bincount(classes)
        members = np.empty(len(classes), np.uint32)
        _counting_sort(classes, offsets_of(sizes), members)
        return cls(classes, members, sizes)

    def restricted_to(self, counted: NDArray[np.bool_]) -> "Grouping":
        """Return the same grouping, with only the tokens marked in ``counted`` as members."""
        if counted.all():
            return self
        sizes = np.bincount(self.classes[counted], minlength=len(self.sizes))
        return Grouping(self.classes, self.members[counted[self.members]], sizes)


@dataclass(frozen=True, eq=False, repr=False)
class Side:
    """The sentences of one language, as word ids.

    A side caches what is computed from it, so reuse it if you align it several times.
    """

    words: NDArray[np.int32]
    """The type of each token. Sentence ``s`` is ``words[offsets[s]:offsets[s + 1]]``."""
    offsets: NDArray[np.int64]
    heads: NDArray[np.int32]
    """For each type, an id for its first letters."""
    tails: NDArray[np.int32] | None = None
    """For each type, an id for its last letters."""
    spellings: Sequence[str] | None = None
    """Each type without case or diacritics. With these, similar words get higher scores."""

    def __post_init__(self) -> None:
        # The kernels check no bounds.
        words = self.words
        offsets = self.offsets
        type_count = len(self.heads)
        if not len(offsets) or offsets[0] or offsets[-1] != len(words):
            raise ValueError("offsets must run from 0 to len(words)")
        if (offsets[1:] < offsets[:-1]).any():
            raise ValueError("offsets may not fall")
        if len(words) and not 0 <= words.min() <= words.max() < type_count:
            raise ValueError("heads must have an entry for every word id")
        if any(
            values is not None and len(values) != type_count
            for values in (self.tails, self.spellings)
        ):
            raise ValueError("heads, tails and spellings must be equally long")

    @classmethod
    def of(cls, corpus: Corpus) -> "Side":
        """Build the side from a corpus. Words that differ only in case are one type."""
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

    def with_offsets(self, offsets: NDArray[np.int64]) -> "Side":
        """Return the same words, divided into other sentences. The groupings are shared."""
        side = replace(self, offsets=offsets)
        vars(side)["groupings"] = self.groupings
        return side

    @cached_property
    def groupings(self) -> dict[str, Grouping]:
        """The tokens grouped in several ways, by name.

        The names are ``word``, ``head`` (long prefix) and ``frequency`` (the rounded base 2
        logarithm of the word's count). If the side has the data, there are also ``tail`` (suffix)
        and ``onset`` (short prefix).
        """
        counts = np.bincount(self.words, minlength=len(self.heads))
        classes: dict[str, Array | None] = {
            "word": np.arange(len(counts)),
            "head": self.heads,
            "tail": self.tails,
            "onset": None if self.spellings is None else _onsets(self.spellings),
            "frequency": np.frexp(counts)[1],
        }
        return {
            name: Grouping.of(ids[self.words]) for name, ids in classes.items() if ids is not None
        }

    @cached_property
    def letters(self) -> NDArray[np.uint32]:
        """The spellings as code points, a row for each type, padded with zeros."""
        padded = np.array(self.spellings, f"U{SPELLING_LETTERS}")
        return padded.view(np.uint32).reshape(-1, SPELLING_LETTERS)


def _onsets(spellings: Sequence[str]) -> NDArray[np.int32]:
    return Layer.of(word[:ONSET_LETTERS] for word in spellings).ids


@kernel
def _counting_sort(classes: Array, positions: Array, members: Array) -> None:
    """Fill ``members`` with the tokens in order of class. ``positions`` has where each starts."""
    for token in range(len(classes)):
        members[positions[classes[token]]] = token
        positions[classes[token]] += 1
