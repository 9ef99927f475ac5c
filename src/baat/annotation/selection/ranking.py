"""Choosing units, which are sentences or texts, within a budget of words.

``by_gain`` combines uncertainty sampling with diversity. It maximises a submodular measure of
coverage with the lazy greedy algorithm.
"""

import heapq

import numpy as np
from scipy import sparse

from baat.array_types import Array

FREQUENCY_EXPONENT = 0.5  # A word that is four times as frequent is twice as useful to learn.
REPEAT_DISCOUNT = 0.3  # The value of a word type is multiplied by this each time it is chosen.
UNIT_COST = 2  # Starting a new sentence takes an annotator as long as tagging this many words.


def type_counts(units: Array, types: Array) -> sparse.csr_array:
    """A matrix (unit, word type) of counts, from the unit and the type of each word."""
    return sparse.csr_array((np.ones(len(units)), (units, types)))


def by_score(scores: Array, sizes: Array, budget: int) -> dict[int, float]:
    """The chosen units with their scores, highest first. Of equal units, the longer is first.

    A unit that is longer than the rest of the budget is skipped.
    """
    chosen = {}
    for unit in np.lexsort((-sizes, -scores)).tolist():
        if sizes[unit] <= budget:
            chosen[unit] = float(scores[unit])
            budget -= sizes[unit]
    return chosen


def by_gain(units: Array, types: Array, uncertainty: Array, budget: int) -> dict[int, float]:
    """The chosen units with their gain per word, highest first. The arrays have a value per word.

    A word type has a high value if it is frequent and the tagger is unsure of it. The gain of
    a unit is the total value of its word types, and a type loses value each time it is chosen.
    """
    frequencies = np.bincount(types).clip(1)
    mean_uncertainty = np.bincount(types, uncertainty) / frequencies
    value = np.sqrt(mean_uncertainty) * frequencies**FREQUENCY_EXPONENT

    # An uncertain occurrence teaches more than a certain one. Repeats in a unit are discounted.
    coverage = sparse.csr_array((uncertainty, (units, types)))  # (unit, word type)
    counts = type_counts(units, types).data
    discounts = 1 - REPEAT_DISCOUNT**counts
    coverage.data = np.sqrt(coverage.data / counts) * discounts / (1 - REPEAT_DISCOUNT)

    sizes = np.bincount(units)
    gains = (coverage @ value) / (sizes + UNIT_COST)
    heap = [(-gain, unit) for unit, gain in enumerate(gains.tolist())]
    heapq.heapify(heap)
    chosen = {}
    shortest = sizes.min()
    while heap and budget >= shortest:
        _, unit = heapq.heappop(heap)
        if sizes[unit] > budget:
            continue
        # Gains never rise, so only the unit at the top of the heap must be scored again.
        row = slice(coverage.indptr[unit], coverage.indptr[unit + 1])
        unit_types = coverage.indices[row]
        gain = float(coverage.data[row] @ value[unit_types] / (sizes[unit] + UNIT_COST))
        if heap and gain < -heap[0][0]:
            heapq.heappush(heap, (-gain, unit))
            continue
        chosen[unit] = gain
        budget -= sizes[unit]
        value[unit_types] *= REPEAT_DISCOUNT ** counts[row]
    return chosen
