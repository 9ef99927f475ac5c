"""The training data of the networks, and its division into mini-batches."""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

from baat.array_types import Array
from baat.corpus import Corpus, offsets_of

BATCH_SEQUENCES = 12
"""The number of sequences in a batch."""
SEQUENCE_LENGTH = 40
"""The length of each sequence, including sentence boundaries."""
BATCH_WORDS = BATCH_SEQUENCES * SEQUENCE_LENGTH
LANGUAGE_MODEL_WORDS = 200
"""The vocabulary size of the language modelling task, which predicts a word's neighbours."""


@dataclass(frozen=True, eq=False)
class TrainingData:
    """A corpus with the inputs and the targets of the network.

    Each array except ``sentences`` has a row for each word, and a last row for the sentence
    boundary.
    """

    corpus: Corpus
    sentences: Array
    """The indices of the sentences to train on."""
    types: Array
    """The word's index in the ``EncodedTypes``."""
    stacking_features: Array
    """The word's features from the base tagger, if there is one."""
    classes: Array
    """The main target: the weight of each of the CRF's coarse classes."""
    labels: Array | None = None
    """The word's full label, or -1. It is an auxiliary target, if the classes are coarser."""
    ranks: Array | None = None
    """The word's frequency rank, for language modelling. All rare words share the last rank."""

    @property
    def size(self) -> int:
        return int(self.corpus.lengths[self.sentences].sum())

    def batches(self, rng: np.random.Generator) -> Iterator[Array]:
        """Yield batches without end. Each holds word indices, with -1 between sentences.

        The shape is (SEQUENCE_LENGTH, BATCH_SEQUENCES). The sentences are shuffled, joined and cut
        into sequences of equal length. So no padding is needed, a sentence may have any length, and
        it is cut at a different place in each epoch.
        """
        while True:
            # A very small corpus is repeated, so that it fills at least two batches.
            copies = 1 + 2 * BATCH_WORDS // self.size
            order = rng.permutation(np.tile(self.sentences, copies))
            starts = offsets_of(self.corpus.lengths[order])[:-1]
            words = np.insert(self.corpus.words_of(order), starts, -1)
            words = np.roll(words, rng.integers(len(words)))
            sequences = words[: len(words) // BATCH_WORDS * BATCH_WORDS].reshape(
                -1, SEQUENCE_LENGTH
            )
            yield from (
                rng.permutation(sequences)
                .reshape(-1, BATCH_SEQUENCES, SEQUENCE_LENGTH)
                .swapaxes(1, 2)
            )
