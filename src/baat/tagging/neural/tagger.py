"""BiLSTMs and the CRF, as a product of experts."""

from collections.abc import Mapping, Sequence
from dataclasses import replace

import numpy as np

from baat.corpus import Corpus, Layer
from baat.corpus.word_types import word_types
from baat.extras import optional
from baat.jit import Array
from baat.storage.container import State
from baat.tagging.crf.linear_chain import Chain, Schedule
from baat.tagging.crf.tagger import MARGINAL_BEAM, Crf
from baat.tagging.decoder import Transitions
from baat.tagging.evidence import Evidence
from baat.tagging.features.extractor import Observed
from baat.tagging.features.templates import FeatureNames
from baat.tagging.linear import packed, unpacked
from baat.tagging.neural.inputs import BOUNDARY, Inventory
from baat.tagging.neural.lessons import BATCH_WORDS, NEIGHBOURS, Lesson
from baat.tagging.neural.network import Network
from baat.tagging.neural.plan import Plan
from baat.tagging.tagger import Tagger
from baat.text import fold

USUAL = Plan()
SHARE = 0.5
"""The networks' part in a score. The CRF has the rest, so that probabilities stay calibrated."""
RAW_WORD = 0.4
"""What a word of raw text counts for, beside one of the gold."""
HINT_SCALE = 1.6
MAX_RAW_CELLS = 40_000_000  # Words times hints and classes, to bound memory.


class Neural(Crf):
    """Networks score the CRF's classes too, so all that the CRF can do holds for both."""

    method = "neural"

    def __init__(
        self,
        *,
        seed: int = 0,
        start: Tagger | None = None,
        schedule: Schedule | None = None,
        settled: Mapping[int, str] | None = None,
        plan: Plan | None = None,
        features: FeatureNames = None,
    ) -> None:
        super().__init__(
            seed=seed, start=start, schedule=schedule, settled=settled, features=features
        )
        self.plan = plan or USUAL
        self._networks: Sequence[Network] = ()

    def _fit(self, evidence: Evidence, text: Corpus | None) -> None:
        optional("torch", "neural")
        from baat.tagging.neural.training import train

        self._networks = ()
        super()._fit(evidence, text)
        sample = self._sample(text) if text and text.size and self.plan.raw_steps else None
        corpora = [evidence.corpus, sample] if sample else [evidence.corpus]
        forms = Layer.concatenate([corpus.forms for corpus in corpora]).compact()
        ids, raw_ids = np.split(forms.ids, [evidence.corpus.size])
        counts = np.bincount(forms.ids, np.repeat([1, RAW_WORD], [len(ids), len(raw_ids)]))
        self._inventory = Inventory.learn(forms.values, counts)
        types = self._inventory.read(forms.values, self._features.profiles)
        words = Layer.of(fold(forms.values)).ids
        familiarity = np.append(np.bincount(words, counts)[words], np.inf)
        gold, raw = self._gold(evidence, ids), self._raw(sample, raw_ids) if sample else None
        self._networks = train(self.plan, self._inventory, types, familiarity, gold, raw, self.seed)

        self._share = SHARE * min(1, float(evidence.weights.sum()) / self.plan.enough_words)
        chain, rest = self._chain, 1 - self._share
        transitions = Transitions.first_order(rest * chain.transitions.weights)
        weights = unpacked(packed(rest * chain.weights))
        self._chain = Chain(weights, rest * chain.dense, transitions)

    def _sample(self, text: Corpus) -> Corpus:
        """No more than pretraining will read, spread evenly over the text."""
        width = self._chain.weights.shape[1] + len(self.start.tags if self.start else ())
        most = min(self.plan.raw_steps * BATCH_WORDS, MAX_RAW_CELLS // width)
        filled = np.flatnonzero(text.lengths)
        return text.select(filled[np.arange(0, len(filled), max(1, text.size / most)).astype(int)])

    def _gold(self, evidence: Evidence, ids: Array) -> Lesson:
        corpus, classes, labels = evidence.corpus, evidence, None
        if self._details:
            size = self._chain.weights.shape[1]
            classes = replace(
                evidence, tags=[""] * size, labels=self._details.classes[evidence.labels]
            )
            labels, sure = np.full(corpus.size + 1, -1), evidence.weights > 0.5
            labels[evidence.words[sure]] = evidence.labels[sure]
        sentences = np.unique(corpus.sentence_ids[evidence.words])
        return replace(self._lesson(corpus, sentences, ids, classes.matrix()), labels=labels)

    def _raw(self, text: Corpus, ids: Array) -> Lesson:
        """The text as the CRF tags it, which is with the help of ``start``."""
        classes = [self._decode(it, MARGINAL_BEAM)[1].marginals() for it in self._batches(text)]
        words = word_types(text)
        ranks = np.append(1 + np.argsort(np.argsort(-words.counts(), kind="stable"))[words.ids], 0)
        lesson = self._lesson(text, np.arange(len(text)), ids, np.concatenate(classes))
        return replace(lesson, ranks=ranks.clip(max=NEIGHBOURS - 1))

    def _lesson(self, corpus: Corpus, sentences: Array, ids: Array, classes: Array) -> Lesson:
        rows = (np.pad(it, ((0, 1), (0, 0))) for it in (HINT_SCALE * self._hints(corpus), classes))
        return Lesson(corpus, sentences, np.append(ids, BOUNDARY), *rows)

    def _scores(self, corpus: Corpus, seen: Observed, hints: Array) -> Array:
        scores = super()._scores(corpus, seen, hints)
        if self._networks:
            types = self._inventory.read(corpus.forms.values, self._features.profiles)
            given = types, corpus.forms.ids, HINT_SCALE * hints, corpus.offsets
            for network in self._networks:
                scores += self._share / len(self._networks) * network.log_probabilities(*given)
        return scores

    def _state(self) -> State:
        networks = [network.arrays for network in self._networks]
        own = {"inventory": self._inventory.state(), "networks": networks, "share": self._share}
        return super()._state() | own

    def _restore(self, state: State) -> None:
        super()._restore(state)
        self._inventory, self._share = Inventory(**state["inventory"]), float(state["share"])
        self._networks = list(map(Network, state["networks"]))
        sizes = len(self._inventory.properties) + 2, len(self._inventory.letters) + 1
        for arrays in state["networks"]:
            if (len(arrays["properties.weight"]), len(arrays["letters.weight"])) != sizes:
                raise ValueError("each property and letter needs a vector")
