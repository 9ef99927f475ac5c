"""The sentences of one language, as the arrays that the sentence aligner needs."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from baat.alignment.words.side import Side
from baat.array_types import Array
from baat.corpus import Corpus, Layer
from baat.corpus.arrays import offsets_of, spans
from baat.text import Tokeniser

WORD, HEAD, SOUND, TAIL = range(4)
"""The four groupings of words into classes: by whole word, prefix, consonants and suffix."""

HEAD_LETTERS = 4
"""The length of a prefix and of a suffix."""
SOUND_LETTERS = 4
"""The number of consonants in a word's phonetic key."""
_SOUNDS = str.maketrans("cqgzxdbvw", "kkksstpff", "aeiouyh'-")
"""Drops vowels and merges similar consonants, as Soundex does, to match names and loan words."""
_DOUBLED = re.compile(r"(.)\1+")
_TOKENISER = Tokeniser(apostrophe="left", hyphen="apart", initials=False)


@dataclass(frozen=True, eq=False)
class Text:
    """The sentences to align, followed by one side of the translations already known."""

    side: Side
    size: int
    """The number of tokens in the sentences to align."""
    classes: Array
    """Each token's class in each grouping, of shape (tokens, 4). Both languages share the ids."""
    frequency: Array
    """For each class, its number of tokens in the sentences to align."""
    spellings: Sequence[str]
    """For each class, the letters that define it."""
    endings: Array
    """For each sentence, an id for its last mark and the case of the letter that follows."""

    @cached_property
    def letters(self) -> Array:
        """The number of letters and spaces before each token, and then the total."""
        sizes = np.array([len(word) + 1 for word in self.side.spellings or ()], np.int64)
        return offsets_of(sizes[self.side.words])

    def select(self, starts: Array, stops: Array) -> tuple[Side, Array]:
        """Return a side in which each run of sentences is joined into one sentence.

        The second result has the index in this text of each of that side's tokens.
        """
        whole = self.side
        first = whole.offsets[starts]
        last = whole.offsets[stops]
        tokens = spans(first, last)
        words = whole.words[tokens]
        offsets = offsets_of(last - first)
        return Side(words, offsets, whole.heads, whole.tails, whole.spellings), tokens


def prepare(
    source: Sequence[str], target: Sequence[str], known: Sequence[Sequence[str]]
) -> tuple[Text, Text]:
    """Tokenise the two languages, and give their words class ids from one shared table."""
    ids: dict[tuple[int, str], int] = {}
    corpora = [
        Corpus.from_lines([*source, *(pair[0] for pair in known)], _TOKENISER),
        Corpus.from_lines([*target, *(pair[1] for pair in known)], _TOKENISER),
    ]
    sides = list(map(Side.of, corpora))
    classes = []
    for side in sides:
        keys = (key for word in side.spellings or () for key in enumerate(_class_keys(word)))
        types = np.array([ids.setdefault(key, len(ids)) for key in keys], np.int32)
        classes.append(types.reshape(-1, 4)[side.words])
    spellings = [spelling for _, spelling in ids]
    texts = []
    for side, token_classes, corpus in zip(sides, classes, corpora, strict=True):
        size = int(side.offsets[len(side) - len(known)])
        frequency = np.bincount(token_classes[:size].ravel(), minlength=len(ids))
        texts.append(Text(side, size, token_classes, frequency, spellings, _endings(corpus)))
    return texts[0], texts[1]


def _class_keys(word: str) -> tuple[str, str, str, str]:
    """Return the word's key in each of the four groupings."""
    sound = _DOUBLED.sub(r"\1", word.translate(_SOUNDS)) if word.isalpha() else word
    return word, word[:HEAD_LETTERS], sound[:SOUND_LETTERS], word[-HEAD_LETTERS:]


def _endings(corpus: Corpus) -> Array:
    """Return ``Text.endings`` for a corpus."""
    forms = corpus.forms
    offsets = corpus.offsets
    if not corpus.size:
        return np.zeros(len(corpus), np.int64)
    marks = Layer.of("" if form[-1:].isalnum() else form[-1:] for form in forms.values).ids
    last = marks[forms.ids[offsets[1:] - 1]].astype(np.int64)
    lower = forms.where(lambda form: form[:1].islower())[offsets[1:] % corpus.size]
    return np.unique(2 * last + lower, return_inverse=True)[1]
