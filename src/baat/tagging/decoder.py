"""The Viterbi and forward-backward algorithms, for first- and second-order tag sequences.

Every tagger uses this decoder. The score of a tag sequence is the sum of ``scores[word, tag]`` over
its words, plus the scores of its transitions. Each word's tags are first pruned to a beam, so the
time depends very little on the size of the tagset.
"""

from dataclasses import dataclass

import numpy as np

from baat.array_types import Array
from baat.jit import kernel


@dataclass(frozen=True)
class Beam:
    """How far to prune: keep a word's ``width`` best tags, if within ``margin`` of the best."""

    width: int = 20
    margin: float = 9.0


@dataclass(frozen=True)
class Transitions:
    """Transition scores. The score of tag ``c`` after tags ``a, b`` is ``weights[rows[a, b], c]``.

    The last tag id stands for the sentence boundary. A first-order model ignores ``a``, so its
    ``rows`` has only one row. In a second-order model, rare histories can share a row of
    ``weights``.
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
        """Make transitions from a square matrix, ``weights[previous tag, tag]``."""
        return cls(np.asarray(weights, np.float32), np.arange(len(weights), dtype=np.int32)[None])


class Lattice:
    """The candidate tags of the words of some sentences, after pruning.

    ``scores`` has the shape (words, tags). Sentence ``s`` has the words from ``offsets[s]`` to
    ``offsets[s + 1]``.
    """

    def __init__(self, scores: Array, offsets: Array, transitions: Transitions, beam: Beam) -> None:
        self.shape = scores.shape
        if self.shape != (offsets[-1] - offsets[0], transitions.weights.shape[1] - 1):
            raise ValueError("scores must have a row for each word and a column for each tag")
        # Two boundary slots go before each sentence and one after, so no position is special.
        slots = len(scores) + 3 * (len(offsets) - 1)
        tags = np.empty((slots, beam.width), np.uint32)
        tag_scores = np.empty((slots, beam.width), np.float32)
        counts = np.empty(slots, np.int32)
        node_starts = np.zeros(slots + 1, np.int64)
        offsets = np.asarray(offsets - offsets[0], np.int64)
        scores = np.ascontiguousarray(scores, np.float32)
        second_order = len(transitions.rows) > 1
        _prune(
            scores,
            offsets,
            np.float32(beam.margin),
            second_order,
            tags,
            tag_scores,
            counts,
            node_starts,
        )
        self._n_nodes = int(node_starts[-1])
        self._arrays = (tags, tag_scores, counts, node_starts, offsets)
        self._transitions = transitions

    def best_path(self) -> Array:
        """Return each word's tag in the best sequence, found by the Viterbi algorithm."""
        path = np.empty(self.shape[0], np.int32)
        best = np.full(self._n_nodes, -np.inf, np.float32)
        backpointers = np.zeros(self._n_nodes, np.int32)
        _viterbi(
            *self._arrays,
            self._transitions.weights,
            self._transitions.rows,
            best,
            backpointers,
            path,
        )
        return path

    def marginals(
        self, expected_counts: Array | None = None, word_weights: Array | None = None
    ) -> Array:
        """Return each word's tag probabilities, found by the forward-backward algorithm.

        For training, the expected count of each transition is added to ``expected_counts``, which
        has the shape of ``Transitions.weights``. ``word_weights`` has a weight for each word, and a
        transition is counted with the smaller weight of its two words.
        """
        if expected_counts is None or word_weights is None:
            # With zero weights the kernel collects no counts, so an empty array is enough.
            expected_counts = self._transitions.weights[:0]
            word_weights = np.zeros(self.shape[0], np.float32)
        marginals = np.zeros(self.shape, np.float32)
        forward, backward = np.zeros((2, self._n_nodes))
        _forward_backward(
            *self._arrays,
            np.exp(self._transitions.weights),
            self._transitions.rows,
            forward,
            backward,
            marginals,
            expected_counts,
            word_weights,
        )
        return marginals


# The three kernels below share these arrays. A slot is a word or a sentence boundary.
#
#   tags         (slots, beam width)  The candidate tags of each slot.
#   tag_scores   (slots, beam width)  Their scores, minus the best score of that word.
#   counts       (slots,)             The number of candidates of each slot.
#   node_starts  (slots + 1,)         The index of the first node of each slot.
#   offsets      (sentences + 1,)     The index of the first word of each sentence.
#   weights, rows                     As in ``Transitions``.
#
# A node is a state of the Markov chain. In the first order, candidate k of slot s is the node
# node_starts[s] + k. In the second order, a node also records the candidate j of the slot before,
# and is node_starts[s] + j * counts[s] + k. In the loops, i, j and k are the candidates of three
# consecutive slots. Multiplying by ``second_order`` (0 or 1) lets one loop serve both orders.


@kernel
def _prune(
    scores: Array,
    offsets: Array,
    margin: np.float32,
    second_order: bool,
    tags: Array,
    tag_scores: Array,
    counts: Array,
    node_starts: Array,
) -> None:
    """Fill ``tags``, ``tag_scores``, ``counts`` and ``node_starts`` from the words' scores."""
    boundary, width = scores.shape[1], tags.shape[1]
    candidates = np.zeros(boundary + 1, np.uint32)
    slot = 0
    previous_count = 1
    for sentence in range(len(offsets) - 1):
        start, stop = offsets[sentence], offsets[sentence + 1]
        for word in range(start - 2, stop + 1):
            tags[slot, 0] = boundary
            tag_scores[slot, 0] = 0
            count = 1
            if start <= word < stop:
                best_score = scores[word, 0]
                for tag in range(1, boundary):
                    best_score = max(best_score, scores[word, tag])
                count = 0
                # An `if` would be slower here, as the processor cannot predict which tags pass.
                for tag in range(boundary):
                    candidates[count] = tag
                    count += scores[word, tag] >= best_score - margin
                # If too many tags pass, a partial selection sort moves the best to the front.
                for k in range(width if count > width else 0):
                    for other in range(k + 1, count):
                        if scores[word, candidates[other]] > scores[word, candidates[k]]:
                            candidates[k], candidates[other] = candidates[other], candidates[k]
                count = max(1, min(count, width))
                for k in range(count):
                    tags[slot, k] = candidates[k]
                    tag_scores[slot, k] = scores[word, candidates[k]] - best_score
            counts[slot] = count
            n_nodes = count * (previous_count if second_order else 1)
            node_starts[slot + 1] = node_starts[slot] + n_nodes
            slot += 1
            previous_count = count


@kernel
def _viterbi(
    tags: Array,
    tag_scores: Array,
    counts: Array,
    node_starts: Array,
    offsets: Array,
    weights: Array,
    rows: Array,
    best: Array,
    backpointers: Array,
    path: Array,
) -> None:
    """Write the best tag of each word to ``path`` (words,).

    ``best`` (nodes,) receives the score of the best path to each node. ``backpointers`` (nodes,)
    receives the node before it on that path, counted from the start of its slot.
    """
    second_order = int(len(rows) > 1)
    for sentence in range(len(offsets) - 1):
        first = offsets[sentence] + 3 * sentence + 2  # The slot of the first word.
        last = offsets[sentence + 1] + 3 * sentence + 2  # The boundary after the last word.
        best[node_starts[first - 1]] = 0
        for slot in range(first, last + 1):
            node = node_starts[slot - 1]
            for i in range(counts[slot - 2] if second_order else 1):
                for j in range(counts[slot - 1]):
                    row = rows[tags[slot - 2, i] * second_order, tags[slot - 1, j]]
                    next_nodes = node_starts[slot] + j * second_order * counts[slot]
                    for k in range(counts[slot]):
                        score = best[node] + tag_scores[slot, k] + weights[row, tags[slot, k]]
                        if score > best[next_nodes + k]:
                            best[next_nodes + k] = score
                            backpointers[next_nodes + k] = node - node_starts[slot - 1]
                    node += 1
        # Find the best final node, and follow the backpointers from there.
        node = node_starts[last]
        for other in range(node_starts[last] + 1, node_starts[last + 1]):
            if best[other] > best[node]:
                node = other
        for slot in range(last - 1, first - 1, -1):
            node_in_slot = backpointers[node]
            candidate = node_in_slot % counts[slot] if second_order else node_in_slot
            path[slot - 3 * sentence - 2] = tags[slot, candidate]
            node = node_starts[slot] + node_in_slot


@kernel
def _forward_backward(
    tags: Array,
    tag_scores: Array,
    counts: Array,
    node_starts: Array,
    offsets: Array,
    potentials: Array,
    rows: Array,
    forward: Array,
    backward: Array,
    marginals: Array,
    expected_counts: Array,
    word_weights: Array,
) -> None:
    """Add the tag probabilities of each word to ``marginals`` (words, tags).

    ``potentials`` is the exponential of the transition weights. ``forward`` and ``backward``
    (nodes,) are work arrays of zeros. The values of each slot are rescaled to avoid underflow
    (Rabiner 1989). ``Lattice.marginals`` explains the last two arguments.
    """
    second_order = int(len(rows) > 1)
    # For each node, the potential of its tag times the scale of its slot.
    factors = np.empty(len(forward))
    for sentence in range(len(offsets) - 1):
        start, stop = offsets[sentence], offsets[sentence + 1]
        first, last = start + 3 * sentence + 2, stop + 3 * sentence + 2
        if start == stop:
            continue
        forward[node_starts[first - 1]] = 1
        for slot in range(first, last + 1):
            node, n_tags, slot_tags = node_starts[slot - 1], np.uint64(counts[slot]), tags[slot]
            for i in range(counts[slot - 2] if second_order else 1):
                for j in range(counts[slot - 1]):
                    row = np.uint64(rows[tags[slot - 2, i] * second_order, tags[slot - 1, j]])
                    next_nodes = np.uint64(node_starts[slot] + j * second_order * counts[slot])
                    mass = forward[node]
                    for k in range(n_tags):
                        forward[next_nodes + k] += mass * potentials[row, slot_tags[k]]
                    node += 1
            nodes = range(np.uint64(node_starts[slot]), np.uint64(node_starts[slot + 1]))
            for k in range(n_tags):
                potential = np.exp(tag_scores[slot, k])
                for next_node in range(np.uint64(nodes.start + k), nodes.stop, n_tags):
                    factors[next_node] = potential
            total = 0.0
            for next_node in nodes:
                total += forward[next_node] * factors[next_node]
            for next_node in nodes:
                factors[next_node] /= total
                forward[next_node] *= factors[next_node]
        backward[node_starts[last] : node_starts[last + 1]] = 1
        for slot in range(last, first - 1, -1):
            node, n_tags, slot_tags = node_starts[slot - 1], np.uint64(counts[slot]), tags[slot]
            word = start + slot - first
            pair_weight = min(word_weights[max(word - 1, start)], word_weights[min(word, stop - 1)])
            for next_node in range(np.uint64(node_starts[slot]), np.uint64(node_starts[slot + 1])):
                backward[next_node] *= factors[next_node]
            for i in range(counts[slot - 2] if second_order else 1):
                for j in range(counts[slot - 1]):
                    row = np.uint64(rows[tags[slot - 2, i] * second_order, tags[slot - 1, j]])
                    next_nodes = np.uint64(node_starts[slot] + j * second_order * counts[slot])
                    total = 0.0
                    pair_mass = pair_weight * forward[node]
                    for k in range(n_tags):
                        mass = backward[next_nodes + k] * potentials[row, slot_tags[k]]
                        total += mass
                        if pair_weight:
                            expected_counts[row, slot_tags[k]] += pair_mass * mass
                    backward[node] = total
                    if word > start:
                        marginals[word - 1, tags[slot - 1, j]] += forward[node] * total
                    node += 1
