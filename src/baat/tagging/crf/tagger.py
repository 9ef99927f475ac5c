"""``Crf``, the default tagger.

It trains a linear-chain CRF over coarse classes. If the tagset is too large for each label to be a
class, a second stage then chooses the label within each class (see ``fine_tags``).
"""

from collections.abc import Mapping, Sequence
from dataclasses import replace

import numpy as np

from baat.array_types import Array
from baat.corpus import Corpus, Tagset
from baat.storage.container import State
from baat.tagging.constraints import Penalties
from baat.tagging.crf.fine_tags import FineTagModel, coarse_classes
from baat.tagging.crf.linear_chain import LinearChainCrf, Schedule
from baat.tagging.crf.stacking import Stacking
from baat.tagging.decoder import Beam, Lattice, Transitions
from baat.tagging.evidence import Evidence
from baat.tagging.features.extractor import CorpusFeatures, FeatureExtractor
from baat.tagging.features.templates import FeatureNames, Templates
from baat.tagging.linear import dequantise, quantise, worth_keeping
from baat.tagging.tagger import Tagger

FIXED_TAG_BONUS = 50.0
"""Added to the score of a fixed tag. It is large enough for that tag to win in any context."""
FULL_RATE_WORDS = 200
"""With a base tagger and fewer training words than this, learning rates fall in proportion."""
MAX_STACKED_CLASSES = 128
"""With a base tagger, up to this many tags are all classes. The second stage cannot use it."""
PATH_BEAM = Beam(width=8, margin=5.0)
"""How far the lattice is pruned to find the best tags."""
MARGINAL_BEAM = Beam(width=20, margin=9.0)
"""Probabilities need a wider beam, because unlikely tags contribute to them too."""


class Crf(Tagger):
    """A tagger that uses a linear-chain conditional random field.

    Args:
        seed: The seed for shuffling and dropout.
        start: A base tagger, in any tagset, whose predictions become features (stacking).
        schedule: The hyperparameters of training.
        fixed_tags: Fixed tags for token classes, such as ``{spelling.DIGIT: "NUM"}``.
        features: The names of the feature templates.
    """

    method = "crf"

    def __init__(
        self,
        *,
        seed: int = 0,
        start: Tagger | None = None,
        schedule: Schedule | None = None,
        fixed_tags: Mapping[int, str] | None = None,
        features: FeatureNames = None,
    ) -> None:
        self.seed = seed
        self.start = start
        self.schedule = schedule or Schedule()
        self.fixed_tags = dict(fixed_tags or {})
        self.templates = Templates(features)

    def _fit(self, evidence: Evidence, text: Corpus | None) -> None:
        corpus = evidence.corpus
        label_parts = self._label_parts(corpus)
        tag_classes = self._tag_classes(evidence, label_parts)
        label_classes = tag_classes[self._layer_values[0].ids]
        n_classes = int(tag_classes.max()) + 1
        coarse = replace(evidence, tags=[""] * n_classes, labels=label_classes[evidence.labels])

        features, extracted = FeatureExtractor.learn(coarse, text, self.templates)
        chain = LinearChainCrf.untrained(
            len(features), extracted, self._initial_stacking_weights(tag_classes)
        )
        rng = np.random.default_rng(self.seed)
        schedule = self._schedule_for(evidence)
        chain.train(
            corpus,
            extracted,
            self._stacking_features(corpus),
            coarse.matrix(),
            schedule,
            rng,
            marginalise=evidence.is_gold,
        )

        # Only the features that one of the two stages needs are kept.
        useful = worth_keeping(chain.weights)
        self._fine_tags = None
        if n_classes < len(self.labels):
            n_types = len(features.statistics.values)
            fine_tags = FineTagModel.learn(
                evidence, extracted, label_classes, label_parts, n_types, rng
            )
            for classifier in fine_tags.classifiers:
                useful[classifier.features] = True
            self._fine_tags = fine_tags.renumbered(useful)
        self._features = replace(features, keys=features.keys[useful[1:]])
        # Rounding now makes the tagger give the same results before and after it is saved.
        self._chain = replace(chain, weights=dequantise(quantise(chain.weights[useful])))

    def _tag_classes(self, evidence: Evidence, label_parts: list[list[str]]) -> Array:
        """Return the coarse class of each main tag."""
        if self.start and len(self.tags) <= MAX_STACKED_CLASSES:
            return np.arange(len(self.tags), dtype=np.int32)
        main_tag_ids = self._layer_values[0].ids
        counts = np.bincount(main_tag_ids[evidence.labels], evidence.weights, len(self.tags))
        first_parts = [parts[0] for parts in label_parts]
        categories = dict(zip(main_tag_ids.tolist(), first_parts, strict=True))
        return coarse_classes(counts, list(categories.values()))

    def _initial_stacking_weights(self, tag_classes: Array) -> Array:
        """Return weights (base tags, classes) that make the untrained CRF copy ``start``."""
        n_classes = int(tag_classes.max()) + 1
        if not self.start:
            return np.zeros((0, n_classes))
        tag_weights = Stacking(self.start).weights(self.tags, self.tagset)
        # A class gets the mean of the weights of its tags.
        return tag_weights @ np.eye(n_classes)[tag_classes] / np.bincount(tag_classes)

    def _schedule_for(self, evidence: Evidence) -> Schedule:
        """Lower the learning rates if there is a base tagger and very little training data.

        Otherwise the few tags of one or two sentences would override the base tagger everywhere.
        """
        schedule = self.schedule
        if not self.start:
            return schedule
        scale = min(1, float(evidence.weights.sum()) / FULL_RATE_WORDS)
        return replace(schedule, rate=schedule.rate * scale, dense_rate=schedule.dense_rate * scale)

    def prune(self, features: int) -> None:
        """Prune the model to this number of features, the strongest ones, for a smaller file."""
        if self._fine_tags:
            raise ValueError("only a tagger without a second stage can be slimmed")
        strength = np.ptp(self._chain.weights[1:], axis=1)
        strongest = np.sort(np.argsort(-strength, kind="stable")[:features])
        self._features = replace(self._features, keys=self._features.keys[strongest])
        self._chain = replace(self._chain, weights=self._chain.weights[np.append(0, strongest + 1)])

    def _label_parts(self, corpus: Corpus) -> list[list[str]]:
        """Split each label into parts, such as ``upos NOUN`` and ``feats Case=Gen``.

        The first part is the category of the main tag.
        """
        labels: list[list[str]] = [[] for _ in self.labels]
        for name, layer in zip(self.layers, self._layer_values, strict=True):
            parts: list[Sequence[str]] = [value.split("|") for value in layer.values]
            if name == "xpos" and (self.tagset or corpus.has(name)):
                tagset = self.tagset or Tagset.infer(corpus, name)
                parts = [tagset.parts(value) for value in layer.values]
            for label, value in zip(labels, layer.ids, strict=True):
                label += [f"{name} {part}" for part in parts[value]]
        return labels

    def _stacking_features(self, corpus: Corpus) -> Array:
        """Return a row of features from ``start`` for each word. Without it, the rows are empty."""
        if not self.start:
            return np.empty((corpus.size, 0), np.float32)
        return Stacking(self.start).features(corpus)

    def _scores(self, corpus: Corpus, extracted: CorpusFeatures, stacking_features: Array) -> Array:
        """Return the score of each class for each word. The neural tagger extends this."""
        return self._chain.scores(extracted, stacking_features)

    def _build_lattice(
        self, corpus: Corpus, beam: Beam
    ) -> tuple[CorpusFeatures, Lattice, Penalties | None]:
        """Build the lattice of classes. Also return what the second stage needs."""
        extracted = self._features.extract(corpus)
        scores = self._scores(corpus, extracted, self._stacking_features(corpus))
        for token_class, tag in self.fixed_tags.items():
            in_class = (extracted.token_classes == token_class)[corpus.forms.ids]
            scores[in_class, self.labels.index(tag)] += FIXED_TAG_BONUS
        penalties = self._penalties(corpus)
        if penalties and self._fine_tags:
            scores -= penalties.by_class(self._fine_tags.classes).of()
        elif penalties:
            scores -= penalties.of()
        return extracted, Lattice(scores, corpus.offsets, self._chain.transitions, beam), penalties

    def _best(self, corpus: Corpus) -> Array:
        extracted, lattice, penalties = self._build_lattice(corpus, PATH_BEAM)
        path = lattice.best_path()
        return self._fine_tags.best(extracted, path, penalties) if self._fine_tags else path

    def label_probabilities(self, corpus: Corpus) -> Array:
        """Return the marginal probabilities of a short text, with a column for each label."""
        text = self._with_plain_apostrophes(corpus)
        extracted, lattice, penalties = self._build_lattice(text, MARGINAL_BEAM)
        if not self._fine_tags:
            return lattice.marginals()
        return self._fine_tags.probabilities(extracted, lattice.marginals(), penalties)

    def _probabilities(self, corpus: Corpus) -> Array:
        extracted, lattice, penalties = self._build_lattice(corpus, MARGINAL_BEAM)
        marginals = lattice.marginals()
        # If each main tag is a class, the class probabilities are already the result.
        if self._fine_tags and marginals.shape[1] < len(self.tags):
            return self._by_main_tag(self._fine_tags.probabilities(extracted, marginals, penalties))
        return marginals

    @property
    def _scores_per_word(self) -> int:
        n_classes = self._chain.weights.shape[1]
        # The second stage scores only some of the labels for a word, so this is an estimate.
        return n_classes if n_classes == len(self.tags) else len(self.labels) // 4

    @property
    def _has_own_features(self) -> bool:
        return not self.templates.are_released or bool(self.start and self.start._has_own_features)

    def _state(self) -> State:
        return {
            "features": self._features.state(),
            "weights": quantise(self._chain.weights),
            "dense": self._chain.dense,
            "transitions": self._chain.transitions.weights,
            "details": self._fine_tags and self._fine_tags.state(),
            "settled": list(self.fixed_tags.items()),
            "start": self.start and self.start.state(),
        }

    def _restore(self, state: State) -> None:
        self.fixed_tags = dict(state["settled"])
        self.start = state["start"] and Tagger.from_state(state["start"])
        self._features = FeatureExtractor.from_state(state["features"])
        self.templates = self._features.templates
        self._fine_tags = state["details"] and FineTagModel.from_state(state["details"])
        transitions = Transitions.first_order(state["transitions"])
        self._chain = LinearChainCrf(dequantise(state["weights"]), state["dense"], transitions)
        if len(self._chain.weights) != len(self._features):
            raise ValueError("each feature needs a row of weights")
