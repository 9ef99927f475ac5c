"""A Markov model whose transitions come from a decision tree (Schmid 1994)."""

import warnings

import numpy as np

from baat.jit import Array
from baat.storage.container import State
from baat.tagging.classic.base import require, within
from baat.tagging.classic.emissions import BackOff
from baat.tagging.classic.markov import Hmm
from baat.tagging.classic.trigrams import Trigrams, transitions
from baat.tagging.decoder import Transitions

QUESTIONS = 150  # Only the commonest tags are asked about; the others are too rare to gain much.
LEAF_DOUBT = 100.0  # How many observations the tags' prior is worth in a leaf.


class Tree(Hmm):
    """After TreeTagger. A question about the two tags before must gain ``min_gain`` bits in all."""

    method = "tree"

    def __init__(
        self,
        *,
        min_gain: float = 20.0,
        back_off: BackOff | None = None,
        clue_weight: float = 1.0,
        seed: int = 0,
    ) -> None:
        back_off = back_off or BackOff(longest_suffix=5)
        super().__init__(back_off=back_off, clue_weight=clue_weight, seed=seed)
        self.min_gain = min_gain

    def _learn(self, trigrams: Trigrams) -> None:
        self._leaves = self._grow(trigrams)
        super()._learn(trigrams)

    def _grow(self, trigrams: Trigrams) -> Array:
        """The leaf that each pair of tags falls in. That is all that tagging needs of the tree."""
        from scipy.sparse import csr_array, hstack
        from sklearn.tree import DecisionTreeClassifier

        size = trigrams.size
        asked = np.argsort(-trigrams.prior(), kind="stable")[:QUESTIONS]
        answers = np.arange(size + 2)[:, None] == asked
        if len(self.layers) > 1:
            main = np.append(self._values[0].ids, [-1, -1])
            answers = np.hstack([answers, main[:, None] == np.unique(main)[1:]])
        # Tags that answer every question alike need only one trip down the tree.
        distinct, groups = np.unique(answers, axis=0, return_inverse=True)
        rows, groups = csr_array(distinct, dtype=np.float32), groups.ravel()

        tree = DecisionTreeClassifier(
            criterion="entropy",
            min_impurity_decrease=self.min_gain / trigrams.counts.sum(),
            random_state=self.seed,
        )
        first, second = groups[trigrams.tags[:2]]
        with warnings.catch_warnings():
            warnings.filterwarnings("ignore", "The number of unique classes")
            tree.fit(hstack([rows[first], rows[second]]), trigrams.tags[2], trigrams.counts)
        first, second = np.indices((len(distinct),) * 2).reshape(2, -1)
        nodes = tree.apply(hstack([rows[first], rows[second]]))
        leaves = np.unique(nodes, return_inverse=True)[1].reshape(len(distinct), -1)
        return leaves[np.ix_(groups[:-1], groups[:-1])].astype(np.int32)

    def _estimate(self) -> Transitions:
        prior = self._trigrams.prior()
        counts = self._trigrams.table(self._leaves) + LEAF_DOUBT * prior
        return transitions(counts / counts.sum(axis=1, keepdims=True), self._leaves, prior)

    def _state(self) -> State:
        return super()._state() | {"leaves": self._leaves}

    def _restore(self, state: State) -> None:
        self._leaves = leaves = state["leaves"]
        require(leaves.shape == (len(self.labels) + 1,) * 2, "leaves")
        require(within(leaves, (len(self.labels) + 2) ** 2), "leaves")
        super()._restore(state)
