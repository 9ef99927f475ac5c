"""The forward pass of a trained network, in NumPy, so that tagging does not need PyTorch.

A word is encoded by embeddings of its spelling properties, a convolution over its letters, and its
statistics. A linear layer called ``mixer`` combines these with any stacking features. BiLSTM layers
and a softmax over the CRF's classes follow. ``training.Model`` is the same network in PyTorch.
"""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from baat.array_types import Array
from baat.corpus import offsets_of
from baat.tagging.neural.inputs import BOUNDARY, WHOLE_WORD_PROPERTIES, EncodedTypes

CHUNK_WORDS = 256
"""A sentence with more words than this is split into chunks of this length."""
CONTEXT_WORDS = 32
"""The number of words of context that are read on each side of a chunk."""
BLOCK_WORDS = 4096
"""The approximate number of words that the LSTM reads at once. It limits the memory used."""
BLOCK_TYPES = 1024
"""The number of word types that are encoded at once."""


@dataclass(frozen=True, eq=False)
class Network:
    """A trained network, which predicts the coarse class of each word."""

    arrays: Mapping[str, Array]
    """The parameters as they are saved: in half precision, under PyTorch's names."""

    @cached_property
    def _weights(self) -> dict[str, Array]:
        return {name: array.astype(np.float32) for name, array in self.arrays.items()}

    def log_probabilities(
        self, types: EncodedTypes, ids: Array, stacking_features: Array, offsets: Array
    ) -> Array:
        """Return a row for each word and a column for each class.

        ``ids`` (words,) has each word's index in ``types``, and ``offsets`` has the first word of
        each sentence.
        """
        # The mixer is linear, so the part that depends on the type is computed once for each type.
        mixer = self._weights["mixer.weight"].T
        type_weights, stacking_weights = np.split(mixer, [len(mixer) - stacking_features.shape[1]])
        all_types = np.arange(len(types.properties))
        blocks = np.split(all_types, all_types[BLOCK_TYPES::BLOCK_TYPES])
        vectors = np.concatenate(
            [self._encode(types.take(block)) @ type_weights for block in blocks]
        )
        vectors += self._weights["mixer.bias"]

        scores = np.empty((len(ids), len(self.arrays["classes.bias"])), np.float32)
        # Word -1 is the sentence boundary.
        ids = np.append(ids, BOUNDARY)
        stacking_features = np.pad(stacking_features, ((0, 1), (0, 0)))
        for words, is_output, sizes, reversal in _blocks(offsets):
            mixed = vectors[ids[words]] + stacking_features[words] @ stacking_weights
            inputs = mixed.clip(0)  # ReLU.
            states = self._bilstm(inputs, sizes, reversal)
            block_scores = self._linear("classes", np.hstack([states, inputs]))
            scores[words[is_output]] = block_scores[is_output]
        scores -= scores.max(axis=1, keepdims=True)
        return scores - np.log(np.exp(scores).sum(axis=1, keepdims=True))

    def _bilstm(self, inputs: Array, sizes: Array, reversal: Array) -> Array:
        """Run all the BiLSTM layers. Each layer after the first has a residual connection."""
        states = inputs
        layer = 0
        while f"layers.{layer}.bias_ih_l0" in self.arrays:
            forward = self._lstm(f"layers.{layer}.{{}}_l0", states, sizes)
            backward = self._lstm(f"layers.{layer}.{{}}_l0_reverse", states[reversal], sizes)
            outputs = np.hstack([forward, backward[reversal]])
            states = outputs + states if layer else outputs
            layer += 1
        return states

    def _encode(self, types: EncodedTypes) -> Array:
        """Return a vector for each type: its summed embeddings, letter features and statistics."""
        embeddings = self._weights["properties.weight"]
        property_weights = types.property_weights()
        sums = [
            np.einsum(
                "tp,tpv->tv", property_weights[:, part], embeddings[types.properties[:, part]]
            )
            for part in (slice(WHOLE_WORD_PROPERTIES), slice(WHOLE_WORD_PROPERTIES, None))
        ]
        windows = self._weights["letters.weight"][types.windows()]
        filtered = self._linear("filters", windows.reshape(len(windows), -1))
        max_pooled = np.maximum.reduceat(filtered, types.offsets[:-1]).clip(0)
        return np.hstack([*sums, max_pooled, types.statistics])

    def _linear(self, name: str, inputs: Array) -> Array:
        return inputs @ self._weights[f"{name}.weight"].T + self._weights[f"{name}.bias"]

    def _lstm(self, name: str, inputs: Array, sizes: Array) -> Array:
        """Run one direction of one LSTM layer. ``name`` is the pattern of its parameters' names.

        ``inputs`` is a packed sequence, as in PyTorch: the first words of all the sequences, then
        their second words, and so on. ``sizes`` has the number of words at each time step.
        """
        input_weights = self._weights[name.format("weight_ih")]
        recurrent_weights = self._weights[name.format("weight_hh")]
        bias = self._weights[name.format("bias_ih")] + self._weights[name.format("bias_hh")]
        size = recurrent_weights.shape[1]
        # The three gates need a sigmoid, and the candidate needs tanh. Since sigmoid(x) equals
        # (1 + tanh(x / 2)) / 2, one call of tanh on scaled values computes all four.
        scales = np.repeat(np.array([0.5, 0.5, 1, 0.5], np.float32), size)
        recurrent_weights = recurrent_weights.T * scales
        gates = inputs @ (input_weights.T * scales)
        gates += bias * scales
        outputs = np.empty((len(inputs), size), np.float32)
        state, cell = np.zeros((2, sizes[0], size), np.float32)
        for start, rows in zip(offsets_of(sizes).tolist(), sizes.tolist(), strict=False):
            activations = state[:rows] @ recurrent_weights
            activations += gates[start : start + rows]
            np.tanh(activations, out=activations)
            activations *= scales
            activations += 1 - scales
            by_gate = activations.reshape(rows, 4, size).swapaxes(0, 1)
            input_gate, forget_gate, candidate, output_gate = by_gate
            cell = forget_gate * cell[:rows] + input_gate * candidate
            state = np.multiply(output_gate, np.tanh(cell), out=outputs[start : start + rows])
        return outputs


def _blocks(offsets: Array) -> Iterator[tuple[Array, Array, Array, Array]]:
    """Split the sentences into chunks, and yield blocks of chunks as packed sequences.

    Each block has four arrays:

    - The words, in packed order, with -1 for a sentence boundary.
    - Which of those words need an output. The others are only context.
    - The number of words at each time step.
    - The permutation that reverses every chunk, for the backward LSTM.
    """
    chunks_per_sentence = (np.diff(offsets) + CHUNK_WORDS - 1) // CHUNK_WORDS
    # The arrays below have one value for each chunk.
    sentence_starts = np.repeat(offsets[:-1], chunks_per_sentence)
    sentence_stops = np.repeat(offsets[1:], chunks_per_sentence)
    first_chunks = np.repeat(offsets_of(chunks_per_sentence)[:-1], chunks_per_sentence)
    starts = sentence_starts + CHUNK_WORDS * (np.arange(len(first_chunks)) - first_chunks)
    stops = np.minimum(starts + CHUNK_WORDS, sentence_stops)
    # The context may include one boundary at each end of the sentence.
    context_starts = np.maximum(starts - CONTEXT_WORDS, sentence_starts - 1)
    lengths = np.minimum(stops + CONTEXT_WORDS, sentence_stops + 1) - context_starts
    if not len(lengths):
        return

    longest_first = np.argsort(-lengths, kind="stable")
    cuts = np.flatnonzero(np.diff(np.cumsum(lengths[longest_first]) // BLOCK_WORDS)) + 1
    for block in np.split(longest_first, cuts):
        steps, rows = np.nonzero(np.arange(lengths[block[0]])[:, None] < lengths[block])
        sizes = np.bincount(steps)
        chunks = block[rows]
        words = context_starts[chunks] + steps
        reversal = offsets_of(sizes)[lengths[chunks] - 1 - steps] + rows
        is_output = (starts[chunks] <= words) & (words < stops[chunks])
        in_sentence = (sentence_starts[chunks] <= words) & (words < sentence_stops[chunks])
        yield np.where(in_sentence, words, -1), is_output, sizes, reversal
