"""Text with the answers wanted of the network, served in batches."""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

from baat.corpus import Corpus, offsets_of
from baat.jit import Array

ROWS, ROW_WORDS = 12, 40
BATCH_WORDS = ROWS * ROW_WORDS
NEIGHBOURS = 200
"""Pretraining guesses which of this many common words comes next, and which came before."""


@dataclass(frozen=True, eq=False)
class Lesson:
    """Each array has a row for each word, and a last one for the boundary between sentences."""

    corpus: Corpus
    sentences: Array
    """Those worth reading."""
    types: Array
    hints: Array
    classes: Array
    """The weight of each class."""
    labels: Array | None = None
    """Its whole label or -1, where labels say more than classes."""
    ranks: Array | None = None
    """Its place among the ``NEIGHBOURS``. The last of them stands for all rarer words."""

    @property
    def size(self) -> int:
        return int(self.corpus.lengths[self.sentences].sum())

    def batches(self, rng: np.random.Generator) -> Iterator[Array]:
        """Endless (ROW_WORDS, ROWS) arrays of words, with -1 between sentences.

        Shuffled sentences are joined and cut into equal rows. So nothing is padded, a sentence
        may have any length, and each is cut in a new place every time.
        """
        while True:
            copies = 1 + 2 * BATCH_WORDS // self.size
            order = rng.permutation(np.tile(self.sentences, copies))
            starts = offsets_of(self.corpus.lengths[order])[:-1]
            words = np.insert(self.corpus.words_of(order), starts, -1)
            words = np.roll(words, rng.integers(len(words)))
            rows = words[: len(words) // BATCH_WORDS * BATCH_WORDS].reshape(-1, ROW_WORDS)
            yield from rng.permutation(rows).reshape(-1, ROWS, ROW_WORDS).swapaxes(1, 2)
