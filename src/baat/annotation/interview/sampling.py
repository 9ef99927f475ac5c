"""A random sample of the sentences of a long text. It limits the learner's time and memory."""

import numpy as np

from baat.annotation.interview.occurrences import Occurrences
from baat.corpus import Corpus, Layer


class Sample:
    """The sentences from which questions are chosen, and from which statistics of types are taken.

    ``words`` has about ``size`` sorted indices in the text. ``occurrences`` finds the tokens of
    each type as positions in ``words``. A rare type may have none.
    """

    def __init__(self, corpus: Corpus, types: Layer, size: float) -> None:
        order = np.random.default_rng(0).permutation(len(corpus))
        lengths = corpus.lengths[order]
        sentences = np.sort(order[np.cumsum(lengths) - lengths < size])
        self.words = corpus.words_of(sentences).astype(np.int32)
        self.occurrences = Occurrences(types.take(self.words))
