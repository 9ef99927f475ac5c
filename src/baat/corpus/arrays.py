"""The arrays that a corpus consists of, and helper functions for arrays of offsets."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from baat.corpus.layer import Layer

UPOS = (
    "ADJ", "ADP", "ADV", "AUX", "CCONJ", "DET", "INTJ", "NOUN", "NUM",
    "PART", "PRON", "PROPN", "PUNCT", "SCONJ", "SYM", "VERB", "X",
)  # fmt: skip
"""The 17 universal part-of-speech tags of Universal Dependencies."""

CONTINUED = "\t"
"""In the ``token`` layer, this value marks each word of a multiword token but the first."""

COLUMNS = ("lemma", "upos", "xpos", "feats", "head", "deprel", "deps", "misc")
"""The layers that are columns of CoNLL-U, in its order."""

LAYERS = ("form", *COLUMNS, "space", "token", "_range", "_before", "_after")
"""The layers that have a place of their own in CoNLL-U. Any other is written in MISC."""

ALIGNED_TAGS_PREFIX = "parallel:"
"""The prefix of the name of each layer of aligned tags.

In such a layer, several tags of one word are joined by ``+``. An unaligned word has "".
"""


@dataclass(frozen=True, eq=False, repr=False)
class CorpusArrays:
    """The data of a corpus. The subclass ``Corpus`` adds the methods.

    The words of all sentences are numbered in one sequence. Sentence ``s`` has the words from
    ``offsets[s]`` up to, but not including, ``offsets[s + 1]``.
    """

    forms: Layer
    """The spelling of each word."""
    offsets: NDArray[np.int64]
    layers: Mapping[str, Layer] = field(default_factory=dict)
    """The annotations of the words by name, such as ``upos`` or ``lemma``."""
    comments: Sequence[str] | None = None
    """Each sentence's CoNLL-U comment lines, every one ending in a line break."""
    verses: NDArray[np.int32] | None = None
    """For a Bible, the first and last verse reference of each sentence. Shape: (sentences, 2).

    The two are equal, unless the translators joined several verses into one (a verse bridge).
    """
    confidence: NDArray[np.float32] | None = None
    """The probability of each word's tag, when a tagger was asked for it."""
    name: str = ""
    """The name of the file that the corpus was read from. Error messages show it."""
    lines: NDArray[np.int32] | None = None
    """The line of that file on which each word stood."""
    main_layer: str = ""
    """The layer to show as the tags, if they are not parts of speech. A tagger sets it."""
    predicted: tuple[str, ...] = ()
    """The layers that a tagger has just filled. CoNLL-U names them in a comment."""

    def __len__(self) -> int:
        return len(self.offsets) - 1

    @property
    def size(self) -> int:
        """The number of words."""
        return len(self.forms)

    @property
    def lengths(self) -> NDArray[np.int64]:
        """The number of words in each sentence."""
        return np.diff(self.offsets)

    @property
    def sentence_ids(self) -> NDArray[np.int64]:
        """The sentence that each word is in."""
        return np.repeat(np.arange(len(self)), self.lengths)


def file_and_line(corpus: CorpusArrays, word: int) -> tuple[str, int | None]:
    """The file and line of a word, for an ``InputError``."""
    return corpus.name, None if corpus.lines is None else int(corpus.lines[word])


def offsets_of(lengths: ArrayLike) -> NDArray[np.int64]:
    """The start of each of several consecutive segments, followed by the end of the last.

    For example, the lengths ``[2, 3]`` give the offsets ``[0, 2, 5]``.
    """
    lengths = np.asarray(lengths, np.int64)
    offsets = np.zeros(len(lengths) + 1, np.int64)
    np.cumsum(lengths, out=offsets[1:])
    return offsets


def distinct(numbers: ArrayLike) -> NDArray[Any]:
    """The distinct numbers in ascending order, as ``np.unique`` gives them.

    This function sorts the numbers. Since NumPy 2.3, ``np.unique`` uses a hash table, which takes
    many times longer.
    """
    ascending = np.sort(numbers, axis=None)
    return np.delete(ascending, np.flatnonzero(ascending[1:] == ascending[:-1]))


def spans(starts: NDArray[Any], stops: NDArray[Any]) -> NDArray[np.int64]:
    """The concatenation of ``range(start, stop)`` for each start and its stop.

    For example, the starts ``[0, 5]`` and the stops ``[2, 8]`` give ``[0, 1, 5, 6, 7]``.
    """
    offsets = offsets_of(stops - starts)
    return np.arange(offsets[-1]) + np.repeat(starts - offsets[:-1], stops - starts)
