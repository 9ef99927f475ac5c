"""A pattern as a Glushkov automaton: a state for each slot, and a set of states in 64 bits.

Nothing backtracks, so the time is linear in the corpus whatever the pattern. A sentence is read
as ``<s>``, its words, ``</s>``. ``fits`` holds for each word the set of slots that accept it.
"""

from collections.abc import Callable
from functools import reduce
from typing import NamedTuple

import numpy as np

from baat.corpus.search.syntax import MAX_WORDS, Group, Node, Repeat, Slot
from baat.jit import Array, kernel


class _Ends(NamedTuple):
    """The slots with which a part of the pattern can begin and end."""

    first: int
    last: int
    optional: bool


class Automaton:
    def __init__(self, pattern: Node) -> None:
        self.slots: list[Slot] = []
        self._follows = np.zeros((MAX_WORDS, MAX_WORDS), np.bool_)  # (slot, next slot)
        first, last, _ = self._add(pattern)
        self.marked = self._those(lambda slot: slot.marked)
        opening = self._those(lambda slot: slot.condition == "<s>")
        closing = self._those(lambda slot: slot.condition == "</s>")
        self._sets = np.uint64(first), np.uint64(last), opening, closing

    def spans(self, fits: Array, offsets: Array) -> tuple[Array, Array]:
        """The longest match that begins at each word, unless it lies inside another."""
        stops = np.zeros(len(fits), np.int64)
        _longest(fits, _bounds(offsets, fits), _steps(self._follows.T), *self._sets, stops)
        starts = np.flatnonzero(stops)
        stops = stops[starts]
        outer = np.diff(np.maximum.accumulate(stops), prepend=0) > 0
        return starts[outer], stops[outer]

    def marked_words(self, fits: Array, offsets: Array) -> Array:
        """Every word that fills the marked slot in some match."""
        offsets = _bounds(offsets, fits)
        first, last, opening, closing = self._sets
        ahead, back = fits.copy(), fits[::-1].copy()
        _reach(ahead, offsets, _steps(self._follows), first, opening)
        _reach(back, len(fits) - offsets[::-1], _steps(self._follows.T), last, closing)
        return np.flatnonzero(ahead & back[::-1] & self.marked)

    def _those(self, test: Callable[[Slot], bool]) -> np.uint64:
        return np.uint64(sum(1 << place for place, slot in enumerate(self.slots) if test(slot)))

    def _add(self, node: Node) -> _Ends:
        if isinstance(node, Slot):
            bit = 1 << len(self.slots)
            self.slots.append(node)
            return _Ends(bit, bit, False)
        if isinstance(node, Group):
            return reduce(_either if node.alternatives else self._then, map(self._add, node.parts))
        return self._repeat(node)

    def _repeat(self, node: Repeat) -> _Ends:
        copies = [self._add(node.part) for _ in range(node.copies)]
        if node.most is None:
            self._then(copies[-1], copies[-1])
        copies[node.least :] = [copy._replace(optional=True) for copy in copies[node.least :]]
        return reduce(self._then, copies)

    def _then(self, left: _Ends, right: _Ends) -> _Ends:
        self._follows |= np.outer(_members(left.last), _members(right.first))
        return _Ends(
            left.first | right.first * left.optional,
            right.last | left.last * right.optional,
            left.optional and right.optional,
        )


_BITS = np.uint64(1) << np.arange(MAX_WORDS, dtype=np.uint64)


def _either(one: _Ends, other: _Ends) -> _Ends:
    return _Ends(one.first | other.first, one.last | other.last, one.optional or other.optional)


def _members(slots: int) -> Array:
    return (_BITS & np.uint64(slots)) > 0


def _steps(follows: Array) -> Array:
    """For each byte of a set of slots and each of its values, the slots that can come next."""
    after = (follows * _BITS).sum(axis=1).reshape(8, 1, 8)
    held = (np.arange(256, dtype=np.uint64)[:, None] & _BITS[:8]) > 0
    return np.bitwise_or.reduce(after * held, axis=2)


def _bounds(offsets: Array, fits: Array) -> Array:
    if offsets[0] != 0 or offsets[-1] != len(fits) or (np.diff(offsets) < 0).any():
        raise ValueError("offsets must rise from 0 to the number of words")
    return np.ascontiguousarray(offsets, np.int64)


@kernel
def _step(steps: Array, slots: np.uint64) -> np.uint64:
    after, byte = np.uint64(0), 0
    while slots:
        after |= steps[byte, slots & np.uint64(255)]
        slots >>= np.uint64(8)
        byte += 1
    return after


@kernel
def _reach(fits: Array, offsets: Array, steps: Array, first: np.uint64, edge: np.uint64) -> None:
    """Keep in ``fits`` only the slots that the words so far can lead to."""
    for sentence in range(len(offsets) - 1):
        slots = first & edge
        for word in range(offsets[sentence], offsets[sentence + 1]):
            slots = (first | _step(steps, slots)) & fits[word]
            fits[word] = slots


@kernel
def _longest(
    fits: Array,
    offsets: Array,
    steps: Array,
    first: np.uint64,
    last: np.uint64,
    opening: np.uint64,
    closing: np.uint64,
    stops: Array,
) -> None:
    """Read backwards, keeping the live slots in groups by where their match stops.

    The furthest group comes first and takes a slot from later ones, so there are 64 at most.
    """
    groups, ends = np.zeros(MAX_WORDS + 1, np.uint64), np.zeros(MAX_WORDS + 1, np.int64)
    for sentence in range(len(offsets) - 1):
        start, stop, live = offsets[sentence], offsets[sentence + 1], 0
        for word in range(stop, start - 2, -1):
            free = closing if word == stop else opening if word < start else fits[word]
            groups[live], ends[live] = last, min(word + 1, stop)
            kept, begin = 0, max(word, start)
            for group in range(live + 1):
                slots = groups[group] & free
                if slots:
                    free ^= slots
                    if (slots & first) != 0 and ends[group] > begin:
                        stops[begin] = max(stops[begin], ends[group])
                    groups[kept], ends[kept] = _step(steps, slots), ends[group]
                    kept += 1
            live = kept
