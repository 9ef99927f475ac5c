"""Runs of words as a trie, and Kneser-Ney language models over them."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

import numpy as np

from baat.jit import Array, kernel


@dataclass(frozen=True, eq=False)
class Ngrams:
    """Node ``n`` is node ``parents[n]`` followed by ``words[n]``; nodes are sorted by those two.

    Node 0 is the empty run, and node ``w + 1`` is the word ``w`` alone.
    """

    parents: Array
    words: Array

    @classmethod
    def of(cls, words: Array, offsets: Array, size: int, longest: int) -> tuple["Ngrams", Array]:
        """The runs in sentences of word ids below ``size``, and what ``find`` gives for those."""
        keys, room = [np.arange(-1, size)], _room(offsets)
        nodes = np.full((longest + 1, len(words)), -1, np.int32)
        nodes[0], nodes[1] = 0, words + 1
        for length in range(2, longest + 1):
            at = np.flatnonzero(room >= length)
            new = _keys(nodes[length - 1, at], words[at + length - 1])
            distinct, places = np.unique(new, return_inverse=True)
            nodes[length, at] = places + sum(map(len, keys))
            keys.append(distinct)
        joined = np.concatenate(keys)
        return cls((joined >> 32).astype(np.int32), joined.astype(np.int32)), nodes

    @classmethod
    def from_state(cls, state: dict[str, Array]) -> "Ngrams":
        ngrams = cls(state["parents"], state["words"])
        alone = ngrams.words[ngrams.parents == 0]
        ordered = ngrams.parents[0] == -1 and (np.diff(ngrams._keys) > 0).all()
        if not (ordered and _earlier(ngrams.parents) and (alone == np.arange(len(alone))).all()):
            raise ValueError("these arrays do not make a trie")
        return ngrams

    def __len__(self) -> int:
        return len(self.words)

    def find(self, words: Array, offsets: Array, longest: int) -> Array:
        """By length and by first word, the node of each run in the sentences, or -1."""
        nodes, room = np.full((longest + 1, len(words)), -1, np.int32), _room(offsets)
        nodes[0] = 0
        for length in range(1, longest + 1):
            at = np.flatnonzero((room >= length) & (nodes[length - 1] >= 0))
            wanted = _keys(nodes[length - 1, at], words[at + length - 1])
            places = np.searchsorted(self._keys, wanted).clip(max=len(self) - 1)
            nodes[length, at] = np.where(self._keys[places] == wanted, places, -1)
        return nodes

    @cached_property
    def _keys(self) -> Array:
        return _keys(self.parents, self.words)


def _keys(parents: Array, words: Array) -> Array:
    return (parents.astype(np.int64) << 32) + words


def _earlier(links: Array) -> bool:
    """Whether every node but the first links to one before it."""
    within = (links[1:] >= 0) & (links[1:] < np.arange(1, len(links)))
    return links.dtype == np.int32 and bool(within.all())


def _room(offsets: Array) -> Array:
    """How many words there are from each word to the end of its sentence."""
    return np.repeat(offsets[1:], np.diff(offsets)) - np.arange(offsets[-1])


class Scorer(NamedTuple):
    """One model as kernels see it. A state is the longest run just read that some word follows."""

    children: Array
    words: Array
    suffixes: Array
    states: Array
    logs: Array
    backoffs: Array
    start: int
    end: int
    """The state before a sentence, and the word after it."""


@dataclass(frozen=True, eq=False)
class NgramModels:
    """Interpolated, modified Kneser-Ney models of several parts of a text, on one trie.

    So a weighted sum of their log-probabilities is as quick to look up as one of them.
    """

    ngrams: Ngrams
    suffixes: Array
    """Each node without its first word."""
    logs: Array
    """By model and node, the log-probability of its last word after the others."""
    backoffs: Array

    @classmethod
    def of(
        cls, words: Array, offsets: Array, size: int, parts: Sequence[Array], order: int = 4
    ) -> "NgramModels":
        """A model for each of ``parts``, which mark sentences. Word ids lie below ``size``."""
        begin, end = size, size + 1
        edges = np.stack([offsets[:-1], offsets[1:]], axis=1).ravel()
        words = np.insert(words, edges, np.tile([begin, end], len(offsets) - 1))
        offsets = offsets + 2 * np.arange(len(offsets))
        ngrams, nodes = Ngrams.of(words, offsets, size + 2, order)
        suffixes, lengths = np.zeros(len(ngrams), np.int32), np.ones(len(ngrams), np.int8)
        lengths[0] = 0
        for length in range(2, order + 1):
            at = np.flatnonzero(nodes[length] >= 0)
            suffixes[nodes[length, at]] = nodes[length - 1, at + 1]
            lengths[nodes[length, at]] = length
        models = []
        for part in parts:
            seen = nodes[1:, np.repeat(part, np.diff(offsets))]
            counts = np.bincount(seen[seen >= 0], minlength=len(ngrams))
            # A run that longer ones end in counts once for each word that comes before it.
            before = np.bincount(suffixes[counts > 0], minlength=len(ngrams))
            counts = np.where(before > 0, before, counts)
            counts[[0, begin + 1]] = 0
            models.append(_smoothed(counts, ngrams.parents, suffixes, lengths, size + 1))
        logs, backoffs = np.log(np.array(models)).astype(np.float16).swapaxes(0, 1)
        return cls(ngrams, suffixes, logs, backoffs)

    def __len__(self) -> int:
        return len(self.logs)

    @property
    def size(self) -> int:
        """Of the vocabulary. The two ids after it begin and end a sentence."""
        return int(self._links[0][1]) - 3

    def scorer(self, weights: Array) -> Scorer:
        """For the sum of the models' log-probabilities, each times its weight."""
        children, states = self._links
        weights, end = weights.astype(np.float32), self.size + 1
        logs, backoffs = (weights @ it.astype(np.float32) for it in (self.logs, self.backoffs))
        links = children, self.ngrams.words, self.suffixes, states
        return Scorer(*links, logs, backoffs, int(states[end]), end)

    def log_probabilities(self, words: Array, offsets: Array) -> Array:
        """By sentence and model."""
        words = np.ascontiguousarray(words, np.int32)
        if len(words) and not 0 <= words.min() <= words.max() < self.size:
            raise ValueError("a word id is outside the vocabulary")
        totals = np.zeros((len(self), len(offsets) - 1))
        for scorer, row in zip(self._alone, totals, strict=True):
            _add_sentences(scorer, words, offsets, row)
        return totals.T

    def state(self) -> dict[str, Array]:
        own = {name: getattr(self, name) for name in ("suffixes", "logs", "backoffs")}
        return {"parents": self.ngrams.parents, "words": self.ngrams.words, **own}

    @classmethod
    def from_state(cls, state: dict[str, Array]) -> "NgramModels":
        ngrams, suffixes = Ngrams.from_state(state), state["suffixes"]
        figures = np.stack([state["logs"], state["backoffs"]])
        sized = figures.shape[2:] == suffixes.shape == (len(ngrams),)
        # The kernels check no bounds.
        if not (sized and _earlier(suffixes) and np.isfinite(figures).all()):
            raise ValueError("these arrays do not make an n-gram model")
        return cls(ngrams, suffixes, *figures)

    @cached_property
    def _alone(self) -> list[Scorer]:
        return [self.scorer(weights) for weights in np.eye(len(self))]

    @cached_property
    def _links(self) -> tuple[Array, Array]:
        """Where each node's children begin, and the state that it leads to."""
        sizes = np.bincount(self.ngrams.parents[1:], minlength=len(self.ngrams))
        states = np.arange(len(sizes), dtype=np.int32)
        while (last := sizes[states] == 0).any():
            states[last] = self.suffixes[states[last]]
        return np.cumsum(np.append(1, sizes), dtype=np.int32), states


def _smoothed(
    counts: Array, parents: Array, suffixes: Array, lengths: Array, choices: int
) -> tuple[Array, Array]:
    """Each node's probability, and the share that it leaves to the shorter context."""
    probabilities, left = np.full(len(counts), 1 / choices), np.ones(len(counts))
    for length in range(1, lengths[-1] + 1):
        level = slice(*np.searchsorted(lengths, [length, length + 1]))
        own, context = counts[level], parents[level]
        taken = _discounts(own)[np.minimum(own, 3)]
        totals = np.bincount(context, own, len(counts))
        np.divide(np.bincount(context, taken, len(counts)), totals, left, where=totals > 0)
        probabilities[level] = (own - taken) / np.maximum(totals[context], 1)
        probabilities[level] += left[context] * probabilities[suffixes[level]]
    return probabilities, left


def _discounts(counts: Array) -> Array:
    """For counts of 0, 1, 2 and more, by Chen and Goodman's estimate."""
    having, count = np.bincount(np.minimum(counts, 5), minlength=6) + 1, np.arange(1, 4)
    ratio = having[1] / (having[1] + 2 * having[2])
    estimate = count - (count + 1) * ratio * having[2:5] / having[1:4]
    return np.append(0, estimate.clip(0.1, count - 0.05))


# Numba's cache of a kernel that calls this from another file misses edits here: clear it.
@kernel
def step(scorer: Scorer, state: int, word: int) -> tuple[float, int]:
    """The log-probability of a word in a state, and the state after it."""
    total, node = 0.0, word + 1
    while state:
        low, stop = scorer.children[state], scorer.children[state + 1]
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
    for sentence in range(len(totals)):
        state = scorer.start
        for at in range(offsets[sentence], offsets[sentence + 1] + 1):
            word = words[at] if at < offsets[sentence + 1] else scorer.end
            log, state = step(scorer, state, word)
            totals[sentence] += log
