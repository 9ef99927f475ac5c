"""A trained network, run by NumPy. ``training.Model`` is the same network in PyTorch."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from functools import cached_property
from itertools import count, takewhile

import numpy as np

from baat.corpus import offsets_of
from baat.jit import Array
from baat.tagging.neural.inputs import BOUNDARY, WHOLE_WORD, Types

PIECE, MARGIN = 256, 32
"""A longer sentence is read in pieces, each with this much context on either side."""
BLOCK_WORDS, BLOCK_TYPES = 4096, 1024


@dataclass(frozen=True, eq=False)
class Network:
    arrays: Mapping[str, Array]
    """As they are saved: in half precision, under PyTorch's names."""

    @cached_property
    def _weights(self) -> dict[str, Array]:
        return {name: array.astype(np.float32) for name, array in self.arrays.items()}

    def log_probabilities(self, types: Types, ids: Array, hints: Array, offsets: Array) -> Array:
        """A row for each word, which is of the type ``ids[word]``, and a column for each class."""
        every = np.arange(len(types.properties))
        blocks = np.split(every, every[BLOCK_TYPES::BLOCK_TYPES])
        mixer = self._weights["mixer.weight"].T
        by_type, by_word = np.split(mixer, [len(mixer) - hints.shape[1]])
        vectors = np.concatenate([self._encode(types.take(block)) @ by_type for block in blocks])
        vectors += self._weights["mixer.bias"]
        ids, hints = np.append(ids, BOUNDARY), np.pad(hints, ((0, 1), (0, 0)))
        scores = np.empty((len(ids) - 1, len(self.arrays["classes.bias"])), np.float32)
        for words, wanted, sizes, mirror in _blocks(offsets):
            inputs = states = (vectors[ids[words]] + hints[words] @ by_word).clip(0)
            for layer in takewhile(lambda n: f"layers.{n}.bias_ih_l0" in self.arrays, count()):
                ahead = self._lstm(f"layers.{layer}.{{}}_l0", states, sizes)
                back = self._lstm(f"layers.{layer}.{{}}_l0_reverse", states[mirror], sizes)
                states = np.hstack([ahead, back[mirror]]) + (states if layer else 0)
            scores[words[wanted]] = self._linear("classes", np.hstack([states, inputs]))[wanted]
        scores -= scores.max(axis=1, keepdims=True)
        return scores - np.log(np.exp(scores).sum(axis=1, keepdims=True))

    def _encode(self, types: Types) -> Array:
        table, shares = self._weights["properties.weight"], types.shares()
        bags = [
            np.einsum("tp,tpv->tv", shares[:, part], table[types.properties[:, part]])
            for part in (slice(WHOLE_WORD), slice(WHOLE_WORD, None))
        ]
        windows = self._weights["letters.weight"][types.windows()]
        found = self._linear("filters", windows.reshape(len(windows), -1))
        strongest = np.maximum.reduceat(found, types.offsets[:-1]).clip(0)
        return np.hstack([*bags, strongest, types.profiles])

    def _linear(self, name: str, inputs: Array) -> Array:
        return inputs @ self._weights[f"{name}.weight"].T + self._weights[f"{name}.bias"]

    def _lstm(self, name: str, inputs: Array, sizes: Array) -> Array:
        """``inputs`` has every sequence's first word, then the second ones, ``sizes`` at a time."""
        entering, recurrent, *biases = (
            self._weights[name.format(part)]
            for part in ("weight_ih", "weight_hh", "bias_ih", "bias_hh")
        )
        size = recurrent.shape[1]
        # A sigmoid is (1 + tanh(x / 2)) / 2, so one call serves all four gates.
        halves = np.repeat(np.array([0.5, 0.5, 1, 0.5], np.float32), size)
        gates, recurrent = inputs @ (entering.T * halves), recurrent.T * halves
        gates += sum(biases) * halves
        outputs = np.empty((len(inputs), size), np.float32)
        state, cell = np.zeros((2, sizes[0], size), np.float32)
        for start, rows in zip(offsets_of(sizes).tolist(), sizes.tolist(), strict=False):
            step = state[:rows] @ recurrent
            step += gates[start : start + rows]
            np.tanh(step, out=step)
            step *= halves
            step += 1 - halves
            admit, keep, news, show = step.reshape(rows, 4, size).swapaxes(0, 1)
            cell = keep * cell[:rows] + admit * news
            state = np.multiply(show, np.tanh(cell), out=outputs[start : start + rows])
        return outputs


def _blocks(offsets: Array) -> Iterator[tuple[Array, Array, Array, Array]]:
    """Pieces of sentences, longest first, laid out step by step so that nothing is padded.

    Each block has its words (-1 for a boundary), which of them are more than context, how many
    pieces last to each step, and the order that turns every piece round.
    """
    pieces = -(-np.diff(offsets) // PIECE)
    first, last = np.repeat(offsets[:-1], pieces), np.repeat(offsets[1:], pieces)
    starts = first + PIECE * (np.arange(len(first)) - np.repeat(offsets_of(pieces)[:-1], pieces))
    stops = np.minimum(starts + PIECE, last)
    lefts = np.maximum(starts - MARGIN, first - 1)
    lengths = np.minimum(stops + MARGIN, last + 1) - lefts
    order = np.argsort(-lengths, kind="stable")
    cuts = np.flatnonzero(np.diff(np.cumsum(lengths[order]) // BLOCK_WORDS)) + 1
    for block in np.split(order, cuts) if len(order) else ():
        steps, rows = np.nonzero(np.arange(lengths[block[0]])[:, None] < lengths[block])
        sizes, piece = np.bincount(steps), block[rows]
        words, mirror = lefts[piece] + steps, offsets_of(sizes)[lengths[piece] - 1 - steps] + rows
        wanted = (starts[piece] <= words) & (words < stops[piece])
        inside = (first[piece] <= words) & (words < last[piece])
        yield np.where(inside, words, -1), wanted, sizes, mirror
