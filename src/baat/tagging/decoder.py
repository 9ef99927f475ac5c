"""The one decoder: best paths and marginals over first- or second-order tag sequences.

A path's score is the sum of ``scores[word, tag]`` and of its transitions. Only each word's most
promising tags enter the lattice, so the cost hardly grows with the tagset.
"""

from dataclasses import dataclass

import numpy as np

from baat.jit import Array, kernel


@dataclass(frozen=True)
class Beam:
    """A word keeps at most ``width`` tags, and none more than ``margin`` below its best."""

    width: int = 20
    margin: float = 9.0


@dataclass(frozen=True)
class Transitions:
    """Tag ``c`` after ``a, b`` scores ``weights[rows[a, b], c]``.

    The last tag stands for the sentence boundary. A first-order model has only one ``a``. In the
    second order, rare histories can share a row.
    """

    weights: Array  # float32 (histories, tags + 1)
    rows: Array  # int32 (1 or tags + 1, tags + 1)

    def __post_init__(self) -> None:
        # Numba checks no bounds, and these arrays may come from a file.
        histories, size = self.weights.shape
        if (
            self.weights.dtype != np.float32
            or self.rows.dtype != np.int32
            or self.rows.shape not in {(1, size), (size, size)}
            or not 0 <= self.rows.min() <= self.rows.max() < histories
        ):
            raise ValueError("the transition tables do not fit together")

    @classmethod
    def first_order(cls, weights: Array) -> "Transitions":
        return cls(np.asarray(weights, np.float32), np.arange(len(weights), dtype=np.int32)[None])


class Lattice:
    """The candidate tags of some sentences, ready to be decoded."""

    def __init__(self, scores: Array, offsets: Array, transitions: Transitions, beam: Beam) -> None:
        self.shape = scores.shape
        if self.shape != (offsets[-1] - offsets[0], transitions.weights.shape[1] - 1):
            raise ValueError("scores must have a row for each word and a column for each tag")
        # Two boundary slots go before each sentence and one after, so no position is special.
        slots = len(scores) + 3 * (len(offsets) - 1)
        tags = np.empty((slots, beam.width), np.uint32)
        kept = np.empty((slots, beam.width), np.float32)
        counts, nodes = np.empty(slots, np.int32), np.zeros(slots + 1, np.int64)
        offsets = np.asarray(offsets - offsets[0], np.int64)
        scores = np.ascontiguousarray(scores, np.float32)
        second_order = len(transitions.rows) > 1
        _prune(scores, offsets, np.float32(beam.margin), second_order, tags, kept, counts, nodes)
        self._nodes = int(nodes[-1])
        self._arrays = (tags, kept, counts, nodes, offsets)
        self._tables = (transitions.weights, transitions.rows)

    def best_path(self) -> Array:
        path = np.empty(self.shape[0], np.int32)
        best = np.full(self._nodes, -np.inf, np.float32)
        _viterbi(*self._arrays, *self._tables, best, np.zeros(self._nodes, np.int32), path)
        return path

    def marginals(self, expected: Array | None = None, weights: Array | None = None) -> Array:
        """Each word's tag probabilities.

        For training, the expected use of each transition weight is added to ``expected``, scaled
        by the smaller of the two words' ``weights``.
        """
        if expected is None or weights is None:
            expected, weights = self._tables[0][:0], np.zeros(self.shape[0], np.float32)
        result = np.zeros(self.shape, np.float32)
        forward, backward = np.zeros((2, self._nodes))
        _forward_backward(
            *self._arrays, *self._tables, forward, backward, result, expected, weights
        )
        return result


# A node is a candidate tag, paired in the second order with a candidate for the word before. The
# nodes of slot s are nodes[s] + memory * counts[s] + candidate.


@kernel
def _prune(
    scores: Array,
    offsets: Array,
    margin: np.float32,
    second_order: bool,
    tags: Array,
    kept: Array,
    counts: Array,
    nodes: Array,
) -> None:
    boundary, width = scores.shape[1], tags.shape[1]
    found = np.zeros(boundary + 1, np.uint32)
    slot, previous = 0, 1
    for sentence in range(len(offsets) - 1):
        start, stop = offsets[sentence], offsets[sentence + 1]
        for word in range(start - 2, stop + 1):
            tags[slot, 0], kept[slot, 0], count = boundary, 0, 1
            if start <= word < stop:
                top = scores[word, 0]
                for tag in range(1, boundary):
                    top = max(top, scores[word, tag])
                count = 0
                for tag in range(boundary):  # No branch: which tags pass cannot be predicted.
                    found[count] = tag
                    count += scores[word, tag] >= top - margin
                for k in range(width if count > width else 0):
                    for other in range(k + 1, count):
                        if scores[word, found[other]] > scores[word, found[k]]:
                            found[k], found[other] = found[other], found[k]
                count = max(1, min(count, width))
                for k in range(count):
                    tags[slot, k], kept[slot, k] = found[k], scores[word, found[k]] - top
            counts[slot] = count
            nodes[slot + 1] = nodes[slot] + count * (previous if second_order else 1)
            slot, previous = slot + 1, count


@kernel
def _viterbi(
    tags: Array,
    kept: Array,
    counts: Array,
    nodes: Array,
    offsets: Array,
    weights: Array,
    rows: Array,
    best: Array,
    back: Array,
    path: Array,
) -> None:
    order = int(len(rows) > 1)
    for sentence in range(len(offsets) - 1):
        first, last = offsets[sentence] + 3 * sentence + 2, offsets[sentence + 1] + 3 * sentence + 2
        best[nodes[first - 1]] = 0
        for slot in range(first, last + 1):
            node = nodes[slot - 1]
            for i in range(counts[slot - 2] if order else 1):
                for j in range(counts[slot - 1]):
                    row = rows[tags[slot - 2, i] * order, tags[slot - 1, j]]
                    following = nodes[slot] + j * order * counts[slot]
                    for k in range(counts[slot]):
                        score = best[node] + kept[slot, k] + weights[row, tags[slot, k]]
                        if score > best[following + k]:
                            best[following + k], back[following + k] = score, node - nodes[slot - 1]
                    node += 1
        node = nodes[last]
        for other in range(nodes[last] + 1, nodes[last + 1]):
            if best[other] > best[node]:
                node = other
        for slot in range(last - 1, first - 1, -1):
            place = back[node]
            path[slot - 3 * sentence - 2] = tags[slot, place % counts[slot] if order else place]
            node = nodes[slot] + place


@kernel
def _forward_backward(
    tags: Array,
    kept: Array,
    counts: Array,
    nodes: Array,
    offsets: Array,
    weights: Array,
    rows: Array,
    forward: Array,
    backward: Array,
    result: Array,
    expected: Array,
    word_weights: Array,
) -> None:
    order = int(len(rows) > 1)
    scales = np.empty(len(counts))
    for sentence in range(len(offsets) - 1):
        start, stop = offsets[sentence], offsets[sentence + 1]
        first, last = start + 3 * sentence + 2, stop + 3 * sentence + 2
        if start == stop:
            continue
        forward[nodes[first - 1]] = 1
        for slot in range(first, last + 1):
            node, total = nodes[slot - 1], 0.0
            for i in range(counts[slot - 2] if order else 1):
                for j in range(counts[slot - 1]):
                    row = rows[tags[slot - 2, i] * order, tags[slot - 1, j]]
                    following = nodes[slot] + j * order * counts[slot]
                    for k in range(counts[slot]):
                        mass = forward[node] * np.exp(kept[slot, k] + weights[row, tags[slot, k]])
                        forward[following + k] += mass
                        total += mass
                    node += 1
            scales[slot] = 1 / total
            for node in range(nodes[slot], nodes[slot + 1]):
                forward[node] *= scales[slot]
        for node in range(nodes[last], nodes[last + 1]):
            backward[node] = 1
        for slot in range(last, first - 1, -1):
            node, word = nodes[slot - 1], start + slot - first
            share = min(word_weights[max(word - 1, start)], word_weights[min(word, stop - 1)])
            for i in range(counts[slot - 2] if order else 1):
                for j in range(counts[slot - 1]):
                    row = rows[tags[slot - 2, i] * order, tags[slot - 1, j]]
                    following = nodes[slot] + j * order * counts[slot]
                    for k in range(counts[slot]):
                        step = np.exp(kept[slot, k] + weights[row, tags[slot, k]])
                        mass = backward[following + k] * step * scales[slot]
                        backward[node] += mass
                        if share:
                            expected[row, tags[slot, k]] += share * forward[node] * mass
                    if word > start:
                        result[word - 1, tags[slot - 1, j]] += forward[node] * backward[node]
                    node += 1
