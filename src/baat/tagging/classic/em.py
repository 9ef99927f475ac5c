"""Expectation maximisation (EM, or Baum-Welch) for a second-order hidden Markov model.

A lexicon limits the tags of each word of a raw text, as in Li, Graça and Taskar (2012).
"""

import numpy as np

from baat.corpus import Corpus, Lexicon
from baat.errors import InputError
from baat.messages import Message
from baat.progress import track
from baat.tagging.classic.emissions import Emissions
from baat.tagging.classic.hmm import Tnt
from baat.tagging.classic.trigrams import Trigrams
from baat.tagging.decoder import Beam, Lattice, Transitions
from baat.tagging.evidence import Evidence

MAX_TAGS = 250
"""EM keeps a count for every trigram of tags, so its memory grows with the cube of this."""
BEAM = Beam(width=6, margin=6.0)
"""How far the lattice is pruned in the E-step."""
MIN_EXPECTED_COUNT = 0.01
"""Trigrams with a smaller expected count are dropped."""


def train_by_em(initial: Evidence, lexicon: Lexicon, iterations: int) -> tuple["Hmm2", Evidence]:
    """Train an HMM by EM, starting from the soft labels ``initial``.

    Return the HMM, and the soft labels of the last E-step.
    """
    if len(initial.tags) > MAX_TAGS:
        raise InputError(
            Message(
                "without gold, a lexicon may have at most {limit} different tags.", limit=MAX_TAGS
            )
        )
    hmm = Hmm2().fit(initial).with_lexicon(lexicon, strict=True)
    evidence = initial
    for _ in track(range(iterations), "Estimating"):
        evidence = hmm.step(initial.corpus)
    return hmm, evidence


class Hmm2(Tnt):
    """A TnT tagger that can be re-estimated by EM. It is saved as an ordinary ``Tnt``."""

    def step(self, text: Corpus) -> Evidence:
        """Run one iteration of EM, and return the tag probabilities of its E-step."""
        n_states = len(self.labels) + 1
        # E-step. Each history gets its own row of weights, so that it is counted separately.
        weights = self._transitions.weights[self._transitions.rows.ravel()]
        unshared = Transitions(
            weights, np.arange(n_states**2, dtype=np.int32).reshape(n_states, n_states)
        )
        counts = np.zeros((n_states, n_states, n_states))
        marginals = []
        for batch in self._batches(text):
            expected = np.zeros_like(weights)
            lattice = Lattice(self._constrained_scores(batch), batch.offsets, unshared, BEAM)
            marginals.append(lattice.marginals(expected, np.ones(batch.size, np.float32)))
            counts += expected.reshape(counts.shape)
        evidence = Evidence.soft(text, self.labels, self.layers[0], np.concatenate(marginals))

        # M-step.
        occurs = counts > MIN_EXPECTED_COUNT
        self._emissions = Emissions.learn(evidence, self.back_off)
        self._set_trigrams(
            Trigrams(n_states - 1, np.array(np.nonzero(occurs), np.int32), counts[occurs])
        )
        return evidence
