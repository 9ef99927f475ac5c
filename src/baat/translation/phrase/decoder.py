"""Beam search for the best way to cover each sentence with phrases, in nearly its own order."""

from typing import NamedTuple

import numpy as np

from baat.distribution.ngrams import Scorer, step
from baat.jit import Array, kernel

BEAM = 12
WINDOW = 5
"""A phrase that skips words must end within this many of the first word left."""
ARCS = 40  # Ways into a hypothesis that there is room for, on average.
HOPE = 0.5  # How much better a phrase may fit its context than it does alone, for pruning.


class Choices(NamedTuple):
    """Ways to translate source words ``start`` to ``stop``, sorted by those two.

    Every word needs a choice of its own. Choice ``c`` is ``words[offsets[c]:offsets[c + 1]]``.
    """

    start: Array
    stop: Array
    words: Array
    offsets: Array


def decode(
    sentences: Array, choices: Choices, scores: Array, jump: float, scorer: Scorer, luck: Array
) -> Array:
    """A row of choices for each row of ``luck``, which has a number in [0, 1) for each word.

    Sentence ``s`` has columns ``sentences[s]`` to ``sentences[s + 1]``, in target order, with -1
    between choices. The first row is the best path; the others are drawn by their scores.
    ``jump`` is the score for each word that is jumped over.
    """
    paths = np.full(luck.shape, -1, np.int32)
    firsts = np.searchsorted(choices.start, np.arange(sentences[-1] + 1))
    estimates = scores.astype(np.float64)
    _add_estimates(choices, scorer, estimates)
    # What each word is likely to add, so that hypotheses that cover different words compare.
    worth = np.full(sentences[-1], -np.inf)
    lengths = choices.stop - choices.start
    for place in range(lengths.max(initial=0)):
        long = np.flatnonzero(lengths > place)
        np.maximum.at(worth, choices.start[long] + place, estimates[long] / lengths[long])
    ahead = np.append(0, np.cumsum(worth))
    expected = ahead[choices.stop] - ahead[choices.start]
    gains, hopes = scores - expected, estimates - expected + HOPE
    _search(sentences, choices, firsts, gains, hopes, float(jump), scorer, luck, paths)
    return paths


@kernel
def _add_estimates(choices: Choices, scorer: Scorer, estimates: Array) -> None:
    for choice in range(len(estimates)):
        state = np.int64(0)
        for at in range(choices.offsets[choice], choices.offsets[choice + 1]):
            log, state = step(scorer, state, np.int64(choices.words[at]))  # type: ignore
            estimates[choice] += log


@kernel
def _search(
    sentences: Array,
    choices: Choices,
    firsts: Array,
    gains: Array,
    hopes: Array,
    jump: float,
    scorer: Scorer,
    luck: Array,
    paths: Array,
) -> None:
    """Stack ``n`` is slots ``n * BEAM`` onward, for hypotheses that cover ``n`` words."""
    longest = 0
    for sentence in range(len(sentences) - 1):
        longest = max(longest, sentences[sentence + 1] - sentences[sentence])
    slots = (longest + 1) * BEAM
    scores = np.empty(slots)
    # The language model's state, the first word left, the words done after it as bits, where the
    # last phrase ended, and the newest arc.
    states, gaps = np.empty(slots, np.int64), np.empty(slots, np.int64)
    masks, ends = np.empty(slots, np.int64), np.empty(slots, np.int64)
    newest, worst = np.empty(slots, np.int64), np.empty(longest + 1, np.int64)
    # An arc is the slot it came from, its choice, and the arc before it into the same slot.
    arcs, arc_scores = np.empty((slots * ARCS, 3), np.int64), np.empty(slots * ARCS)

    for sentence in range(len(sentences) - 1):
        first, last = sentences[sentence], sentences[sentence + 1]
        size, used = last - first, 0
        for slot in range((size + 1) * BEAM):
            scores[slot], states[slot] = -np.inf, -1
            worst[slot // BEAM] = slot
        scores[0], states[0], gaps[0], masks[0], ends[0] = 0, scorer.start, first, 0, first

        for slot in range(size * BEAM):
            if states[slot] < 0:
                continue
            gap, mask = gaps[slot], masks[slot]
            for choice in range(firsts[gap], firsts[min(gap + WINDOW, last)]):
                start, stop = choices.start[choice], choices.stop[choice]
                bits = ((1 << (stop - start)) - 1) << (start - gap)
                if mask & bits or (start > gap and stop - gap > WINDOW):
                    continue
                stack = slot // BEAM + stop - start
                floor = scores[worst[stack]]
                new_gap, new_mask = gap, mask | bits
                while new_mask & 1:
                    new_gap, new_mask = new_gap + 1, new_mask >> 1
                # The jump back to the gap is paid for at once, and refunded when it is made.
                moved = abs(start - ends[slot]) + abs(stop - new_gap) - abs(ends[slot] - gap)
                score = scores[slot] + jump * moved
                if score + hopes[choice] <= floor:
                    continue
                score, state = score + gains[choice], states[slot]
                for at in range(choices.offsets[choice], choices.offsets[choice + 1]):
                    log, state = step(scorer, state, np.int64(choices.words[at]))  # type: ignore
                    score += log
                if stack == size:
                    score += step(scorer, state, scorer.end)[0]
                    state, stop = 0, last
                if score <= floor:
                    continue

                into, known = worst[stack], False
                for it in range(stack * BEAM, (stack + 1) * BEAM):
                    if states[it] == state and gaps[it] == new_gap:  # noqa: SIM102
                        if masks[it] == new_mask and ends[it] == stop:
                            into, known = it, True
                # Room is kept for a first arc into every slot, so the end is always reached.
                if used >= len(arcs) - slots and states[into] >= 0:
                    continue
                if not known:
                    scores[into], newest[into] = -np.inf, -1
                    states[into], gaps[into] = state, new_gap
                    masks[into], ends[into] = new_mask, stop
                arcs[used, 0], arcs[used, 1], arcs[used, 2] = slot, choice, newest[into]
                arc_scores[used], newest[into] = score, used
                used += 1
                scores[into] = max(scores[into], score)
                for it in range(stack * BEAM, (stack + 1) * BEAM):
                    if scores[it] < scores[worst[stack]]:
                        worst[stack] = it

        final = size * BEAM
        while size and states[final] < 0:
            final += 1
        for row in range(len(paths) if size else 0):
            slot = final
            while slot:
                column = first + slot // BEAM - 1
                arc = _drawn(arcs, arc_scores, newest[slot], scores[slot], luck[row, column], row)
                slot, paths[row, column] = arcs[arc, 0], arcs[arc, 1]


@kernel
def _drawn(arcs: Array, scores: Array, newest: int, best: float, luck: float, row: int) -> int:
    """One of the arcs into a hypothesis: for row 0 the best, otherwise by its score."""
    arc, total = newest, 0.0
    while arc >= 0:
        if row == 0 and scores[arc] == best:
            return arc
        total += np.exp(scores[arc] - best)
        arc = arcs[arc, 2]
    arc, left = newest, luck * total
    while True:
        left -= np.exp(scores[arc] - best)
        if left < 0 or arcs[arc, 2] < 0:
            return arc
        arc = arcs[arc, 2]
