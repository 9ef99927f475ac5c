"""Choosing among translations by minimum Bayes risk, with chrF as the gain."""

from collections import Counter, defaultdict
from collections.abc import Sequence
from math import exp

ORDERS = range(1, 7)
RECALL_WEIGHT = 4
SHARPNESS = 5
"""How far likelier candidates outvote the rest, so that a model that is sure has its way."""


def consensus(candidates: Sequence[str], scores: Sequence[float]) -> str:
    """The one most like them all, given the mean log probability of each one's pieces.

    A weak model's likeliest translation leaves out whatever it is unsure of. Each candidate is
    compared with the mean of their letter n-grams, which takes linear time.
    """
    texts = [candidate.replace(" ", "") for candidate in candidates]
    votes = [exp(SHARPNESS * (score - max(scores))) for score in scores]
    shares, gains = [vote / sum(votes) for vote in votes], [0.0] * len(texts)
    for order in ORDERS:
        bags = [Counter(it[at : at + order] for at in range(len(it) - order + 1)) for it in texts]
        mean: dict[str, float] = defaultdict(float)
        for bag, share in zip(bags, shares, strict=True):
            for gram, count in bag.items():
                mean[gram] += share * count
        wanted = RECALL_WEIGHT * sum(mean.values())
        for number, bag in enumerate(bags):
            shared = sum(min(count, mean[gram]) for gram, count in bag.items())
            gains[number] += shared / (wanted + bag.total() or 1)
    return candidates[gains.index(max(gains))]
