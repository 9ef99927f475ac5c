"""Summing over all alignments in a band, and choosing one."""

from typing import NamedTuple

import numpy as np

from baat.alignment.sentences.band import Band
from baat.jit import Array, kernel

NEVER = -1e30
OPENING, GOING_ON = -9.0, -0.05
"""The log odds of a missing section, and of each sentence in it."""
WORTH = 0.1
"""The confidence under which a bead costs more than it gains."""
NEGLIGIBLE, FAINT = -14.0, 1e-9  # A log ratio and a probability that are not worth adding.


class Path(NamedTuple):
    nodes: Array
    """(beads + 1, 2): the source and target sentences before each bead, and after the last."""
    confidence: Array


def search(band: Band, shapes: Array, scores: Array, skips: tuple[Array, Array]) -> Path:
    """The path with the most beads expected to be right. ``scores`` becomes their posteriors.

    ``skips`` has the log odds that each sentence, on its own, was left untranslated.
    """
    before, flow = np.full((band.size, 3), NEVER), np.zeros((band.size, 3))
    alone = np.zeros(len(skips[0])), np.zeros(len(skips[1]))
    _forward(*band, shapes, scores, *skips, before)
    _backward(*band, shapes, scores, *skips, before, flow, *alone)
    del before, flow
    nodes = np.empty((len(skips[0]) + len(skips[1]) + 1, 2), np.int64)
    confidence = np.empty(len(nodes))
    tables = np.zeros(band.size), np.zeros(band.size, np.int8)
    steps = np.concatenate([shapes, [(1, 0), (0, 1)]])
    count = _choose(*band, steps, scores, *alone, *tables, nodes, confidence)
    return Path(nodes[: count + 1][::-1], np.minimum(confidence[:count][::-1], 1))


@kernel
def _add(first: float, second: float) -> float:
    """Of two logarithms."""
    high, gap = max(first, second), -abs(first - second)
    return high if gap < NEGLIGIBLE else high + np.log(1 + np.exp(gap))


@kernel
def _forward(
    low: Array,
    high: Array,
    origin: Array,
    shapes: Array,
    scores: Array,
    source_skips: Array,
    target_skips: Array,
    before: Array,
) -> None:
    """A node has three states: between beads, and in a section that only one text has."""
    for i in range(len(low)):
        for j in range(low[i], high[i]):
            node = origin[i] + j
            total = NEVER if node else 0.0
            for shape in range(len(shapes)):
                if scores[node, shape] > NEVER / 2:
                    start = origin[i - shapes[shape, 0]] + j - shapes[shape, 1]
                    total = _add(total, before[start, 0] + scores[node, shape])
            if i and j < high[i - 1]:
                start = origin[i - 1] + j
                before[node, 1] = _add(before[start, 1], before[start, 0] + OPENING) + GOING_ON
                total = _add(total, _add(before[node, 1], before[start, 0] + source_skips[i - 1]))
            if j > low[i]:
                start = node - 1
                before[node, 2] = _add(before[start, 2], before[start, 0] + OPENING) + GOING_ON
                total = _add(total, _add(before[node, 2], before[start, 0] + target_skips[j - 1]))
            before[node, 0] = total


@kernel
def _backward(
    low: Array,
    high: Array,
    origin: Array,
    shapes: Array,
    scores: Array,
    source_skips: Array,
    target_skips: Array,
    before: Array,
    flow: Array,
    source_alone: Array,
    target_alone: Array,
) -> None:
    """Share each node's probability among the steps into it. Most nodes have none to share."""
    flow[len(flow) - 1, 0] = 1
    for i in range(len(low) - 1, -1, -1):
        for j in range(high[i] - 1, low[i] - 1, -1):
            node = origin[i] + j
            mass, total = flow[node, 0], before[node, 0]
            for shape in range(len(shapes)):
                share = 0.0
                if mass > FAINT and scores[node, shape] > NEVER / 2:
                    start = origin[i - shapes[shape, 0]] + j - shapes[shape, 1]
                    share = mass * np.exp(before[start, 0] + scores[node, shape] - total)
                    flow[start, 0] += share
                scores[node, shape] = share
            for state in range(1, 3):
                if before[node, state] < NEVER / 2 or mass + flow[node, state] < FAINT:
                    continue
                start = origin[i - 1] + j if state == 1 else node - 1
                skip = source_skips[i - 1] if state == 1 else target_skips[j - 1]
                single = mass * np.exp(before[start, 0] + skip - total)
                section = flow[node, state] + mass * np.exp(before[node, state] - total)
                going_on = section * np.exp(before[start, state] + GOING_ON - before[node, state])
                flow[start, state] += going_on
                flow[start, 0] += single + section - going_on
                if state == 1:
                    source_alone[i - 1] += single + section
                else:
                    target_alone[j - 1] += single + section


@kernel
def _choose(
    low: Array,
    high: Array,
    origin: Array,
    steps: Array,
    posteriors: Array,
    source_alone: Array,
    target_alone: Array,
    gains: Array,
    choices: Array,
    nodes: Array,
    confidence: Array,
) -> int:
    """Fills ``nodes`` and ``confidence`` from the end backwards, and returns the beads' number."""
    shapes = len(steps) - 2
    for i in range(len(low)):
        for j in range(low[i], high[i]):
            node, best = origin[i] + j, -1.0
            for step in range(len(steps)):
                if step < shapes:
                    gain = posteriors[node, step] - WORTH
                elif step == shapes:
                    gain = source_alone[i - 1] / 2 if i and j < high[i - 1] else -1.0
                else:
                    gain = target_alone[j - 1] / 2 if j > low[i] else -1.0
                if gain > -WORTH / 2:
                    gain += gains[origin[i - steps[step, 0]] + j - steps[step, 1]]
                    if gain > best:
                        best = gains[node] = gain
                        choices[node] = step
    count, i, j = 0, len(source_alone), len(target_alone)
    while i or j:
        nodes[count, 0], nodes[count, 1] = i, j
        step = choices[origin[i] + j]
        if step < shapes:
            confidence[count] = posteriors[origin[i] + j, step]
        else:
            confidence[count] = source_alone[i - 1] if step == shapes else target_alone[j - 1]
        count, i, j = count + 1, i - steps[step, 0], j - steps[step, 1]
    nodes[count, 0] = nodes[count, 1] = 0
    return count
