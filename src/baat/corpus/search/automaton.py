"""Matching a pattern with a bit-parallel Glushkov automaton (a position automaton).

The automaton has one state for each slot of the pattern. A set of states is a 64-bit mask, in which
bit ``i`` stands for slot ``i``. There is no backtracking, so the time is linear in the size of the
corpus for every pattern.

A sentence is read as ``<s>``, its words, and ``</s>``. The input is ``word_masks``, which holds for
each word the set of slots that the word can fill. ``Attributes.word_masks`` computes it.
"""

from collections.abc import Callable
from functools import reduce
from typing import NamedTuple

import numpy as np

from baat.array_types import Array
from baat.corpus.search.syntax import MAX_WORDS, Group, Node, Repeat, Slot
from baat.jit import kernel


class _Fragment(NamedTuple):
    """What Glushkov's construction needs to know about one part of the pattern."""

    first: int
    """The set of slots with which a match of this part can begin."""
    last: int
    """The set of slots with which it can end."""
    optional: bool
    """Whether this part can match no words at all (it is nullable)."""


class Automaton:
    """A compiled pattern. ``marked`` is the set of slots that have ``@`` before them."""

    def __init__(self, pattern: Node) -> None:
        self.slots: list[Slot] = []
        self._follows = np.zeros((MAX_WORDS, MAX_WORDS), np.bool_)  # (slot, next slot)
        first, last, _ = self._add(pattern)
        self.marked = self._mask_of(lambda slot: slot.marked)
        start_slots = self._mask_of(lambda slot: slot.condition == "<s>")
        end_slots = self._mask_of(lambda slot: slot.condition == "</s>")
        self._masks = np.uint64(first), np.uint64(last), start_slots, end_slots

    def spans(self, word_masks: Array, offsets: Array) -> tuple[Array, Array]:
        """The starts and stops of the matches.

        Each word begins only its longest match, and a match inside another is left out.
        """
        stops = np.zeros(len(word_masks), np.int64)
        offsets = _checked_offsets(offsets, word_masks)
        first, last, start_slots, end_slots = self._masks
        backward = _transition_table(self._follows.T)
        _find_longest_matches(
            word_masks, offsets, backward, first, last, start_slots, end_slots, stops
        )
        starts = np.flatnonzero(stops)
        stops = stops[starts]
        is_outermost = np.diff(np.maximum.accumulate(stops), prepend=0) > 0
        return starts[is_outermost], stops[is_outermost]

    def marked_words(self, word_masks: Array, offsets: Array) -> Array:
        """The index of every word that fills the marked slot in some match.

        That is so if the slot can be reached both from the start of the pattern, reading forwards,
        and from its end, reading backwards.
        """
        offsets = _checked_offsets(offsets, word_masks)
        first, last, start_slots, end_slots = self._masks
        forward, backward = word_masks.copy(), word_masks[::-1].copy()
        _keep_reachable(forward, offsets, _transition_table(self._follows), first, start_slots)
        _keep_reachable(
            backward,
            len(word_masks) - offsets[::-1],
            _transition_table(self._follows.T),
            last,
            end_slots,
        )
        return np.flatnonzero(forward & backward[::-1] & self.marked)

    def _mask_of(self, test: Callable[[Slot], bool]) -> np.uint64:
        """The set of the slots that pass ``test``."""
        return np.uint64(sum(1 << index for index, slot in enumerate(self.slots) if test(slot)))

    def _add(self, node: Node) -> _Fragment:
        """Add the slots and transitions of one node of the syntax tree."""
        if isinstance(node, Slot):
            bit = 1 << len(self.slots)
            self.slots.append(node)
            return _Fragment(bit, bit, False)
        if isinstance(node, Group):
            combine = _union if node.alternatives else self._concatenate
            return reduce(combine, map(self._add, node.parts))
        return self._add_repeat(node)

    def _add_repeat(self, node: Repeat) -> _Fragment:
        """Add a repetition by copying its part: ``A{1,3}`` becomes ``A A? A?``."""
        copies = [self._add(node.part) for _ in range(node.copies)]
        if node.most is None:  # With no upper limit, the last copy can follow itself.
            self._concatenate(copies[-1], copies[-1])
        copies[node.least :] = [copy._replace(optional=True) for copy in copies[node.least :]]
        return reduce(self._concatenate, copies)

    def _concatenate(self, left: _Fragment, right: _Fragment) -> _Fragment:
        """Add the transitions by which ``right`` follows ``left``, and return the two as one."""
        self._follows |= np.outer(_as_booleans(left.last), _as_booleans(right.first))
        return _Fragment(
            first=left.first | right.first if left.optional else left.first,
            last=right.last | left.last if right.optional else right.last,
            optional=left.optional and right.optional,
        )


_BITS = np.uint64(1) << np.arange(MAX_WORDS, dtype=np.uint64)


def _union(one: _Fragment, other: _Fragment) -> _Fragment:
    return _Fragment(one.first | other.first, one.last | other.last, one.optional or other.optional)


def _as_booleans(slots: int) -> Array:
    """A set of slots as an array, with a truth value for each slot."""
    return (_BITS & np.uint64(slots)) > 0


def _transition_table(follows: Array) -> Array:
    """A table from which ``_next_slots`` finds the successors of a set, one byte at a time.

    ``follows[i, j]`` says whether slot ``j`` can follow slot ``i``. The table has the shape (8,
    256). Its item ``[b, v]`` is the set of slots that can follow a set whose byte ``b`` is ``v``.
    """
    successors = (follows * _BITS).sum(axis=1).reshape(8, 1, 8)
    has_bit = (np.arange(256, dtype=np.uint64)[:, None] & _BITS[:8]) > 0
    return np.bitwise_or.reduce(successors * has_bit, axis=2)


def _checked_offsets(offsets: Array, word_masks: Array) -> Array:
    if offsets[0] != 0 or offsets[-1] != len(word_masks) or (np.diff(offsets) < 0).any():
        raise ValueError("offsets must rise from 0 to the number of words")
    return np.ascontiguousarray(offsets, np.int64)


@kernel
def _next_slots(transitions: Array, slots: np.uint64) -> np.uint64:
    """The set of slots that can follow any of ``slots``. See ``_transition_table``."""
    successors = np.uint64(0)
    byte = 0
    while slots:
        successors |= transitions[byte, slots & np.uint64(255)]
        slots >>= np.uint64(8)
        byte += 1
    return successors


@kernel
def _keep_reachable(
    word_masks: Array, offsets: Array, transitions: Array, first: np.uint64, edge: np.uint64
) -> None:
    """Remove from each word's mask the slots that no partial match can reach at that word.

    A match can begin at any word, in one of the slots ``first``. ``edge`` is the set of slots that
    match the edge of the sentence where reading starts.
    """
    for sentence in range(len(offsets) - 1):
        slots = first & edge
        for word in range(offsets[sentence], offsets[sentence + 1]):
            slots = (first | _next_slots(transitions, slots)) & word_masks[word]
            word_masks[word] = slots


@kernel
def _find_longest_matches(
    word_masks: Array,
    offsets: Array,
    transitions: Array,
    first: np.uint64,
    last: np.uint64,
    start_slots: np.uint64,
    end_slots: np.uint64,
    stops: Array,
) -> None:
    """Set ``stops[word]`` to the end of the longest match that begins at each word.

    ``stops`` has one item for each word, and keeps its 0 where no match begins. Each sentence is
    read backwards, so ``transitions`` must be the table of the reversed pattern. ``start_slots``
    and ``end_slots`` are the sets of the slots ``<s>`` and ``</s>``.

    The active slots are kept in groups, one for each position at which a match would stop. The
    group that stops furthest to the right comes first. A slot is kept only in the first group that
    has it, as that gives the longer match. So there are never more than 64 active groups.
    """
    group_slots = np.zeros(MAX_WORDS + 1, np.uint64)
    group_stops = np.zeros(MAX_WORDS + 1, np.int64)
    for sentence in range(len(offsets) - 1):
        start, stop = offsets[sentence], offsets[sentence + 1]
        n_groups = 0
        for word in range(stop, start - 2, -1):  # This includes both edges of the sentence.
            if word == stop:
                available = end_slots
            elif word < start:
                available = start_slots
            else:
                available = word_masks[word]
            # A match could also end at this word, so a new group is added.
            group_slots[n_groups] = last
            group_stops[n_groups] = min(word + 1, stop)
            n_surviving = 0
            match_start = max(word, start)
            for group in range(n_groups + 1):
                slots = group_slots[group] & available
                if slots:
                    available ^= slots
                    if (slots & first) != 0 and group_stops[group] > match_start:
                        stops[match_start] = max(stops[match_start], group_stops[group])
                    group_slots[n_surviving] = _next_slots(transitions, slots)
                    group_stops[n_surviving] = group_stops[group]
                    n_surviving += 1
            n_groups = n_surviving
