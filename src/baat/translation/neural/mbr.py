"""Minimum Bayes risk (MBR) decoding, with chrF as the utility.

The most probable translation of a weak model tends to leave out the words that the model is
uncertain about. MBR instead chooses the candidate that is most similar to all the candidates.
"""

from collections import Counter, defaultdict
from collections.abc import Sequence
from math import exp

ORDERS = range(1, 7)  # The lengths of the character n-grams.
RECALL_WEIGHT = 4  # The square of chrF's beta.
SHARPNESS = 5
"""The inverse temperature. The higher it is, the more weight the most probable candidates have."""


def mbr_choice(candidates: Sequence[str], scores: Sequence[float]) -> str:
    """Return the candidate with the highest expected chrF against the candidates.

    ``scores`` holds the mean log probability of the pieces of each candidate. A candidate is
    compared once with the weighted mean of all n-gram counts, which takes linear time.
    """
    texts = [candidate.replace(" ", "") for candidate in candidates]
    weights = [exp(SHARPNESS * (score - max(scores))) for score in scores]
    probabilities = [weight / sum(weights) for weight in weights]
    utilities = [0.0] * len(texts)
    for order in ORDERS:
        ngram_counts = [_count_ngrams(text, order) for text in texts]
        mean_counts: dict[str, float] = defaultdict(float)
        for counts, probability in zip(ngram_counts, probabilities, strict=True):
            for ngram, count in counts.items():
                mean_counts[ngram] += probability * count
        reference_total = RECALL_WEIGHT * sum(mean_counts.values())
        for number, counts in enumerate(ngram_counts):
            matches = sum(min(count, mean_counts[ngram]) for ngram, count in counts.items())
            # This is the F-score, apart from a constant factor.
            utilities[number] += matches / (reference_total + counts.total() or 1)
    return candidates[utilities.index(max(utilities))]


def _count_ngrams(text: str, order: int) -> Counter[str]:
    return Counter(text[start : start + order] for start in range(len(text) - order + 1))
