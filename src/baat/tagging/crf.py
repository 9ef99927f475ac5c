"""The default tagger."""

from collections.abc import Mapping
from dataclasses import replace

import numpy as np

from baat.corpus import Corpus
from baat.kernels import Array
from baat.storage.container import State
from baat.tagging.chain import Chain, Schedule
from baat.tagging.decoder import Beam, Lattice, Transitions
from baat.tagging.evidence import Evidence
from baat.tagging.features import Features
from baat.tagging.profiles import Profiles
from baat.tagging.tagger import Tagger

NEGLIGIBLE_WEIGHT = 0.01
CERTAIN = 50.0


class Crf(Tagger):
    """A conditional random field. ``settled`` fixes the tag of some kinds of word, as digits."""

    method = "crf"

    def __init__(
        self,
        *,
        schedule: Schedule | None = None,
        settled: Mapping[int, str] | None = None,
        seed: int = 0,
    ) -> None:
        self.schedule, self.settled, self.seed = schedule or Schedule(), dict(settled or {}), seed

    def _fit(self, evidence: Evidence, text: Corpus | None) -> None:
        features, seen = Features.learn(evidence, text)
        size = len(evidence.tags)
        hints = np.empty((evidence.corpus.size, 0), np.float32)
        chain = Chain(
            np.zeros((len(features), size), np.float32),
            np.zeros((3 * seen.vectors.shape[1], size), np.float32),
            Transitions.first_order(np.zeros((size + 1, size + 1))),
        )
        rng = np.random.default_rng(self.seed)
        chain.train(evidence.corpus, seen, hints, evidence.matrix(), self.schedule, rng)
        useful = np.einsum("ft,ft->f", chain.weights, chain.weights) > NEGLIGIBLE_WEIGHT**2
        useful[0] = True
        self._features = replace(features, keys=features.keys[useful[1:]])
        self._chain = replace(chain, weights=chain.weights[useful].astype("f2").astype("f4"))

    def _lattice(self, corpus: Corpus) -> Lattice:
        seen = self._features.observe(corpus)
        scores = self._chain.scores(seen, np.empty((corpus.size, 0), np.float32))
        for kind, tag in self.settled.items():
            scores[(seen.kinds == kind)[corpus.forms.ids], self.labels.index(tag)] += CERTAIN
        return Lattice(scores, corpus.offsets, self._chain.transitions, Beam(8, 5))

    def _state(self) -> State:
        return {
            "keys": self._features.keys,
            "profiles": {
                n: getattr(self._features.profiles, n) for n in ("words", "values", "vectors")
            },
            "weights": self._chain.weights.astype(np.float16),
            "dense": self._chain.dense,
            "transitions": self._chain.transitions.weights,
            "settled": list(self.settled.items()),
        }

    def _restore(self, state: State) -> None:
        self.settled = dict(state["settled"])
        self._features = Features(state["keys"], Profiles(**state["profiles"]))
        transitions = Transitions.first_order(state["transitions"])
        self._chain = Chain(state["weights"].astype(np.float32), state["dense"], transitions)
