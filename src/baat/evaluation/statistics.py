"""How far a score can be trusted. Errors come in clusters, so the unit is the sentence."""

from collections.abc import Sequence

import numpy as np

from baat.jit import Array

Z95 = 1.959964
BATCH = 100  # Rounds of a randomisation test that are drawn at once.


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


def mean_interval(figures: Sequence[float]) -> tuple[float, float]:
    """Student's 95% interval for the mean of at least two runs."""
    from scipy.special import stdtrit  # Late, as scoring one tagger has no need of SciPy.

    size, mean = len(figures), np.mean(figures)
    reach = stdtrit(size - 1, 0.975) * np.std(figures, ddof=1) / np.sqrt(size)
    return float(mean - reach), float(mean + reach)


def paired_test(differences: Array, seed: int = 0) -> Array:
    """Two-sided p-values by approximate randomisation, one for each column.

    A column holds, for each sentence, how many more words one tagger got right than another. Were
    the two alike, each sentence's difference might as well have had the other sign.
    """
    sentences, pairs = differences.shape
    rng, observed, extreme = np.random.default_rng(seed), abs(differences.sum(0)), np.zeros(pairs)
    # Enough rounds that the smallest p-value stays small after correction for all the pairs.
    batches = max(10_000, 200 * pairs) // BATCH
    for _ in range(batches):
        signs = 2.0 * rng.integers(2, size=(BATCH, sentences), dtype=np.int8) - 1
        extreme += (abs(signs @ differences) >= observed).sum(0)
    return (extreme + 1) / (batches * BATCH + 1)


def holm(p: Array) -> Array:
    """The p-values of a family of tests, raised so that a level bounds any false finding at all."""
    order, corrected = np.argsort(p, kind="stable"), np.empty(len(p))
    corrected[order] = np.maximum.accumulate(p[order] * np.arange(len(p), 0, -1)).clip(max=1)
    return corrected
