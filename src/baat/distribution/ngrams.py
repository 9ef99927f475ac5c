"""A trie of word n-grams, and n-gram language models on it.

The models use interpolated, modified Kneser-Ney smoothing (Chen and Goodman, 1998). Sentences are
given as ``words``, a flat array of word ids, and ``offsets``: sentence ``s`` is
``words[offsets[s]:offsets[s + 1]]``.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

import numpy as np

from baat.array_types import Array
from baat.jit import kernel


@dataclass(frozen=True, eq=False)
class Ngrams:
    """A trie of n-grams. Node ``n`` is the n-gram of node ``parents[n]``, followed by ``words[n]``.

    Nodes are sorted by parent and then by word. Node 0 is the empty n-gram, and node ``w + 1`` is
    the unigram of word ``w``.
    """

    parents: Array
    words: Array

    @classmethod
    def of(cls, words: Array, offsets: Array, size: int, longest: int) -> tuple["Ngrams", Array]:
        """Build the trie of all n-grams of up to ``longest`` words.

        Word ids must be below ``size``. This returns the trie, and the array that ``find`` would
        return for the same sentences.
        """
        keys = [np.arange(-1, size)]
        remaining = _tokens_remaining(offsets)
        nodes = np.full((longest + 1, len(words)), -1, np.int32)
        nodes[0] = 0
        nodes[1] = words + 1
        for length in range(2, longest + 1):
            starts = np.flatnonzero(remaining >= length)
            new_keys = _keys(nodes[length - 1, starts], words[starts + length - 1])
            distinct, indices = np.unique(new_keys, return_inverse=True)
            nodes[length, starts] = indices + sum(map(len, keys))
            keys.append(distinct)
        joined = np.concatenate(keys)
        return cls((joined >> 32).astype(np.int32), joined.astype(np.int32)), nodes

    @classmethod
    def from_state(cls, state: dict[str, Array]) -> "Ngrams":
        """Rebuild a saved trie. ``ValueError`` is raised if the arrays are damaged."""
        ngrams = cls(state["parents"], state["words"])
        unigrams = ngrams.words[ngrams.parents == 0]
        ordered = ngrams.parents[0] == -1 and (np.diff(ngrams._keys) > 0).all()
        if not (
            ordered
            and _link_backwards(ngrams.parents)
            and (unigrams == np.arange(len(unigrams))).all()
        ):
            raise ValueError("these arrays do not make a trie")
        return ngrams

    def __len__(self) -> int:
        return len(self.words)

    def find(self, words: Array, offsets: Array, longest: int) -> Array:
        """Look up every n-gram of the sentences.

        The result has the shape (longest + 1, tokens). Item ``[n, t]`` is the node of the ``n``
        words that start at token ``t``, or -1 if there is none.
        """
        nodes = np.full((longest + 1, len(words)), -1, np.int32)
        remaining = _tokens_remaining(offsets)
        nodes[0] = 0
        for length in range(1, longest + 1):
            starts = np.flatnonzero((remaining >= length) & (nodes[length - 1] >= 0))
            wanted = _keys(nodes[length - 1, starts], words[starts + length - 1])
            indices = np.searchsorted(self._keys, wanted).clip(max=len(self) - 1)
            nodes[length, starts] = np.where(self._keys[indices] == wanted, indices, -1)
        return nodes

    @cached_property
    def _keys(self) -> Array:
        return _keys(self.parents, self.words)


def _keys(parents: Array, words: Array) -> Array:
    """Pack each parent and word into one integer that sorts as the nodes do."""
    return (parents.astype(np.int64) << 32) + words


def _link_backwards(links: Array) -> bool:
    """Return whether every node except the first links to an earlier node."""
    within = (links[1:] >= 0) & (links[1:] < np.arange(1, len(links)))
    return links.dtype == np.int32 and bool(within.all())


def _tokens_remaining(offsets: Array) -> Array:
    """Return the number of tokens from each token to the end of its sentence, itself included."""
    return np.repeat(offsets[1:], np.diff(offsets)) - np.arange(offsets[-1])


class Scorer(NamedTuple):
    """One language model, as the arrays that kernels read. Each array is indexed by node.

    A state is the node of the longest n-gram that ends the text so far and that some word follows
    in the trie.
    """

    children: Array
    """The children of node ``n`` are the nodes from ``children[n]`` up to ``children[n + 1]``."""
    words: Array
    """The last word of each n-gram."""
    suffixes: Array
    """The node of each n-gram without its first word."""
    states: Array
    """The state after reading each n-gram."""
    logs: Array
    """The log probability of each n-gram's last word, given the words before it."""
    backoffs: Array
    """The log back-off weight of each n-gram as a context."""
    start: int
    """The state at the beginning of a sentence."""
    end: int
    """The id of the word that ends a sentence."""


@dataclass(frozen=True, eq=False)
class NgramModels:
    """Kneser-Ney language models of several parts of a text, which share one trie.

    Because of this, a weighted sum of their log probabilities is as quick to look up as one model.
    """

    ngrams: Ngrams
    suffixes: Array
    """The node of each n-gram without its first word."""
    logs: Array
    """The log probability of each n-gram's last word given the others, of shape (models, nodes)."""
    backoffs: Array
    """The log back-off weight of each n-gram as a context, of the same shape."""

    @classmethod
    def of(
        cls, words: Array, offsets: Array, size: int, parts: Sequence[Array], order: int = 4
    ) -> "NgramModels":
        """Train a model for each of ``parts``, which are boolean masks over the sentences.

        Word ids must be below ``size``. ``order`` is the length of the longest n-gram.
        """
        begin = size
        end = size + 1
        edges = np.stack([offsets[:-1], offsets[1:]], axis=1).ravel()
        words = np.insert(words, edges, np.tile([begin, end], len(offsets) - 1))
        offsets = offsets + 2 * np.arange(len(offsets))
        ngrams, nodes = Ngrams.of(words, offsets, size + 2, order)
        suffixes = np.zeros(len(ngrams), np.int32)
        lengths = np.ones(len(ngrams), np.int8)
        lengths[0] = 0
        for length in range(2, order + 1):
            starts = np.flatnonzero(nodes[length] >= 0)
            suffixes[nodes[length, starts]] = nodes[length - 1, starts + 1]
            lengths[nodes[length, starts]] = length
        models = []
        for part in parts:
            part_nodes = nodes[1:, np.repeat(part, np.diff(offsets))]
            counts = np.bincount(part_nodes[part_nodes >= 0], minlength=len(ngrams))
            # Lower orders use continuation counts: the number of different words that precede.
            continuation_counts = np.bincount(suffixes[counts > 0], minlength=len(ngrams))
            counts = np.where(continuation_counts > 0, continuation_counts, counts)
            counts[[0, begin + 1]] = 0
            models.append(_kneser_ney(counts, ngrams.parents, suffixes, lengths, size + 1))
        logs, backoffs = np.log(np.array(models)).astype(np.float16).swapaxes(0, 1)
        return cls(ngrams, suffixes, logs, backoffs)

    def __len__(self) -> int:
        return len(self.logs)

    @property
    def size(self) -> int:
        """The size of the vocabulary. The next two ids begin and end a sentence."""
        return int(self._links[0][1]) - 3

    def scorer(self, weights: Array) -> Scorer:
        """Return a scorer for the weighted sum of the models' log probabilities."""
        children, states = self._links
        weights = weights.astype(np.float32)
        logs = weights @ self.logs.astype(np.float32)
        backoffs = weights @ self.backoffs.astype(np.float32)
        end = self.size + 1
        start = int(states[end])  # The word that begins a sentence is `end - 1`, in node `end`.
        return Scorer(
            children, self.ngrams.words, self.suffixes, states, logs, backoffs, start, end
        )

    def log_probabilities(self, words: Array, offsets: Array) -> Array:
        """Return each sentence's log probability under each model, of shape (sentences, models)."""
        words = np.ascontiguousarray(words, np.int32)
        if len(words) and not 0 <= words.min() <= words.max() < self.size:
            raise ValueError("a word id is outside the vocabulary")
        totals = np.zeros((len(self), len(offsets) - 1))
        for scorer, row in zip(self._single_scorers, totals, strict=True):
            _add_sentences(scorer, words, offsets, row)
        return totals.T

    def state(self) -> dict[str, Array]:
        return {
            "parents": self.ngrams.parents,
            "words": self.ngrams.words,
            "suffixes": self.suffixes,
            "logs": self.logs,
            "backoffs": self.backoffs,
        }

    @classmethod
    def from_state(cls, state: dict[str, Array]) -> "NgramModels":
        ngrams = Ngrams.from_state(state)
        suffixes = state["suffixes"]
        parameters = np.stack([state["logs"], state["backoffs"]])
        shapes_match = parameters.shape[2:] == suffixes.shape == (len(ngrams),)
        # The kernels check no bounds.
        if not (shapes_match and _link_backwards(suffixes) and np.isfinite(parameters).all()):
            raise ValueError("these arrays do not make an n-gram model")
        return cls(ngrams, suffixes, *parameters)

    @cached_property
    def _single_scorers(self) -> list[Scorer]:
        return [self.scorer(weights) for weights in np.eye(len(self))]

    @cached_property
    def _links(self) -> tuple[Array, Array]:
        """The arrays ``Scorer.children`` and ``Scorer.states``."""
        sizes = np.bincount(self.ngrams.parents[1:], minlength=len(self.ngrams))
        states = np.arange(len(sizes), dtype=np.int32)
        childless = sizes[states] == 0
        while childless.any():
            states[childless] = self.suffixes[states[childless]]
            childless = sizes[states] == 0
        return np.cumsum(np.append(1, sizes), dtype=np.int32), states


def _kneser_ney(
    counts: Array, parents: Array, suffixes: Array, lengths: Array, vocabulary_size: int
) -> tuple[Array, Array]:
    """Return each node's Kneser-Ney probability and its back-off weight.

    ``lengths`` has the order of each node's n-gram. ``vocabulary_size`` counts the words that can
    be predicted.
    """
    probabilities = np.full(len(counts), 1 / vocabulary_size)
    backoffs = np.ones(len(counts))
    for length in range(1, lengths[-1] + 1):
        level = slice(*np.searchsorted(lengths, [length, length + 1]))
        level_counts = counts[level]
        context = parents[level]
        discounts = _discounts(level_counts)[np.minimum(level_counts, 3)]
        totals = np.bincount(context, level_counts, len(counts))
        np.divide(np.bincount(context, discounts, len(counts)), totals, backoffs, where=totals > 0)
        probabilities[level] = (level_counts - discounts) / np.maximum(totals[context], 1)
        probabilities[level] += backoffs[context] * probabilities[suffixes[level]]
    return probabilities, backoffs


def _discounts(counts: Array) -> Array:
    """Return the discounts for counts of 0, 1, 2 and 3 or more, by Chen and Goodman's estimate."""
    counts_of_counts = np.bincount(np.minimum(counts, 5), minlength=6) + 1
    count = np.arange(1, 4)
    ratio = counts_of_counts[1] / (counts_of_counts[1] + 2 * counts_of_counts[2])
    estimate = count - (count + 1) * ratio * counts_of_counts[2:5] / counts_of_counts[1:4]
    return np.append(0, estimate.clip(0.1, count - 0.05))


# Numba does not recompile callers in other files when this changes, so clear its cache then.
@kernel
def score_word(scorer: Scorer, state: int, word: int) -> tuple[float, int]:
    """Return the log probability of a word in a state, and the state after the word."""
    total = 0.0
    node = word + 1
    while state:
        # Binary search for the word among the state's children. If it is absent, back off.
        low = scorer.children[state]
        stop = scorer.children[state + 1]
        high = stop
        while low < high:
            middle = (low + high) >> 1
            if scorer.words[middle] < word:
                low = middle + 1
            else:
                high = middle
        if low < stop and scorer.words[low] == word:
            node = low
            break
        total += scorer.backoffs[state]
        state = scorer.suffixes[state]
    return total + scorer.logs[node], np.int64(scorer.states[node])  # type: ignore[return-value]


@kernel
def _add_sentences(scorer: Scorer, words: Array, offsets: Array, totals: Array) -> None:
    """Add each sentence's log probability, with that of its end, to ``totals`` (sentences)."""
    for sentence in range(len(totals)):
        state = scorer.start
        for token in range(offsets[sentence], offsets[sentence + 1] + 1):
            word = words[token] if token < offsets[sentence + 1] else scorer.end
            log_probability, state = score_word(scorer, state, word)
            totals[sentence] += log_probability
