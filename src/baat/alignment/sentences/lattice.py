"""The forward-backward algorithm over a band of the lattice, and posterior decoding.

Forward-backward gives the posterior probability of every bead. Decoding then chooses the path with
the greatest expected number of correct beads. A section that only one text has gets an affine gap
penalty: it is costly to open and cheap to extend.

In the kernels, ``low``, ``high`` and ``origin`` are the fields of the ``Band``. ``shapes`` (shapes,
2) has the numbers of source and target sentences in each shape of bead.
"""

from typing import NamedTuple

import numpy as np

from baat.alignment.sentences.band import Band
from baat.array_types import Array
from baat.jit import kernel

NEVER = -1e30
"""The log odds of an impossible bead. It is finite, so that differences are defined."""
GAP_OPENING = -9.0
"""The log odds of starting a section that the other text lacks."""
GAP_EXTENSION = -0.05
"""The log odds of each sentence in such a section."""
BEAD_PENALTY = 0.1
"""Decoding subtracts this from each paired bead's posterior, to avoid improbable beads."""
NEGLIGIBLE_LOG_RATIO = -14.0
"""A term is left out of a sum if its logarithm is this far below the other term's."""
NEGLIGIBLE_PROBABILITY = 1e-9
"""The backward pass skips a node whose probability is lower than this."""


class Path(NamedTuple):
    """An alignment, as the nodes between its beads and the posterior probability of each bead."""

    nodes: Array
    """(beads + 1, 2): the source and target sentences before each bead, and after the last."""
    confidence: Array


def search(band: Band, shapes: Array, scores: Array, skips: tuple[Array, Array]) -> Path:
    """Return the path with the greatest expected number of correct beads.

    ``scores`` (nodes, shapes) has the log odds of the beads that end at each node, and is
    overwritten with their posteriors. ``skips`` has, for each side, the log odds that each single
    sentence has no translation.
    """
    forward = np.full((band.size, 3), NEVER)
    state_posteriors = np.zeros((band.size, 3))
    low, high, origin = band
    source_skips, target_skips = skips
    source_unpaired = np.zeros(len(source_skips))
    target_unpaired = np.zeros(len(target_skips))
    _forward(low, high, origin, shapes, scores, source_skips, target_skips, forward)
    _backward(
        low,
        high,
        origin,
        shapes,
        scores,
        source_skips,
        target_skips,
        forward,
        state_posteriors,
        source_unpaired,
        target_unpaired,
    )
    del forward, state_posteriors
    nodes = np.empty((len(skips[0]) + len(skips[1]) + 1, 2), np.int64)
    confidence = np.empty(len(nodes))
    gains = np.zeros(band.size)
    choices = np.zeros(band.size, np.int8)
    steps = np.concatenate([shapes, [(1, 0), (0, 1)]])
    count = _decode(
        low,
        high,
        origin,
        steps,
        scores,
        source_unpaired,
        target_unpaired,
        gains,
        choices,
        nodes,
        confidence,
    )
    return Path(nodes[: count + 1][::-1], np.minimum(confidence[:count][::-1], 1))


@kernel
def _log_add(first: float, second: float) -> float:
    """Return log(exp(first) + exp(second))."""
    high = max(first, second)
    gap = -abs(first - second)
    return high if gap < NEGLIGIBLE_LOG_RATIO else high + np.log(1 + np.exp(gap))


@kernel
def _forward(
    low: Array,
    high: Array,
    origin: Array,
    shapes: Array,
    scores: Array,
    source_skips: Array,
    target_skips: Array,
    forward: Array,
) -> None:
    """Fill ``forward`` (nodes, 3) with the log of the summed weight of all paths to each node.

    A node has three states. State 0 is between beads, state 1 is inside a section that only the
    source has, and state 2 is inside a section that only the target has.
    """
    for i in range(len(low)):
        for j in range(low[i], high[i]):
            node = origin[i] + j
            total = NEVER if node else 0.0
            for shape in range(len(shapes)):
                if scores[node, shape] > NEVER / 2:
                    start = origin[i - shapes[shape, 0]] + j - shapes[shape, 1]
                    total = _log_add(total, forward[start, 0] + scores[node, shape])
            if i and j < high[i - 1]:
                start = origin[i - 1] + j
                forward[node, 1] = (
                    _log_add(forward[start, 1], forward[start, 0] + GAP_OPENING) + GAP_EXTENSION
                )
                total = _log_add(
                    total, _log_add(forward[node, 1], forward[start, 0] + source_skips[i - 1])
                )
            if j > low[i]:
                start = node - 1
                forward[node, 2] = (
                    _log_add(forward[start, 2], forward[start, 0] + GAP_OPENING) + GAP_EXTENSION
                )
                total = _log_add(
                    total, _log_add(forward[node, 2], forward[start, 0] + target_skips[j - 1])
                )
            forward[node, 0] = total


@kernel
def _backward(
    low: Array,
    high: Array,
    origin: Array,
    shapes: Array,
    scores: Array,
    source_skips: Array,
    target_skips: Array,
    forward: Array,
    state_posteriors: Array,
    source_unpaired: Array,
    target_unpaired: Array,
) -> None:
    """Replace ``scores`` with posteriors. Each node's probability goes to the steps into it.

    ``state_posteriors`` (nodes, 3) starts as zeros and receives the probability of each state.
    ``source_unpaired`` and ``target_unpaired`` (sentences) receive the probability that each
    sentence has no translation.
    """
    state_posteriors[len(state_posteriors) - 1, 0] = 1
    for i in range(len(low) - 1, -1, -1):
        for j in range(high[i] - 1, low[i] - 1, -1):
            node = origin[i] + j
            mass = state_posteriors[node, 0]
            total = forward[node, 0]
            for shape in range(len(shapes)):
                posterior = 0.0
                if mass > NEGLIGIBLE_PROBABILITY and scores[node, shape] > NEVER / 2:
                    start = origin[i - shapes[shape, 0]] + j - shapes[shape, 1]
                    posterior = mass * np.exp(forward[start, 0] + scores[node, shape] - total)
                    state_posteriors[start, 0] += posterior
                scores[node, shape] = posterior
            for state in range(1, 3):
                if (
                    forward[node, state] < NEVER / 2
                    or mass + state_posteriors[node, state] < NEGLIGIBLE_PROBABILITY
                ):
                    continue
                start = origin[i - 1] + j if state == 1 else node - 1
                skip = source_skips[i - 1] if state == 1 else target_skips[j - 1]
                single = mass * np.exp(forward[start, 0] + skip - total)
                section = state_posteriors[node, state] + mass * np.exp(
                    forward[node, state] - total
                )
                extended = section * np.exp(
                    forward[start, state] + GAP_EXTENSION - forward[node, state]
                )
                state_posteriors[start, state] += extended
                state_posteriors[start, 0] += single + section - extended
                if state == 1:
                    source_unpaired[i - 1] += single + section
                else:
                    target_unpaired[j - 1] += single + section


@kernel
def _decode(
    low: Array,
    high: Array,
    origin: Array,
    steps: Array,
    posteriors: Array,
    source_unpaired: Array,
    target_unpaired: Array,
    gains: Array,
    choices: Array,
    nodes: Array,
    confidence: Array,
) -> int:
    """Find the path with the greatest sum of posteriors, and return its number of beads.

    ``steps`` has the shapes, followed by (1, 0) and (0, 1) for unpaired sentences. ``gains`` and
    ``choices`` (nodes) are working space for the best sum and the back pointer. ``nodes`` and
    ``confidence`` are filled with the path, from its end to its beginning.
    """
    shapes = len(steps) - 2
    for i in range(len(low)):
        for j in range(low[i], high[i]):
            node = origin[i] + j
            best = -1.0
            for step in range(len(steps)):
                if step < shapes:
                    gain = posteriors[node, step] - BEAD_PENALTY
                elif step == shapes:
                    gain = source_unpaired[i - 1] / 2 if i and j < high[i - 1] else -1.0
                else:
                    gain = target_unpaired[j - 1] / 2 if j > low[i] else -1.0
                if gain > -BEAD_PENALTY / 2:
                    gain += gains[origin[i - steps[step, 0]] + j - steps[step, 1]]
                    if gain > best:
                        best = gains[node] = gain
                        choices[node] = step
    count = 0
    i = len(source_unpaired)
    j = len(target_unpaired)
    while i or j:
        nodes[count, 0] = i
        nodes[count, 1] = j
        step = choices[origin[i] + j]
        if step < shapes:
            confidence[count] = posteriors[origin[i] + j, step]
        else:
            confidence[count] = source_unpaired[i - 1] if step == shapes else target_unpaired[j - 1]
        count = count + 1
        i = i - steps[step, 0]
        j = j - steps[step, 1]
    nodes[count, 0] = nodes[count, 1] = 0
    return count
