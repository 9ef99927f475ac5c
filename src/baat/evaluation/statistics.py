"""How far a score can be trusted. Errors come in clusters, so the unit is the sentence."""

import numpy as np

from baat.kernels import Array

Z95 = 1.959964


def interval(correct: Array, words: Array) -> tuple[float, float]:
    """A 95% interval for accuracy, from each sentence's correct words and length.

    This is Wilson's interval, with the sample shrunk by the design effect of sampling sentences.
    """
    size = float(words.sum())
    accuracy = correct.sum() / size
    variance = ((correct - accuracy * words) ** 2).sum() / size**2
    if variance > 0:
        size = min(size, accuracy * (1 - accuracy) / variance)
    centre = accuracy + Z95**2 / (2 * size)
    reach = Z95 * np.sqrt(accuracy * (1 - accuracy) / size + Z95**2 / (4 * size**2))
    low, high = np.clip((centre + np.array([-reach, reach])) / (1 + Z95**2 / size), 0, 1)
    return float(low), float(high)
