"""A second-order HMM learned from raw text and a lexicon (Li, Graça and Taskar 2012)."""

import numpy as np

from baat.corpus import Corpus, Lexicon
from baat.errors import InputError
from baat.messages import Message
from baat.progress import track
from baat.tagging.classic.emissions import Emissions
from baat.tagging.classic.markov import Tnt
from baat.tagging.classic.trigrams import Trigrams
from baat.tagging.decoder import Beam, Lattice, Transitions
from baat.tagging.evidence import Evidence

MAX_TAGS = 250  # Every trigram of tags has a count.
BEAM = Beam(6, 6.0)


def reestimated(first: Evidence, lexicon: Lexicon, rounds: int) -> tuple["Hmm2", Evidence]:
    """The HMM after some rounds of EM from a ``first`` guess, and its opinion of that text."""
    if len(first.tags) > MAX_TAGS:
        raise InputError(
            Message(
                "without gold, a lexicon may have at most {limit} different tags.", limit=MAX_TAGS
            )
        )
    hmm, evidence = Hmm2().fit(first).with_lexicon(lexicon, strict=True), first
    for _ in track(range(rounds), "Estimating"):
        evidence = hmm.step(first.corpus)
    return hmm, evidence


class Hmm2(Tnt):
    """It tags, and is saved, as TnT."""

    def step(self, text: Corpus) -> Evidence:
        """One round of EM. Returns the expected tags from which the model was estimated anew."""
        size = len(self.labels) + 1
        # Histories that share a row of weights need counts of their own.
        weights = self._transitions.weights[self._transitions.rows.ravel()]
        apart = Transitions(weights, np.arange(size**2, dtype=np.int32).reshape(size, size))
        counts, found = np.zeros((size, size, size)), []
        for batch in self._batches(text):
            expected = np.zeros_like(weights)
            lattice = Lattice(self._constrained(batch), batch.offsets, apart, BEAM)
            found.append(lattice.marginals(expected, np.ones(batch.size, np.float32)))
            counts += expected.reshape(counts.shape)
        evidence = Evidence.soft(text, self.labels, self.layers[0], np.concatenate(found))
        met = counts > 0.01
        self._emissions = Emissions.learn(evidence, self.back_off)
        self._learn(Trigrams(size - 1, np.array(np.nonzero(met), np.int32), counts[met]))
        return evidence
