"""How well a class bigram model, built from a tagging, predicts text that it has not seen."""

from dataclasses import dataclass

import numpy as np

from baat.corpus import Corpus, Layer
from baat.corpus.word_types import word_types
from baat.jit import Array, kernel

SMOOTHING = 0.1


@dataclass(frozen=True)
class Perplexity:
    """For each word and each end of a sentence. Lower is better."""

    words: int
    classes: int
    perplexity: float
    without_classes: float
    unknown: float
    """The share of held-out words met less than twice. They all count as one word."""


def perplexity(text: Corpus, tags: Layer, held_out: Corpus) -> Perplexity:
    """Count from ``text`` with its ``tags``, then sum over every tagging of ``held_out``."""
    types = word_types(text)
    known = [word for word, count in zip(types.values, types.counts(), strict=True) if count > 1]
    # Id 0 is any other word, and the last id is the boundary between sentences.
    words, unseen = (it.index_in(known) + 1 for it in (types, word_types(held_out)))
    end, tags = len(known) + 1, tags.compact()
    chain = _with_boundaries(words, text, end)
    test = _with_boundaries(unseen, held_out, end)[1:].astype(np.int64)

    def under(classes: Array, size: int) -> float:
        classes = _with_boundaries(classes, text, size)
        moves = np.full((size + 1, size + 1), SMOOTHING)
        np.add.at(moves, (classes[:-1], classes[1:]), 1)
        emissions = np.zeros((end + 1, size + 1))
        emissions[0, :size] = SMOOTHING
        np.add.at(emissions, (chain, classes), 1)
        moves, emissions = moves / moves.sum(axis=1)[:, None], emissions / emissions.sum(axis=0)
        return float(np.exp(-_forward(test, moves, emissions) / len(test)))

    size = len(tags.values)
    figures = under(tags.ids, size), under(np.zeros_like(tags.ids), 1)
    return Perplexity(held_out.size, size, *figures, float(np.mean(unseen == 0)))


def _with_boundaries(ids: Array, corpus: Corpus, boundary: int) -> Array:
    return np.insert(ids, np.unique(corpus.offsets), boundary)


@kernel
def _forward(words: Array, moves: Array, emissions: Array) -> float:
    """The log-probability of the words, after a boundary."""
    size, total = len(moves), 0.0
    last, now = np.zeros(size), np.zeros(size)
    last[-1] = 1
    for word in words:
        now[:] = 0
        for before in range(size):
            for after in range(size if last[before] else 0):
                now[after] += last[before] * moves[before, after] * emissions[word, after]
        probability = now.sum()
        total += np.log(probability)
        for after in range(size):
            last[after] = now[after] / probability
    return total
