"""A tagger like TreeTagger (Schmid 1994): an HMM whose transitions come from a decision tree.

The tree asks questions about the two previous tags. Each leaf has a distribution over the next tag.
"""

import warnings

import numpy as np

from baat.array_types import Array
from baat.storage.container import State
from baat.tagging.classic.base import require, within
from baat.tagging.classic.emissions import BackOff
from baat.tagging.classic.hmm import Hmm
from baat.tagging.classic.trigrams import Trigrams, transitions_from
from baat.tagging.decoder import Transitions

MAX_QUESTIONS = 150
"""The tree asks only about this many of the most frequent tags. Rare tags give little gain."""
LEAF_PSEUDO_COUNT = 100.0
"""Smoothing: the counts of each leaf include this many observations of the prior."""


class Tree(Hmm):
    """A trigram HMM whose histories are grouped by a decision tree.

    A node is split only if the information gain over the whole corpus is at least ``min_gain``
    bits. The other arguments are as for ``Hmm``.
    """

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

    def _set_trigrams(self, trigrams: Trigrams) -> None:
        self._leaves = self._grow(trigrams)
        super()._set_trigrams(trigrams)

    def _grow(self, trigrams: Trigrams) -> Array:
        """Train the tree, and return the leaf for each pair of previous tags.

        Tagging needs only this table, so the tree itself is not kept.
        """
        from scipy.sparse import csr_array, hstack
        from sklearn.tree import DecisionTreeClassifier

        n_tags = trigrams.n_tags
        frequent_tags = np.argsort(-trigrams.prior(), kind="stable")[:MAX_QUESTIONS]
        # `answers[tag, question]` is the answer to a question such as "Is this tag NOUN?".
        answers = np.arange(n_tags + 2)[:, None] == frequent_tags
        if len(self.layers) > 1:
            # Also ask about the main tag alone. The boundary and the unknown tag have none.
            main_tags = np.append(self._layer_values[0].ids, [-1, -1])
            answers = np.hstack([answers, main_tags[:, None] == np.unique(main_tags)[1:]])
        # Tags with the same answers are grouped, so that fewer pairs have to be classified.
        group_answers, groups = np.unique(answers, axis=0, return_inverse=True)
        rows = csr_array(group_answers, dtype=np.float32)
        groups = groups.ravel()

        tree = DecisionTreeClassifier(
            criterion="entropy",
            min_impurity_decrease=self.min_gain / trigrams.counts.sum(),
            random_state=self.seed,
        )
        first, second = groups[trigrams.tags[:2]]
        with warnings.catch_warnings():
            warnings.filterwarnings("ignore", "The number of unique classes")
            tree.fit(hstack([rows[first], rows[second]]), trigrams.tags[2], trigrams.counts)

        # Find the leaf of every possible pair of groups.
        first, second = np.indices((len(group_answers), len(group_answers))).reshape(2, -1)
        nodes = tree.apply(hstack([rows[first], rows[second]]))
        leaves = np.unique(nodes, return_inverse=True)[1].reshape(len(group_answers), -1)
        return leaves[np.ix_(groups[:-1], groups[:-1])].astype(np.int32)

    def _estimate_transitions(self) -> Transitions:
        prior = self._trigrams.prior()
        counts = self._trigrams.table(self._leaves) + LEAF_PSEUDO_COUNT * prior
        return transitions_from(counts / counts.sum(axis=1, keepdims=True), self._leaves, prior)

    def _state(self) -> State:
        return super()._state() | {"leaves": self._leaves}

    def _restore(self, state: State) -> None:
        self._leaves = leaves = state["leaves"]
        n_states = len(self.labels) + 1
        require(leaves.shape == (n_states, n_states), "leaves")
        require(within(leaves, (len(self.labels) + 2) ** 2), "leaves")
        super()._restore(state)
