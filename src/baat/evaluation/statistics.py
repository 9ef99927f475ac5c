"""Confidence intervals and significance tests for accuracy.

The errors within a sentence are not independent, so the sentence is the unit of sampling.
"""

from collections.abc import Sequence

import numpy as np

from baat.array_types import Array

Z95 = 1.959964
"""The 97.5th percentile of the normal distribution, for a two-sided 95% interval."""
BATCH = 100
"""How many rounds of a randomisation test are drawn at once."""


def interval(correct: Array, words: Array) -> tuple[float, float]:
    """A 95% confidence interval for accuracy.

    The arrays have the number of correct words and the number of words in each sentence. This is
    the Wilson score interval, with the sample size reduced by the design effect of cluster
    sampling.
    """
    sample_size = float(words.sum())
    accuracy = correct.sum() / sample_size
    variance = ((correct - accuracy * words) ** 2).sum() / sample_size**2
    if variance > 0:
        sample_size = min(sample_size, accuracy * (1 - accuracy) / variance)
    centre = accuracy + Z95**2 / (2 * sample_size)
    margin = Z95 * np.sqrt(accuracy * (1 - accuracy) / sample_size + Z95**2 / (4 * sample_size**2))
    low, high = np.clip((centre + np.array([-margin, margin])) / (1 + Z95**2 / sample_size), 0, 1)
    return float(low), float(high)


def mean_interval(values: Sequence[float]) -> tuple[float, float]:
    """A 95% interval for the mean of two or more values, from Student's t distribution."""
    # SciPy is imported here because it is slow to load, and an ordinary score does not need it.
    from scipy.special import stdtrit

    size = len(values)
    mean = np.mean(values)
    margin = stdtrit(size - 1, 0.975) * np.std(values, ddof=1) / np.sqrt(size)
    return float(mean - margin), float(mean + margin)


def paired_test(differences: Array, seed: int = 0) -> Array:
    """Two-sided p-values from a paired approximate randomisation test (Noreen 1989).

    ``differences`` has the shape (sentences, pairs of taggers). It says how many more words of each
    sentence one tagger got right than the other. Under the null hypothesis, each of these numbers
    is equally likely to have the opposite sign. The result has a p-value for each pair.
    """
    sentences, pairs = differences.shape
    rng = np.random.default_rng(seed)
    observed = abs(differences.sum(0))
    times_as_extreme = np.zeros(pairs)
    # More pairs need more rounds, so that a p-value can still be small after Holm's correction.
    batches = max(10_000, 200 * pairs) // BATCH
    for _ in range(batches):
        signs = 2.0 * rng.integers(2, size=(BATCH, sentences), dtype=np.int8) - 1
        times_as_extreme += (abs(signs @ differences) >= observed).sum(0)
    return (times_as_extreme + 1) / (batches * BATCH + 1)


def holm(p_values: Array) -> Array:
    """The Holm-Bonferroni correction of p-values for multiple comparisons (Holm 1979)."""
    order = np.argsort(p_values, kind="stable")
    corrected = np.empty(len(p_values))
    corrected[order] = np.maximum.accumulate(
        p_values[order] * np.arange(len(p_values), 0, -1)
    ).clip(max=1)
    return corrected
