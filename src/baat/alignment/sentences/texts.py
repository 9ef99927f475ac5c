"""The sentences of one language, as the sentence aligner sees them."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from baat.alignment.words.side import Side
from baat.corpus import Corpus, Layer
from baat.corpus.corpus import offsets_of, spans
from baat.jit import Array
from baat.text import Tokeniser

WORD, HEAD, SOUND, TAIL = range(4)
"""The ways of sorting words into classes: whole, by first letters, consonants and last letters."""

HEAD_LETTERS = 4
SOUND_LETTERS = 4
# Borrowed words and names keep their consonants, spelt with one letter or a close one.
_SOUNDS = str.maketrans("cqgzxdbvw", "kkksstpff", "aeiouyh'-")
_DOUBLED = re.compile(r"(.)\1+")
_TOKENISER = Tokeniser(apostrophe="left", hyphen="apart", initials=False)


@dataclass(frozen=True, eq=False)
class Text:
    """The sentences to align, followed by one side of the translations already known."""

    side: Side
    size: int
    """The number of tokens to align."""
    classes: Array
    """(token, view). Ids are shared by all views and both languages."""
    frequency: Array
    """The number of those tokens in each class."""
    spellings: Sequence[str]
    """Of each class."""
    endings: Array
    """For each sentence, an id for its last mark and the case of the letter that follows."""

    @cached_property
    def letters(self) -> Array:
        """The number of letters before each token, and in all."""
        sizes = np.array([len(word) + 1 for word in self.side.spellings or ()], np.int64)
        return offsets_of(sizes[self.side.words])

    def select(self, starts: Array, stops: Array) -> tuple[Side, Array]:
        """A side in which each run of sentences is one sentence, and its tokens' places here."""
        whole = self.side
        first, last = whole.offsets[starts], whole.offsets[stops]
        tokens = spans(first, last)
        words, offsets = whole.words[tokens], offsets_of(last - first)
        return Side(words, offsets, whole.heads, whole.tails, whole.spellings), tokens


def prepare(
    source: Sequence[str], target: Sequence[str], known: Sequence[Sequence[str]]
) -> tuple[Text, Text]:
    ids: dict[tuple[int, str], int] = {}
    corpora = [
        Corpus.from_lines([*lines, *(pair[n] for pair in known)], _TOKENISER)
        for n, lines in enumerate((source, target))
    ]
    sides = list(map(Side.of, corpora))
    classes = []
    for side in sides:
        keys = (key for word in side.spellings or () for key in enumerate(_keys(word)))
        types = np.array([ids.setdefault(key, len(ids)) for key in keys], np.int32)
        classes.append(types.reshape(-1, 4)[side.words])
    spellings = [spelling for _, spelling in ids]
    texts = []
    for side, its, corpus in zip(sides, classes, corpora, strict=True):
        size = int(side.offsets[len(side) - len(known)])
        frequency = np.bincount(its[:size].ravel(), minlength=len(ids))
        texts.append(Text(side, size, its, frequency, spellings, _endings(corpus)))
    return texts[0], texts[1]


def _keys(word: str) -> tuple[str, str, str, str]:
    sound = _DOUBLED.sub(r"\1", word.translate(_SOUNDS)) if word.isalpha() else word
    return word, word[:HEAD_LETTERS], sound[:SOUND_LETTERS], word[-HEAD_LETTERS:]


def _endings(corpus: Corpus) -> Array:
    forms, offsets = corpus.forms, corpus.offsets
    if not corpus.size:
        return np.zeros(len(corpus), np.int64)
    marks = Layer.of("" if form[-1:].isalnum() else form[-1:] for form in forms.values).ids
    last = marks[forms.ids[offsets[1:] - 1]].astype(np.int64)
    lower = forms.where(lambda form: form[:1].islower())[offsets[1:] % corpus.size]
    return np.unique(2 * last + lower, return_inverse=True)[1]
