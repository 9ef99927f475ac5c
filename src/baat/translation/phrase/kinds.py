"""Kinds of text, such as news and a Bible. A sentence is translated as the kind it is most like."""

from collections import Counter
from collections.abc import Sequence
from math import sqrt

import numpy as np

from baat.corpus import Bitext
from baat.jit import Array

MOST_KINDS, FEWEST_PAIRS = 4, 100

Kind = tuple[list[str], list[str]]
"""Source lines and their translations."""


def kinds_of(bitexts: Sequence[Bitext]) -> list[Kind]:
    """One for each bitext, in an order of their own. A small one joins the one most like it."""
    kinds = [(list(it.source), list(it.target)) for it in bitexts]
    while True:
        kinds.sort(key=lambda kind: (len(kind[0]), kind), reverse=True)
        if len(kinds) == 1 or (len(kinds) <= MOST_KINDS and len(kinds[-1][0]) >= FEWEST_PAIRS):
            return kinds
        source, target = kinds.pop()
        words = _profile(source)
        likeness = [
            sum(share * words.get(word, 0) for word, share in _profile(other).items())
            for other, _ in kinds
        ]
        nearest = kinds[np.argmax(likeness)]
        nearest[0].extend(source)
        nearest[1].extend(target)


def _profile(lines: Sequence[str]) -> dict[str, float]:
    words = " ".join(lines[:: len(lines) // 500 + 1]).lower().split()
    return {word: sqrt(count / len(words)) for word, count in Counter(words).items()}


def likeliest(counts: Array, words: Array, offsets: Array) -> Array:
    """The kind of each sentence, by naive Bayes from the ``counts`` by kind and word.

    A kind leaves as much to new words as it has words seen once, so a varied one gets the text
    that is like none.
    """
    new = (counts == 1).sum(axis=1, keepdims=True) + 1
    shares = np.where(counts, counts, new / counts.shape[1]) / (counts.sum(axis=1)[:, None] + new)
    sentences, size = np.repeat(np.arange(len(offsets) - 1), np.diff(offsets)), len(offsets) - 1
    return np.argmax([np.bincount(sentences, it[words], size) for it in np.log(shares)], axis=0)
