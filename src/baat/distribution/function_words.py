"""Telling function words from frequent content words, with no list of stop words.

Only the most frequent words can be function words. Each of them gets a score from three signs of a
content word:

- its neighbours also stand beside other content words, as "the" does in English;
- it has a capital in the middle of a sentence, as names do;
- it is bursty, which means that it gathers in few passages (Church and Gale's residual IDF).

The score is the log odds of a logistic regression. Its weights were fitted to the tags of
treebanks in twelve languages, and ``benchmarks/topics.py`` measures it on eight others.
"""

import numpy as np

from baat.array_types import Array
from baat.corpus import Corpus, Layer
from baat.corpus.word_types import case_counts
from baat.text import has_letters

FREQUENT_SHARE = 0.6
"""The candidates are the most frequent words, up to this proportion of the tokens."""
MAX_FUNCTION_WORDS = 150
"""The greatest number of candidates."""
CONTEXT_WEIGHT, CAPITAL_WEIGHT, BURSTINESS_WEIGHT, INTERCEPT = 1.4, 3.0, 1.8, -2.4
MIN_CONTENT_PROBABILITY = 0.2
"""This is under a half, because a lost content word does more harm than a kept function word."""
ITERATIONS = 3
"""The first iteration counts only rare words as content words. Later ones add the frequent ones."""
PSEUDO_COUNT = 2.0
"""Smoothing: each neighbour has this many extra tokens, with the text's share of content words."""


def function_words(corpus: Corpus, words: Layer, passages: Array) -> Array:
    """Return the ids of the function words.

    ``words`` is from ``merged_words``, and ``passages`` has the passage of each token.
    """
    from scipy.special import expit

    candidates = frequent_words(words)
    lower, capitalised = case_counts(corpus, words)
    fixed_scores = (
        INTERCEPT
        + CAPITAL_WEIGHT * (capitalised / (capitalised + lower + 1))[candidates]
        + BURSTINESS_WEIGHT * _residual_idf(words, passages, candidates)
    )
    neighbours = [_Neighbours(words, distance) for distance in (-1, 1)]
    is_content = np.array(
        list(map(has_letters, words.values)), float
    )  # A probability for each word.
    is_content[candidates] = 0
    for _ in range(ITERATIONS):
        context_scores = sum(side.log_odds(is_content)[candidates] for side in neighbours)
        is_content[candidates] = expit(fixed_scores + CONTEXT_WEIGHT * context_scores)
    return candidates[is_content[candidates] < MIN_CONTENT_PROBABILITY]


def frequent_words(words: Layer) -> Array:
    """Return the ids of the words that are frequent enough to be function words."""
    counts = words.take(words.where(has_letters)).counts()
    is_frequent = (counts > 0) & (np.cumsum(counts) <= FREQUENT_SHARE * counts.sum())
    return np.flatnonzero(is_frequent)[:MAX_FUNCTION_WORDS]


def _residual_idf(words: Layer, passages: Array, candidates: Array) -> Array:
    """Return log(expected / observed) of the number of passages that have each candidate."""
    sizes = np.bincount(passages)
    expected = -np.expm1(-np.outer(words.counts()[candidates] / len(words), sizes)).sum(axis=1)
    pairs = np.unique(words.ids.astype(np.int64) * len(sizes) + passages)
    return np.log(expected / np.bincount(pairs // len(sizes))[candidates])


class _Neighbours:
    """The counts of all pairs of a word and the word at a ``distance`` from it."""

    def __init__(self, words: Layer, distance: int) -> None:
        n_types = len(words.values)
        keys = words.ids.astype(np.int64) * n_types + np.roll(words.ids, -distance)
        pairs, self.counts = np.unique(keys, return_counts=True)
        self.words, self.neighbours = np.divmod(pairs, n_types)

    def log_odds(self, is_content: Array) -> Array:
        """For each word, how much its neighbours raise the log odds of a content word, on average.

        A word's own tokens are left out of its neighbours' counts.
        """
        from scipy.special import logit

        content = self.counts * is_content[self.words]
        prior = (content.sum() + 1) / (self.counts.sum() + 2)
        other_content = np.bincount(self.neighbours, content)[self.neighbours] - content
        others = np.bincount(self.neighbours, self.counts)[self.neighbours] - self.counts
        shares = (other_content + PSEUDO_COUNT * prior) / (others + PSEUDO_COUNT)
        totals = np.bincount(self.words, self.counts * (logit(shares) - logit(prior)))
        return totals / np.bincount(self.words, self.counts)
