"""What each word leads us to expect in the translation of its sentence."""

from typing import NamedTuple

import numpy as np
from scipy import sparse

from baat.alignment.sentences.texts import HEAD, SOUND, TAIL, WORD, Text
from baat.alignment.words.aligner import align
from baat.jit import Array

BATCH = 12_000  # Sentence pairs whose words are aligned at once, which bounds memory.
RARE = 0.04  # A less likely translation is not worth looking for.
CEILING = 0.99  # However sure a word's translation, a translator may do without it.
# By length in letters: how often a spelling that both texts have stays the same in translation.
KEPT = {
    WORD: (0, 0.5, 0.3, 0.5, 0.75, 0.85),
    HEAD: (0, 0, 0, 0, 0.5),
    SOUND: (0, 0, 0.05, 0.15, 0.3),
}
KEPT_NUMBER = 0.85
DOUBT = {WORD: 3.0, HEAD: 1.5, TAIL: 3.0}
"""How many times a class must be seen before its links count as much as the coarser evidence."""


class Partners(NamedTuple):
    """For each token of a text, the token that the word aligner linked it to."""

    tokens: Array
    strength: Array
    """The link's confidence: 0 with no link, and -1 if the token's sentence was not aligned."""

    @classmethod
    def none(cls, text: Text) -> "Partners":
        size = len(text.classes)
        return cls(np.zeros(size, np.int64), np.full(size, -1, np.float32))


class Expectations(NamedTuple):
    """Token ``t`` looks for ``classes[starts[t]:starts[t + 1]]`` in the other text."""

    starts: Array
    classes: Array
    lifts: Array
    """p(class | token) / p(class)."""
    misses: Array
    """For each token, the probability that none of its classes is in the translation."""


def link_words(
    texts: tuple[Text, Text], pairs: Array, partners: tuple[Partners, Partners], threads: int | None
) -> None:
    """Fill in ``partners`` for ``pairs``: rows of source start and stop, target start and stop."""
    for text, found in zip(texts, partners, strict=True):
        found.strength[: text.size] = -1  # What an earlier round found in the documents is stale.
    for batch in np.array_split(pairs, len(pairs) // BATCH + 1):
        source, source_tokens = texts[0].select(batch[:, 0], batch[:, 1])
        target, target_tokens = texts[1].select(batch[:, 2], batch[:, 3])
        partners[0].strength[source_tokens] = partners[1].strength[target_tokens] = 0
        links = align(source, target, effort="quick", threads=threads)
        order = np.argsort(-links.confidence, kind="stable")
        ends = source_tokens[links.source[order]], target_tokens[links.target[order]]
        for found, own, other in zip(partners, ends, ends[::-1], strict=True):
            tokens, best = np.unique(own, return_index=True)
            found.tokens[tokens] = other[best]
            found.strength[tokens] = links.confidence[order[best]]


def expect(own: Text, other: Text, partners: Partners) -> Expectations:
    """From the finest evidence to the coarsest, each taking its share of what is left."""
    left = np.full(own.size, CEILING, np.float32)
    chances = _learned(own, other, partners, WORD, WORD, left)
    for view in KEPT:
        chances += _alike(own, other, view, left)
    for view in HEAD, TAIL:
        chances += _learned(own, other, partners, view, HEAD, left)
    misses = 1 - chances.sum(axis=1)
    lifts = chances.data * other.size / other.frequency[chances.indices]
    return Expectations(
        chances.indptr.astype(np.int64),
        chances.indices.astype(np.int32),
        lifts.astype(np.float32),
        misses.astype(np.float32),
    )


def _alike(own: Text, other: Text, view: int, left: Array) -> sparse.csr_array:
    shared = np.flatnonzero(own.frequency * other.frequency)
    kept, by_length = np.zeros(len(own.frequency), np.float32), KEPT[view]
    kept[shared] = [
        KEPT_NUMBER
        if view == WORD and spelling.isdigit()
        else by_length[min(len(spelling), len(by_length) - 1)]
        for spelling in map(own.spellings.__getitem__, shared.tolist())
    ]
    # Tokens beyond the other text's number cannot all have been kept.
    kept[shared] *= np.minimum(other.frequency[shared] / own.frequency[shared], 1)
    classes = own.classes[: own.size, view]
    chances = left * kept[classes]
    left -= chances
    return _rows(chances, classes, np.arange(len(left) + 1), len(kept))


def _learned(
    own: Text, other: Text, partners: Partners, view: int, opposite: int, left: Array
) -> sparse.csr_array:
    """From the links of the token's class in *other* sentences, so no error can prove itself."""
    size, classes = len(own.frequency), own.classes[:, view]
    if not (partners.strength > 0).any():
        return sparse.csr_array((own.size, size), dtype=np.float32)
    # A class counts once in a sentence, so that there is a single link to leave out.
    sentences = np.repeat(np.arange(len(own.side)), np.diff(own.side.offsets))
    _, counted, first = np.unique(sentences * size + classes, True, True)
    seen, strength = partners.strength >= 0, np.maximum(partners.strength, 0)
    linked = other.classes[partners.tokens, opposite]
    totals = np.bincount(classes[counted], seen[counted], size).astype(np.float32)
    table = sparse.csr_array((strength[counted], (classes[counted], linked[counted])), (size, size))
    rare = table.data < RARE * np.repeat(totals + 1, np.diff(table.indptr))
    table.data[rare | (other.frequency[table.indices] == 0)] = 0
    table.eliminate_zeros()

    classes, first = classes[: own.size], counted[first[: own.size]]
    rows = table[classes]
    sizes = np.diff(rows.indptr)
    itself = rows.indices == np.repeat(linked[first], sizes)
    rows.data -= itself * np.repeat(strength[first], sizes)
    left /= totals[classes] - seen[first] + DOUBT[view]
    rows.data *= np.repeat(left, sizes)
    left *= DOUBT[view]
    return _rows(rows.data, rows.indices, rows.indptr, size)


def _rows(chances: Array, classes: Array, starts: Array, width: int) -> sparse.csr_array:
    likely = np.where(chances < RARE / 2, np.float32(0), chances)
    rows = sparse.csr_array((likely, classes.copy(), starts), (len(starts) - 1, width))
    rows.eliminate_zeros()
    return rows
