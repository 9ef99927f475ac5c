"""``Neural``, a tagger that combines BiLSTMs and the CRF as a product of experts.

The CRF is trained first. If there is raw text, the CRF tags it, and the networks are pretrained on
those tags (knowledge distillation). The networks are then trained on the gold. In tagging, the
score of a class is a weighted mean of the CRF's score and the networks' log probabilities.
"""

from collections.abc import Mapping, Sequence
from dataclasses import replace

import numpy as np

from baat.array_types import Array
from baat.corpus import Corpus, Layer
from baat.corpus.word_types import word_types
from baat.extras import optional
from baat.storage.container import State
from baat.tagging.crf.linear_chain import LinearChainCrf, Schedule
from baat.tagging.crf.tagger import MARGINAL_BEAM, Crf
from baat.tagging.decoder import Transitions
from baat.tagging.evidence import Evidence
from baat.tagging.features.extractor import CorpusFeatures
from baat.tagging.features.templates import FeatureNames
from baat.tagging.linear import dequantise, quantise
from baat.tagging.neural.inputs import BOUNDARY, InputVocabulary
from baat.tagging.neural.network import Network
from baat.tagging.neural.plan import Plan
from baat.tagging.neural.training_data import BATCH_WORDS, LANGUAGE_MODEL_WORDS, TrainingData
from baat.tagging.tagger import Tagger
from baat.text import fold

DEFAULT_PLAN = Plan()
NETWORK_WEIGHT = 0.5
"""The weight of the networks in a score. The CRF has the rest, so that the weights sum to 1."""
RAW_TOKEN_WEIGHT = 0.4
"""In word frequencies, a token of raw text counts as this much of a token of gold."""
STACKING_SCALE = 1.6
"""The stacking features are multiplied by this before the networks read them."""
MAX_RAW_CELLS = 40_000_000
"""Limits memory in pretraining: the number of words times their features and classes."""


class Neural(Crf):
    """A CRF whose class scores are combined with those of an ensemble of BiLSTMs.

    ``plan`` holds the hyperparameters of the networks. The other arguments are as for ``Crf``.
    """

    method = "neural"

    def __init__(
        self,
        *,
        seed: int = 0,
        start: Tagger | None = None,
        schedule: Schedule | None = None,
        fixed_tags: Mapping[int, str] | None = None,
        plan: Plan | None = None,
        features: FeatureNames = None,
    ) -> None:
        super().__init__(
            seed=seed, start=start, schedule=schedule, fixed_tags=fixed_tags, features=features
        )
        self.plan = plan or DEFAULT_PLAN
        self._networks: Sequence[Network] = ()

    def _fit(self, evidence: Evidence, text: Corpus | None) -> None:
        optional("torch", "neural")
        self._networks = ()  # Until they are trained, the CRF scores alone.
        super()._fit(evidence, text)
        self._train_networks(evidence, text)
        self._network_weight = NETWORK_WEIGHT * min(
            1, float(evidence.weights.sum()) / self.plan.enough_words
        )
        self._scale_crf(1 - self._network_weight)

    def _train_networks(self, evidence: Evidence, text: Corpus | None) -> None:
        from baat.tagging.neural.training import train

        sample = self._sample(text) if text and text.size and self.plan.raw_steps else None
        corpora = [evidence.corpus, sample] if sample else [evidence.corpus]
        forms = Layer.concatenate([corpus.forms for corpus in corpora]).compact()
        gold_ids, raw_ids = np.split(forms.ids, [evidence.corpus.size])
        counts = np.bincount(
            forms.ids, np.repeat([1, RAW_TOKEN_WEIGHT], [len(gold_ids), len(raw_ids)])
        )
        self._input_vocabulary = InputVocabulary.learn(forms.values, counts)
        types = self._input_vocabulary.encode(forms.values, self._features.statistics)
        # Word dropout uses the frequency of the folded word. The last type is the boundary.
        folded_ids = Layer.of(fold(forms.values)).ids
        frequencies = np.append(np.bincount(folded_ids, counts)[folded_ids], np.inf)
        gold = self._gold_data(evidence, gold_ids)
        raw = self._pretraining_data(sample, raw_ids) if sample else None
        self._networks = train(
            self.plan, self._input_vocabulary, types, frequencies, gold, raw, self.seed
        )

    def _scale_crf(self, factor: float) -> None:
        """Multiply all the weights of the CRF, to give it its part of the combined score."""
        chain = self._chain
        transitions = Transitions.first_order(factor * chain.transitions.weights)
        weights = dequantise(quantise(factor * chain.weights))
        self._chain = LinearChainCrf(weights, factor * chain.dense, transitions)

    def _sample(self, text: Corpus) -> Corpus:
        """Select evenly spaced sentences of the raw text, as many as pretraining can read."""
        width = self._chain.weights.shape[1] + len(self.start.tags if self.start else ())
        max_words = min(self.plan.raw_steps * BATCH_WORDS, MAX_RAW_CELLS // width)
        not_empty = np.flatnonzero(text.lengths)
        step = max(1, text.size / max_words)
        return text.select(not_empty[np.arange(0, len(not_empty), step).astype(int)])

    def _gold_data(self, evidence: Evidence, ids: Array) -> TrainingData:
        """Make training data from the gold. ``ids`` has the type of each word."""
        corpus = evidence.corpus
        coarse = evidence
        labels = None
        if self._fine_tags:
            n_classes = self._chain.weights.shape[1]
            coarse = replace(
                evidence, tags=[""] * n_classes, labels=self._fine_tags.classes[evidence.labels]
            )
            labels = np.full(corpus.size + 1, -1)
            confident = evidence.weights > 0.5
            labels[evidence.words[confident]] = evidence.labels[confident]
        sentences = np.unique(corpus.sentence_ids[evidence.words])
        return replace(self._training_data(corpus, sentences, ids, coarse.matrix()), labels=labels)

    def _pretraining_data(self, text: Corpus, ids: Array) -> TrainingData:
        """Make pretraining data from raw text. The targets are the CRF's class probabilities."""
        classes = []
        for batch in self._batches(text):
            _, lattice, _ = self._build_lattice(batch, MARGINAL_BEAM)
            classes.append(lattice.marginals())
        words = word_types(text)
        type_ranks = 1 + np.argsort(np.argsort(-words.counts(), kind="stable"))
        ranks = np.append(type_ranks[words.ids], 0)  # Rank 0 is the sentence boundary.
        data = self._training_data(text, np.arange(len(text)), ids, np.concatenate(classes))
        return replace(data, ranks=ranks.clip(max=LANGUAGE_MODEL_WORDS - 1))

    def _training_data(
        self, corpus: Corpus, sentences: Array, ids: Array, classes: Array
    ) -> TrainingData:
        """Add the stacking features, and give each array a last row for the sentence boundary."""
        one_more_row = ((0, 1), (0, 0))
        stacking_features = np.pad(STACKING_SCALE * self._stacking_features(corpus), one_more_row)
        classes = np.pad(classes, one_more_row)
        return TrainingData(corpus, sentences, np.append(ids, BOUNDARY), stacking_features, classes)

    def _scores(self, corpus: Corpus, extracted: CorpusFeatures, stacking_features: Array) -> Array:
        scores = super()._scores(corpus, extracted, stacking_features)
        if self._networks:
            types = self._input_vocabulary.encode(corpus.forms.values, self._features.statistics)
            scaled = STACKING_SCALE * stacking_features
            weight = self._network_weight / len(self._networks)
            for network in self._networks:
                scores += weight * network.log_probabilities(
                    types, corpus.forms.ids, scaled, corpus.offsets
                )
        return scores

    def _state(self) -> State:
        networks = [network.arrays for network in self._networks]
        neural_state = {
            "inventory": self._input_vocabulary.state(),
            "networks": networks,
            "share": self._network_weight,
        }
        return super()._state() | neural_state

    def _restore(self, state: State) -> None:
        super()._restore(state)
        self._input_vocabulary = InputVocabulary(**state["inventory"])
        self._network_weight = float(state["share"])
        self._networks = list(map(Network, state["networks"]))
        sizes = len(self._input_vocabulary.properties) + 2, len(self._input_vocabulary.letters) + 1
        for arrays in state["networks"]:
            if (len(arrays["properties.weight"]), len(arrays["letters.weight"])) != sizes:
                raise ValueError("each property and letter needs a vector")
