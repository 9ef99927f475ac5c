"""The default tagger."""

from collections.abc import Mapping, Sequence
from dataclasses import replace

import numpy as np

from baat.corpus import Corpus, Tagset
from baat.jit import Array
from baat.storage.container import State
from baat.tagging.constraints import Penalties
from baat.tagging.crf.fine_tags import Details, classes_of
from baat.tagging.crf.linear_chain import Chain, Schedule
from baat.tagging.crf.stacking import Prior
from baat.tagging.decoder import Beam, Lattice, Transitions
from baat.tagging.evidence import Evidence
from baat.tagging.features.extractor import Features, Observed
from baat.tagging.features.templates import FeatureNames, Templates
from baat.tagging.linear import packed, unpacked, worth_keeping
from baat.tagging.tagger import Tagger

CERTAIN = 50.0
ENOUGH_WORDS = 200
PATH_BEAM, MARGINAL_BEAM = Beam(8, 5.0), Beam(20, 9.0)


class Crf(Tagger):
    """A conditional random field.

    It builds on the opinion of ``start``, a tagger in any tagset. ``settled`` fixes the tag of
    some kinds of word, such as numbers. ``features`` names the feature templates.
    """

    method = "crf"

    def __init__(
        self,
        *,
        seed: int = 0,
        start: Tagger | None = None,
        schedule: Schedule | None = None,
        settled: Mapping[int, str] | None = None,
        features: FeatureNames = None,
    ) -> None:
        self.seed, self.start, self.schedule = seed, start, schedule or Schedule()
        self.settled = dict(settled or {})
        self.templates = Templates(features)

    def _fit(self, evidence: Evidence, text: Corpus | None) -> None:
        mains, parts = self._values[0], self._parts(evidence.corpus)
        counts = np.bincount(mains.ids[evidence.labels], evidence.weights, len(mains.values))
        stems = dict(zip(mains.ids.tolist(), (label[0] for label in parts), strict=True))
        groups = classes_of(counts, list(stems.values()))
        classes, size = groups[mains.ids], int(groups.max()) + 1
        coarse = replace(evidence, tags=[""] * size, labels=classes[evidence.labels])

        features, seen = Features.learn(coarse, text, self.templates)
        schedule, hinted = self.schedule, np.zeros((0, size))
        if self.start:
            # At the full rate, a sentence or two would pass their few tags off as the usual ones.
            pace = min(1, float(evidence.weights.sum()) / ENOUGH_WORDS)
            rate, dense_rate = schedule.rate * pace, schedule.dense_rate * pace
            schedule = replace(schedule, rate=rate, dense_rate=dense_rate)
            opening = Prior(self.start).weights(self.tags, self.tagset) @ np.eye(size)[groups]
            hinted = opening / np.bincount(groups)
        chain = Chain.untrained(len(features), seen, hinted)
        rng, corpus = np.random.default_rng(self.seed), evidence.corpus
        chain.train(corpus, seen, self._hints(corpus), coarse.matrix(), schedule, rng)

        useful = worth_keeping(chain.weights)
        self._details = None
        if size < len(classes):
            profiles = len(features.profiles.values)
            details = Details.learn(evidence, seen, classes, parts, profiles, rng)
            for chooser in details.choosers:
                useful[chooser.features] = True
            self._details = details.renumbered(useful)
        self._features = replace(features, keys=features.keys[useful[1:]])
        self._chain = replace(chain, weights=unpacked(packed(chain.weights[useful])))

    def slim(self, features: int) -> None:
        """Forget all but this many of the weightiest features, for a smaller file."""
        if self._details:
            raise ValueError("only a tagger without a second stage can be slimmed")
        strength = np.ptp(self._chain.weights[1:], axis=1)
        kept = np.sort(np.argsort(-strength, kind="stable")[:features])
        self._features = replace(self._features, keys=self._features.keys[kept])
        self._chain = replace(self._chain, weights=self._chain.weights[np.append(0, kept + 1)])

    def _parts(self, corpus: Corpus) -> list[list[str]]:
        """What each label is made of, its main class first."""
        labels: list[list[str]] = [[] for _ in self.labels]
        for name, layer in zip(self.layers, self._values, strict=True):
            parts: list[Sequence[str]] = [value.split("|") for value in layer.values]
            if name == "xpos" and (self.tagset or corpus.has(name)):
                parts = list(map((self.tagset or Tagset.infer(corpus, name)).parts, layer.values))
            for label, value in zip(labels, layer.ids, strict=True):
                label += [f"{name} {part}" for part in parts[value]]
        return labels

    def _hints(self, corpus: Corpus) -> Array:
        return Prior(self.start).hints(corpus) if self.start else np.empty((corpus.size, 0), "f4")

    def _scores(self, corpus: Corpus, seen: Observed, hints: Array) -> Array:
        return self._chain.scores(seen, hints)

    def _decode(self, corpus: Corpus, beam: Beam) -> tuple[Observed, Lattice, Penalties | None]:
        seen = self._features.observe(corpus)
        scores = self._scores(corpus, seen, self._hints(corpus))
        for kind, tag in self.settled.items():
            scores[(seen.kinds == kind)[corpus.forms.ids], self.labels.index(tag)] += CERTAIN
        if penalties := self._penalties(corpus):
            scores -= (
                penalties.by_class(self._details.classes) if self._details else penalties
            ).of()
        return seen, Lattice(scores, corpus.offsets, self._chain.transitions, beam), penalties

    def _best(self, corpus: Corpus) -> Array:
        seen, lattice, penalties = self._decode(corpus, PATH_BEAM)
        path = lattice.best_path()
        return self._details.best(seen, path, penalties) if self._details else path

    def _probabilities(self, corpus: Corpus) -> Array:
        seen, lattice, penalties = self._decode(corpus, MARGINAL_BEAM)
        marginals = lattice.marginals()
        if self._details and marginals.shape[1] < len(self.tags):
            return self._by_main_tag(self._details.probabilities(seen, marginals, penalties))
        return marginals

    @property
    def _width(self) -> int:
        classes = self._chain.weights.shape[1]
        return classes if classes == len(self.tags) else len(self.labels) // 4

    @property
    def _has_own_features(self) -> bool:
        return not self.templates.are_released or bool(self.start and self.start._has_own_features)

    def _state(self) -> State:
        return {
            "features": self._features.state(),
            "weights": packed(self._chain.weights),
            "dense": self._chain.dense,
            "transitions": self._chain.transitions.weights,
            "details": self._details and self._details.state(),
            "settled": list(self.settled.items()),
            "start": self.start and self.start.state(),
        }

    def _restore(self, state: State) -> None:
        self.settled = dict(state["settled"])
        self.start = state["start"] and Tagger.from_state(state["start"])
        self._features = Features.from_state(state["features"])
        self.templates = self._features.templates
        self._details = state["details"] and Details.from_state(state["details"])
        transitions = Transitions.first_order(state["transitions"])
        self._chain = Chain(unpacked(state["weights"]), state["dense"], transitions)
        if len(self._chain.weights) != len(self._features):
            raise ValueError("each feature needs a row of weights")
