"""A linear-chain conditional random field (Lafferty, McCallum and Pereira 2001).

It is trained on soft labels, by mini-batch AdaGrad with feature dropout. The gradient of each
weight is the count that the model expects minus the count in the training data.
"""

from collections.abc import Iterator
from dataclasses import dataclass
from itertools import pairwise

import numpy as np

from baat.array_types import Array
from baat.corpus import Corpus, offsets_of
from baat.progress import track
from baat.tagging.decoder import Beam, Lattice, Transitions
from baat.tagging.features.extractor import CorpusFeatures
from baat.tagging.linear import DenseAdaGrad, SparseAdaGrad, add_rows, word_scores

BATCH_WORDS = 256
"""The approximate number of words in a mini-batch."""
MIN_BATCHES = 32
"""A small corpus gets smaller batches, so that an epoch has about this many updates."""
TRAINING_BEAM = Beam(width=8, margin=7.0)
"""How far the lattice is pruned in training."""
IMPOSSIBLE = np.float32(-1e4)
"""A score so low that its tag is always pruned."""


@dataclass(frozen=True)
class Schedule:
    """The hyperparameters of training."""

    epochs: int = 14
    rate: float = 0.25
    """The learning rate for sparse features."""
    dense_rate: float = 0.1
    """The learning rate for real-valued inputs and for transitions."""
    dropout: float = 0.35
    """The probability that a feature is dropped."""
    word_dropout: float = 0.05
    """The probability that a word is treated as unknown."""

    def decay(self, epoch: int) -> float:
        """Return the factor for the learning rates: 1 at first, then falling linearly.

        Small final steps have about the same effect as averaging the weights, and cost nothing.
        """
        return min(1.0, 1.5 * (1 - epoch / self.epochs))

    def apply_dropout(self, ids: Array, lexical: Array, rng: np.random.Generator) -> Array:
        """Set random feature ids to 0, in place. Return which words are now treated as unknown.

        ``ids`` has a row for each word. ``lexical`` marks the columns that an unknown word lacks.
        """
        ids *= rng.random(ids.shape, np.float32) >= self.dropout
        unknown = rng.random(len(ids)) < self.word_dropout
        ids[unknown, : len(lexical)] *= ~lexical
        return unknown


@dataclass(frozen=True, eq=False)
class LinearChainCrf:
    """The weights of a linear-chain CRF.

    The score of a tag for a word is the sum of the ``weights`` of the word's sparse features, plus
    its real-valued inputs multiplied by ``dense``. The inputs are the context vectors of the word
    and its two neighbours, followed by any stacking features (see ``stacking``).
    """

    weights: Array  # float32 (features, tags)
    dense: Array  # float32 (inputs, tags)
    transitions: Transitions

    def __post_init__(self) -> None:
        if self.weights.shape[1] != self.dense.shape[1] or self.weights[0].any():
            raise ValueError("the weights do not fit together")

    @classmethod
    def untrained(
        cls, n_features: int, extracted: CorpusFeatures, stacking_weights: Array
    ) -> "LinearChainCrf":
        """Create a CRF whose weights are all zero, except those of the stacking features.

        ``stacking_weights`` has a row for each stacking feature, and a column for each tag.
        """
        n_tags = stacking_weights.shape[1]
        dense = np.vstack(
            [np.zeros((3 * extracted.vectors.shape[1], n_tags)), stacking_weights], dtype=np.float32
        )
        transitions = Transitions.first_order(np.zeros((n_tags + 1, n_tags + 1)))
        return cls(np.zeros((n_features, n_tags), np.float32), dense, transitions)

    def scores(self, extracted: CorpusFeatures, stacking_features: Array) -> Array:
        """Return the score of each tag for each word, without the transitions."""
        scores = word_scores(self.weights, extracted)
        if len(self.dense):
            scores += _dense_inputs(extracted, stacking_features, slice(None)) @ self.dense
        return scores

    def train(
        self,
        corpus: Corpus,
        extracted: CorpusFeatures,
        stacking_features: Array,
        targets: Array,
        schedule: Schedule,
        rng: np.random.Generator,
        *,
        marginalise: bool = False,
    ) -> None:
        """Train the weights in place. ``targets`` (words, tags) holds the soft labels.

        With ``marginalise``, the likelihood of a sentence is summed over all the tags of its
        untagged words. Otherwise those words add nothing to the gradient.
        """
        word_weights = targets.sum(axis=1)
        sentences = np.unique(corpus.sentence_ids[word_weights > 0])
        sparse_optimiser = SparseAdaGrad(self.weights)
        dense_optimiser = DenseAdaGrad(self.dense)
        transition_optimiser = DenseAdaGrad(self.transitions.weights)
        for epoch in track(range(schedule.epochs), "Training"):
            decay = schedule.decay(epoch)
            for words, offsets in _batches(corpus, rng.permutation(sentences)):
                ids = extracted.ids(words)
                inputs = _dense_inputs(extracted, stacking_features, words)
                unknown = schedule.apply_dropout(ids, extracted.templates.lexical, rng)
                inputs[unknown, : extracted.vectors.shape[1]] = 0
                scores = add_rows(self.weights, ids, inputs @ self.dense)
                batch_targets, batch_weights = targets[words], word_weights[words]
                if marginalise and not batch_weights.all():
                    batch_weights = np.where(batch_weights > 0, batch_weights, np.float32(1))
                    batch_targets, observed = self._fill_gaps(
                        scores, batch_targets, batch_weights, offsets
                    )
                else:
                    observed = _bigram_counts(batch_targets, batch_weights, offsets)
                # Start with minus the observed counts. `marginals` adds the expected counts.
                transition_gradient = -observed
                lattice = Lattice(scores, offsets, self.transitions, TRAINING_BEAM)
                marginals = lattice.marginals(transition_gradient, batch_weights)
                gradients = marginals * batch_weights[:, None] - batch_targets
                sparse_optimiser.step(ids, gradients, schedule.rate * decay)
                dense_optimiser.step(inputs.T @ gradients, schedule.dense_rate * decay)
                transition_optimiser.step(transition_gradient, schedule.dense_rate * decay)
        # Tagging uses all features, so the weights are scaled down by the dropout rate.
        np.multiply(self.weights, 1 - schedule.dropout, out=self.weights)

    def _fill_gaps(
        self, scores: Array, targets: Array, word_weights: Array, offsets: Array
    ) -> tuple[Array, Array]:
        """Return the expected tags and tag bigrams, given the tags that are known."""
        is_tagged = targets.any(axis=1, keepdims=True)
        constrained = np.where(is_tagged & (targets == 0), IMPOSSIBLE, scores)
        bigrams = np.zeros_like(self.transitions.weights)
        lattice = Lattice(constrained, offsets, self.transitions, TRAINING_BEAM)
        return np.where(is_tagged, targets, lattice.marginals(bigrams, word_weights)), bigrams


def _dense_inputs(
    extracted: CorpusFeatures, stacking_features: Array, words: Array | slice
) -> Array:
    """Return the real-valued inputs of these words: context vectors, then stacking features."""
    return np.hstack([extracted.contexts(words), stacking_features[words]])


def _batches(corpus: Corpus, sentences: Array) -> Iterator[tuple[Array, Array]]:
    """Yield mini-batches of whole sentences: the words, and the sentence offsets among them."""
    words, offsets = corpus.words_of(sentences), offsets_of(corpus.lengths[sentences])
    batch_words = min(BATCH_WORDS, 1 + len(words) // MIN_BATCHES)
    cuts = np.searchsorted(offsets, np.arange(0, len(words), batch_words))
    for start, stop in pairwise(np.unique([*cuts, len(sentences)]).tolist()):
        yield words[offsets[start] : offsets[stop]], offsets[start : stop + 1] - offsets[start]


def _bigram_counts(targets: Array, word_weights: Array, offsets: Array) -> Array:
    """Count the tag bigrams in soft labels. The last row and column are the sentence boundary.

    Each pair of words is counted with the smaller of the two words' weights.
    """
    # The product of two weights, divided by the larger one, is the smaller one.
    scale = 1 / np.maximum(np.maximum(word_weights[:-1], word_weights[1:]), 1e-9)
    scale[offsets[1:-1] - 1] = 0  # No pair crosses a sentence boundary.
    counts = np.zeros((targets.shape[1] + 1, targets.shape[1] + 1), np.float32)
    counts[:-1, :-1] = (targets[:-1].T * scale) @ targets[1:]
    counts[-1, :-1] = targets[offsets[:-1]].sum(axis=0)
    counts[:-1, -1] = targets[offsets[1:] - 1].sum(axis=0)
    return counts
