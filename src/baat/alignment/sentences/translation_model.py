"""The translation model of the sentence aligner: the words that each token predicts.

The probabilities have two origins: the links that the word aligner finds in the beads of the
previous round, and cognates, which are words that both texts spell alike.
"""

from typing import NamedTuple

import numpy as np
from scipy import sparse

from baat.alignment.sentences.texts import HEAD, SOUND, TAIL, WORD, Text
from baat.alignment.words.aligner import align
from baat.array_types import Array

BATCH = 12_000
"""The words of about this many sentence pairs are aligned at once, which limits memory."""
MIN_PROBABILITY = 0.04
"""Translations with a lower probability are dropped, to save time."""
MAX_PROBABILITY = 0.99
"""The greatest total probability of a token's translations, since any word may be left out."""
COGNATE_PROBABILITIES = {
    WORD: (0, 0.5, 0.3, 0.5, 0.75, 0.85),
    HEAD: (0, 0, 0, 0, 0.5),
    SOUND: (0, 0, 0.05, 0.15, 0.3),
}
"""The probability that a spelling which both texts have is unchanged in translation.

Each grouping has a tuple, indexed by the number of letters. Longer spellings use the last item.
"""
NUMBER_PROBABILITY = 0.85
"""The same probability for a number in digits."""
PSEUDO_COUNTS = {WORD: 3.0, HEAD: 1.5, TAIL: 3.0}
"""For each grouping, the count at which a class's links weigh as much as the coarser evidence."""


class BestLinks(NamedTuple):
    """For each token of a text, the token that the word aligner linked it to."""

    tokens: Array
    confidence: Array
    """The link's confidence: 0 with no link, and -1 if the token's sentence was not aligned."""

    @classmethod
    def none(cls, text: Text) -> "BestLinks":
        """Return the links of a text of which nothing is aligned yet."""
        size = len(text.classes)
        return cls(np.zeros(size, np.int64), np.full(size, -1, np.float32))


class Expectations(NamedTuple):
    """The classes of the other text that each token predicts, in compressed sparse row form.

    Token ``t`` predicts ``classes[starts[t]:starts[t + 1]]``.
    """

    starts: Array
    classes: Array
    lifts: Array
    """For each item of ``classes``, the lift: p(class | token) / p(class)."""
    misses: Array
    """For each token, the probability that none of its classes is in the translation."""


def link_words(
    texts: tuple[Text, Text],
    pairs: Array,
    best_links: tuple[BestLinks, BestLinks],
    threads: int | None,
) -> None:
    """Align the words of the beads ``pairs``, and write the result to ``best_links``."""
    for text, side_links in zip(texts, best_links, strict=True):
        # Forget the previous round's links in the documents, but not in the known translations.
        side_links.confidence[: text.size] = -1
    for batch in np.array_split(pairs, len(pairs) // BATCH + 1):
        source, source_tokens = texts[0].select(batch[:, 0], batch[:, 1])
        target, target_tokens = texts[1].select(batch[:, 2], batch[:, 3])
        best_links[0].confidence[source_tokens] = best_links[1].confidence[target_tokens] = 0
        links = align(source, target, effort="quick", threads=threads)
        order = np.argsort(-links.confidence, kind="stable")
        ends = source_tokens[links.source[order]], target_tokens[links.target[order]]
        for side_links, own_tokens, other_tokens in zip(best_links, ends, ends[::-1], strict=True):
            tokens, best = np.unique(own_tokens, return_index=True)
            side_links.tokens[tokens] = other_tokens[best]
            side_links.confidence[tokens] = links.confidence[order[best]]


def expected_translations(text: Text, other: Text, best_links: BestLinks) -> Expectations:
    """Return what each token of ``text`` predicts in ``other``.

    The estimates back off from fine to coarse: links of the whole word, cognates, links of its
    prefix, and links of its suffix. Each takes a part of the probability in ``remaining``.
    """
    remaining = np.full(text.size, MAX_PROBABILITY, np.float32)
    probabilities = _link_probabilities(text, other, best_links, WORD, WORD, remaining)
    for grouping in COGNATE_PROBABILITIES:
        probabilities += _cognate_probabilities(text, other, grouping, remaining)
    for grouping in HEAD, TAIL:
        probabilities += _link_probabilities(text, other, best_links, grouping, HEAD, remaining)
    misses = 1 - probabilities.sum(axis=1)
    lifts = probabilities.data * other.size / other.frequency[probabilities.indices]
    return Expectations(
        probabilities.indptr.astype(np.int64),
        probabilities.indices.astype(np.int32),
        lifts.astype(np.float32),
        misses.astype(np.float32),
    )


def _cognate_probabilities(
    text: Text, other: Text, grouping: int, remaining: Array
) -> sparse.csr_array:
    """Return a (token, class) matrix of the probability that a token keeps its spelling.

    That probability is subtracted from ``remaining``.
    """
    shared = np.flatnonzero(text.frequency * other.frequency)
    unchanged = np.zeros(len(text.frequency), np.float32)
    by_length = COGNATE_PROBABILITIES[grouping]
    unchanged[shared] = [
        NUMBER_PROBABILITY
        if grouping == WORD and spelling.isdigit()
        else by_length[min(len(spelling), len(by_length) - 1)]
        for spelling in map(text.spellings.__getitem__, shared.tolist())
    ]
    # If the other text has fewer tokens of a class, not all of them can be unchanged.
    unchanged[shared] *= np.minimum(other.frequency[shared] / text.frequency[shared], 1)
    classes = text.classes[: text.size, grouping]
    probabilities = remaining * unchanged[classes]
    remaining -= probabilities
    return _pruned_matrix(probabilities, classes, np.arange(len(remaining) + 1), len(unchanged))


def _link_probabilities(
    text: Text,
    other: Text,
    best_links: BestLinks,
    grouping: int,
    other_grouping: int,
    remaining: Array,
) -> sparse.csr_array:
    """Return a (token, class) matrix of translation probabilities, and reduce ``remaining``.

    The counts are leave-one-out: a token's own sentence is not counted, so that a wrong bead cannot
    confirm itself.
    """
    size = len(text.frequency)
    classes = text.classes[:, grouping]
    if not (best_links.confidence > 0).any():
        return sparse.csr_array((text.size, size), dtype=np.float32)
    # A class counts once in a sentence, so that there is a single link to leave out.
    sentences = np.repeat(np.arange(len(text.side)), np.diff(text.side.offsets))
    _, counted, first = np.unique(
        sentences * size + classes, return_index=True, return_inverse=True
    )
    aligned = best_links.confidence >= 0
    confidence = np.maximum(best_links.confidence, 0)
    linked = other.classes[best_links.tokens, other_grouping]
    totals = np.bincount(classes[counted], aligned[counted], size).astype(np.float32)
    table = sparse.csr_array(
        (confidence[counted], (classes[counted], linked[counted])), (size, size)
    )
    rare = table.data < MIN_PROBABILITY * np.repeat(totals + 1, np.diff(table.indptr))
    table.data[rare | (other.frequency[table.indices] == 0)] = 0
    table.eliminate_zeros()

    classes = classes[: text.size]
    first = counted[first[: text.size]]
    rows = table[classes]
    sizes = np.diff(rows.indptr)
    is_own_link = rows.indices == np.repeat(linked[first], sizes)
    # Subtract the link of the token's own sentence, and then turn counts into probabilities.
    rows.data -= is_own_link * np.repeat(confidence[first], sizes)
    remaining /= totals[classes] - aligned[first] + PSEUDO_COUNTS[grouping]
    rows.data *= np.repeat(remaining, sizes)
    remaining *= PSEUDO_COUNTS[grouping]
    return _pruned_matrix(rows.data, rows.indices, rows.indptr, size)


def _pruned_matrix(
    probabilities: Array, classes: Array, starts: Array, width: int
) -> sparse.csr_array:
    """Build a sparse (token, class) matrix without the very small probabilities."""
    likely = np.where(probabilities < MIN_PROBABILITY / 2, np.float32(0), probabilities)
    rows = sparse.csr_array((likely, classes.copy(), starts), (len(starts) - 1, width))
    rows.eliminate_zeros()
    return rows
