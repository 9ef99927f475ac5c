"""Domain adaptation by domain classification. A domain is a kind of text, such as news or a Bible.

The model has a phrase table and weights for each domain. Each sentence is translated with those of
the domain that it resembles most.
"""

from collections import Counter
from collections.abc import Sequence
from math import sqrt
from typing import NamedTuple

import numpy as np

from baat.array_types import Array
from baat.corpus import Bitext

MAX_DOMAINS = 4
MIN_PAIRS = 100  # A smaller bitext is merged into another domain.


class Domain(NamedTuple):
    """The training lines of one domain, and their translations."""

    source: list[str]
    target: list[str]


def group_domains(bitexts: Sequence[Bitext]) -> list[Domain]:
    """Make a domain of each bitext, and return them with the largest first.

    While there are too many domains or the smallest is too small, it is merged into the most
    similar one. The result does not depend on the order of ``bitexts``.
    """
    domains = [Domain(list(bitext.source), list(bitext.target)) for bitext in bitexts]
    while True:
        domains.sort(key=lambda domain: (len(domain.source), domain), reverse=True)
        if len(domains) == 1:
            return domains
        if len(domains) <= MAX_DOMAINS and len(domains[-1].source) >= MIN_PAIRS:
            return domains
        smallest = domains.pop()
        similarities = [_similarity(domain.source, smallest.source) for domain in domains]
        nearest = domains[np.argmax(similarities)]
        nearest.source.extend(smallest.source)
        nearest.target.extend(smallest.target)


def _similarity(first: Sequence[str], second: Sequence[str]) -> float:
    """Return the Bhattacharyya coefficient of the word distributions of two texts."""
    first_roots, second_roots = _root_frequencies(first), _root_frequencies(second)
    return sum(root * second_roots.get(word, 0) for word, root in first_roots.items())


def _root_frequencies(lines: Sequence[str]) -> dict[str, float]:
    """Return the square root of each word's relative frequency, in a sample of the lines."""
    words = " ".join(lines[:: len(lines) // 500 + 1]).lower().split()
    return {word: sqrt(count / len(words)) for word, count in Counter(words).items()}


def classify_domains(counts: Array, words: Array, offsets: Array) -> Array:
    """Return the most probable domain of each sentence, by naive Bayes.

    ``counts`` has the shape (domains, vocabulary). Sentence ``s`` is ``words[offsets[s]:offsets[s +
    1]]``.

    Smoothing is by Good-Turing: unseen words get the mass of the domain's singletons. A sentence
    that resembles no domain therefore goes to the one with the most varied vocabulary.
    """
    unseen_mass = (counts == 1).sum(axis=1, keepdims=True) + 1
    smoothed = np.where(counts, counts, unseen_mass / counts.shape[1])
    log_probabilities = np.log(smoothed / (counts.sum(axis=1)[:, None] + unseen_mass))
    n_sentences = len(offsets) - 1
    sentences = np.repeat(np.arange(n_sentences), np.diff(offsets))
    scores = [np.bincount(sentences, domain[words], n_sentences) for domain in log_probabilities]
    return np.argmax(scores, axis=0)
